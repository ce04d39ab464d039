// Calls that pad the rows of a tensor, or put its axes in another order.
#pragma once

#include "ascsim/library/call.h"
#include "ascsim/library/configs.h"
#include "ascsim/library/coordinates.h"
#include "ascsim/library/tiling_structs.h"
#include "ascsim/membase/reorder.h"

namespace AscendC {

// In columns.
struct PadParams {
  constexpr PadParams() = default;
  constexpr PadParams(uint16_t left, uint16_t right, int32_t value)
      : leftPad(left), rightPad(right), padValue(value) {}

  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
  int32_t padValue = 0;
};

struct UnPadParams {
  constexpr UnPadParams() = default;
  constexpr UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

  uint16_t leftPad = 0;  // Has no effect.
  uint16_t rightPad = 0;
};

template <class From, class To>
struct TransDataParams {
  From srcLayout;
  To dstLayout;
};

}  // namespace AscendC

namespace ascsim::library {

void Pad(const Site& site, const Operand& dst, const Operand& src, AscendC::PadParams params,
         const PadTiling& tiling);
void UnPad(const Site& site, const Operand& dst, const Operand& src, AscendC::UnPadParams params,
           const UnPadTiling& tiling);
void PermuteAxes(const Site& site, const Operand& dst, const Operand& src,
                 AscendC::TransposeType kind, const ConfusionTransposeTiling& tiling);

struct Ncdhw {
  uint32_t n, c, d, h, w;
};
// Between NCDHW, whose planes of H by W are padded to 32 bytes, and one of the cube's two formats.
void ConvertFormat(const Site& site, const Operand& dst, const Operand& src,
                   AscendC::TransDataConfig config, Ncdhw shape);

template <class N, class C, class D, class H, class W>
Ncdhw NcdhwOf(const AscendC::Shape<N, C, D, H, W>& shape) {
  using AscendC::Std::get;
  const auto length = [](auto given) { return static_cast<uint32_t>(given); };
  return {length(get<0>(shape)), length(get<1>(shape)), length(get<2>(shape)),
          length(get<3>(shape)), length(get<4>(shape))};
}

}  // namespace ascsim::library

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

#define ASCSIM_PADDING(Name)                                                               \
  ASCSIM_SCRATCH_OPTIONAL(Name, (class T), (ASCSIM_DST_SRC, const Name##Params& params),   \
      (const Name##Tiling& planned),                                                       \
      ascsim::library::Name(site, dst.operand(), src.operand(), params, planned))
ASCSIM_PADDING(Pad)
ASCSIM_PADDING(UnPad)
#undef ASCSIM_PADDING

#define ASCSIM_PERMUTE(Name)                                                               \
  ASCSIM_SCRATCH_OPTIONAL(Name, (class T), (ASCSIM_DST_SRC),                               \
      (TransposeType kind, const ConfusionTransposeTiling& planned),                       \
      ascsim::library::PermuteAxes(site, dst.operand(), src.operand(), kind, planned))
ASCSIM_PERMUTE(Transpose)
ASCSIM_PERMUTE(ConfusionTranspose)
#undef ASCSIM_PERMUTE

ASCSIM_SCRATCH_OPTIONAL(TransData, (const TransDataConfig& kConfig, class T, class From, class To),
    (ASCSIM_DST_SRC), (const TransDataParams<From, To>& params),
    ascsim::library::Ncdhw shape;
    if constexpr (kConfig.srcFormat == DataFormat::NCDHW) {
      shape = ascsim::library::NcdhwOf(params.srcLayout.GetShape());
    } else {
      shape = ascsim::library::NcdhwOf(params.dstLayout.GetShape());
    }
    ascsim::library::ConvertFormat(site, dst.operand(), src.operand(), kConfig, shape))

}  // namespace AscendC
// clang-format on
