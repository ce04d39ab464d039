// The Matmul class. docs/ascsim-matmul.md says how it works on the model.
#pragma once

#include "ascsim/matmul/object.h"
#include "kernel_operator.h"

namespace AscendC {

struct DataCopyOutParams {
  uint8_t quantMode = 0;
  uint16_t cBurstNum = 0;
  uint16_t burstLen = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  uint16_t oriNSize = 0;
  bool enUnitFlag = false;
  uint64_t quantScalar = 0;
  int curM = 0;
  int curN = 0;
  uint64_t cbufWorkspaceAddr = 0;
};

template <ascsim::matmul::CopyOut kCopyOut = nullptr, ascsim::matmul::CopyIn kCopyA = nullptr,
          ascsim::matmul::CopyIn kCopyB = nullptr>
struct MatmulCallBackFunc {
  static constexpr ascsim::matmul::CopyOut DataCopyOutPtr = kCopyOut;
  static constexpr ascsim::matmul::CopyIn CopyA1Ptr = kCopyA;
  static constexpr ascsim::matmul::CopyIn CopyB1Ptr = kCopyB;
};

// Internal, and the vendor's own operators use them.
constexpr uint16_t CeilDiv(uint16_t a, uint16_t b) { return (a + b - 1) / b; }
constexpr uint16_t CeilAlign(uint16_t a, uint16_t b) { return CeilDiv(a, b) * b; }

namespace Impl {
inline constexpr int32_t QUEUE_DEPTH = 1;
}

namespace Impl::Detail {

#define ASCSIM_POLICY(Name, kind)                                                   \
  template <const auto&, class Impl, class A, class B, class C, class Bias>         \
  struct Name {                                                                     \
    static constexpr ascsim::matmul::Policy kPolicy = ascsim::matmul::Policy::kind; \
  };
ASCSIM_POLICY(MatmulPolicy, kWhole)
ASCSIM_POLICY(MatmulWithScalePolicy, kWhole)
ASCSIM_POLICY(NBuffer33MatmulPolicy, kWhole)
ASCSIM_POLICY(TrianUpperMatmulPolicy, kUpperTriangle)
ASCSIM_POLICY(TrianLowerMatmulPolicy, kLowerTriangle)
ASCSIM_POLICY(SplitMMatmulPolicy, kSplitRows)
ASCSIM_POLICY(SplitNMatmulPolicy, kSplitColumns)
#undef ASCSIM_POLICY

}  // namespace Impl::Detail
}  // namespace AscendC

namespace matmul = AscendC;

namespace ascsim::matmul {

constexpr MatmulApiStaticTiling StaticTilingOf(const MatmulApiStaticTiling& tiling) {
  return tiling;
}
constexpr MatmulApiStaticTiling StaticTilingOf(const MatmulConfig& config) {
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  return tiling;
}

template <bool kIsClient, class A, class B, class C, class Bias, const auto& kConfig, class Copies,
          template <const auto&, class...> class Schedule>
class Typed {
  template <class T>
  using Global = AscendC::GlobalTensor<T>;
  template <class T>
  using Local = AscendC::LocalTensor<T>;
  using Result = typename C::T;

 public:
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;
  using CallBack = Copies;

  void Init(const TCubeTiling* tiling, AscendC::TPipe* /*pipe*/ = nullptr, ASCSIM_WHERE) {
    object_.Init({"Matmul::Init", where}, tiling);
  }
  void End(ASCSIM_WHERE) { object_.End({"End", where}); }

  void SetOrgShape(int m, int n, int k, ASCSIM_WHERE) { SetOrgShape(m, n, k, k, 0, where); }
  void SetOrgShape(int m, int n, int ka, int kb, int c_columns = 0, ASCSIM_WHERE) {
    object_.SetWhole({"SetOrgShape", where}, m, n, ka, kb, c_columns);
  }
  void SetSingleShape(int m, int n, int k, ASCSIM_WHERE) {
    object_.SetPart({"SetSingleShape", where}, m, n, k);
  }
  void SetTail(int m = -1, int n = -1, int k = -1, ASCSIM_WHERE) {
    object_.SetPart({"SetTail", where}, m, n, k);
  }

#define ASCSIM_SET_MATRIX(Name, input, Element, is_usually_transposed)                 \
  template <template <class> class Tensor>                                             \
  void Name(const Tensor<Element>& tensor, bool is_transposed = is_usually_transposed, \
            ASCSIM_WHERE) {                                                            \
    object_.Set({#Name, where}, Input::input, tensor, is_transposed);                  \
  }
#define ASCSIM_SET_VECTOR(Name, input, Element)            \
  template <template <class> class Tensor>                 \
  void Name(const Tensor<Element>& tensor, ASCSIM_WHERE) { \
    object_.Set({#Name, where}, Input::input, tensor);     \
  }
  ASCSIM_SET_MATRIX(SetTensorA, kA, typename A::T, false)
  ASCSIM_SET_MATRIX(SetTensorB, kB, typename B::T, false)
  ASCSIM_SET_MATRIX(SetTensorScaleA, kMicroscalesA, fp8_e8m0_t, false)
  ASCSIM_SET_MATRIX(SetTensorScaleB, kMicroscalesB, fp8_e8m0_t, true)
  ASCSIM_SET_VECTOR(SetBias, kBias, typename Bias::T)
  ASCSIM_SET_VECTOR(SetQuantVector, kScales, uint64_t)
  ASCSIM_SET_VECTOR(SetSparseIndex, kSparseIndices, uint8_t)
#undef ASCSIM_SET_VECTOR
#undef ASCSIM_SET_MATRIX
  void DisableBias(ASCSIM_WHERE) { object_.Set({"DisableBias", where}, Input::kBias, Place()); }
  void ClearBias(ASCSIM_WHERE) { DisableBias(where); }
  void SetQuantScalar(uint64_t scale, ASCSIM_WHERE) {
    object_.Set({"SetQuantScalar", where}, Word::kScale, scale);
  }
  void SetHF32(bool is_on = false, int32_t ties_go_to_zero = 0, ASCSIM_WHERE) {
    object_.Set({"SetHF32", where}, Word::kHf32, is_on);
    object_.Set({"SetHF32", where}, Word::kHf32TiesGoToZero, ties_go_to_zero);
  }
  void SetUserDefInfo(uint64_t info, ASCSIM_WHERE) {
    object_.Set({"SetUserDefInfo", where}, Word::kInfo, info);
  }
  template <class T>
  void SetSelfDefineData(T data, ASCSIM_WHERE) {
    if (sizeof data > sizeof(uint64_t)) NotModelled({"SetSelfDefineData of a struct", where});
    object_.Set({"SetSelfDefineData", where}, Word::kData, BitsOf(data));
  }
  template <class T>
  void SetWorkspace(const Global<T>& workspace, ASCSIM_WHERE) {
    object_.SetWorkspace({"SetWorkspace", where}, workspace.view());
  }
  template <class T>
  void SetWorkspace(__gm__ const T* workspace, int /*size*/, ASCSIM_WHERE) {
    object_.SetWorkspace({"SetWorkspace", where},
                         {workspace, reinterpret_cast<uintptr_t>(workspace)});
  }
  // Only older chips need room in the Unified Buffer.
  void SetLocalWorkspace(const Local<uint8_t>& /*scratch*/) {}
  void SetSubBlockIdx(uint8_t index) { sub_block_ = index; }
  uint8_t GetSubBlockIdx() const { return sub_block_; }
  void SetBatchNum(int32_t a, int32_t b) { batch_a_ = a, batch_b_ = b; }

  template <bool kSync = true>
  bool Iterate(bool accumulates = false, ASCSIM_WHERE) {
    return object_.Iterate({"Iterate", where}, kSync, accumulates);
  }
  template <bool kSync = true, class T>
  bool Iterate(bool accumulates, const Local<T>& results, ASCSIM_WHERE) {
    return object_.Iterate({"Iterate", where}, kSync, accumulates, &results.view());
  }

  template <bool kSync = true, template <class> class Tensor>
  void GetTensorC(const Tensor<Result>& c, uint8_t atomic = 0, bool is_sequential = false,
                  ASCSIM_WHERE) {
    object_.GetResult({"GetTensorC", where}, {c, atomic, is_sequential}, kSync);
  }
  template <bool kSync = true>
  void GetTensorC(const Global<Result>& c, const Local<Result>& copy, uint8_t atomic = 0,
                  bool is_sequential = false, ASCSIM_WHERE) {
    GetTensorC<true>(c, atomic, is_sequential, where);
    AscendC::DataCopy(copy, c, copy.GetSize(), where);
  }
  template <bool kSync = true>
  Global<Result> GetTensorC(uint8_t /*atomic*/ = 0, bool /*is_sequential*/ = false, ASCSIM_WHERE) {
    return {object_.NextResult({"GetTensorC", where}), 0};
  }

  template <bool kSync = true, template <class> class Tensor>
  void IterateAll(const Tensor<Result>& c, uint8_t atomic = 0, bool is_sequential = false,
                  bool will_wait = false, bool is_only_for_pairing = false, ASCSIM_WHERE) {
    object_.IterateAll({"IterateAll", where}, {c, atomic, is_sequential},
                       ReplyFor(kSync, will_wait), is_only_for_pairing);
  }
  void WaitIterateAll(ASCSIM_WHERE) { object_.AwaitReply({"WaitIterateAll", where}); }

  template <bool kSync = true, bool kWillWait = false, template <class> class Tensor,
            bool kEnabled = kIsClient, std::enable_if_t<kEnabled, int> = 0>
  void IterateBatch(const Tensor<Result>& c, uint32_t a, uint32_t b, bool is_sequential,
                    uint32_t stride_a = 0, uint32_t stride_b = 0, uint32_t /*stride_c*/ = 0,
                    bool accumulates = false, uint8_t atomic = 0, ASCSIM_WHERE) {
    object_.IterateBatch({"IterateBatch", where}, {c, atomic, is_sequential},
                         {1, a, b, stride_a, stride_b, accumulates}, ReplyFor(kSync, kWillWait));
  }
  // On the cube core, SetBatchNum or the tiling gives the counts.
  template <template <class> class Tensor, bool kEnabled = !kIsClient,
            std::enable_if_t<kEnabled, int> = 0>
  void IterateBatch(const Tensor<Result>& c, bool accumulates, uint8_t atomic, bool is_sequential,
                    uint32_t stride_a = 0, uint32_t stride_b = 0, uint32_t /*stride_c*/ = 0,
                    ASCSIM_WHERE) {
    object_.IterateBatch({"IterateBatch", where}, {c, atomic, is_sequential},
                         {1, batch_a_, batch_b_, stride_a, stride_b, accumulates}, Reply::kAwaited);
  }
  template <bool kSync = true, bool kWillWait = false>
  void IterateNBatch(uint32_t loops, uint32_t a, uint32_t b, bool is_sequential,
                     uint32_t stride_a = 0, uint32_t stride_b = 0, uint32_t /*stride_c*/ = 0,
                     bool accumulates = false, uint8_t atomic = 0, ASCSIM_WHERE) {
    object_.IterateBatch({"IterateNBatch", where}, {{}, atomic, is_sequential},
                         {loops, a, b, stride_a, stride_b, accumulates},
                         ReplyFor(kSync, kWillWait));
  }
  void WaitIterateBatch(ASCSIM_WHERE) { object_.AwaitReply({"WaitIterateBatch", where}); }
  template <bool kSync = true>
  Global<Result> GetBatchTensorC(uint32_t /*a*/, uint32_t /*b*/, bool /*is_sequential*/ = false,
                                 ASCSIM_WHERE) {
    return {object_.NextResult({"GetBatchTensorC", where}), 0};
  }
  template <bool kSync = true>
  void GetBatchTensorC(const Local<Result>& c, uint32_t /*a*/, uint32_t /*b*/,
                       bool is_sequential = false, ASCSIM_WHERE) {
    object_.GetResult({"GetBatchTensorC", where}, {c, 0, is_sequential}, kSync);
  }

 private:
  static constexpr Reply ReplyFor(bool is_synchronous, bool will_wait) {
    return is_synchronous ? Reply::kAwaited : will_wait ? Reply::kLater : Reply::kNone;
  }

  static constexpr Description kDescription{
      MatrixTypeOf<A>(),       MatrixTypeOf<B>(),
      MatrixTypeOf<C>(),       MatrixTypeOf<Bias>(),
      StaticTilingOf(kConfig), Schedule<kConfig, void, A, B, C, Bias>::kPolicy,
      Copies::DataCopyOutPtr,  Copies::CopyA1Ptr,
      Copies::CopyB1Ptr,       kIsClient};

  Object object_{kDescription};
  uint8_t sub_block_ = 0;
  uint32_t batch_a_ = 0;
  uint32_t batch_b_ = 0;
};

}  // namespace ascsim::matmul

#define ASCSIM_MATMUL_CLASS(Name, is_client)                                              \
  template <class A, class B, class C, class Bias = C, const auto& kConfig = CFG_NORM,    \
            class Copies = MatmulCallBackFunc<>,                                          \
            template <const auto&, class...> class Schedule = Impl::Detail::MatmulPolicy> \
  using Name = ascsim::matmul::Typed<is_client, A, B, C, Bias, kConfig, Copies, Schedule>

namespace AscendC {
ASCSIM_MATMUL_CLASS(MatmulImpl, false);
ASCSIM_MATMUL_CLASS(MatmulClient, true);
}  // namespace AscendC
