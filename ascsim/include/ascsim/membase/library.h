// The library calls: activation and error functions made of several instructions. Scratch comes
// from a tensor of bytes or, without one, from the Unified Buffer above the TPipe's buffers.
#pragma once

#include <cstdint>

#include "ascsim/membase/tensor.h"

namespace ascsim {

enum class LibraryFunction : uint8_t {
  kGelu,
  kFasterGelu,
  kFasterGeluV2,
  kSigmoid,
  kErf,
  kErfInPieces,
  kErfc,
  kTanh,
  kTanhInPieces
};

struct LibraryCall {
  LibraryFunction function;
  bool computes_in_float;
  bool uses_reciprocal;  // In place of Div, on dav-2201.
};

void CallLibrary(Call call, LibraryCall library, const Operand& dst, const Operand& src,
                 const LocalView* scratch, uint32_t count);

}  // namespace ascsim

namespace AscendC {

enum class ErfAlgo { PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION };
struct ErfConfig {
  ErfAlgo algo = ErfAlgo::PADE_APPROXIMATION;
};
inline constexpr ErfConfig defaultErfConfig;

enum class TanhAlgo { INTRINSIC, SUBSECTION_COMPENSATION };
struct TanhConfig {
  TanhAlgo algo = TanhAlgo::INTRINSIC;
};
inline constexpr TanhConfig DEFAULT_TANH_CONFIG;

// `...` is the template's parameters after T. Without a count, a call takes all of src.
#define ASCSIM_LIBRARY(Name, function, in_float, reciprocal, ...)                                 \
  template <class T, __VA_ARGS__>                                                                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const LocalTensor<uint8_t>& scratch, uint32_t count, ASCSIM_WHERE) {                  \
    ASCSIM_LIBRARY_BODY(Name, function, in_float, reciprocal, &scratch.view(), count);            \
  }                                                                                               \
  template <class T, __VA_ARGS__>                                                                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ASCSIM_WHERE) { \
    ASCSIM_LIBRARY_BODY(Name, function, in_float, reciprocal, nullptr, count);                    \
  }                                                                                               \
  template <class T, __VA_ARGS__>                                                                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const LocalTensor<uint8_t>& scratch, ASCSIM_WHERE) {                                  \
    ASCSIM_LIBRARY_BODY(Name, function, in_float, reciprocal, &scratch.view(), src.GetSize());    \
  }                                                                                               \
  template <class T, __VA_ARGS__>                                                                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASCSIM_WHERE) {                 \
    ASCSIM_LIBRARY_BODY(Name, function, in_float, reciprocal, nullptr, src.GetSize());            \
  }
#define ASCSIM_LIBRARY_BODY(Name, function, in_float, reciprocal, scratch, count)         \
  static_assert(!std::is_same_v<T, bfloat16_t>,                                           \
                #Name " takes half or float: Cast to float first [unsupported-on-chip]"); \
  using F = ascsim::LibraryFunction;                                                      \
  ascsim::CallLibrary({#Name, where}, {function, in_float, reciprocal}, dst.operand(),    \
                      src.operand(), scratch, count)
#define ASCSIM_GELU(Name)                                                                         \
  ASCSIM_LIBRARY(Name, F::k##Name, kHighPrecision, kHighPerformance, bool kHighPrecision = false, \
                 bool kHighPerformance = false)

ASCSIM_GELU(Gelu)
ASCSIM_GELU(FasterGelu)
ASCSIM_GELU(FasterGeluV2)
ASCSIM_LIBRARY(Sigmoid, F::kSigmoid, false, false, bool kReusesSource = false)
ASCSIM_LIBRARY(Erfc, F::kErfc, true, false, bool kReusesSource = false)
ASCSIM_LIBRARY(Erf, kConfig.algo == ErfAlgo::PADE_APPROXIMATION ? F::kErf : F::kErfInPieces, true,
               false, bool kReusesSource = false, const ErfConfig& kConfig = defaultErfConfig)
ASCSIM_LIBRARY(Tanh, kConfig.algo == TanhAlgo::INTRINSIC ? F::kTanh : F::kTanhInPieces, true, false,
               bool kReusesSource = false, const TanhConfig& kConfig = DEFAULT_TANH_CONFIG)

#undef ASCSIM_GELU
#undef ASCSIM_LIBRARY_BODY
#undef ASCSIM_LIBRARY

}  // namespace AscendC
