// Chooses the GPU, and stages host data through it.
#include <cuda.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/backends.h"
#include "core/layout.h"
#include "core/names.h"
#include "cuda/cublas.h"
#include "cuda/driver.h"
#include "cuda/formulas.h"
#include "cuda/launch.h"

namespace ogive::cuda {
namespace {

void Check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // A failure that leaves the device usable must not haunt the next call.
  const bool is_shortage =
      status == cudaErrorMemoryAllocation || status == cudaErrorNoKernelImageForDevice ||
      status == cudaErrorUnsupportedPtxVersion || status == cudaErrorDevicesUnavailable;
  throw Error(is_shortage ? ErrorCode::kUnavailable : ErrorCode::kKernelFault,
              std::string("cuda failed to ") + action + ": " + cudaGetErrorString(status));
}

// The run-time's own calls would create a context, which takes some hundreds of megabytes, on
// whichever GPU is current. The driver's do not, and its errors have the run-time's numbers.
template <class Function, class... Arguments>
cudaError_t CallDriver(const char* name, Arguments... arguments) {
  // Each function that is called has a type of its own, and so its own copy of this.
  static auto* const function = reinterpret_cast<Function*>(FindInDriver(name));
  return static_cast<cudaError_t>(function(arguments...));
}

// Throws unless there is at least one.
int GpuCount() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    ThrowUnavailable("no NVIDIA driver is installed");
  }
  ThrowUnavailable(std::string("no CUDA GPU can be used: ") +
                   cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status));
}

std::optional<int> NamedGpu(std::string_view model) {
  if (model.empty()) return std::nullopt;
  int index = 0;
  const auto [end, fault] = std::from_chars(model.begin(), model.end(), index);
  if (fault != std::errc() || end != model.end() || index < 0) {
    ThrowInvalid("'cuda:" + std::string(model) + "' is not a device; write cuda or cuda:N");
  }
  return index;
}

// The GPU that holds the call's data. A host pointer would kill the whole CUDA context, so each
// operand is looked up.
std::optional<int> GpuOfData(const Call& call, std::optional<int> gpu) {
  const auto visit = [&](const ConstView& view, const OperandInfo& operand) {
    if (CountOf(view.shape()) == 0) return;
    unsigned int type = 0;
    unsigned int is_managed = 0;
    int device = 0;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void* answers[] = {&type, &is_managed, &device};
    Check(CallDriver<decltype(cuPointerGetAttributes)>("cuPointerGetAttributes", 3U, asked, answers,
                                                       reinterpret_cast<CUdeviceptr>(view.data())),
          "look up a pointer");
    if (type == 0) ThrowInvalid(std::string(operand.name) + " is in host memory, not on a GPU");
    // Any GPU reaches managed and pinned memory.
    if (type != CU_MEMORYTYPE_DEVICE || is_managed != 0) return;
    if (gpu.value_or(device) != device) {
      ThrowInvalid(std::string(operand.name) + " is on cuda:" + std::to_string(device) +
                   " but the call runs on cuda:" + std::to_string(*gpu));
    }
    gpu = device;
  };
  for (std::size_t i = 0; i < call.inputs.size(); ++i) visit(call.inputs[i], call.info.inputs[i]);
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    visit(call.outputs[i], call.info.outputs[i]);
  }
  return gpu;
}

// Runs `work` with `gpu` current, and then gives the thread back its context, or its lack of one.
template <class Work>
void OnGpu(std::optional<int> gpu, Work work) {
  CUcontext before = nullptr;
  Check(CallDriver<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent", &before), "find the context");
  if (before != nullptr) {
    int current = 0;
    Check(cudaGetDevice(&current), "find the current device");
    if (gpu.value_or(current) == current) return work();
  }
  const auto restore = [&] {
    return CallDriver<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent", before);
  };
  Check(cudaSetDevice(gpu.value_or(0)), "select the device");
  try {
    work();
  } catch (...) {
    restore();  // The first failure is the one to report.
    throw;
  }
  Check(restore(), "restore the context");
}

// The sums go straight into y if they are of its type. Otherwise some rows at a time pass through
// memory from the stream's pool.
void QueueLinear(const Call& call, cudaStream_t stream) {
  constexpr int64_t kMostSums = 1 << 24;
  if (call.count == 0) return;
  if (!call.is_dense) {
    ThrowUnavailable("on device memory linear-gelu takes dense row-major tensors only");
  }
  const auto [m, n, k] = call.linear_shape();
  const auto size = static_cast<int64_t>(SizeOf(call.dtype));
  const int64_t step = size > 2 ? m : std::clamp<int64_t>(kMostSums / n, 1, m);
  void* room = nullptr;
  if (size == 2) Check(cudaMallocAsync(&room, step * n * 4, stream), "allocate the sums");
  const auto release = [stream](void* sums) { cudaFreeAsync(sums, stream); };
  std::unique_ptr<void, decltype(release)> owner(room, release);

  const void* bias = call.inputs.size() > 2 ? call.inputs[2].data() : nullptr;
  for (int64_t top = 0; top < m; top += step) {
    const int64_t rows = std::min(step, m - top);
    void* y = static_cast<std::byte*>(call.outputs[0].data()) + top * n * size;
    void* sums = size == 2 ? room : y;
    if (k == 0) {
      Check(cudaMemsetAsync(sums, 0, rows * n * std::max<int64_t>(size, 4), stream), "clear sums");
    } else {
      Multiply(sums, static_cast<const std::byte*>(call.inputs[0].data()) + top * k * size,
               call.inputs[1].data(), call.dtype, {rows, n, k}, stream);
    }
    const uintptr_t starts = reinterpret_cast<uintptr_t>(y) | reinterpret_cast<uintptr_t>(bias) |
                             static_cast<uintptr_t>(n * size);
    const ActivationPlan plan{
        sums, bias, y, call.curve, rows * n, Divisor(n), starts % kPacketBytes == 0};
    Check(Launch(call, plan, stream), "launch a kernel");
  }
  if (owner) Check(cudaFreeAsync(owner.release(), stream), "free the sums");
}

void Queue(const Call& call, cudaStream_t stream) {
  if (call.info.form != Form::kLinear) return Check(Launch(call, stream), "launch a kernel");
  const auto is_aligned = [&](const ConstView& view) {
    return reinterpret_cast<uintptr_t>(view.data()) % SizeOf(call.dtype) == 0;
  };
  if (!std::ranges::all_of(call.inputs, is_aligned) || !is_aligned(call.outputs[0])) {
    ThrowInvalid("linear-gelu: on a GPU every operand must be aligned to its element");
  }
  QueueLinear(call, stream);
}

// A dense copy on the GPU of a host view.
class Staged {
 public:
  explicit Staged(const ConstView& like)
      : dtype_(like.dtype()),
        shape_(like.shape().begin(), like.shape().end()),
        count_(CountOf(like.shape())),
        bytes_(count_ * SizeOf(like.dtype())) {
    void* data = nullptr;
    if (count_ > 0) Check(cudaMalloc(&data, bytes_), "allocate a copy of host data");
    data_.reset(data);
  }

  View view() const { return {data_.get(), dtype_, shape_}; }

  void Upload(const ConstView& from) const {
    std::vector<std::byte> dense(IsDense(from) ? 0 : bytes_);
    if (!dense.empty()) Gather(from, 0, count_, dense.data());
    Copy(data_.get(), dense.empty() ? from.data() : dense.data(), cudaMemcpyHostToDevice);
  }

  void Download(const View& to) const {
    std::vector<std::byte> dense(IsDense(to) ? 0 : bytes_);
    Copy(dense.empty() ? to.data() : dense.data(), data_.get(), cudaMemcpyDeviceToHost);
    if (!dense.empty()) Scatter(dense.data(), 0, count_, to);
  }

  // After a failure the destructor frees the memory, and has nobody to report to.
  void Free() { Check(cudaFree(data_.release()), "free a copy of host data"); }

 private:
  void Copy(void* to, const void* from, cudaMemcpyKind kind) const {
    if (count_ == 0) return;
    Check(cudaMemcpyAsync(to, from, bytes_, kind, cudaStreamPerThread), "copy data");
    Check(cudaStreamSynchronize(cudaStreamPerThread), "finish its work");
  }

  DType dtype_;
  std::vector<int64_t> shape_;  // On the heap, so that view() survives a move of this object.
  int64_t count_;
  std::size_t bytes_;
  std::unique_ptr<void, cudaError_t (*)(void*)> data_{nullptr, cudaFree};
};

void RunOnHostData(const Call& call) {
  std::vector<Staged> staged;
  std::vector<ConstView> inputs;
  std::vector<View> outputs;
  for (const ConstView& view : call.inputs) {
    staged.emplace_back(view).Upload(view);
    inputs.emplace_back(staged.back().view());
  }
  for (const View& view : call.outputs) outputs.push_back(staged.emplace_back(view).view());
  Queue(Validate(call.info.op, inputs, outputs, call.options), cudaStreamPerThread);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    staged[inputs.size() + i].Download(call.outputs[i]);
  }
  for (Staged& copy : staged) copy.Free();
}

}  // namespace

void Run(const Call& call, std::string_view model) {
  if (!HasFormula(call.curve)) ThrowNoKernel(call);
  const std::optional<int> named = NamedGpu(model);
  if (const int count = GpuCount(); named.value_or(0) >= count) {
    ThrowUnavailable("there is no cuda:" + std::string(model) + "; this machine has " +
                     std::to_string(count) + " GPU(s)");
  }
  if (call.options.memory == Memory::kHost) return OnGpu(named, [&] { RunOnHostData(call); });
  OnGpu(GpuOfData(call, named),
        [&] { Queue(call, static_cast<cudaStream_t>(call.options.stream)); });
}

std::vector<DeviceInfo> Devices() {
  try {
    std::vector<DeviceInfo> all;
    for (int gpu = 0, count = GpuCount(); gpu < count; ++gpu) {
      cudaDeviceProp about{};
      Check(cudaGetDeviceProperties(&about, gpu), "describe a device");
      const bool is_recent = about.major >= 8;
      all.push_back({gpu == 0 ? "cuda" : "cuda:" + std::to_string(gpu), true, is_recent,
                     std::string(about.name) + ", sm_" +
                         std::to_string(about.major * 10 + about.minor) +
                         (is_recent ? "" : "; the kernels need sm_80 or later")});
    }
    return all;
  } catch (const Error& error) {
    return {{"cuda", true, false, error.what()}};
  }
}

}  // namespace ogive::cuda
