// What a call does to values, lane by lane. An Instruction says which bytes it touches; this says
// which result comes from which operands. A call need not tell: what it writes then has no history.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "ascsim/membase/operands.h"

namespace ascsim {

// Where the lanes of one operand lie. Those of a mask are bits, and its strides count bits.
struct LaneArray {
  // A temporary is a library call's own, and lies outside the Unified Buffer.
  enum Home : uint8_t { kAbsent, kScalar, kUnified, kRegister, kTemporary };
  static constexpr uint32_t kAll = 1U << 31;

  static LaneArray Scalar(Type type, size_t size, uint64_t bits) {
    return {.home = kScalar, .type = type, .size = static_cast<uint8_t>(size), .scalar = bits};
  }
  static LaneArray Unified(const std::byte* unified, uint64_t offset, Type type, size_t size) {
    return {.home = kUnified,
            .type = type,
            .size = static_cast<uint8_t>(size),
            .first = static_cast<uint32_t>(offset),
            .step = std::max(static_cast<uint32_t>(size), 1U),
            .bytes = unified + offset};
  }

  bool is_array() const { return home >= kUnified; }
  bool is_mask() const { return is_array() && size == 0; }
  bool is_linear() const { return block_lanes == kAll && repeat_lanes == kAll; }
  // From `bytes`.
  uint32_t OffsetOf(uint32_t lane) const {
    if (is_linear()) return lane * step;
    const uint32_t within = lane % repeat_lanes;
    return lane / repeat_lanes * repeat_stride + within / block_lanes * block_stride +
           within % block_lanes * step;
  }

  Home home = kAbsent;
  Type type = Type::kOther;
  uint8_t size = 0;    // Of an element. Zero in a mask.
  uint32_t first = 0;  // Where `bytes` is in its home.
  uint32_t step = 0;
  uint32_t block_lanes = kAll;
  uint32_t block_stride = 0;
  uint32_t repeat_lanes = kAll;
  uint32_t repeat_stride = 0;
  uint32_t version = 0;  // A register's value number (see RegisterOp), or a temporary's.
  const std::byte* bytes = nullptr;
  uint64_t scalar = 0;
  size_t home_bytes = 0;  // Of a temporary.
};

enum class Formula : uint8_t {
  kElementwise,  // `operation` of a, b and the old destination, which is c.
  kCast,
  kCompare,
  kSelect,     // c ? a : b
  kReduce,     // `operation` over each `group` lanes of a. It writes indices to c, if there is one.
  kGather,     // The element of a that starts at byte b.
  kLogarithm,  // Of a, to the base b.
  kExpOfDifference,  // exp(a - b)
  // No call has these. They stand where a value enters or leaves the vector unit.
  kConstant,
  kLoad,
  kStore,
  kReinterpret,
  kRoundByAdding,  // a + b, where b is so large that the sum is meant to lose its fraction.
  kScalarCode,     // Whatever the kernel's own C++ made of what it had read.
  kUnknown,
};

struct Computation {
  bool IsActive(uint32_t lane) const {
    if (is_all_active()) return true;
    const uint32_t within = lane % repeat_lanes;
    const uint32_t bit = mask_first + within * mask_step;
    return within < width && (mask == nullptr || (mask[bit / 64] >> bit % 64 & 1) != 0);
  }
  bool is_all_active() const { return mask == nullptr && width >= repeat_lanes; }

  Call call{};
  Formula formula = Formula::kElementwise;
  Operation operation = Operation::kMove;
  AscendC::RoundMode rounding = AscendC::RoundMode::CAST_NONE;
  AscendC::CMPMODE comparison = AscendC::CMPMODE::EQ;
  bool is_in_library = false;
  bool merges = true;  // Inactive lanes keep their values, and do not become zero.
  uint32_t lanes = 0;
  uint32_t repeat_lanes = LaneArray::kAll;
  uint32_t width = LaneArray::kAll;  // Of each repeat, up to its last active lane.
  uint32_t group = 1;
  uint32_t mask_step = 1;
  uint32_t mask_first = 0;
  const uint64_t* mask = nullptr;
  LaneArray dst{}, a{}, b{}, c{};
};

// Hears of one core's values. Offsets are into its Unified Buffer. The Instruction comes first,
// except in a vector function, and so gives the line of a copy.
class ValueObserver {
 public:
  virtual ~ValueObserver() = default;
  // May point the sources at copies of themselves, which last until After.
  virtual void Before(Computation& computation) = 0;
  virtual void After(const Computation& computation) = 0;
  // A library call is about to compute on temporaries. Those of earlier calls are dead.
  virtual void OnLibraryCall() = 0;
  // A register call is about to write these bytes.
  virtual void OnOverwrite(uint32_t offset, uint32_t bytes) = 0;

  virtual void OnCopyIn(uint32_t offset, uint64_t address, uint32_t bytes) = 0;
  // Bytes of a copy's row that the kernel gave no value for.
  virtual void OnPadding(uint32_t offset, uint32_t bytes) = 0;
  virtual void OnCopyWithin(uint32_t to, uint32_t from, uint32_t bytes) = 0;
  virtual void OnCopyOut(uint64_t address, uint32_t offset, uint32_t bytes) = 0;
};

}  // namespace ascsim
