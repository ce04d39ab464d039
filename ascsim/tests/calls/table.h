// The kinds of row. Each takes the types to run with, (statements) for the device, and the value
// that element `i` of the output must have, as an expression of what `At` holds:
//
//   ROW(Floats, (Sqrt(y, a, 10)), BELOW(10, Ulps(sqrtl(a[i]), 1)));
//
// T is the output's type and U that of the inputs. The forms that end in _WITH take a Setup first.
// CHIP is 910 or 950, since the host's pass over a source has no __NPU_ARCH__.
#pragma once

#include <cmath>

#include "kernel_operator.h"
#include "row.h"

using namespace AscendC;
using namespace calls;

#if CHIP == 950
#define BY_CHIP(on_910, on_950) on_950
#else
#define BY_CHIP(on_910, on_950) on_910
#endif

template <class T>
constexpr Element kElement{};
#define ELEMENT(T, is_signed, precision) \
  template <>                            \
  constexpr Element kElement<T> {        \
#T, sizeof(T), is_signed, precision  \
  }
ELEMENT(int8_t, true, 0);
ELEMENT(uint8_t, false, 0);
ELEMENT(int16_t, true, 0);
ELEMENT(uint16_t, false, 0);
ELEMENT(int32_t, true, 0);
ELEMENT(uint32_t, false, 0);
ELEMENT(int64_t, true, 0);
ELEMENT(uint64_t, false, 0);
ELEMENT(half, true, 11);
ELEMENT(bfloat16_t, true, 8);
ELEMENT(float, true, 24);

// In a list of types, an output whose type is not that of the inputs.
template <class Out, class In>
struct To {};
template <class T>
struct Split {
  using Out = T;
  using In = T;
};
template <class T, class U>
struct Split<To<T, U>> {
  using Out = T;
  using In = U;
};

template <class... Each>
struct Types {
  template <class... More>
  using With = Types<Each..., More...>;

  static std::vector<TypePair> Pairs() {
    return {{kElement<typename Split<Each>::Out>, kElement<typename Split<Each>::In>}...};
  }

  template <class Body>
  static __aicore__ inline void Run(GM_ADDR memory, uint32_t type) {
    ((type-- == 0 ? Body::template Run<typename Split<Each>::Out, typename Split<Each>::In>(memory)
                  : void()),
     ...);
  }
};

using Float = Types<float>;
using Half = Types<half>;
using Floats = Types<half, float>;
using Bytes = Types<uint8_t>;
using Ints = Types<int32_t>;
using Words = Types<int32_t, uint32_t>;
using Shorts = Types<int16_t, uint16_t>;
using Longs = Types<int64_t, uint64_t>;
using Arithmetic = Floats::With<int16_t, int32_t>;
using Wide = Arithmetic::With<uint16_t, uint32_t, bfloat16_t>;  // Those of 16 and 32 bits.
using Integers = Types<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>;
using Every = Integers::With<half, bfloat16_t, float>;

template <class T>
__aicore__ inline GlobalTensor<T> Global(GM_ADDR memory, Region region) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)(memory + region * kRegionBytes), kRegionBytes / sizeof(T));
  return tensor;
}

template <class T>
__aicore__ inline LocalTensor<T> Local(Region region) {
  return LocalTensor<T>(TPosition::VECCALC, region * kRegionBytes, kRegionBytes / sizeof(T));
}

template <class T>
__aicore__ inline __ubuf__ T* Pointer(Region region) {
  return (__ubuf__ T*)Local<T>(region).GetPhyAddr();
}

__aicore__ inline void CopyIn(GM_ADDR memory) {
  for (uint32_t region = 0; region < kRegions; ++region) {
    DataCopy(Local<uint8_t>(Region(region)), Global<uint8_t>(memory, Region(region)), kRegionBytes);
  }
  PipeBarrier<PIPE_ALL>();
}

__aicore__ inline void CopyOut(GM_ADDR memory) {
  PipeBarrier<PIPE_ALL>();
  DataCopy(Global<uint8_t>(memory, kY), Local<uint8_t>(kY), kRegionBytes);
  PipeBarrier<PIPE_ALL>();
}

// Writes whole numbers to the start of a tensor.
template <class Tensor, class... Values>
__aicore__ inline void Note(Tensor y, Values... values) {
  uint32_t next = 0;
  (y.SetValue(next++, static_cast<int32_t>(values)), ...);
}

#define UNWRAP(...) __VA_ARGS__
#define UNUSED [[maybe_unused]]

// clang-format off
#define NUMBERED_ROW(number, cores, setup, Listed, text, members, ...)                            \
  struct Body##number { UNWRAP members };                                                         \
  __global__ cores void Kernel##number(GM_ADDR memory, uint32_t type) {                           \
    InitSocState();                                                                               \
    Listed::Run<Body##number>(memory, type);                                                      \
  }                                                                                               \
  static void Launch##number(uint32_t blocks, uint8_t* memory, uint32_t type) {                   \
    Kernel##number<<<blocks, nullptr, nullptr>>>(memory, type);                                   \
  }                                                                                               \
  static Want Want##number(const At& at) {                                                        \
    UNUSED const auto [i, a, b, d, out, in, lanes] = at;                                          \
    return __VA_ARGS__;                                                                           \
  }                                                                                               \
  static const bool kIsAdded##number = calls::Add(                                                \
      {__FILE__, __LINE__, text, setup, Listed::Pairs(), Launch##number, Want##number})
// clang-format on
#define EXPANDED_ROW(...) NUMBERED_ROW(__VA_ARGS__)
#define ANY_ROW(...) EXPANDED_ROW(__COUNTER__, __VA_ARGS__)
// A list of types in place. The parentheses keep its commas from the preprocessor.
template <class Signature>
struct TypesOf;
template <class... Each>
struct TypesOf<void(Each...)> : Types<Each...> {};
#define OF(...) TypesOf<void(__VA_ARGS__)>

// y, a and b are GlobalTensors, and the Unified Buffer is free.
#define KERNEL_ROW(cores, setup, Listed, statements, ...)                                  \
  ANY_ROW(cores, setup, Listed, #statements,                                               \
          (template <class T, class U> static __aicore__ inline void Run(GM_ADDR memory) { \
            UNUSED GlobalTensor<T> y = Global<T>(memory, kY);                              \
            UNUSED GlobalTensor<U> a = Global<U>(memory, kA), b = Global<U>(memory, kB);   \
            UNWRAP statements;                                                             \
            PipeBarrier<PIPE_ALL>();                                                       \
          }),                                                                              \
          __VA_ARGS__)
#define GLOBAL_ROW_WITH(...) KERNEL_ROW(__vector__, __VA_ARGS__)
#define GLOBAL_ROW(...) GLOBAL_ROW_WITH(Setup(), __VA_ARGS__)

// y, a, b and scratch are LocalTensors, and `s` is b[0].
#define ROW_WITH(setup, Listed, statements, ...)                                                \
  ANY_ROW(__vector__, setup, Listed, #statements,                                               \
          (template <class T, class U> static __aicore__ inline void Run(GM_ADDR memory) {      \
            CopyIn(memory);                                                                     \
            UNUSED LocalTensor<T> y = Local<T>(kY), scratch = Local<T>(kScratch);               \
            UNUSED LocalTensor<U> a = Local<U>(kA), b = Local<U>(kB);                           \
            UNUSED constexpr int lanes = 256 / (sizeof(T) > sizeof(U) ? sizeof(T) : sizeof(U)); \
            UNUSED const U s = b.GetValue(0);                                                   \
            UNWRAP statements;                                                                  \
            CopyOut(memory);                                                                    \
          }),                                                                                   \
          __VA_ARGS__)
#define ROW(...) ROW_WITH(Setup(), __VA_ARGS__)

// The statements are a vector function. py, pa and pb point to the arrays, and the registers y, a,
// b and `indices` hold their starts. `thirds` enables every third lane of U, and `s` is b[0].
#define FUNCTION_ROW_WITH(setup, Listed, statements, ...)                                         \
  ANY_ROW(                                                                                        \
      __vector__, setup, Listed, #statements,                                                     \
      (                                                                                           \
          template <class T, class U>                                                             \
          static __simd_vf__ inline void Function(__ubuf__ T* py, __ubuf__ U* pa, __ubuf__ U* pb, \
                                                  __ubuf__ T* pd, __ubuf__ uint32_t* pi, U s) {   \
            Reg::RegTensor<T> y;                                                                  \
            Reg::RegTensor<U> a, b;                                                               \
            Reg::RegTensor<uint32_t> indices;                                                     \
            Reg::LoadAlign(y, pd);                                                                \
            Reg::LoadAlign(a, pa);                                                                \
            Reg::LoadAlign(b, pb);                                                                \
            Reg::LoadAlign(indices, pi);                                                          \
            UNUSED Reg::MaskReg all = Reg::CreateMask<uint8_t>();                                 \
            UNUSED Reg::MaskReg thirds = Reg::CreateMask<U, Reg::MaskPattern::M3>();              \
            UNUSED constexpr int lanes = 256 / (sizeof(T) > sizeof(U) ? sizeof(T) : sizeof(U));   \
            UNWRAP statements;                                                                    \
          } template <class T, class U>                                                           \
          static __aicore__ inline void Run(GM_ADDR memory) {                                     \
            CopyIn(memory);                                                                       \
            asc_vf_call<Function<T, U>>(Pointer<T>(kY), Pointer<U>(kA), Pointer<U>(kB),           \
                                        Pointer<T>(kD), Pointer<uint32_t>(kIndices),              \
                                        Local<U>(kB).GetValue(0));                                \
            CopyOut(memory);                                                                      \
          }),                                                                                     \
      __VA_ARGS__)
#define FUNCTION_ROW(...) FUNCTION_ROW_WITH(Setup(), __VA_ARGS__)

// The same, with the register y as the result.
#define REGISTER_ROW_WITH(setup, Listed, statements, ...)                            \
  FUNCTION_ROW_WITH(setup, Listed, (UNWRAP statements; Reg::StoreAlign(py, y, all)), \
                    BELOW(256 / out.bytes, __VA_ARGS__))
#define REGISTER_ROW(...) REGISTER_ROW_WITH(Setup(), __VA_ARGS__)

// The same, with the mask `m` as the result. The expectation says whether its `bit` is set.
#define MASK_ROW_WITH(setup, In, statements, ...)                                \
  FUNCTION_ROW_WITH(setup, ToBytes<In>,                                          \
                    (Reg::MaskReg m; UNWRAP statements; Reg::StoreAlign(py, m)), \
                    at.Bits(256, [a = a, b = b](int bit) {                       \
                      static_cast<void>(a), static_cast<void>(b);                \
                      return __VA_ARGS__;                                        \
                    }))
#define MASK_ROW(...) MASK_ROW_WITH(Setup(), __VA_ARGS__)
template <class... In>
using ToBytes = Types<To<uint8_t, In>...>;
