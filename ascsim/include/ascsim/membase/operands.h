// How the public templates describe a call to the compiled model.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/element.h"
#include "ascsim/source_line.h"

// The last parameter of every call: the line that made it.
#define ASCSIM_WHERE ascsim::SourceLine where = ascsim::Here()

namespace AscendC {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX
};
using QuePosition = TPosition;

}  // namespace AscendC

namespace ascsim {

struct Call {
  const char* name;
  SourceLine where;
};

// An argument that remembers its caller's line, for operators and variadic functions, which cannot
// take a defaulted last argument.
template <class T>
struct Located {
  Located(T argument, SourceLine line = Here()) : value(argument), where(line) {}
  T value;
  SourceLine where;
};

// Keeps a parameter out of template deduction, so that scalars convert to the tensor's type.
template <class T>
using Exactly = typename std::enable_if<true, T>::type;

// A LocalTensor without its type.
struct LocalView {
  static constexpr uint32_t kUnknownLimit = ~0U;

  uint32_t address = 0;
  uint32_t bytes = 0;
  uint32_t limit = 0;  // Where its buffer ends. Zero: it has none yet.
  int16_t slot = -1;   // Which of TPipe's buffers that is.
  AscendC::TPosition position = AscendC::TPosition::VECCALC;

  LocalView Advanced(uint64_t offset) const {
    LocalView rest = *this;
    rest.address += static_cast<uint32_t>(offset);
    rest.bytes = offset < bytes ? bytes - static_cast<uint32_t>(offset) : 0;
    return rest;
  }
};

// A GlobalTensor without its type.
struct GlobalView {
  const void* origin = nullptr;  // What SetGlobalBuffer was given; it names the allocation.
  uintptr_t address = 0;
  bool bypasses_l2_on_read = false;
  bool bypasses_l2_on_write = false;
};

struct Operand {
  enum Kind : uint8_t {
    kAbsent,
    kTensor,
    kScalar,
    kElement,  // A tensor's first element, used as a scalar.
  };

  bool is_scalar() const { return kind == kScalar || kind == kElement; }

  Kind kind = kAbsent;
  Type type = Type::kOther;
  uint16_t block_stride = 1;  // Both in blocks of 32 bytes. The count form ignores them.
  uint16_t repeat_stride = 8;
  LocalView view;
  uint64_t scalar = 0;
};

template <class T>
Operand ScalarOperand(const T& value) {
  return {Operand::kScalar, TypeOf<T>(), 1, 8, {}, BitsOf(value)};
}

// The `mask` parameter in both of its forms: a number of lanes, or an array with a bit for each.
struct Mask {
  template <class Number, std::enable_if_t<std::is_convertible_v<Number, uint64_t>, int> = 0>
  Mask(Number number) : lanes(static_cast<uint64_t>(number)) {}
  Mask(const uint64_t* words) : bits(words) {}

  uint64_t lanes = 0;
  const uint64_t* bits = nullptr;
};

// Which elements an instruction works on.
struct Extent {
  enum Form : uint8_t { kCount, kRepeat };

  Form form;
  bool sets_mask;
  int32_t count;  // Of elements, or in kRepeat of repeats.
  Mask mask;
};

inline Extent Counted(int64_t count, bool sets_mask = true) {
  return {Extent::kCount, sets_mask, static_cast<int32_t>(count), 0};
}

inline Extent Repeated(Mask mask, int32_t repeats, bool sets_mask) {
  return {Extent::kRepeat, sets_mask, repeats, mask};
}

[[noreturn]] void NotModelled(Call call);

}  // namespace ascsim
