#include "timing/register_loop.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "chips/timing_parameters.h"

namespace ascsim {
namespace {

// The compiler declines to fuse without end; its limit is not published.
constexpr size_t kMostFusedCalls = 64;

bool IsElementwise(const TensorCall& call) {
  const VectorClass operation = call.work.operation;
  return call.work.form != VectorForm::kRepeat && operation != VectorClass::kReduce &&
         operation != VectorClass::kGather && operation != VectorClass::kShuffle;
}

// The repeat form takes strides, so it moves its operands block by block.
RegisterOp MoveOf(const VectorWork& work, const Access& access, uint32_t value) {
  RegisterOp move{access.is_write ? VectorClass::kStore : VectorClass::kLoad, work.element_bytes};
  (access.is_write ? move.sources[0] : move.results[0]) = value;
  if (work.form == VectorForm::kRepeat) {
    move.block_stride = access.runs > 1 ? static_cast<int32_t>(access.run_stride / kBlockBytes) : 1;
  }
  return move;
}

// One iteration, with values numbered from 1.
std::vector<RegisterOp> LoopBody(std::span<const TensorCall* const> calls, uint32_t& values) {
  std::vector<RegisterOp> body;
  std::map<uint64_t, uint32_t> in_register;  // By Unified Buffer address.
  std::map<uint64_t, RegisterOp> stores;
  for (size_t i = 0; i < calls.size(); ++i) {
    const VectorWork& work = calls[i]->work;
    RegisterOp op{work.operation, work.element_bytes};
    op.is_float = work.is_float;
    size_t sources = 0;
    for (const Access& access : calls[i]->accesses) {
      if (access.is_write || sources == std::size(op.sources)) continue;
      uint32_t& value = in_register[access.address];
      if (value == 0) {
        value = ++values;
        body.push_back(MoveOf(work, access, value));
      }
      op.sources[sources++] = value;
    }
    op.results[0] = ++values;
    body.push_back(op);
    // A library function's temporaries never leave the registers.
    const bool is_temporary =
        i + 1 < calls.size() && calls[i + 1]->work.form == VectorForm::kLibraryNext;
    for (const Access& access : calls[i]->accesses) {
      if (!access.is_write) continue;
      in_register[access.address] = op.results[0];
      if (!is_temporary) stores[access.address] = MoveOf(work, access, op.results[0]);
    }
  }
  for (const auto& [address, store] : stores) body.push_back(store);
  return body;
}

}  // namespace

bool JoinsLoop(std::span<const TensorCall* const> calls, const TensorCall& next, bool vf_fusion) {
  if (next.work.form == VectorForm::kLibraryNext) return true;
  return vf_fusion && calls.size() < kMostFusedCalls && IsElementwise(*calls.back()) &&
         IsElementwise(next) && calls.back()->work.repeats == next.work.repeats;
}

std::vector<RegisterOp> TraceOfLoop(std::span<const TensorCall* const> calls) {
  uint32_t values = 0;
  const std::vector<RegisterOp> body = LoopBody(calls, values);
  uint32_t iterations = 0;
  for (const TensorCall* call : calls) iterations = std::max(iterations, call->work.repeats);
  std::vector<RegisterOp> trace;
  trace.reserve(body.size() * iterations);
  for (uint32_t iteration = 0; iteration < iterations; ++iteration) {
    uint32_t site = 0;
    for (RegisterOp op : body) {
      for (uint32_t& value : op.results) value += value == 0 ? 0 : iteration * values;
      for (uint32_t& value : op.sources) value += value == 0 ? 0 : iteration * values;
      op.site = site++;
      trace.push_back(op);
    }
  }
  return trace;
}

}  // namespace ascsim
