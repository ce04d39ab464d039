// Selection and dropout by a mask tensor, and the random numbers that such masks are made of.
#pragma once

#include "ascsim/library/call.h"

namespace AscendC {

// The mask has as many rows as the source, which may be longer than they need to be.
struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};
struct DropOutShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

inline constexpr uint16_t PHILOX_KEY_SIZE = 2;
inline constexpr uint16_t PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];
// The first `column` of every `stride` numbers of the stream, `row` times.
struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

}  // namespace AscendC

namespace ascsim::library {

// One of the sources is a scalar.
void SelectByMask(const Site& site, const Operand& dst, const Operand& if_zero,
                  const Operand& otherwise, const Operand& mask,
                  const AscendC::SelectWithBytesMaskShapeInfo& shape, bool reuses_mask);
void DropOut(const Site& site, const Operand& dst, const Operand& src, const Operand& mask,
             float kept_share, const AscendC::DropOutShapeInfo& shape, uint32_t mode);
void Philox(const Site& site, const Operand& dst, uint32_t rounds, const AscendC::PhiloxKey& key,
            const AscendC::PhiloxCounter& counter, AscendC::PhiloxRandomParams shape);

}  // namespace ascsim::library

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

#define ASCSIM_SELECT_FORM(Name, First, Second)                                                   \
  ASCSIM_WITH_SCRATCH(Name, (class T, class U, bool kReusesMask = true),                          \
      (const LocalTensor<T>& dst, First src0, Second src1, const LocalTensor<U>& mask),           \
      (const SelectWithBytesMaskShapeInfo& shape),                                                \
      ascsim::library::SelectByMask(site, dst.operand(), ascsim::TensorOrScalar<T>(src0, false),  \
                                    ascsim::TensorOrScalar<T>(src1, false), mask.operand(), shape, \
                                    kReusesMask))
ASCSIM_SELECT_FORM(Select, const LocalTensor<T>&, T)
ASCSIM_SELECT_FORM(Select, T, const LocalTensor<T>&)
ASCSIM_SELECT_FORM(SelectWithBytesMask, const LocalTensor<T>&, T)
ASCSIM_SELECT_FORM(SelectWithBytesMask, T, const LocalTensor<T>&)
#undef ASCSIM_SELECT_FORM

// Modes 1 and 2 have a byte for each element, and 3 and 4 a bit. With 0 the shape decides.
ASCSIM_SCRATCH_OPTIONAL(DropOut, (class T, bool = false, uint32_t kMode = 0),
    (ASCSIM_DST_SRC, const LocalTensor<uint8_t>& mask),
    (float kept_share, const DropOutShapeInfo& shape),
    ascsim::library::DropOut(site, dst.operand(), src.operand(), mask.operand(), kept_share, shape,
                             kMode))

#define ASCSIM_PHILOX(parameter, ...)                                                             \
  ASCSIM_WITHOUT_SCRATCH(PhiloxRandom, (uint16_t kRounds = 7, class T),                           \
      (const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter, parameter), \
      static_assert(kRounds == 7 || kRounds == 10, "PhiloxRandom takes 7 or 10 rounds");          \
      ascsim::library::Philox(site, dst.operand(), kRounds, key, counter, __VA_ARGS__))
ASCSIM_PHILOX(uint16_t count, {count, 1, count})
ASCSIM_PHILOX(const PhiloxRandomParams& shape, shape)
#undef ASCSIM_PHILOX

}  // namespace AscendC
// clang-format on
