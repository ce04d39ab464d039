// A program of tiny kernels, each with a mistake that `wrong` turns on: PROGRAM NAME wrong|right.
// A kernel gets 256 floats in x, and fills as many in y.
#pragma once

#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr int kCount = 256;
constexpr int kBytes = kCount * sizeof(float);

using Body = void (*)(bool wrong, GlobalTensor<float> x, GlobalTensor<float> y);

#ifdef MIXED
#define CORES __mix__(1, 2)
#else
#define CORES __vector__
#endif

template <Body kBody>
__global__ CORES void RunTwin(GM_ADDR x_bytes, GM_ADDR y_bytes, bool wrong) {
  InitSocState();
  GlobalTensor<float> x, y;
  x.SetGlobalBuffer((__gm__ float*)x_bytes);
  y.SetGlobalBuffer((__gm__ float*)y_bytes);
  kBody(wrong, x, y);
}

template <Body kBody, int kBlocks>
void Launch(void* x, void* y, bool wrong) {
  // clang-format off
  RunTwin<kBody><<<kBlocks, nullptr, nullptr>>>((GM_ADDR)x, (GM_ADDR)y, wrong);
  // clang-format on
}

// Twice, and with nothing before the body, which so finds the state that it left itself.
template <Body kBody>
__global__ CORES void RunBareTwin(GM_ADDR x_bytes, GM_ADDR y_bytes, bool wrong) {
  GlobalTensor<float> x, y;
  x.SetGlobalBuffer((__gm__ float*)x_bytes);
  y.SetGlobalBuffer((__gm__ float*)y_bytes);
  kBody(wrong, x, y);
}

template <Body kBody>
void LaunchTwice(void* x, void* y, bool wrong) {
  // clang-format off
  for (int i = 0; i < 2; ++i) RunBareTwin<kBody><<<1, nullptr, nullptr>>>((GM_ADDR)x, (GM_ADDR)y, wrong);
  // clang-format on
}

inline std::map<std::string, void (*)(void* x, void* y, bool wrong)> twins;

#define LISTED_TWINS(name, ...)                                                   \
  __aicore__ void name(bool wrong, GlobalTensor<float> x, GlobalTensor<float> y); \
  const bool name##_is_listed = twins.emplace(#name, __VA_ARGS__).second;         \
  __aicore__ void name(bool wrong, GlobalTensor<float> x, GlobalTensor<float> y)
#define TWINS(name, blocks) LISTED_TWINS(name, Launch<name, blocks>)
#define REPEATED_TWINS(name) LISTED_TWINS(name, LaunchTwice<name>)

template <class T = float>
__aicore__ LocalTensor<T> At(uint32_t address, uint32_t count = kCount) {
  return LocalTensor<T>(TPosition::VECCALC, address, count);
}

template <HardEvent kEvent>
__aicore__ void Order() {
  SetFlag<kEvent>(EVENT_ID0);
  WaitFlag<kEvent>(EVENT_ID0);
}

__aicore__ inline LocalTensor<float> Loaded(GlobalTensor<float> x) {
  DataCopy(At(0), x, kCount);
  Order<HardEvent::MTE2_V>();
  return At(0);
}

__aicore__ inline void Store(GlobalTensor<float> y, LocalTensor<float> from) {
  Order<HardEvent::V_MTE3>();
  DataCopy(y, from, kCount);
  PipeBarrier<PIPE_ALL>();
}

int main(int, char** argv) {
  const bool wrong = std::strcmp(argv[2], "wrong") == 0;
  std::vector<float> values(kCount);
  for (int i = 0; i < kCount; ++i) values[i] = 1 + i / 128.0f;
  void *x = nullptr, *y = nullptr;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc(&x, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&y, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x, kBytes, values.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE);
  twins.at(argv[1])(x, y, wrong);
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(values.data(), kBytes, y, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
}
