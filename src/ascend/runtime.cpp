#include "ascend/runtime.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "ascend/kernels.h"
#include "ascend/selection.h"
#include "core/layout.h"
#include "core/names.h"

namespace ogive::ascend {
namespace {

// Strided views pass through a host buffer of this many elements.
constexpr int64_t kStagingElements = int64_t{1} << 20;

void Check(aclError status, const std::string& step, ErrorCode code = ErrorCode::kUnavailable) {
  if (status == ACL_SUCCESS) return;
  const char* detail = aclGetRecentErrMsg();
  throw Error(code, step + " failed with ACL error " + std::to_string(status) +
                        (detail != nullptr ? std::string(": ") + detail : ""));
}

void StartAcl() {
  // A framework in this process may have started it, and may outlive us, so it is never finalised.
  static const aclError status = aclInit(nullptr);
  if (status != ACL_ERROR_REPEAT_INITIALIZE) Check(status, "aclInit");
}

int64_t AskDevice(aclrtDevAttr attribute) {
  int32_t device = 0;
  Check(aclrtGetDevice(&device), "aclrtGetDevice");
  int64_t value = 0;
  Check(aclrtGetDeviceInfo(device, attribute, &value), "aclrtGetDeviceInfo");
  return value;
}

Chip CurrentChip() {
  return {static_cast<uint32_t>(AskDevice(ACL_DEV_ATTR_VECTOR_CORE_NUM)),
          static_cast<uint64_t>(AskDevice(ACL_DEV_ATTR_L2_CACHE_SIZE))};
}

using Stream = std::unique_ptr<void, decltype([](void* stream) { aclrtDestroyStream(stream); })>;

Stream CreateStream() {
  aclrtStream stream = nullptr;
  Check(aclrtCreateStream(&stream), "aclrtCreateStream");
  return Stream(stream);
}

// A dense tensor in device memory, with not a byte to spare.
class DeviceTensor {
 public:
  explicit DeviceTensor(const ConstView& like)
      : count_(CountOf(like.shape())), element_bytes_(SizeOf(like.dtype())) {
    const std::size_t bytes = count_ * element_bytes_;
    if (bytes == 0) return;
    Check(aclrtMalloc(&data_, bytes, ACL_MEM_MALLOC_HUGE_FIRST),
          "allocating " + std::to_string(bytes) + " bytes of device memory");
  }
  ~DeviceTensor() {
    if (data_ != nullptr) aclrtFree(data_);
  }
  DeviceTensor(const DeviceTensor&) = delete;
  DeviceTensor& operator=(const DeviceTensor&) = delete;

  void* data() const { return data_; }

  void Upload(const ConstView& from) {
    if (count_ == 0) return;
    if (IsDense(from)) return Copy(data_, from.data(), count_, ACL_MEMCPY_HOST_TO_DEVICE);
    ThroughStaging([&](int64_t begin, int64_t end, void* staging) {
      Gather(from, begin, end, staging);
      Copy(At(begin), staging, end - begin, ACL_MEMCPY_HOST_TO_DEVICE);
    });
  }

  void Download(const View& to) {
    if (IsDense(to)) return Copy(to.data(), data_, count_, ACL_MEMCPY_DEVICE_TO_HOST);
    ThroughStaging([&](int64_t begin, int64_t end, void* staging) {
      Copy(staging, At(begin), end - begin, ACL_MEMCPY_DEVICE_TO_HOST);
      Scatter(staging, begin, end, to);
    });
  }

 private:
  void* At(int64_t index) const { return static_cast<std::byte*>(data_) + index * element_bytes_; }

  void Copy(void* to, const void* from, int64_t count, aclrtMemcpyKind kind) const {
    const std::size_t bytes = count * element_bytes_;
    Check(aclrtMemcpy(to, bytes, from, bytes, kind), "aclrtMemcpy");
  }

  template <class Move>
  void ThroughStaging(Move move) const {
    std::vector<std::byte> staging(std::min(count_, kStagingElements) * element_bytes_);
    for (int64_t begin = 0; begin < count_; begin += kStagingElements) {
      move(begin, std::min(count_, begin + kStagingElements), staging.data());
    }
  }

  int64_t count_;
  std::size_t element_bytes_;
  void* data_ = nullptr;
};

KernelId KernelOf(const Call& call) {
  return SelectKernel(call.info, call.curve, call.dtype, call.options.accuracy);
}

// Of each operand in device memory, or null.
using Inputs = std::array<void*, kMaxInputs>;
using Outputs = std::array<void*, kMaxOutputs>;

void QueueLinear(const Call& call, const Inputs& inputs, void* y, void* stream) {
  const auto [m, n, k] = call.linear_shape();
  const linear::Tiling tiling =
      linear::MakeTiling(BuiltArchitecture(), AskDevice(ACL_DEV_ATTR_CUBE_CORE_NUM), m, n, k);
  const auto floats = static_cast<int64_t>(WorkspaceBytes(BuiltArchitecture(), tiling) / 4);
  const DeviceTensor workspace({nullptr, DType::kFloat32, floats});
  LaunchLinear(KernelOf(call), {inputs[0], inputs[1], inputs[2], y, workspace.data()}, tiling,
               stream);
  // The workspace must outlive the kernel.
  if (floats > 0) Check(aclrtSynchronizeStream(stream), "the kernel", ErrorCode::kKernelFault);
}

void Queue(const Call& call, const Inputs& inputs, const Outputs& outputs, void* stream) {
  if (call.info.form == Form::kLinear) return QueueLinear(call, inputs, outputs[0], stream);
  const Operands operands = {.x = inputs[0],
                             .second = inputs[1],
                             .y = outputs[0],
                             .count = static_cast<uint64_t>(call.count),
                             .columns = static_cast<uint64_t>(call.columns()),
                             .third = inputs[2],
                             .second_y = outputs[1]};
  LaunchKernel(KernelOf(call), operands, CurrentChip(), stream);
}

}  // namespace

uint32_t CountDevices() {
  StartAcl();
  uint32_t count = 0;
  Check(aclrtGetDeviceCount(&count), "aclrtGetDeviceCount");
  return count;
}

DeviceScope::DeviceScope(int32_t device) {
  StartAcl();
  int32_t current = -1;
  const bool has_device = aclrtGetDevice(&current) == ACL_SUCCESS;
  if (has_device && current == device) return;
  Check(aclrtSetDevice(device), "choosing device " + std::to_string(device));
  if (has_device) previous_ = current;
}

DeviceScope::~DeviceScope() {
  if (previous_ >= 0) aclrtSetDevice(previous_);
}

void RunOnHostMemory(const Call& call, Transfer transfer) {
  KernelOf(call);  // Even an empty tensor is refused if there is no kernel.
  if (call.count == 0) return;
  std::list<DeviceTensor> copies;
  Inputs inputs{};
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    inputs[i] = copies.emplace_back(call.inputs[i]).data();
    if (transfer == Transfer::kBothWays) copies.back().Upload(call.inputs[i]);
  }
  std::list<DeviceTensor> results;
  Outputs outputs{};
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    outputs[i] = results.emplace_back(call.outputs[i]).data();
  }
  const Stream stream = CreateStream();
  Queue(call, inputs, outputs, stream.get());
  Check(aclrtSynchronizeStream(stream.get()), "the kernel", ErrorCode::kKernelFault);
  if (transfer == Transfer::kNone) return;
  auto result = results.begin();
  for (const View& output : call.outputs) (result++)->Download(output);
}

void RunOnDeviceMemory(const Call& call) {
  KernelOf(call);  // Even an empty tensor is refused if there is no kernel.
  if (call.count == 0) return;
  if (!call.is_dense) {
    ThrowUnavailable("on device memory the Ascend kernels take dense row-major tensors only");
  }
  Inputs inputs{};
  std::ranges::transform(call.inputs, inputs.begin(),
                         [](const ConstView& view) { return const_cast<void*>(view.data()); });
  Outputs outputs{};
  std::ranges::transform(call.outputs, outputs.begin(),
                         [](const View& view) { return view.data(); });
  Queue(call, inputs, outputs, call.options.stream);
}

}  // namespace ogive::ascend
