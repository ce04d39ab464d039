// The matrix product.
#pragma once

#include <cstdint>

#include "ascsim/cube/types.h"

namespace AscendC {

struct MmadParams {
  MmadParams() = default;
  MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag,
             bool starts_from_bias, bool starts_from_zero)
      : m(rows),
        n(columns),
        k(depth),
        unitFlag(unit_flag),
        cmatrixSource(starts_from_bias),
        cmatrixInitVal(starts_from_zero) {}
  // The last four served older chips.
  MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulates, int32_t /*offset*/,
             bool /*is_sparse*/, bool /*winograd_a*/, bool /*winograd_b*/)
      : m(rows), n(columns), k(depth), isBias(accumulates) {}

  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  bool isBias = false;
  int32_t fmOffset = 0;
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
  bool disableGemv = false;
};

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

}  // namespace AscendC

namespace ascsim {

enum class ProductForm : uint8_t {
  kPlain,
  kMicroscaled,  // Each 32 elements along k share a power of two.
  kSparse,       // The right operand holds two of each four elements along k.
};

void Multiply(Call call, ProductForm form, const CubeOperand& dst, const CubeOperand& left,
              const CubeOperand& right, const LocalView* bias, const AscendC::MmadParams& params);
void SetHf32(Call call, bool is_on);
void SetHf32Ties(Call call, bool go_to_even);

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_MMAD(Name, form, bias_view, ...)                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Left>& left,                       \
            const LocalTensor<Right>& right, __VA_ARGS__, ASCSIM_WHERE) {                   \
    ascsim::Multiply({#Name, where}, ascsim::ProductForm::form, ascsim::CubeOperandOf(dst), \
                     ascsim::CubeOperandOf(left), ascsim::CubeOperandOf(right), bias_view,  \
                     params);                                                               \
  }
// clang-format off
template <class T, class Left, class Right>
ASCSIM_MMAD(Mmad, kPlain, nullptr, const MmadParams& params)
template <class T, class Left, class Right, class Bias>
ASCSIM_MMAD(Mmad, kPlain, &bias.view(), const LocalTensor<Bias>& bias, const MmadParams& params)
template <class T, class Left, class Right>
ASCSIM_MMAD(MmadMx, kMicroscaled, nullptr, const MmadParams& params)
template <class T, class Left, class Right, class Bias>
ASCSIM_MMAD(MmadMx, kMicroscaled, &bias.view(), const LocalTensor<Bias>& bias,
            const MmadParams& params)
template <class T, class Left, class Right>
ASCSIM_MMAD(MmadWithSparse, kSparse, nullptr, const MmadParams& params)
#undef ASCSIM_MMAD

inline void SetHF32Mode(bool is_on, ASCSIM_WHERE) { ascsim::SetHf32({"SetHF32Mode", where}, is_on); }
// clang-format on

inline void SetHF32Mode(HF32Mode mode, ASCSIM_WHERE) {
  SetHF32Mode(mode == HF32Mode::ENABLE, where);
}
inline void SetHF32TransMode(bool ties_go_to_zero, ASCSIM_WHERE) {
  ascsim::SetHf32Ties({"SetHF32TransMode", where}, !ties_go_to_zero);
}
inline void SetHF32TransMode(HF32TransMode mode, ASCSIM_WHERE) {
  SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO, where);
}

// The order in which the cube visits fractals changes no result.
inline void SetMMRowMajor() {}
inline void SetMMColumnMajor() {}
inline void SetMMLayoutTransform(bool /*is_row_major*/) {}

}  // namespace AscendC
