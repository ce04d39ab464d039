#include "library/register_loop.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "calls/common/memory_rules.h"
#include "calls/vector/vector_call.h"
#include "numerics/operations.h"

namespace ascsim::library {
namespace {

constexpr size_t kLoopChunk = 512;

std::vector<RegisterOp> TraceOf(const Recipe& recipe, Type working, bool casts, uint32_t count) {
  const auto bytes = static_cast<uint8_t>(SizeOf(working));
  std::vector<RegisterOp> trace;
  uint32_t last_value = 0;
  for (uint32_t done = 0; done < count; done += kRepeatBytes / bytes) {
    uint32_t site = 0;
    const auto add = [&](VectorClass operation, uint32_t a = 0, uint32_t b = 0, uint32_t c = 0) {
      const uint32_t result = operation == VectorClass::kStore ? 0 : ++last_value;
      trace.push_back({operation, bytes, {result}, {a, b, c}, site++});
      return result;
    };
    std::array<uint32_t, kSlots + 1> values{};  // That of kNoSlot stays zero.
    uint32_t test = 0;
    const uint32_t mask = add(VectorClass::kMask);
    values[kX] = add(VectorClass::kLoad);
    if (casts) values[kX] = add(VectorClass::kCast, values[kX]);
    for (const Step& step : recipe.steps) {
      const uint32_t a = values[step.a.slot];
      const uint32_t b = values[step.b.slot];
      if (step.kind == Step::kTestLess) {
        test = add(VectorClass::kCompare, a);
      } else if (step.kind == Step::kSelect) {
        values[step.dst] = add(VectorClass::kSelect, a, b, test);
      } else {
        const OperationRow& row = RowOf(step.operation);
        const uint32_t old = row.reads_destination() ? values[step.dst] : 0;
        values[step.dst] = add(step.b.slot == kNoSlot ? row.cost_with_scalar : row.cost, a, b, old);
      }
    }
    if (casts) values[kY] = add(VectorClass::kCast, values[kY]);
    add(VectorClass::kStore, values[kY], mask);
  }
  return trace;
}

void ComputeSteps(const Recipe& recipe, Type type, ArithmeticMode mode,
                  float (&slots)[kSlots][kLoopChunk], size_t count) {
  bool is_less[kLoopChunk] = {};
  for (const Step& step : recipe.steps) {
    const Source a = step.a;
    const Source b = step.b;
    if (step.kind == Step::kTestLess) {  // Only recipes in float test and select.
      for (size_t i = 0; i < count; ++i) is_less[i] = slots[a.slot][i] < b.scalar;
    } else if (step.kind == Step::kSelect) {
      for (size_t i = 0; i < count; ++i)
        slots[step.dst][i] = slots[is_less[i] ? a.slot : b.slot][i];
    } else if (a.slot == kNoSlot) {
      Fill(type, slots[step.dst], ConstantAs(type, a.scalar), count);
    } else if (b.slot == kNoSlot) {
      ComputeWithScalar(step.operation, type, mode, slots[step.dst], slots[a.slot],
                        ConstantAs(type, b.scalar), count);
    } else {
      Compute(step.operation, type, mode, slots[step.dst], slots[a.slot], slots[b.slot], count);
    }
  }
}

}  // namespace

void RunInRegisters(Core& core, Call call, const Recipe& recipe, Type working, const Operand& dst,
                    const Operand& src, uint32_t count) {
  const size_t size = SizeOf(src.type);
  Access accesses[] = {DenseAccess("src", false, src.view.address, count * size),
                       DenseAccess("dst", true, dst.view.address, count * size)};
  for (Access& access : accesses) access.element_bytes = size;
  std::vector<RegisterOp> trace;
  if (core.is_timed()) trace = TraceOf(recipe, working, working != src.type, count);
  Instruction instruction = InstructionOf(call, InstructionKind::kVectorFunction, Pipe::kVector);
  instruction.accesses = accesses;
  instruction.vector.form = VectorForm::kLibraryFirst;
  instruction.function.trace = trace;
  core.Issue(instruction);
  if (!core.computes_values()) return;

  const auto move = [&](Type to, void* into, Type from, const void* elements, size_t length) {
    if (to == from) {
      std::memcpy(into, elements, length * size);
    } else {
      Convert(to, from, AscendC::RoundMode::CAST_RINT, false, into, elements, length);
    }
  };
  alignas(32) float slots[kSlots][kLoopChunk];
  for (size_t done = 0; done < count; done += kLoopChunk) {
    const size_t length = std::min(kLoopChunk, count - done);
    move(working, slots[kX], src.type, core.unified() + src.view.address + done * size, length);
    ComputeSteps(recipe, working, core.arithmetic(), slots, length);
    move(dst.type, core.unified() + dst.view.address + done * size, working, slots[kY], length);
  }
}

}  // namespace ascsim::library
