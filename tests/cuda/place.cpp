#include "place.h"

#ifdef OGIVE_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

#include <cstdlib>
#include <new>

#include "cuda/instructions.h"
#include "host_grid.h"

namespace ogive::cuda {

std::string WhyNoGpu() {
  for (const DeviceInfo& device : Devices()) {
    if (device.name == "cuda") return device.available ? "" : device.detail;
  }
  return "the library lists no cuda device";
}

void AtEachPlace::SetUp() {
  host_errors = {};
  if (GetParam() == Place::kGpu && !WhyNoGpu().empty()) GTEST_SKIP() << WhyNoGpu();
}

std::byte* AtEachPlace::Allocate(std::size_t bytes) {
  void* data = nullptr;
  if (GetParam() == Place::kHost) {
    allocations_.emplace_back(data = std::malloc(bytes), std::free);
  } else {
#ifdef OGIVE_WITH_CUDA
    if (cudaMallocManaged(&data, bytes) == cudaSuccess) allocations_.emplace_back(data, cudaFree);
#endif
  }
  if (data == nullptr) throw std::bad_alloc();
  return static_cast<std::byte*>(data);
}

void AtEachPlace::RunHere(Op op, std::span<const ConstView> inputs, std::span<const View> outputs,
                          Options options) {
  options.device = "cuda";
  options.memory = Memory::kDevice;
  if (GetParam() == Place::kHost) return LaunchOnHost(Validate(op, inputs, outputs, options));
#ifdef OGIVE_WITH_CUDA
  ogive::Run(op, inputs, outputs, options);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
#endif
}

}  // namespace ogive::cuda
