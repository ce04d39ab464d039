// Choosing a TCubeTiling on the host. The choice obeys the documented limits, but is our own.
#pragma once

#include <cstdint>

#include "ascsim/matmul/cube_tiling.h"
#include "ascsim/op/tiling_class.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
#define ASCSIM_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)
// clang-format off
ASCSIM_BEGIN_LIBRARY_TILING(TCubeTiling)
ASCSIM_CUBE_TILING_FIELDS(ASCSIM_FIELD)
END_TILING_DATA_DEF
// clang-format on
#undef ASCSIM_FIELD
}  // namespace optiling

namespace matmul_tiling {

inline constexpr int32_t C0_SIZE = 16;
inline constexpr int32_t C0_BYTE_SIZE = 32;

// The first of these have ge::DataType's values, so hosts cast one to the other.
enum class DataType : int32_t {
  DT_FLOAT,
  DT_FLOAT16,
  DT_INT8,
  DT_INT32,
  DT_UINT8,
  DT_INT16 = 6,
  DT_UINT16,
  DT_UINT32,
  DT_INT64,
  DT_UINT64,
  DT_DOUBLE,
  DT_BOOL,
  DT_BF16 = 27,
  DT_UNDEFINED,
  DT_INT4,
  DT_BFLOAT16 = 33,
  DT_HIFLOAT8,
  DT_FLOAT8_E4M3FN,
  DT_FLOAT8_E5M2,
  DT_FLOAT4_E2M1,
  DT_FLOAT8_E8M0,
  DT_FLOAT4_E1M2,
  DT_MAX
};
enum class TPosition : int32_t {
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
  MAX
};
enum class CubeFormat : int32_t {
  ND,
  NZ,
  ZN,
  ZZ,
  NN,
  ND_ALIGN,
  SCALAR,
  VECTOR,
  COLUMN_MAJOR,
  ROW_MAJOR = ND
};
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct SysTilingTempBufSize {
  int32_t ubSize = 0;
  int32_t l1Size = 0;
  int32_t l0cSize = 0;
};

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size = 0;
  uint64_t l0CSize = 0;
  uint64_t ubSize = 0;
  uint64_t l0ASize = 0;
  uint64_t l0BSize = 0;
};

struct MatmulConfigParams {
  MatmulConfigParams(int32_t preset = 1, bool caches_unified = false,
                     ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool converts_on_vector = false)
      : mmConfigType(preset),
        enableL1CacheUB(caches_unified),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(converts_on_vector) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

}  // namespace matmul_tiling

namespace ascsim {

struct TilingRequest {
  struct Matrix {
    matmul_tiling::TPosition position = matmul_tiling::TPosition::GM;
    matmul_tiling::CubeFormat format = matmul_tiling::CubeFormat::ND;
    matmul_tiling::DataType type = matmul_tiling::DataType::DT_FLOAT;
    bool is_transposed = false;
  };
  // A size below 1 is left open.
  struct Sizes {
    int32_t m = -1, n = -1, k = -1;
  };

  Matrix a, b, c, bias;
  TCubeTiling given;  // The whole shape, the layouts and the switches, which are passed on.
  Sizes shape, single, most_single, least_single, alignment, base, most_base, least_base;
  int32_t cores = 1;
  bool splits_k = false;
  bool is_microscaled = false;
  matmul_tiling::PlatformInfo room{};
  uint64_t bias_table_bytes = 0;
};

// False, with the reason on the standard error, if nothing fits.
bool ChooseTiling(const TilingRequest& request, TCubeTiling& tiling);

}  // namespace ascsim

namespace matmul_tiling {

class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase()
      : MatmulApiTilingBase(*platform_ascendc::PlatformAscendCManager::GetInstance()) {}
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform) {
    using Memory = platform_ascendc::CoreMemType;
    platform.GetCoreMemSize(Memory::L1, request_.room.l1Size);
    platform.GetCoreMemSize(Memory::L0_C, request_.room.l0CSize);
    platform.GetCoreMemSize(Memory::UB, request_.room.ubSize);
    platform.GetCoreMemSize(Memory::L0_A, request_.room.l0ASize);
    platform.GetCoreMemSize(Memory::L0_B, request_.room.l0BSize);
    platform.GetCoreMemSize(Memory::BT, request_.bias_table_bytes);
  }
  explicit MatmulApiTilingBase(const PlatformInfo& platform) : MatmulApiTilingBase() {
    request_.room = platform;
  }
  virtual ~MatmulApiTilingBase() = default;

  int32_t SetAType(TPosition position, CubeFormat format, DataType type,
                   bool is_transposed = false) {
    return Set(request_.a, {position, format, type, is_transposed});
  }
  int32_t SetBType(TPosition position, CubeFormat format, DataType type,
                   bool is_transposed = false) {
    return Set(request_.b, {position, format, type, is_transposed});
  }
  int32_t SetCType(TPosition position, CubeFormat format, DataType type) {
    return Set(request_.c, {position, format, type});
  }
  int32_t SetBiasType(TPosition position, CubeFormat format, DataType type) {
    return Set(request_.bias, {position, format, type});
  }
  int32_t SetShape(int32_t m, int32_t n, int32_t k) { return Set(request_.shape, {m, n, k}); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
    TCubeTiling& given = request_.given;
    given.M = m, given.N = n, given.Ka = ka, given.Kb = kb;
    return 0;
  }
#define ASCSIM_SET_LAYOUT(X, Rows, Columns)                                       \
  int32_t Set##X##Layout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) { \
    TCubeTiling& given = request_.given;                                          \
    given.X##LayoutInfoB = b, given.X##LayoutInfoN = n, given.X##LayoutInfoG = g; \
    given.X##LayoutInfo##Rows = s, given.X##LayoutInfo##Columns = d;              \
    return 0;                                                                     \
  }
  ASCSIM_SET_LAYOUT(A, S, D)
  ASCSIM_SET_LAYOUT(B, S, D)
  ASCSIM_SET_LAYOUT(C, S1, S2)
#undef ASCSIM_SET_LAYOUT
  int32_t SetBatchInfoForNormal(int32_t a, int32_t b, int32_t m, int32_t n, int32_t k) {
    SetALayout(a, m, 1, 1, k);
    SetBLayout(b, n, 1, 1, k);
    SetCLayout(a > b ? a : b, m, 1, 1, n);
    return SetBatchNum(a > b ? a : b);
  }
  int32_t SetBatchNum(int32_t count) { return Set(request_.given.BatchNum, count); }
  int32_t EnableBias(bool has_bias = false) { return Set(request_.given.isBias, has_bias ? 1 : 0); }
  int32_t SetBias(bool has_bias = false) { return EnableBias(has_bias); }
  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    if ((m > 0 && m % C0_SIZE != 0) || (n > 0 && n % C0_SIZE != 0)) return -1;
    return Set(request_.base, {m, n, k});
  }
  int32_t SetSplitRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1,
                        int32_t least_m = -1, int32_t least_n = -1, int32_t least_k = -1) {
    request_.most_base = {most_m, most_n, most_k};
    return Set(request_.least_base, {least_m, least_n, least_k});
  }
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t unified = -1,
                         int32_t bias = -1) {
    if (l1 < -1 || l0c < -1 || unified < -1 || bias < -1) return -1;
    if (l1 >= 0) request_.room.l1Size = l1;
    if (l0c >= 0) request_.room.l0CSize = l0c;
    if (unified >= 0) request_.room.ubSize = unified;
    if (bias >= 0) request_.bias_table_bytes = bias;
    return 0;
  }
  int32_t SetTraverse(MatrixTraverse order) {
    return Set(request_.given.iterateOrder, order == MatrixTraverse::FIRSTN ? 1 : 0);
  }
  int32_t SetMadType(MatrixMadType type) {
    return Set(request_.is_microscaled, type == MatrixMadType::MXMODE);
  }
  void SetMatmulConfigParams(const MatmulConfigParams& params) {
    if (params.traverse != MatrixTraverse::NOSET) SetTraverse(params.traverse);
  }
  void SetMatmulConfigParams(int32_t preset = 1, bool caches_unified = false,
                             ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse order = MatrixTraverse::NOSET,
                             bool converts_on_vector = false) {
    SetMatmulConfigParams({preset, caches_unified, schedule, order, converts_on_vector});
  }

  // The choice leaves room for scales and indices and doubles its buffers in any case.
  int32_t SetScaleAType(TPosition, CubeFormat, bool /*is_transposed*/ = false) { return 0; }
  int32_t SetScaleBType(TPosition, CubeFormat, bool /*is_transposed*/ = true) { return 0; }
  int32_t SetDequantType(DequantType /*type*/) { return 0; }
  int32_t SetSparse(bool /*is_sparse*/ = false) { return 0; }
  int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }
  bool EnableL1BankConflictOptimise() { return false; }

  int64_t GetTiling(TCubeTiling& tiling) {
    if (!ascsim::ChooseTiling(request_, chosen_)) return -1;
    return Set(tiling, chosen_);
  }
  int64_t GetTiling(optiling::TCubeTiling& tiling) {
    if (!ascsim::ChooseTiling(request_, chosen_)) return -1;
#define ASCSIM_FIELD(name) tiling.set_##name(chosen_.name);
    ASCSIM_CUBE_TILING_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD
    return 0;
  }
  int32_t GetBaseM() const { return chosen_.baseM; }
  int32_t GetBaseN() const { return chosen_.baseN; }
  int32_t GetBaseK() const { return chosen_.baseK; }

 protected:
  template <class T>
  static int32_t Set(T& field, const T& value) {
    field = value;
    return 0;
  }
  int32_t CountCores(int32_t& cores, int32_t& along_m, int32_t& along_n) const {
    if (chosen_.usedCoreNum == 0) return -1;
    cores = chosen_.usedCoreNum;
    along_m = (chosen_.M + chosen_.singleCoreM - 1) / chosen_.singleCoreM;
    return Set(along_n, (chosen_.N + chosen_.singleCoreN - 1) / chosen_.singleCoreN);
  }

  ascsim::TilingRequest request_;
  TCubeTiling chosen_;
};

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t cores) { return cores < 1 ? -1 : Set(request_.cores, cores); }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    return Set(request_.single, {m, n, k});
  }
  int32_t SetSingleRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1,
                         int32_t least_m = -1, int32_t least_n = -1, int32_t least_k = -1) {
    request_.most_single = {most_m, most_n, most_k};
    return Set(request_.least_single, {least_m, least_n, least_k});
  }
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) {
    return Set(request_.alignment, {m, n, k});
  }
  void EnableMultiCoreSplitK(bool splits) { request_.splits_k = splits; }
  void SetSplitK(bool splits) { EnableMultiCoreSplitK(splits); }

  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
    m = chosen_.singleCoreM, n = chosen_.singleCoreN, k = chosen_.singleCoreK;
    return chosen_.usedCoreNum == 0 ? -1 : 0;
  }
  int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n) const {
    return CountCores(cores, along_m, along_n);
  }
};

class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n, int32_t& batch_m,
                     int32_t& batch_n) const {
    batch_m = batch_n = 1;
    return CountCores(cores, along_m, along_n);
  }
};

}  // namespace matmul_tiling

#define ASCSIM_BUFFER_SIZES(Name)                                                                  \
  inline int32_t Name(const optiling::TCubeTiling& tiling,                                         \
                      matmul_tiling::SysTilingTempBufSize& sizes) {                                \
    sizes = {tiling.get_shareUbSize(), tiling.get_shareL1Size(), tiling.get_shareL0CSize()};       \
    return 0;                                                                                      \
  }                                                                                                \
  inline int32_t Name##V2(const TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) { \
    sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};                         \
    return 0;                                                                                      \
  }
ASCSIM_BUFFER_SIZES(MatmulGetTmpBufSize)
ASCSIM_BUFFER_SIZES(MultiCoreMatmulGetTmpBufSize)
ASCSIM_BUFFER_SIZES(BatchMatmulGetTmpBufSize)
#undef ASCSIM_BUFFER_SIZES
