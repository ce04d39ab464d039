#include "cuda/plan.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <string>

#include "core/layout.h"
#include "core/names.h"

namespace ogive::cuda {
namespace {

int64_t CeilDivide(int64_t a, int64_t b) { return (a + b - 1) / b; }

uintptr_t Address(const void* data) { return reinterpret_cast<uintptr_t>(data); }

void SetAxes(const Layout& layout, Plan& plan) {
  if (layout.rank > kMaxAxes) {
    ThrowUnavailable("cuda walks at most " + std::to_string(kMaxAxes) +
                     " axes that cannot be merged, and these strides have " +
                     std::to_string(layout.rank) + "; make the operands contiguous");
  }
  plan.rank = layout.rank;
  for (int axis = 0; axis < layout.rank; ++axis) {
    const int from = layout.rank - 1 - axis;
    plan.axes[axis].extent = Divisor(layout.shape[from]);
    std::copy_n(layout.strides[from].begin(), kMaxOperands, plan.axes[axis].strides);
  }
}

// How many elements precede the first packet; all of them if there can be no packets. A packet must
// be dense and aligned in every operand, and must not straddle two rows.
int64_t HeadLength(const Plan& plan, int operands, int64_t size, int64_t count) {
  const int64_t width = kPacketBytes / size;
  const uintptr_t offset = plan.rank == 1 ? Address(plan.data[0]) % kPacketBytes : 0;
  if (plan.rank > 1 && plan.axes[0].extent.value() % width != 0) return count;
  for (int k = 0; k < operands; ++k) {
    if (plan.axes[0].strides[k] != 1 || Address(plan.data[k]) % kPacketBytes != offset)
      return count;
    for (int axis = 1; axis < plan.rank; ++axis) {
      if (plan.axes[axis].strides[k] % width != 0) return count;
    }
  }
  return std::min<int64_t>(count, (kPacketBytes - offset) % kPacketBytes / size);
}

}  // namespace

Divisor::Divisor(int64_t value)
    : value_(value), shift_(std::bit_width(static_cast<uint64_t>(value - 1))) {
  const __uint128_t excess = (uint64_t{1} << shift_) - value;
  magic_ = static_cast<uint64_t>((excess << 64) / value) + 1;
}

void ThrowNoKernel(const Call& call) {
  ThrowUnavailable("there is no CUDA kernel for " + std::string(call.info.name) +
                   "; run it on the cpu device");
}

Plan MakePlan(const Call& call) {
  const auto size = static_cast<int64_t>(SizeOf(call.dtype));
  const int64_t width = kPacketBytes / size;
  const bool sums_rows = call.info.form == Form::kBiasBackward;

  Plan plan{};
  plan.curve = call.curve;
  int operands = 0;
  for (const ConstView& view : call.inputs) plan.data[operands++] = const_cast<void*>(view.data());
  for (const View& view : call.outputs) plan.data[operands++] = view.data();
  if (call.count == 0 && !(sums_rows && call.columns() > 0)) return plan;
  for (int k = 0; k < operands; ++k) {
    if (Address(plan.data[k]) % size != 0) {
      ThrowInvalid("cuda needs device data aligned to its " + std::to_string(size) +
                   "-byte elements");
    }
  }

  if (call.count > 0) {
    SetAxes(Layout(call, sums_rows ? Layout::Order::kLogical : Layout::Order::kMemory), plan);
    plan.head = HeadLength(plan, operands, size, call.count);
  } else {  // No rows, and a dbias to clear.
    plan.rank = 1;
    plan.axes[0].strides[operands - 1] = Layout(call.outputs[1]).inner_strides()[0];
  }
  plan.packets = (call.count - plan.head) / width;
  plan.singles = call.count - plan.packets * width;

  if (sums_rows) {
    plan.columns = call.columns();
    plan.rows = call.count / plan.columns;
    // A strip's packets start at its first column, so they are all or nothing.
    if (plan.singles > 0 || plan.columns % width != 0) plan.packets = 0;
    plan.blocks = CeilDivide(plan.columns, kStripPackets * width);
  } else {
    plan.blocks = CeilDivide(std::max(plan.packets, plan.singles),
                             kBlockThreads * PacketsPerThread(call.info.form));
  }
  if (plan.blocks > std::numeric_limits<int32_t>::max()) {
    ThrowUnavailable("this call needs " + std::to_string(plan.blocks) +
                     " blocks, and a CUDA grid holds 2^31 - 1; split the tensor");
  }
  return plan;
}

}  // namespace ogive::cuda
