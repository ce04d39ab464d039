// What only the CUDA run-time can show: staging, streams, devices and very large tensors.
#include <cuda_runtime_api.h>

#include <array>
#include <cmath>
#include <optional>

#include "core/elements.h"
#include "place.h"

namespace ogive::cuda {
namespace {

constexpr Options kOnDevice{.device = "cuda", .memory = Memory::kDevice};

std::optional<ErrorCode> FaultOf(const Options& options) {
  std::array<float, 1> x{1};
  try {
    Erf(x, x, options);
  } catch (const Error& error) {
    return error.code();
  }
  return std::nullopt;
}

TEST(Runtime, NamesAndAbsenceAreReportedWithoutADriver) {
  EXPECT_EQ(FaultOf({.device = "cuda:one"}), ErrorCode::kInvalidArgument);
  EXPECT_EQ(FaultOf({.device = "cuda:-1"}), ErrorCode::kInvalidArgument);
  EXPECT_EQ(FaultOf({.device = "cuda:4096"}), ErrorCode::kUnavailable);
  EXPECT_EQ(FaultOf({.device = "cuda"}) == ErrorCode::kUnavailable, !WhyNoGpu().empty());
}

class Gpu : public testing::Test {
 protected:
  void SetUp() override {
    if (!WhyNoGpu().empty()) GTEST_SKIP() << WhyNoGpu();
  }

  static std::shared_ptr<void> Allocate(std::size_t bytes) {
    void* data = nullptr;
    if (cudaMalloc(&data, bytes) != cudaSuccess) return nullptr;
    return {data, cudaFree};
  }
};

TEST_F(Gpu, StagesStridedHostViews) {
  const float x[] = {1, 9, -1, 9, 0.5, 9};
  float y[] = {7, 7, 7, 7, 7};
  const int64_t shape[] = {3}, forwards[] = {2}, backwards[] = {-2};
  Erf({x, DType::kFloat32, shape, forwards}, {y + 4, DType::kFloat32, shape, backwards},
      {.device = "cuda"});
  const double want[] = {std::erf(0.5), 7, std::erf(-1), 7, std::erf(1)};
  for (int i = 0; i < 5; ++i) EXPECT_NEAR(y[i], want[i], 5e-7);
}

TEST_F(Gpu, RefusesHostPointersAndWorksAfterwards) {
  EXPECT_EQ(FaultOf(kOnDevice), ErrorCode::kInvalidArgument);
  EXPECT_EQ(FaultOf({.device = "cuda"}), std::nullopt);
}

// Capture fails if anything allocates, waits, or uses the legacy stream.
TEST_F(Gpu, QueuesOneKernelOnTheGivenStreamAndNoneForAnEmptyTensor) {
  const auto memory = Allocate(4096);
  const View all(memory.get(), DType::kFloat32, 1024), none(memory.get(), DType::kFloat32, 0);
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  Options options = kOnDevice;
  options.stream = stream;
  Gelu(all, all, options);
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  Gelu(none, none, options);
  Gelu(all, all, options);
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  std::size_t nodes = 0;
  EXPECT_EQ(cudaGraphGetNodes(graph, nullptr, &nodes), cudaSuccess);
  EXPECT_EQ(nodes, 1u);
  EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

TEST_F(Gpu, FollowsTheDataAndRestoresTheCurrentDevice) {
  if (cudaSetDevice(1) != cudaSuccess) GTEST_SKIP() << "needs two GPUs";
  const auto memory = Allocate(16);
  const View x(memory.get(), DType::kFloat32, 4);
  ASSERT_EQ(cudaSetDevice(0), cudaSuccess);
  Erf(x, x, kOnDevice);
  int current = -1;
  EXPECT_EQ(cudaGetDevice(&current), cudaSuccess);
  EXPECT_EQ(current, 0);
  EXPECT_THROW(Erf(x, x, {.device = "cuda:0", .memory = Memory::kDevice}), Error);
}

TEST_F(Gpu, WritesTheLastOfMoreThan2To32Elements) {
  constexpr int64_t kCount = (int64_t{1} << 32) + 9;
  const auto memory = Allocate(2 * kCount);
  if (!memory) GTEST_SKIP() << "needs 8 GiB of GPU memory";
  ASSERT_EQ(cudaMemset(memory.get(), 0x3c, 2 * kCount), cudaSuccess);
  const View x(memory.get(), DType::kFloat16, kCount);
  Erf(x, x, kOnDevice);
  for (const int64_t index : {int64_t{0}, int64_t{1} << 31, kCount - 2, kCount - 1}) {
    uint16_t bits = 0;
    const uint16_t* from = static_cast<const uint16_t*>(memory.get()) + index;
    ASSERT_EQ(cudaMemcpy(&bits, from, 2, cudaMemcpyDeviceToHost), cudaSuccess);
    EXPECT_EQ(bits, ToFloat16(std::erf(double{Float16ToFloat(0x3c3c)}))) << index;
  }
}

}  // namespace
}  // namespace ogive::cuda
