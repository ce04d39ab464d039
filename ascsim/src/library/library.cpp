#include "ascsim/membase/library.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "ascsim/membase/elementwise.h"
#include "ascsim/membase/pipe.h"
#include "calls/common/memory_rules.h"
#include "calls/common/type_rules.h"
#include "library/register_loop.h"
#include "numerics/operations.h"

namespace ascsim {
namespace {

using AscendC::RoundMode;
using library::Recipe;

constexpr uint32_t kPassUnit = 32;  // Elements.

bool Overlap(const Access& a, const Access& b) {
  return a.address < EndOf(b) && b.address < EndOf(a);
}

void CheckInPlace(Core& core, Call call, LibraryFunction function, const Access& dst,
                  const Access& src) {
  const bool is_in_place = dst.address == src.address;
  if (!Overlap(dst, src) || (is_in_place && function <= LibraryFunction::kFasterGeluV2)) return;
  // The manual forbids the others too, but their instructions happen to survive it.
  const bool is_erf =
      function == LibraryFunction::kErf || function == LibraryFunction::kErfInPieces;
  core.Report(FindingId::kOverlap, is_in_place && !is_erf ? Severity::kWarning : Severity::kError,
              call.where,
              is_in_place ? fmt::format("{} must not run in place", call.name)
                          : fmt::format("dst and src of {} overlap in part", call.name),
              "give the destination a buffer of its own");
}

LocalView ScratchAbovePipe(Call call) {
  if (CurrentPipe() != nullptr) return StackBuffer(call);
  Fail(FindingId::kUbOverflow, call.where,
       fmt::format("{} has no scratch: it is given none, and there is no TPipe to take it from",
                   call.name),
       "pass a LocalTensor<uint8_t> of scratch before the count");
}

void CheckScratch(Core& core, Call call, bool is_given, const Access& scratch, const Access& dst,
                  const Access& src) {
  for (const Access* operand : {&dst, &src}) {
    if (!Overlap(scratch, *operand)) continue;
    core.Report(FindingId::kOverlap, Severity::kError, call.where,
                fmt::format("the scratch of {} overlaps its {}", call.name, operand->operand),
                is_given ? "give the scratch a buffer of its own"
                         : "pass scratch, since the TPipe knows nothing of tensors placed by hand");
  }
  const LocalBuffer* victim = is_given ? nullptr : core.BufferIn(scratch.address, EndOf(scratch));
  if (victim == nullptr) return;
  core.Report(FindingId::kOverlap, Severity::kWarning, call.where,
              fmt::format("{} takes its scratch from above the TPipe's buffers, and overwrites the "
                          "tensor made at line {}",
                          call.name, victim->where.line),
              "pass scratch, since the TPipe knows nothing of tensors placed by hand");
}

// dav-2201 keeps the temporaries in scratch, and takes as many passes as that needs.
class Passes {
 public:
  Passes(Core& core, Call call, const Recipe& recipe, Type working, RoundMode narrowing)
      : core_(core), call_(call), recipe_(recipe), working_(working), narrowing_(narrowing) {}

  void Run(const Operand& dst, const Operand& src, const LocalView& scratch, uint32_t pass_length,
           uint32_t count) {
    const bool casts = working_ != src.type;
    const auto temporary = [&](uint32_t index) {
      return Operand{Operand::kTensor, working_, 1, 8,
                     scratch.Advanced(uint64_t{index} * pass_length * SizeOf(working_))};
    };
    for (uint32_t i = 0; i < recipe_.temporaries; ++i) slots_.at(library::kA + i) = temporary(i);
    for (uint32_t done = 0; done < count; done += pass_length) {
      extent_ = {Extent::kLibraryFirst, true,
                 static_cast<int32_t>(std::min(pass_length, count - done)), 0};
      Operand from = src;
      Operand to = dst;
      from.view = src.view.Advanced(done * SizeOf(src.type));
      to.view = dst.view.Advanced(done * SizeOf(dst.type));
      slots_[library::kX] = casts ? temporary(recipe_.temporaries) : from;
      slots_[library::kY] = casts ? temporary(recipe_.temporaries) : to;
      if (casts) CastElements(call_, RoundMode::CAST_NONE, Next(), slots_[library::kX], from);
      for (const library::Step& step : recipe_.steps) {
        const bool is_unary = !RowOf(step.operation).reads_b();
        Elementwise(call_, step.operation, Next(), slots_[step.dst], OperandOf(step.a),
                    is_unary ? Operand{} : OperandOf(step.b));
      }
      if (casts) CastElements(call_, narrowing_, Next(), to, slots_[library::kY]);
    }
  }

 private:
  // The library orders its own steps, whether or not the compiler would.
  Extent Next() {
    const Extent extent = extent_;
    if (is_started_ && !core_.launch().auto_sync) DrainPipe(call_, PIPE_V);
    is_started_ = true;
    extent_.form = Extent::kLibraryNext;
    return extent;
  }

  Operand OperandOf(library::Source source) const {
    if (source.slot != library::kNoSlot) return slots_[source.slot];
    return {Operand::kScalar, working_, 1, 8, {}, library::ConstantAs(working_, source.scalar)};
  }

  Core& core_;
  Call call_;
  const Recipe& recipe_;
  Type working_;
  RoundMode narrowing_;
  bool is_started_ = false;
  Extent extent_ = Counted(0);
  std::array<Operand, library::kSlots> slots_;
};

}  // namespace

void CallLibrary(Call call, LibraryCall library, const Operand& dst, const Operand& src,
                 const LocalView* scratch, uint32_t count) {
  Core& core = Core::Current();
  const LibraryFunction function = library.function;
  RequireType(core, call, src.type, kFloats, kFloats);
  if (function == LibraryFunction::kErfInPieces || function == LibraryFunction::kTanhInPieces) {
    Require3510(core, call, " with this config");
  }
  if (count == 0) return;
  const Access written = DenseAccess("dst", true, dst.view.address, count * SizeOf(dst.type));
  const Access read = DenseAccess("src", false, src.view.address, written.run_bytes);
  RequireOperand(core, call, written, dst.view);
  RequireOperand(core, call, read, src.view);
  CheckInPlace(core, call, function, written, read);

  const Type working = library.computes_in_float ? Type::kFloat : src.type;
  const Recipe& recipe =
      library::RecipeOf(function, library.uses_reciprocal && !core.features().has_vector_registers);
  if (core.features().has_vector_registers)
    return library::RunInRegisters(core, call, recipe, working, dst, src, count);

  const LocalView space = scratch != nullptr ? *scratch : ScratchAbovePipe(call);
  const uint32_t arrays = recipe.temporaries + (working != src.type ? 1 : 0);
  const uint64_t least_bytes = arrays * SizeOf(working) * kPassUnit;
  const uint32_t pass_length = space.bytes / least_bytes * kPassUnit;
  if (pass_length == 0) {
    Fail(FindingId::kUbOverflow, call.where,
         fmt::format("{} needs at least {} bytes of scratch, but has {}", call.name, least_bytes,
                     space.bytes),
         scratch != nullptr ? "make the scratch tensor larger"
                            : "pass scratch, or leave room above the TPipe's buffers",
         {fmt::format("{} bytes would let it finish in one pass",
                      (count + kPassUnit - 1) / kPassUnit * least_bytes)});
  }
  Access used = DenseAccess("the scratch", true, space.address,
                            std::min(pass_length, count) * SizeOf(working));
  used.runs = arrays;
  used.run_stride = static_cast<int64_t>(pass_length * SizeOf(working));
  RequireOperand(core, call, used, space);
  CheckScratch(core, call, scratch != nullptr, used, written, read);
  const bool rounds_away = function == LibraryFunction::kErf || function == LibraryFunction::kErfc;
  Passes(core, call, recipe, working, rounds_away ? RoundMode::CAST_ROUND : RoundMode::CAST_NONE)
      .Run(dst, src, space, pass_length, count);
}

}  // namespace ascsim
