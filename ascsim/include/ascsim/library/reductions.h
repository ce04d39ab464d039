// Reductions and running sums along one axis of a matrix.
#pragma once

#include "ascsim/library/call.h"

namespace AscendC {

// A letter for each axis: A is kept, and R is reduced.
namespace Pattern::Reduce {
struct AR {};
struct RA {};
}  // namespace Pattern::Reduce

// `outter` rows of `n` elements, which start `inner` elements apart.
struct SumParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};
struct MeanParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};
struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

}  // namespace AscendC

namespace ascsim::library {

enum class Reduction : uint8_t { kSum, kMean, kProd, kMax, kMin, kAny, kAll };

struct ReducedAxis {
  uint32_t rows;
  uint32_t columns;
  bool is_last;
  bool reuses_source;
};

void ReduceAxis(const Site& site, Reduction reduction, const Operand& dst, const Operand& src,
                const ReducedAxis& axis, bool rows_are_padded);
void Sum(const Site& site, const Operand& dst, const Operand& src, AscendC::SumParams shape);
void Mean(const Site& site, const Operand& dst, const Operand& src, AscendC::MeanParams shape,
          Type accumulator);
void ReduceXorSum(const Arguments& arguments, bool reuses_source);
void CumSum(const Site& site, const Operand& dst, const Operand& last_row, const Operand& src,
            AscendC::CumSumInfo shape, AscendC::CumSumConfig config);

template <class Axes>
constexpr bool ReducesLastAxis() {
  constexpr bool kIsLast = std::is_same_v<Axes, AscendC::Pattern::Reduce::AR>;
  static_assert(kIsLast || std::is_same_v<Axes, AscendC::Pattern::Reduce::RA>,
                "the pattern is Pattern::Reduce::AR or Pattern::Reduce::RA");
  return kIsLast;
}

}  // namespace ascsim::library

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

#define ASCSIM_REDUCE_AXIS(Name)                                                                 \
  ASCSIM_SCRATCH_OPTIONAL(Reduce##Name, (class T, class Axes, bool kReusesSource = false),       \
      (ASCSIM_DST_SRC), (const uint32_t* shape, bool rows_are_padded),                           \
      ascsim::library::ReduceAxis(                                                               \
          site, ascsim::library::Reduction::k##Name, dst.operand(), src.operand(),               \
          {shape[0], shape[1], ascsim::library::ReducesLastAxis<Axes>(), kReusesSource},         \
          rows_are_padded))
ASCSIM_REDUCE_AXIS(Sum)
ASCSIM_REDUCE_AXIS(Mean)
ASCSIM_REDUCE_AXIS(Prod)
ASCSIM_REDUCE_AXIS(Max)
ASCSIM_REDUCE_AXIS(Min)
ASCSIM_REDUCE_AXIS(Any)
ASCSIM_REDUCE_AXIS(All)
#undef ASCSIM_REDUCE_AXIS

ASCSIM_SCRATCH_OPTIONAL(Sum, (class T, int32_t = -1, bool = false, bool = false), (ASCSIM_DST_SRC),
    (const SumParams& shape), ascsim::library::Sum(site, dst.operand(), src.operand(), shape))
ASCSIM_SCRATCH_OPTIONAL(Mean,
    (class T, class Accumulator = T, bool = false, bool = false, int32_t = -1), (ASCSIM_DST_SRC),
    (const MeanParams& shape),
    ascsim::library::Mean(site, dst.operand(), src.operand(), shape, ascsim::TypeOf<Accumulator>()))
ASCSIM_SCRATCH_OPTIONAL(ReduceXorSum, (class T, bool kReusesSource = false), (ASCSIM_DST_SRC0_SRC1),
    (uint32_t count),
    ascsim::library::ReduceXorSum(ASCSIM_ARGUMENTS(src0.operand(), src1.operand()), kReusesSource))
ASCSIM_SCRATCH_OPTIONAL(CumSum, (class T, const CumSumConfig& kConfig = defaultCumSumConfig),
    (const LocalTensor<T>& dst, const LocalTensor<T>& last_row, const LocalTensor<T>& src),
    (const CumSumInfo& shape),
    ascsim::library::CumSum(site, dst.operand(), last_row.operand(), src.operand(), shape, kConfig))

}  // namespace AscendC
// clang-format on
