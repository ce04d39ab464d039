// The C API's calls for the cube core. The two chips give most of them other parameters.
#pragma once

#include "ascsim/c_api/copies.h"

enum class QuantMode_post : uint8_t { NoConv };

namespace ascsim {

template <AscendC::TPosition kPosition, class T>
CubeOperand CubeOperandAt(Call call, T* pointer) {
  return {CubeElementOf<T>(), ViewOfPointer(call, pointer, kPosition)};
}

inline LocalView ViewInL1(Call call, const void* pointer) {
  return ViewOfPointer(call, pointer, AscendC::TPosition::A1);
}

template <AscendC::TPosition kPosition, class T, class Params>
void LoadOperand(Call call, T* dst, T* src, const Params& params) {
  LoadFractals(call, ViewOfPointer(call, dst, kPosition),
               CubeOperandAt<AscendC::TPosition::A1>(call, src), params);
}

// For options that are not modelled.
template <class... Options>
void RequireNone(Call what, Options... options) {
  if ((... || (options != 0))) NotModelled(what);
}

// Params is Nd2NzParams or Dn2NzParams. The strides in global memory are in bytes.
template <class Params, class T>
void CopyUnderFractalStrides(Call call, T* dst, const GlobalView& src, uint16_t rows,
                             uint32_t columns, uint64_t line_stride, uint64_t matrix_stride) {
  const uint64_t packed = FractalStrides();
  const auto field = [&](int index) { return static_cast<uint16_t>(packed >> 16 * index); };
  CopyToFractals(call, ViewInL1(call, dst), src, sizeof(T),
                 Params(field(0), rows, columns, matrix_stride / sizeof(T), line_stride / sizeof(T),
                        field(2), field(1), field(3) * (32 / sizeof(T))));
}

}  // namespace ascsim

template <class T, class Left, class Right>
void asc_mmad(__cc__ T* dst, __ca__ Left* left, __cb__ Right* right, uint16_t m, uint16_t k,
              uint16_t n, uint8_t unit_flag, bool option, bool starts_from_bias,
              bool starts_from_zero, ASCSIM_WHERE) {
  using AscendC::TPosition;
  const ascsim::Call call{"asc_mmad", where};
  AscendC::MmadParams params(m, n, k, unit_flag, starts_from_bias, starts_from_zero);
  (ASCSIM_ARCH == 3510 ? params.disableGemv : params.kDirectionAlign) = option;
  ascsim::Multiply(call, ascsim::ProductForm::kPlain,
                   ascsim::CubeOperandAt<TPosition::CO1>(call, dst),
                   ascsim::CubeOperandAt<TPosition::A2>(call, left),
                   ascsim::CubeOperandAt<TPosition::B2>(call, right), nullptr, params);
}

// `dst` is an offset into the bias table.
template <class T>
void asc_copy_l12bt(uint64_t dst, __cbuf__ T* src, uint16_t widens, uint16_t count, uint16_t length,
                    uint16_t source_gap, uint16_t destination_gap, ASCSIM_WHERE) {
  using AscendC::TPosition;
  const ascsim::Call call{"asc_copy_l12bt", where};
  using Widened = std::conditional_t<std::is_same_v<T, bfloat16_t>, bfloat16_t, half>;
  ascsim::CopyToBiasTable(
      call, ascsim::CubeOperandAt<TPosition::C2>(call, reinterpret_cast<float*>(dst)),
      {widens != 0 ? ascsim::CubeElementOf<Widened>() : ascsim::CubeElementOf<float>(),
       ascsim::ViewInL1(call, src)},
      ascsim::Bursts(count, length, source_gap, destination_gap));
}

inline void asc_copy_l12fb(__fbuf__ void* dst, __cbuf__ void* src, uint16_t count, uint16_t length,
                           uint16_t source_gap, uint16_t destination_gap, ASCSIM_WHERE) {
  const ascsim::Call call{"asc_copy_l12fb", where};
  ascsim::CopyBytes(call, ascsim::ViewOfPointer(call, dst, AscendC::TPosition::C2PIPE2GM),
                    ascsim::ViewInL1(call, src),
                    ascsim::Bursts(count, length, source_gap, destination_gap));
}

inline void asc_set_l0c2gm_nz2nd(uint64_t matrices, uint64_t source_stride, uint64_t stride,
                                 ASCSIM_WHERE) {
  AscendC::SetFixpipeNz2ndFlag(matrices, source_stride, stride, where);
}
inline void asc_set_l0c_copy_prequant(uint64_t scale, ASCSIM_WHERE) {
  ascsim::SetResultScale({"asc_set_l0c_copy_prequant", where}, scale);
}
// `scales` is their address in units of 128 bytes.
inline void asc_set_l0c2gm_config(uint64_t /*slopes*/, uint64_t scales, bool clears_unit_flags,
                                  ASCSIM_WHERE) {
  const ascsim::Call call{"asc_set_l0c2gm_config", where};
  ascsim::SetResultScales(call,
                          ascsim::ViewOfPointer(call, reinterpret_cast<void*>(scales * 128),
                                                AscendC::TPosition::C2PIPE2GM),
                          clears_unit_flags);
}

#if ASCSIM_ARCH == 3510

// The length and the strides, from start to start, are in blocks.
inline void asc_copy_gm2l1(__cbuf__ void* dst, __gm__ void* src, uint32_t count, uint32_t length,
                           uint8_t pad_mode, uint64_t source_stride, uint32_t destination_stride,
                           ASCSIM_WHERE) {
  const ascsim::Call call{"asc_copy_gm2l1", where};
  ascsim::RequireNone({"asc_copy_gm2l1 with a padding mode", where}, pad_mode);
  const auto gap = [&](uint64_t stride) {
    return count > 1 ? 32 * ascsim::GapFor(stride, length) : 0;
  };
  ascsim::CopyBytes(call, ascsim::ViewInL1(call, dst), ascsim::ViewOfGlobal(src),
                    {1, count, 32ULL * length, gap(source_stride), gap(destination_stride)});
}

inline void asc_set_gm2l1_nz_para(uint64_t packed, ASCSIM_WHERE) {
  ascsim::SetFractalStrides({"asc_set_gm2l1_nz_para", where}, packed);
}

#define ASCSIM_TO_FRACTALS(Name, Params)                                                          \
  template <class T>                                                                              \
  void Name(__cbuf__ T* dst, __gm__ T* src, uint64_t line_stride, uint8_t l2_mode, uint16_t rows, \
            uint32_t columns, uint64_t matrix_stride, bool has_small_c0, ASCSIM_WHERE) {          \
    ascsim::RequireNone({#Name " with smallc0_en", where}, has_small_c0);                         \
    ascsim::CopyUnderFractalStrides<AscendC::Params>({#Name, where}, dst,                         \
                                                     ascsim::ViewThroughL2(src, l2_mode), rows,   \
                                                     columns, line_stride, matrix_stride);        \
  }
ASCSIM_TO_FRACTALS(asc_copy_gm2l1_nd2nz, Nd2NzParams)
ASCSIM_TO_FRACTALS(asc_copy_gm2l1_dn2nz, Dn2NzParams)
#undef ASCSIM_TO_FRACTALS

#define ASCSIM_LOAD(Name, space, POSITION, transposes)                                         \
  template <class T>                                                                           \
  void Name(space T* dst, __cbuf__ T* src, uint16_t first_row, uint16_t first_column,          \
            uint8_t rows, uint8_t columns, int16_t source_stride, uint16_t destination_stride, \
            ASCSIM_WHERE) {                                                                    \
    ascsim::LoadOperand<AscendC::TPosition::POSITION>(                                         \
        {#Name, where}, dst, src,                                                              \
        AscendC::LoadData2DParamsV2(first_row, first_column, rows, columns, source_stride,     \
                                    destination_stride, transposes, 0));                       \
  }
ASCSIM_LOAD(asc_copy_l12l0a, __ca__, A2, false)
ASCSIM_LOAD(asc_copy_l12l0b, __cb__, B2, false)
ASCSIM_LOAD(asc_copy_l12l0a_transpose, __ca__, A2, true)
ASCSIM_LOAD(asc_copy_l12l0b_transpose, __cb__, B2, true)
#undef ASCSIM_LOAD

template <class T>
void asc_copy_l12l0b_trans(__cb__ T* dst, __cbuf__ T* src, uint16_t first, uint8_t squares,
                           uint16_t source_stride, uint16_t gap, uint16_t gap_in_square,
                           uint16_t source_gap_in_square, ASCSIM_WHERE) {
  ascsim::LoadOperand<AscendC::TPosition::B2>(
      {"asc_copy_l12l0b_trans", where}, dst, src,
      AscendC::LoadData2dTransposeParamsV2(first, squares, source_stride, gap, gap_in_square,
                                           source_gap_in_square));
}

template <class T, class U>
void asc_copy_l0c2gm(__gm__ T* dst, __cc__ U* src, uint16_t columns, uint16_t rows,
                     uint32_t destination_stride, uint16_t source_stride, uint8_t l2_mode,
                     uint8_t clips_relu, uint8_t unit_flag, uint64_t conversion, uint8_t relu,
                     bool splits_channels, bool writes_rows, uint64_t later_conversion,
                     uint8_t later_relu, bool clips_later_relu, uint8_t elementwise,
                     bool antiquantizes, bool pads, bool broadcasts, bool writes_columns,
                     ASCSIM_WHERE) {
  const ascsim::Call call{"asc_copy_l0c2gm", where};
  ascsim::RequireNone({"asc_copy_l0c2gm with work after its conversion", where}, clips_relu,
                      later_conversion, later_relu, clips_later_relu, elementwise, antiquantizes,
                      pads, broadcasts);
  ascsim::ResultMove move =
      ascsim::MoveFor(call, ascsim::CubeElementOf<T>(),
                      {columns, rows, destination_stride, source_stride,
                       static_cast<QuantMode_t>(conversion), relu, splits_channels, writes_rows});
  move.shape.unitFlag = unit_flag;
  move.is_for_3510 = true;
  if (writes_columns) move.config.format = AscendC::CO2Layout::COLUMN_MAJOR;
  ascsim::MoveResult(call, ascsim::ViewThroughL2(dst, l2_mode),
                     ascsim::CubeOperandAt<AscendC::TPosition::CO1>(call, src), move);
}

#else

inline void asc_copy_gm2l1(__cbuf__ void* dst, __gm__ void* src, uint16_t count, uint16_t length,
                           uint16_t source_gap, uint16_t destination_gap, ASCSIM_WHERE) {
  const ascsim::Call call{"asc_copy_gm2l1", where};
  ascsim::CopyBytes(call, ascsim::ViewInL1(call, dst), ascsim::ViewOfGlobal(src),
                    ascsim::Bursts(count, length, source_gap, destination_gap));
}

inline void asc_copy_gm2l1(__cbuf__ void* dst, __gm__ void* src, uint32_t bytes, ASCSIM_WHERE) {
  const ascsim::Call call{"asc_copy_gm2l1", where};
  ascsim::CopyBytes(call, ascsim::ViewInL1(call, dst), ascsim::ViewOfGlobal(src),
                    ascsim::ShapeOf<uint8_t>(bytes));
}

template <class T>
void asc_copy_gm2l1_nd2nz(__cbuf__ T* dst, __gm__ T* src, uint16_t matrices, uint16_t rows,
                          uint16_t columns, uint16_t source_matrix_stride,
                          uint16_t source_row_stride, uint16_t strip_stride, uint16_t row_stride,
                          uint16_t matrix_stride, ASCSIM_WHERE) {
  const ascsim::Call call{"asc_copy_gm2l1_nd2nz", where};
  ascsim::CopyToFractals(
      call, ascsim::ViewInL1(call, dst), ascsim::ViewOfGlobal(src), sizeof(T),
      AscendC::Nd2NzParams(matrices, rows, columns, source_matrix_stride, source_row_stride,
                           strip_stride, row_stride, matrix_stride));
}

#define ASCSIM_LOADS(Name, space, POSITION)                                                   \
  template <class T>                                                                          \
  void Name(space T* dst, __cbuf__ T* src, uint16_t first, uint8_t fractals,                  \
            uint16_t source_stride, uint16_t gap, ASCSIM_WHERE) {                             \
    ascsim::LoadOperand<AscendC::TPosition::POSITION>(                                        \
        {#Name, where}, dst, src,                                                             \
        AscendC::LoadData2DParams(first, fractals, source_stride, 0, gap, false, 0));         \
  }                                                                                           \
  template <class T>                                                                          \
  void Name##_trans(space T* dst, __cbuf__ T* src, uint16_t first, uint8_t squares,           \
                    uint16_t source_stride, uint16_t gap, bool goes_backwards,                \
                    uint16_t gap_in_square, ASCSIM_WHERE) {                                   \
    ascsim::LoadOperand<AscendC::TPosition::POSITION>(                                        \
        {#Name "_trans", where}, dst, src,                                                    \
        AscendC::LoadData2dTransposeParams(first, squares, source_stride, gap, gap_in_square, \
                                           goes_backwards));                                  \
  }
ASCSIM_LOADS(asc_copy_l12l0a, __ca__, A2)
ASCSIM_LOADS(asc_copy_l12l0b, __cb__, B2)
#undef ASCSIM_LOADS

template <class T, class U>
void asc_copy_l0c2gm(__gm__ T* dst, __cc__ U* src, uint16_t columns, uint16_t rows,
                     uint32_t destination_stride, uint16_t source_stride, uint8_t unit_flag,
                     uint64_t conversion, uint8_t relu, bool splits_channels, bool writes_rows,
                     ASCSIM_WHERE) {
  const ascsim::Call call{"asc_copy_l0c2gm", where};
  ascsim::ResultMove move =
      ascsim::MoveFor(call, ascsim::CubeElementOf<T>(),
                      {columns, rows, destination_stride, source_stride,
                       static_cast<QuantMode_t>(conversion), relu, splits_channels, writes_rows});
  move.shape.unitFlag = unit_flag;
  ascsim::MoveResult(call, ascsim::ViewOfGlobal(dst),
                     ascsim::CubeOperandAt<AscendC::TPosition::CO1>(call, src), move);
}

#endif
