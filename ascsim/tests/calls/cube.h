// The cube core's layouts, against a product of small integers taken with plain loops.
#pragma once

#include <algorithm>
#include <set>
#include <tuple>

#include "on_core.h"

namespace cube_test {

using namespace AscendC;

constexpr uint32_t kM = 24, kN = 48, kK = 40;
constexpr uint32_t kDown = 2, kAcross = 3, kDeep = 3;  // In fractals.
constexpr uint32_t kFractal = 256;

inline int A(uint32_t row, uint32_t k) { return static_cast<int>((row * 5 + k * 3) % 7) - 3; }
inline int B(uint32_t k, uint32_t column) { return static_cast<int>((k * 2 + column * 7) % 5) - 2; }

inline int Product(uint32_t row, uint32_t column) {
  int sum = 0;
  for (uint32_t k = 0; k < kK; ++k) sum += A(row, k) * B(k, column);
  return sum;
}

template <class T>
GlobalTensor<T> Matrix(uint32_t rows, uint32_t columns, int (*value)(uint32_t, uint32_t)) {
  std::vector<T> values;
  for (uint32_t i = 0; i < rows * columns; ++i)
    values.push_back(1.0f * value(i / columns, i % columns));
  void* memory = nullptr;
  aclrtMalloc(&memory, values.size() * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(memory, values.size() * sizeof(T), values.data(), values.size() * sizeof(T),
              ACL_MEMCPY_HOST_TO_DEVICE);
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(static_cast<T*>(memory));
  return tensor;
}

using Body = std::function<void()>;

static __global__ __cube__ void OnCube(const Body* body) { (*body)(); }
static __global__ __mix__(1, 2) void OnThree(const Body* body) { (*body)(); }
static __global__ __aicore__ void OnTwo(const Body* body) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
  (*body)();
}

inline void Launch(void (*kernel)(const Body*), uint32_t blocks, const Body& body) {
  // clang-format off
  kernel<<<blocks, nullptr, nullptr>>>(&body);
  // clang-format on
}

class Cube : public testing::Test {
 protected:
  void SetUp() override { aclrtSetDevice(0); }

  void TearDown() override {
    for (const ascsim::Finding& finding : session_.TakeReport().findings) {
      ADD_FAILURE() << Describe(finding);
    }
  }

  // Through queues, with B stored as [K, N], so that its fractals must be turned.
  template <class T, class Finish>
  static void Multiply(const GlobalTensor<T>& a, const GlobalTensor<T>& b, Finish finish) {
    TPipe pipe;
    TQue<TPosition::A1, 2> l1;
    TQue<TPosition::A2, 1> l0a;
    TQue<TPosition::B2, 1> l0b;
    TQue<TPosition::CO1, 1> l0c;
    pipe.InitBuffer(l1, 2, 8192);
    pipe.InitBuffer(l0a, 1, 8192);
    pipe.InitBuffer(l0b, 1, 8192);
    pipe.InitBuffer(l0c, 1, 8192);
    LocalTensor<T> a1 = l1.AllocTensor<T>();
    LocalTensor<T> b1 = l1.AllocTensor<T>();
    DataCopy(a1, a, Nd2NzParams(1, kM, kK, 0, kK, 16 * kDown, 1, 0));
    DataCopy(b1, b, Nd2NzParams(1, kK, kN, 0, kN, 16 * kDeep, 1, 0));
    l1.EnQue(a1);
    l1.EnQue(b1);
    a1 = l1.DeQue<T>();
    b1 = l1.DeQue<T>();
    const LocalTensor<T> left = l0a.AllocTensor<T>();
    const LocalTensor<T> right = l0b.AllocTensor<T>();
#if __NPU_ARCH__ == 2201
    for (uint16_t row = 0; row < kDown; ++row) {
      LoadData(left[row * kDeep * kFractal], a1,
               LoadData2DParams(row, kDeep, kDown, 0, 0, false, 0));
    }
    for (uint16_t k = 0; k < kDeep; ++k) {
      LoadData(right[k * kAcross * kFractal], b1,
               LoadData2DParams(k, kAcross, kDeep, 0, 0, true, 0));
    }
#else
    LoadData(left, a1, LoadData2DParamsV2(0, 0, kDown, kDeep, kDown, kDown, false, 0));
    LoadData(right, b1, LoadData2DParamsV2(0, 0, kDeep, kAcross, kDeep, kAcross, true, 0));
#endif
    l0a.EnQue(left);
    l0b.EnQue(right);
    const LocalTensor<float> sums = l0c.AllocTensor<float>();
    Mmad(sums, l0a.DeQue<T>(), l0b.DeQue<T>(), {kM, kN, kK, 0, false, true});
    l0c.EnQue(sums);
    finish(l0c.DeQue<float>());
  }

  ascsim::Session session_{{}};
};

TEST_F(Cube, MultipliesRaggedMatricesIntoRows) {
  const auto a = Matrix<half>(kM, kK, A);
  const auto b = Matrix<half>(kK, kN, B);
  const auto c = Matrix<float>(kM, kN, A);
  Launch(OnCube, 1, [&] {
    Multiply(a, b, [&](const auto& sums) { Fixpipe(c, sums, FixpipeParamsV220(kN, kM, 32, kN)); });
  });
  for (uint32_t i = 0; i < kM * kN; ++i) ASSERT_EQ(c.GetPhyAddr()[i], Product(i / kN, i % kN)) << i;
}

TEST_F(Cube, KeepsStripsAndAppliesReluAndACastOnTheWayOut) {
  const auto a = Matrix<bfloat16_t>(kM, kK, A);
  const auto b = Matrix<bfloat16_t>(kK, kN, B);
  const auto c = Matrix<half>(kM, kN, A);
  const FixpipeParamsV220 params(kN, kM, 32, kM, true, F322F16, 0, 1, 0, 0, 0);
  Launch(OnCube, 1, [&] {
    Multiply(a, b, [&](const auto& sums) { Fixpipe<half, float, CFG_NZ>(c, sums, params); });
  });
  for (uint32_t i = 0; i < kM * kN; ++i) {
    ASSERT_EQ(c.GetPhyAddr()[i], std::max(0, Product(i / 16 % kM, i / 16 / kM * 16 + i % 16))) << i;
  }
}

TEST_F(Cube, EachKindOfCoreIsCountedByItself) {
  using Identity = std::tuple<bool, int, int, int, int>;
  std::multiset<Identity> seen;
  const Body note = [&] {
    SyncAll<false>();
    seen.emplace(g_coreType == AIC, GetBlockIdx(), GetSubBlockIdx(), GetTaskRatio(), GetBlockNum());
  };
  Launch(OnThree, 2, note);
  EXPECT_EQ(std::exchange(seen, {}), (std::multiset<Identity>{{true, 0, 0, 1, 2},
                                                              {true, 1, 0, 1, 2},
                                                              {false, 0, 0, 2, 2},
                                                              {false, 1, 1, 2, 2},
                                                              {false, 2, 0, 2, 2},
                                                              {false, 3, 1, 2, 2}}));
  Launch(OnTwo, 1, note);
  EXPECT_EQ(seen, (std::multiset<Identity>{{true, 0, 0, 1, 1}, {false, 0, 0, 1, 1}}));
}

TEST_F(Cube, ManyMoreBlocksThanCoresTakeTurns) {
  int received = 0;
  Launch(OnThree, 300, [&] {
    if ASCEND_IS_AIC
      return CrossCoreSetFlag<2, PIPE_FIX>(0);
    CrossCoreWaitFlag(0);
    CrossCoreSetFlag<1, PIPE_V>(1);
    CrossCoreWaitFlag(1);
    ++received;
  });
  EXPECT_EQ(received, 600);
}

}  // namespace cube_test
