// The kinds of register, and how the public templates describe them to the compiled model.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "ascsim/membase/operands.h"
#include "ascsim/regbase/modes.h"

namespace ascsim::reg {

inline constexpr uint32_t kRegisterBytes = 256;

// Where a register's contents came from.
struct Lineage {
  uint32_t value = 0;  // As in RegisterOp. Zero: nothing has written the register.
  uint64_t loads = 0;  // Bit n % 64 is set if the contents depend on the function's load n.
};

struct Register {
  Register() { std::memset(bytes, 0xFF, sizeof bytes); }  // Poison, like fresh memory.

  alignas(16) unsigned char bytes[kRegisterBytes];
  Lineage lineage;
};

// A RegTensor without its type.
struct Vector {
  Register* at = nullptr;
  Type type = Type::kOther;
  uint8_t element_bytes = 0;
  bool is_pair = false;  // at[0] holds the low words of 64 elements, and at[1] their high words.

  uint32_t lanes() const { return (is_pair ? 2 : 1) * kRegisterBytes / element_bytes; }
};

// Sets of element types, with a bit for each Type.
template <class... Types>
inline constexpr uint32_t kTypes = (0U | ... | (1U << static_cast<int>(TypeOf<Types>())));
inline constexpr uint32_t kHalfOrFloat = kTypes<half, float>;
inline constexpr uint32_t kFloating = kHalfOrFloat | kTypes<bfloat16_t>;
inline constexpr uint32_t kSigned = kTypes<int8_t, int16_t, int32_t, int64_t>;
inline constexpr uint32_t kIntegers = kSigned | kTypes<uint8_t, uint16_t, uint32_t, uint64_t>;
inline constexpr uint32_t kWideIntegers = kIntegers & ~kTypes<int8_t, uint8_t>;
inline constexpr uint32_t kNumbers = kIntegers | kFloating;
inline constexpr uint32_t kAnyType = ~0U;

// `Named` is the element type that the caller spelled out, if any.
template <class Named = AscendC::Reg::DefaultType, uint32_t kAllowed = kAnyType, class Tensor>
Vector VectorOf(const Tensor& tensor) {
  using T = typename Tensor::ActualT;
  static_assert(std::is_same_v<Named, AscendC::Reg::DefaultType> || std::is_same_v<Named, T>,
                "the template argument is not the register's element type");
  static_assert((kTypes<T> & kAllowed) != 0, "dav-3510 does not have this call for this type");
  return {const_cast<Register*>(tensor.reg), TypeOf<T>(), sizeof(T), Tensor::REG_NUM == 2};
}

template <class Tensor, class Scalar>
uint64_t ScalarFor(Scalar scalar) {
  return BitsOf(static_cast<typename Tensor::ActualT>(scalar));
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <class T, const RegTrait& kTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  static constexpr RegTrait trait = kTrait;
  static constexpr int REG_NUM = kTrait.REG_NUM;
  static_assert(REG_NUM == 1 || sizeof(T) == 8, "only 64-bit elements take two registers");

  ascsim::reg::Register reg[REG_NUM];
};

// One bit for each byte of a register; an element obeys the bit of its first byte.
struct MaskReg {
  uint64_t bits[4] = {};
  ascsim::reg::Lineage lineage;
};

struct AddrReg {
  uint32_t offset = 0;  // Both in bytes.
  uint32_t innermost_stride = 0;
};

// On a card it buffers the part of a 32-byte block that an unaligned access leaves over.
struct UnalignReg {
  bool is_primed = false;
};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

}  // namespace AscendC::Reg

namespace ascsim::reg {
using AscendC::Reg::MaskReg;
}
