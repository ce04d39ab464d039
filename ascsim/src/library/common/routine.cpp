#include "library/common/routine.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "calls/common/memory_rules.h"
#include "calls/vector/vector_call.h"
#include "library/common/values.h"

namespace ascsim::library {
namespace {

constexpr int kPoison = 0xFF;  // NaN in each floating type, like fresh memory.

// One iteration of the loop that runs `loop`, whose values keep their ids. What comes from outside
// it is loaded, and what `is_needed_later` is stored.
std::vector<RegisterOp> LoopBody(std::span<const Step> loop,
                                 const std::vector<bool>& is_needed_later) {
  std::vector<RegisterOp> body;
  std::vector<bool> is_in_register(is_needed_later.size());
  for (const Step& step : loop) {
    RegisterOp op{step.work.operation, step.work.element_bytes, {step.result}};
    op.is_float = step.work.is_float;
    std::ranges::copy(step.sources, op.sources);
    for (const uint32_t source : step.sources) {
      if (source == 0 || is_in_register[source]) continue;
      is_in_register[source] = true;
      body.push_back({VectorClass::kLoad, op.element_bytes, {source}});
    }
    is_in_register[step.result] = true;
    body.push_back(op);
    if (is_needed_later[step.result])
      body.push_back({VectorClass::kStore, op.element_bytes, {}, {step.result}});
  }
  return body;
}

// Neighbouring steps of one length share a loop.
std::vector<RegisterOp> TraceOf(std::span<const Step> steps, const std::vector<bool>& is_result) {
  std::vector<RegisterOp> trace;
  uint32_t earlier_values = 0;
  while (!steps.empty()) {
    const uint32_t iterations = steps.front().work.repeats;
    size_t length = 1;
    while (length < steps.size() && steps[length].work.repeats == iterations) ++length;
    std::vector<bool> is_needed_later = is_result;
    for (const Step& later : steps.subspan(length)) {
      for (const uint32_t source : later.sources) is_needed_later[source] = true;
    }
    const std::vector<RegisterOp> body = LoopBody(steps.first(length), is_needed_later);
    for (uint32_t iteration = 0; iteration < iterations;
         ++iteration, earlier_values += is_result.size()) {
      uint32_t site = 0;
      for (RegisterOp op : body) {
        for (uint32_t& value : op.results) value += value == 0 ? 0 : earlier_values;
        for (uint32_t& value : op.sources) value += value == 0 ? 0 : earlier_values;
        op.site = site++;
        trace.push_back(op);
      }
    }
    steps = steps.subspan(length);
  }
  return trace;
}

uint32_t NewVersion() {
  thread_local uint32_t last = 0;
  return ++last;
}

}  // namespace

LaneArray LanesOf(const Values& values) {
  const size_t size = SizeOf(values.type);
  if (values.version == 0) {
    uint64_t bits = 0;
    if (values.has_data()) std::memcpy(&bits, values.begin(), size);
    return LaneArray::Scalar(values.type, size, bits);
  }
  return {.home = LaneArray::kTemporary,
          .type = values.type,
          .size = static_cast<uint8_t>(size),
          .step = static_cast<uint32_t>(values.size() == 1 ? 0 : size),
          .version = values.version,
          .bytes = values.begin(),
          .home_bytes = values.size() * size};
}

LaneArray Strided(LaneArray array, uint32_t columns, size_t first, size_t column_stride,
                  size_t row_stride) {
  if (!array.is_array() || array.bytes == nullptr) return array;
  array.first += first * array.size;
  array.bytes += first * array.size;
  array.step = column_stride * array.size;
  if (row_stride == column_stride * columns) return array;
  array.repeat_lanes = columns;
  array.repeat_stride = row_stride * array.size;
  return array;
}

Routine::Routine(const Site& site) : core_(Core::Current()), frame_(site) {
  if (ValueObserver* observer = core_.value_observer()) observer->OnLibraryCall();
}

void Routine::Show(Computation& computation) {
  ValueObserver* observer = core_.value_observer();
  if (observer == nullptr || computation.lanes == 0 || computation.dst.type == Type::kOther) return;
  computation.call = core_.AuthorsCall(frame_.site().call);
  observer->Before(computation);
  observer->After(computation);
}

void Routine::Follow(Computation computation, const Values& result) {
  computation.is_in_library = true;
  computation.lanes = result.size() * computation.group;
  computation.dst = LanesOf(result);
  Show(computation);
}

void Routine::FollowMove(const LaneArray& to, const LaneArray& from, size_t lanes) {
  Computation move{
      .is_in_library = true, .lanes = static_cast<uint32_t>(lanes), .dst = to, .a = from};
  Show(move);
}

LaneArray Routine::UnifiedLanes(uint32_t address, Type type, Layout layout) const {
  return Strided(LaneArray::Unified(core_.unified(), address, type, SizeOf(type)), layout.columns,
                 0, 1, layout.rows > 1 ? layout.pitch : layout.columns);
}

Values Routine::Allocate(Type type, uint32_t rows, uint32_t columns) {
  Values values{this, type, static_cast<uint8_t>(SizeOf(type)), rows, columns, ++last_id_, nullptr};
  values.version = NewVersion();
  // Two to a byte, and a bit for each, are the densest that an operand can be.
  if (values.size() > uint64_t{core_.chip().unified_bytes} * 8) {
    Refuse(frame_.site(), FindingId::kOutOfBounds,
           fmt::format("is given a shape of {} by {}, which the Unified Buffer cannot hold", rows,
                       columns));
  }
  if (core_.computes_values())
    values.data =
        std::make_shared_for_overwrite<std::byte[]>(RoundUp(values.size() * SizeOf(type), 8) + 8);
  return values;
}

Values Routine::Scalar(Type type, uint64_t bits) {
  Values scalar = Allocate(type, 1, 1);
  scalar.id = scalar.version = 0;
  if (scalar.has_data()) std::memcpy(scalar.begin(), &bits, sizeof bits);
  return scalar;
}

void Routine::Record(VectorClass operation, Values& result,
                     std::initializer_list<const Values*> sources, std::optional<uint64_t> lanes) {
  Step step;
  step.work = {operation, result.lane_bytes, IsFloating(result.type), 0,
               lanes.value_or(result.size())};
  step.work.is_approximate = true;
  auto* next = step.sources.begin();
  for (const Values* source : sources) {
    *next++ = source->id;
    step.work.element_bytes = std::max(step.work.element_bytes, source->lane_bytes);
    step.work.is_float |= IsFloating(source->type);
  }
  step.work.repeats = CeilDiv(step.work.elements * step.work.element_bytes, kRepeatBytes);
  if (step.work.repeats == 0) return;
  step.result = result.id = ++last_id_;
  steps_.push_back(step);
}

Values Routine::Read(const char* name, const Operand& operand, Layout layout, uint32_t alignment) {
  if (operand.kind == Operand::kScalar) {
    // The author's own scalar has a history, unlike the call's constants.
    Values scalar = Scalar(operand.type, operand.scalar);
    Computation given{.lanes = 1, .a = LanesOf(scalar)};
    scalar.version = NewVersion();
    given.dst = LanesOf(scalar);
    Show(given);
    return scalar;
  }
  const size_t size = SizeOf(operand.type);
  const bool is_element = operand.kind == Operand::kElement;
  if (is_element) layout = 1;
  frame_.AddOperand(name, false, operand, layout, is_element ? size : alignment);
  Values values = Allocate(operand.type, layout.rows, layout.columns);
  for (size_t row = 0; row < layout.rows && values.has_data(); ++row) {
    std::memcpy(values.begin() + row * layout.columns * size,
                core_.unified() + operand.view.address + row * layout.pitch * size,
                layout.columns * size);
  }
  if (values.has_data()) {
    FollowMove(LanesOf(values), UnifiedLanes(operand.view.address, operand.type, layout),
               values.size());
  }
  return values;
}

Values Routine::ReadFloats(const char* name, const Operand& operand, Layout layout,
                           uint32_t alignment) {
  return Cast(Type::kFloat, Read(name, operand, layout, alignment));
}

void Routine::Write(const char* name, const Operand& operand, const Values& values, Layout layout,
                    uint32_t alignment) {
  frame_.AddOperand(name, true, operand, layout, alignment);
  Values result = Spread(Cast(operand.type, values), layout.rows, layout.columns);
  if (std::ranges::find(steps_, result.id, &Step::result) == steps_.end()) {
    const Values source = result;
    Record(VectorClass::kMove, result, {&source});
  }
  results_.push_back({result, operand.view.address, layout.pitch});
}

void Routine::Write(const char* name, const Operand& operand, const Values& values) {
  Write(name, operand, values, {values.rows, values.columns});
}

void Routine::NeedTiles(ScratchTiles tiles, Type type, uint32_t count) {
  const auto size = static_cast<uint32_t>(SizeOf(type));
  if (!HasRegisters()) tiling_ = {tiles.Count(size), size, count};
}

void Routine::Spoil(const Operand& source, uint64_t count) {
  spoiled_.push_back(DenseAccess("the source, as scratch", true, source.view.address,
                                 count * SizeOf(source.type)));
}

// The first instruction reads the sources and takes the scratch, and the last one also writes the
// results. So whatever would race with one of the vendor's instructions races with one of those.
void Routine::IssueOnTensors(uint32_t passes, const std::vector<Access>& temporaries) {
  std::vector<Access> at_start;
  std::ranges::remove_copy_if(frame_.operands(), std::back_inserter(at_start), &Access::is_write);
  std::vector<Access> at_end = frame_.operands();
  if (frame_.used_scratch().run_bytes > 0) at_start.push_back(frame_.used_scratch());
  at_end.insert(at_end.end(), temporaries.begin(), temporaries.end());
  for (uint32_t pass = 0; pass < passes; ++pass) {
    frame_.StartPass();
    for (const Step& step : steps_) {
      VectorWork work = step.work;
      work.elements = CeilDiv(work.elements, passes);
      work.repeats = CeilDiv(work.repeats, passes);
      std::span<const Access> accesses;
      if (pass == 0 && &step == &steps_.front()) accesses = at_start;
      if (pass + 1 == passes && &step == &steps_.back()) accesses = at_end;
      IssueVector(core_, frame_.site().call, accesses, work);
    }
  }
  core_.registers().ResetMask();
}

void Routine::IssueInRegisters(const std::vector<Access>& temporaries) {
  std::vector<bool> is_result(last_id_ + 1);
  for (const Result& result : results_) is_result[result.values.id] = true;
  const std::vector<RegisterOp> trace =
      core_.is_timed() ? TraceOf(steps_, is_result) : std::vector<RegisterOp>{};
  std::vector<Access> accesses = frame_.operands();
  accesses.insert(accesses.end(), temporaries.begin(), temporaries.end());
  Instruction function =
      InstructionOf(frame_.site().call, InstructionKind::kVectorFunction, Pipe::kVector);
  function.accesses = accesses;
  function.function.trace = trace;
  function.vector.form = VectorForm::kLibraryFirst;
  function.vector.is_approximate = true;
  core_.Issue(function);
}

void Routine::Finish(InPlace in_place) {
  if (steps_.empty()) return;
  frame_.Open(in_place);
  const uint32_t passes =
      tiling_.tiles == 0
          ? frame_.TakeScratch(scratch_bytes_)
          : CeilDiv(tiling_.count,
                    frame_.SplitScratch(tiling_.tiles, tiling_.element_bytes, tiling_.count));
  std::vector<Access> temporaries = spoiled_;
  if (frame_.used_scratch().run_bytes > 0) temporaries.push_back(frame_.used_scratch());
  HasRegisters() ? IssueInRegisters(temporaries) : IssueOnTensors(passes, temporaries);
  if (!core_.computes_values()) return;

  for (const Access& used : temporaries) {
    for (uint32_t run = 0; run < used.runs; ++run)
      std::memset(core_.unified() + used.address + run * used.run_stride, kPoison, used.run_bytes);
  }
  for (const auto& [values, address, pitch] : results_) {
    const size_t size = SizeOf(values.type);
    for (size_t row = 0; row < values.rows; ++row) {
      std::memcpy(core_.unified() + address + row * pitch * size,
                  values.begin() + row * values.columns * size, values.columns * size);
    }
    FollowMove(UnifiedLanes(address, values.type, {values.rows, values.columns, pitch}),
               LanesOf(values), values.size());
  }
}

}  // namespace ascsim::library
