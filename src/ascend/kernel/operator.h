// An operator is a formula, the way it meets its other operands, and an element type. Its buffers
// have fixed addresses, so that a kernel spends no time on setting them up.
//
// Device code may call no unmarked function, so templates work these constants out.
#pragma once

#include <cstdint>

#include "steps.h"
#include "tiling.h"

namespace ogive::ascend {

enum class Element : uint8_t { kFloat32, kFloat16, kBFloat16 };

enum class SecondOperand : uint8_t {
  kNone,        // y = f(x)
  kBias,        // y = f(x + second), with `second` along the last axis
  kFactor,      // y = f(x) * second
  kTwoFactors,  // y = f'(x) * second * third, and second_y = f(x) * third
};

template <class F, SecondOperand kSecondOperand, Element kElementType>
struct Operator {
  using Formula = F;
  static constexpr SecondOperand kSecond = kSecondOperand;
  static constexpr Element kElement = kElementType;
  static constexpr uint32_t kElementBytes = kElement == Element::kFloat32 ? 4 : 2;
  static constexpr bool kIsWidened = kElementBytes == 2 && !Formula::kNeeds.in_half;
  static constexpr bool kHasSecond = kSecond != SecondOperand::kNone;
  static constexpr bool kHasBias = kSecond == SecondOperand::kBias;
  static constexpr bool kHasTwoResults = kSecond == SecondOperand::kTwoFactors;
  static constexpr bool kHasFactor = kHasSecond && !kHasBias;
  static constexpr uint32_t kFactors = (kHasFactor ? 1 : 0) + (kHasTwoResults ? 1 : 0);
  static constexpr bool kCopiesSign = Formula::kNeeds.copies_sign;
  static_assert(!(kHasBias && kCopiesSign), "the sign mask does not cover tiles that follow rows");
};

// A slot is the buffers that one tile passes through. A third hides more of the memory's latency
// but makes tiles shorter, which the 910B pays for in every instruction.
template <Architecture kArchitecture>
constexpr uint32_t kSlotsOn = kArchitecture == Architecture::kDav3510 ? 3 : 2;

// What the compiler leaves of the Unified Buffer.
template <Architecture kArchitecture>
constexpr uint32_t kUsableBytesOn =
    kArchitecture == Architecture::kDav3510 ? 248 * 1024 : 184 * 1024 - 256;

// The 910B's 16 bank groups repeat every 512 bytes, and an instruction reads 256 bytes of each
// source a cycle. So it runs at full speed if one source is in the low banks and one in the high.
constexpr uint32_t kLowBanks = 0;
constexpr uint32_t kHighBanks = 256;

// The first place in those banks from `kAfter` on. A buffer of no bytes takes up nothing.
template <uint32_t kAfter, uint32_t kBytes, uint32_t kBanks>
struct Buffer {
  static constexpr uint32_t kAddress =
      kBytes == 0 ? 0 : (kAfter + 511 - kBanks) / 512 * 512 + kBanks;
  static constexpr uint32_t kEnd = kBytes == 0 ? kAfter : kAddress + kBytes;
};

// The Unified Buffer, for tiles of `kElements`.
template <class Op, Architecture kArchitecture, uint32_t kElements>
struct Layout {
  static constexpr Needs kNeeds = Op::Formula::kNeeds;
  static constexpr uint32_t kCapacity = kElements;
  static constexpr uint32_t kStored = kCapacity * Op::kElementBytes;
  // The 950 keeps all that is between a load and a store in registers.
  static constexpr uint32_t kComputed =
      kArchitecture == Architecture::kDav3510 ? 0 : kCapacity * (kNeeds.in_half ? 2 : 4);

  // The first slot, which starts with the source. The other slots follow it.
  using Result = Buffer<kStored, kStored, kHighBanks>;
  using Second =
      Buffer<Result::kEnd, Op::kHasSecond ? kStored : 0, Op::kHasBias ? kHighBanks : kLowBanks>;
  using Third = Buffer<Second::kEnd, Op::kHasTwoResults ? kStored : 0, kLowBanks>;
  using SecondResult = Buffer<Third::kEnd, Op::kHasTwoResults ? kStored : 0, kHighBanks>;
  static constexpr uint32_t kSlotBytes = Buffer<SecondResult::kEnd, 1, kLowBanks>::kAddress;
  static constexpr uint32_t kSlotsEnd =
      (kSlotsOn<kArchitecture> - 1) * kSlotBytes + SecondResult::kEnd;

  using X = Buffer<kSlotsEnd, Op::kIsWidened ? kComputed : 0, kLowBanks>;
  using Y = Buffer<X::kEnd, Op::kIsWidened ? kComputed : 0, kHighBanks>;
  // A second result is computed in t, which is therefore its buffer unless it needs a cast.
  static constexpr bool kOwnsT = kNeeds.temporaries >= 1 && (Op::kIsWidened || !Op::kHasTwoResults);
  using T = Buffer<Y::kEnd, kOwnsT ? kComputed : 0, kHighBanks>;
  using Square = Buffer<T::kEnd, kNeeds.temporaries >= 2 ? kComputed : 0, kLowBanks>;
  using Spare = Buffer<Square::kEnd, kNeeds.temporaries >= 3 ? kComputed : 0, kHighBanks>;
  using SignMask = Buffer<Spare::kEnd, kNeeds.copies_sign ? kComputed : 0, kHighBanks>;
  static constexpr uint32_t kEnd = SignMask::kEnd;
};

// The longest tile that fits, in whole register groups on the 950 and 512-byte lines on the 910B.
// Each more of those adds the same number of bytes.
template <class Op, Architecture kArchitecture>
struct LongestTile {
  static constexpr uint32_t kStep =
      kArchitecture == Architecture::kDav3510 ? 512 : 512 / Op::kElementBytes;
  static constexpr uint32_t kFirst = Layout<Op, kArchitecture, kStep>::kEnd;
  static constexpr uint32_t kEach = Layout<Op, kArchitecture, 2 * kStep>::kEnd - kFirst;
  static constexpr uint32_t kElements =
      (1 + (kUsableBytesOn<kArchitecture> - kFirst) / kEach) * kStep;
};

template <class Op, Architecture kArchitecture>
using BuffersOf = Layout<Op, kArchitecture, LongestTile<Op, kArchitecture>::kElements>;

}  // namespace ogive::ascend
