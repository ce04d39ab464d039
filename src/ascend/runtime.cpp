#include "ascend/runtime.h"

#include <algorithm>
#include <cstddef>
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

Chip CurrentChip() {
  int32_t device = 0;
  Check(aclrtGetDevice(&device), "aclrtGetDevice");
  int64_t cores = 0;
  Check(aclrtGetDeviceInfo(device, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores), "aclrtGetDeviceInfo");
  int64_t l2_bytes = 0;
  Check(aclrtGetDeviceInfo(device, ACL_DEV_ATTR_L2_CACHE_SIZE, &l2_bytes), "aclrtGetDeviceInfo");
  return {static_cast<uint32_t>(cores), static_cast<uint64_t>(l2_bytes)};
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
    Check(aclrtMalloc(&data_, bytes, ACL_MEM_MALLOC_HUGE_FIRST),
          "allocating " + std::to_string(bytes) + " bytes of device memory");
  }
  ~DeviceTensor() { aclrtFree(data_); }
  DeviceTensor(const DeviceTensor&) = delete;
  DeviceTensor& operator=(const DeviceTensor&) = delete;

  void* data() const { return data_; }

  void Upload(const ConstView& from) {
    if (IsDense(from)) return Copy(data_, from.data(), count_, ACL_MEMCPY_HOST_TO_DEVICE);
    InPieces([&](int64_t begin, int64_t end, void* staging) {
      Gather(from, begin, end, staging);
      Copy(At(begin), staging, end - begin, ACL_MEMCPY_HOST_TO_DEVICE);
    });
  }

  void Download(const View& to) {
    if (IsDense(to)) return Copy(to.data(), data_, count_, ACL_MEMCPY_DEVICE_TO_HOST);
    InPieces([&](int64_t begin, int64_t end, void* staging) {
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
  void InPieces(Move move) const {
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

void Queue(const Call& call, const void* x, const void* second, void* y, void* stream) {
  const Operands operands = {const_cast<void*>(x), const_cast<void*>(second), y,
                             static_cast<uint64_t>(call.count),
                             static_cast<uint64_t>(call.columns())};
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
  const bool has_second = KernelOf(call).second != Second::kNone;
  if (call.count == 0) return;
  DeviceTensor x(call.inputs[0]);
  DeviceTensor y(call.outputs[0]);
  const auto second = has_second ? std::make_unique<DeviceTensor>(call.inputs[1]) : nullptr;
  if (transfer == Transfer::kBothWays) {
    x.Upload(call.inputs[0]);
    if (second) second->Upload(call.inputs[1]);
  }
  const Stream stream = CreateStream();
  Queue(call, x.data(), second ? second->data() : nullptr, y.data(), stream.get());
  Check(aclrtSynchronizeStream(stream.get()), "the kernel", ErrorCode::kKernelFault);
  if (transfer == Transfer::kBothWays) y.Download(call.outputs[0]);
}

void RunOnDeviceMemory(const Call& call) {
  const bool has_second = KernelOf(call).second != Second::kNone;
  if (call.count == 0) return;
  if (!call.is_dense) {
    ThrowUnavailable("on device memory the Ascend kernels take dense row-major tensors only");
  }
  Queue(call, call.inputs[0].data(), has_second ? call.inputs[1].data() : nullptr,
        call.outputs[0].data(), call.options.stream);
}

}  // namespace ogive::ascend
