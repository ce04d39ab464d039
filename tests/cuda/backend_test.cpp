// The back end's host code against a stand-in for the CUDA run-time. The stand-in has two GPUs
// whose memory is the host's, and can make any one call fail.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "../contract/linear_case.h"
#include "core/backends.h"
#include "cuda/cublas.h"
#include "cuda/driver.h"
#include "cuda/launch.h"
#include "host_grid.h"

namespace {

constexpr int kNoContext = -1;

struct Machine {
  int current = 0;                    // Whose context the thread has, or kNoContext.
  std::set<int> contexts{0};          // The GPUs on which one has been created.
  std::map<const void*, int> gpu_of;  // Of each live allocation.
  std::vector<std::pair<int, cudaStream_t>> launches;
  int allocations = 0;
  int waits = 0;

  int calls = 0;
  int failing_call = -1;
  cudaError_t failure = cudaErrorUnknown;
};

Machine machine;

template <class Effect>
cudaError_t Attempt(Effect effect) {
  if (machine.calls++ == machine.failing_call) return machine.failure;
  effect();
  return cudaSuccess;
}

// As the run-time does in any call that needs a context.
int GpuWithContext() {
  if (machine.current == kNoContext) machine.current = 0;
  return *machine.contexts.insert(machine.current).first;
}

CUresult GetContext(CUcontext* context) {
  return static_cast<CUresult>(
      Attempt([&] { *context = reinterpret_cast<CUcontext>(machine.current + intptr_t{1}); }));
}

CUresult SetContext(CUcontext context) {
  return static_cast<CUresult>(
      Attempt([&] { machine.current = reinterpret_cast<intptr_t>(context) - 1; }));
}

CUresult LookUp(unsigned int count, CUpointer_attribute* asked, void** answers,
                CUdeviceptr pointer) {
  const auto found = machine.gpu_of.find(reinterpret_cast<const void*>(pointer));
  return static_cast<CUresult>(Attempt([&] {
    for (unsigned int i = 0; i < count; ++i) {
      int& answer = *static_cast<int*>(answers[i]) = 0;
      if (found == machine.gpu_of.end()) continue;
      if (asked[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE) answer = CU_MEMORYTYPE_DEVICE;
      if (asked[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) answer = found->second;
    }
  }));
}

}  // namespace

cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t) { return "planted failure"; }
cudaError_t cudaDriverGetVersion(int* version) {
  return Attempt([&] { *version = CUDART_VERSION; });
}
cudaError_t cudaGetDeviceCount(int* count) {
  return Attempt([&] { *count = 2; });
}
cudaError_t cudaGetDevice(int* device) {
  return Attempt([&] { *device = std::max(machine.current, 0); });
}
cudaError_t cudaSetDevice(int device) {
  return Attempt([&] { machine.contexts.insert(machine.current = device); });
}
cudaError_t cudaStreamSynchronize(cudaStream_t) {
  return Attempt([] { ++machine.waits; });
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t) {
  EXPECT_TRUE(machine.gpu_of.contains(kind == cudaMemcpyHostToDevice ? to : from));
  return Attempt([&] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* about, int device) {
  return Attempt([&] {
    std::snprintf(about->name, sizeof about->name, "Card %d", device);
    about->major = device == 0 ? 9 : 7;
  });
}

cudaError_t cudaMalloc(void** data, size_t bytes) {
  return Attempt([&] {
    machine.gpu_of[*data = std::malloc(bytes)] = GpuWithContext();
    ++machine.allocations;
  });
}

cudaError_t cudaFree(void* data) {
  machine.gpu_of.erase(data);
  std::free(data);
  return Attempt([] {});
}

cudaError_t cudaMallocAsync(void** data, size_t bytes, cudaStream_t) {
  return cudaMalloc(data, bytes);
}
cudaError_t cudaFreeAsync(void* data, cudaStream_t) { return cudaFree(data); }
cudaError_t cudaMemsetAsync(void* data, int byte, size_t bytes, cudaStream_t) {
  return Attempt([&] { std::memset(data, byte, bytes); });
}

namespace ogive::cuda {

void* FindInDriver(const char* name) {
  const std::map<std::string, void*> functions = {
      {"cuCtxGetCurrent", reinterpret_cast<void*>(&GetContext)},
      {"cuCtxSetCurrent", reinterpret_cast<void*>(&SetContext)},
      {"cuPointerGetAttributes", reinterpret_cast<void*>(&LookUp)}};
  return functions.at(name);
}

cudaError_t Launch(const Call& call, cudaStream_t stream) {
  return Attempt([&] {
    machine.launches.emplace_back(GpuWithContext(), stream);
    LaunchOnHost(call);
  });
}

cudaError_t Launch(const Call& call, ActivationPlan plan, cudaStream_t) {
  return Attempt([&] { LaunchOnHost(call, plan); });
}

void Multiply(void* sums, const void* x, const void* weight, DType dtype, const LinearShape& shape,
              cudaStream_t) {
  for (int64_t i = 0; i < shape.m * shape.n; ++i) {
    double sum = 0;
    for (int64_t k = 0; k < shape.k; ++k) {
      sum += LoadElement(dtype, x, i / shape.n * shape.k + k) *
             LoadElement(dtype, weight, i % shape.n * shape.k + k);
    }
    StoreElement(dtype == DType::kFloat64 ? dtype : DType::kFloat32, sums, i, sum);
  }
}

namespace {

constexpr DType kF32 = DType::kFloat32;

class Backend : public testing::Test {
 protected:
  void SetUp() override { machine = {}; }

  // Returns the error's code and message, or nothing.
  static std::string RunErf(const ConstView& x, const View& y, std::string_view gpu,
                            const Options& options = {}) {
    try {
      cuda::Run(Validate(Op::kErf, {&x, 1}, {&y, 1}, options), gpu);
    } catch (const Error& error) {
      return std::to_string(static_cast<int>(error.code())) + " " + error.what();
    }
    return "";
  }

  static View PlacedOn(int gpu, float& value) {
    machine.gpu_of[&value] = gpu;
    return {&value, kF32, 1};
  }
};

TEST_F(Backend, StagesStridedHostViewsOnTheNamedGpu) {
  const float x[] = {1, 9, -1, 9, 0.5, 9};
  float y[] = {7, 7, 7, 7, 7};
  const int64_t shape[] = {3}, forwards[] = {2}, backwards[] = {-2};
  ASSERT_EQ(RunErf({x, kF32, shape, forwards}, {y + 4, kF32, shape, backwards}, "1"), "");
  const double want[] = {std::erf(0.5), 7, std::erf(-1), 7, std::erf(1)};
  for (int i = 0; i < 5; ++i) EXPECT_NEAR(y[i], want[i], 5e-7);
  EXPECT_EQ(machine.launches, (std::vector{std::pair{1, cudaStreamPerThread}}));
  EXPECT_EQ(machine.current, 0);
  EXPECT_TRUE(machine.gpu_of.empty());
}

TEST_F(Backend, DeviceDataRunsWhereItLiesOnTheGivenStreamWithoutAllocatingOrWaiting) {
  float x = 1, y = 0;
  auto* const stream = reinterpret_cast<cudaStream_t>(0x1000);
  const Options options{.device = "cuda", .memory = Memory::kDevice, .stream = stream};
  ASSERT_EQ(RunErf(PlacedOn(1, x), PlacedOn(1, y), "", options), "");
  EXPECT_NEAR(y, std::erf(1), 5e-7);
  EXPECT_EQ(machine.launches, (std::vector{std::pair{1, stream}}));
  EXPECT_EQ(machine.current, 0);
  EXPECT_EQ(machine.allocations + machine.waits, 0);
}

TEST_F(Backend, CreatesAContextOnlyOnTheGpuThatItUses) {
  for (const Memory memory : {Memory::kHost, Memory::kDevice}) {
    float value = 1;
    machine = {};
    machine.current = kNoContext;
    machine.contexts.clear();
    const View x = memory == Memory::kDevice ? PlacedOn(1, value) : View(&value, kF32, 1);
    ASSERT_EQ(RunErf(x, x, "1", {.device = "cuda", .memory = memory}), "");
    EXPECT_EQ(machine.contexts, std::set{1});
    EXPECT_EQ(machine.current, kNoContext);
  }
  float host[] = {1};
  ASSERT_EQ(RunErf(host, host, ""), "");
  EXPECT_EQ(machine.launches.back().first, 0);
}

TEST_F(Backend, DataInTheWrongPlaceIsRefusedBeforeAnyLaunch) {
  float a = 0, b = 0, c = 0;
  const View first = PlacedOn(0, a), second = PlacedOn(1, b), host(&c, kF32, 1);
  const Options options{.device = "cuda", .memory = Memory::kDevice};
  EXPECT_EQ(RunErf(first, host, "", options), "2 y is in host memory, not on a GPU");
  EXPECT_EQ(RunErf(first, second, "", options), "2 y is on cuda:1 but the call runs on cuda:0");
  EXPECT_EQ(RunErf(first, first, "1", options), "2 x is on cuda:0 but the call runs on cuda:1");
  EXPECT_EQ(RunErf(first, first, "2", options), "3 there is no cuda:2; this machine has 2 GPU(s)");
  EXPECT_TRUE(machine.launches.empty());
}

TEST_F(Backend, EveryFailingCallIsReportedAndLeavesNothingBehind) {
  for (const Memory memory : {Memory::kHost, Memory::kDevice}) {
    const std::size_t callers_own = memory == Memory::kDevice ? 1 : 0;
    const auto run = [&](int failing_call) {
      float value = 1;
      machine = {};
      machine.failing_call = failing_call;
      const View x = memory == Memory::kDevice ? PlacedOn(1, value) : View(&value, kF32, 1);
      return RunErf(x, x, "1", {.device = "cuda", .memory = memory});
    };
    ASSERT_EQ(run(-1), "");
    for (int call = 0, calls = machine.calls; call < calls; ++call) {
      SCOPED_TRACE(call);
      EXPECT_TRUE(run(call).ends_with(": planted failure"));
      EXPECT_EQ(machine.gpu_of.size(), callers_own);
      const bool was_restoring = call == calls - 1;
      EXPECT_EQ(machine.current, was_restoring ? 1 : 0);
    }
  }
}

TEST_F(Backend, AFullGpuIsUnavailableNotFaulty) {
  float x[] = {1};
  machine.failure = cudaErrorMemoryAllocation;
  machine.failing_call = 3;  // After counting the GPUs, and finding the context and its GPU.
  EXPECT_EQ(RunErf(x, x, ""), "3 cuda failed to allocate a copy of host data: planted failure");
}

TEST_F(Backend, AGpuOlderThanTheKernelsIsListedAsUnavailable) {
  const std::vector<DeviceInfo> all = cuda::Devices();
  ASSERT_EQ(all.size(), 2u);
  EXPECT_TRUE(all[0].available);
  EXPECT_FALSE(all[1].available);
  EXPECT_EQ(all[0].name + " " + all[0].detail, "cuda Card 0, sm_90");
  EXPECT_EQ(all[1].name + " " + all[1].detail,
            "cuda:1 Card 1, sm_70; the kernels need sm_80 or later");
}

TEST_F(Backend, LinearGeluKeepsItsBoundAndFreesWhatItTakes) {
  const auto run = [](Op op, auto inputs, auto outputs, const Options& options) {
    cuda::Run(Validate(op, inputs, outputs, options), "");
  };
  for (const DType dtype : kDTypes) {
    for (const LinearShape shape : {LinearShape{70, 40, 9}, {33, 21, 5}, {3, 8, 0}, {0, 8, 4}}) {
      for (const bool has_bias : {false, true}) {
        LinearCase(shape, dtype, has_bias).Check({.accuracy = Accuracy::kPrecise}, run);
        LinearCase(shape, dtype, has_bias).Check({}, run);
        LinearCase(shape, dtype, has_bias).Check({.approximate = Approximate::kTanh}, run);
      }
    }
  }
  // More rows than the room for sums holds.
  LinearCase({4099, 4096, 1}, DType::kFloat16, true).Check({}, run);
  EXPECT_TRUE(machine.gpu_of.empty());
}

}  // namespace
}  // namespace ogive::cuda
