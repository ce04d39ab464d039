// Calls the package of blend/ in the way that its argument names, and prints the result.
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "aclnn_blend.h"
#include "aclnnop/aclnn_twice_plus.h"

namespace {

using Dims = std::vector<int64_t>;

constexpr size_t kBytes = 512;
std::string way;
aclrtStream stream;

void* Allocate(size_t bytes) {
  void* memory = nullptr;
  aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  return memory;
}

// Its storage holds first, first + 1 and so on.
aclTensor* Tensor(aclDataType type, int first, const Dims& shape = {4, 4}, const Dims& strides = {},
                  int64_t offset = 0) {
  std::vector<int32_t> integers(kBytes / 4);
  std::iota(integers.begin(), integers.end(), first);
  const std::vector<float> floats(integers.begin(), integers.end());
  std::vector<aclFloat16> halves(kBytes / 2);
  for (size_t i = 0; i < floats.size(); ++i) halves[i] = aclFloatToFloat16(floats[i]);
  const void* values = integers.data();
  if (type == ACL_FLOAT) values = floats.data();
  if (type == ACL_FLOAT16) values = halves.data();
  void* memory = Allocate(kBytes);
  aclrtMemcpy(memory, kBytes, values, kBytes, ACL_MEMCPY_HOST_TO_DEVICE);
  return aclCreateTensor(shape.data(), shape.size(), type,
                         strides.empty() ? nullptr : strides.data(), offset, ACL_FORMAT_ND,
                         shape.data(), shape.size(), memory);
}

void* AddressOf(const aclTensor* tensor) {
  void* address = nullptr;
  aclGetRawTensorAddr(tensor, &address);
  return address;
}

int Print(const void* memory, aclDataType type) {
  if (way != "unsynchronised") aclrtSynchronizeStream(stream);
  union {
    int32_t integers[16];
    float floats[16];
    aclFloat16 halves[32];
  } host{};
  aclrtMemcpy(&host, sizeof host, memory, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
  for (int i = 0; i < 16; ++i) {
    std::printf("%g ", type == ACL_FLOAT   ? host.floats[i]
                       : type == ACL_INT32 ? static_cast<float>(host.integers[i])
                                           : aclFloat16ToFloat(host.halves[i]));
  }
  return 0;
}

int Refused(aclnnStatus status) {
  std::printf("%d", status);
  return 0;
}

int CallGenerated() {
  const aclDataType type = way == "half" ? ACL_FLOAT16 : way == "integers" ? ACL_INT32 : ACL_FLOAT;
  aclTensor* x = way == "transposed" ? Tensor(type, 0, {4, 4}, {1, 4}, 2)
                 : way == "too-long" ? Tensor(type, 0, {128})
                                     : Tensor(type, 0);
  aclTensor* bias = way == "bias"           ? Tensor(type, 7)
                    : way == "strided-bias" ? Tensor(type, 7, {4, 4}, {1, 4})
                                            : nullptr;
  aclTensor* y = Tensor(type, 0);
  const void* result = AddressOf(y);
  const aclTensor* terms[] = {Tensor(type, 10), Tensor(type, 100)};
  const int64_t gains[] = {1, 2};
  double shift = 0.5;
  char minus[] = "minus";
  float on_host[16] = {};
  if (way == "host-memory") aclSetRawTensorAddr(x, on_host);
  if (way == "past-the-end") aclSetRawTensorAddr(x, static_cast<char*>(AddressOf(x)) + kBytes);

  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  if (const aclnnStatus status = aclnnBlendGetWorkspaceSize(
          way == "null" ? nullptr : x, aclCreateIntArray(gains, 2),
          aclCreateScalar(&shift, ACL_DOUBLE), aclCreateTensorList(terms, 2), bias, 2.0,
          way == "minus" ? minus : nullptr, y, &bytes, &executor)) {
    return Refused(status);
  }
  aclDestroyTensor(bias);
  if (way == "repeated") aclSetAclOpExecutorRepeatable(executor);
  void* workspace = way == "no-workspace" ? nullptr : Allocate(bytes);
  aclnnStatus status = aclnnBlend(workspace, bytes, executor, stream);  // The second call.
  if (way == "repeated") aclSetInputTensorAddr(executor, 0, x, AddressOf(Tensor(type, 1)));
  if (way == "repeated" || way == "used-up")
    status = aclnnBlend(workspace, bytes, executor, stream);
  if (way == "early-free") aclrtFree(workspace);
  return status != 0 ? Refused(status) : Print(result, type);
}

int CallWritten() {
  const aclDataType type = way == "written-float"  ? ACL_FLOAT
                           : way == "written-bool" ? ACL_BOOL
                                                   : ACL_INT32;
  aclTensor* out = way == "written-transposed" ? Tensor(type, 0, {4, 4}, {1, 4})
                   : way == "written-misfit"   ? Tensor(type, 0, {16})
                                               : Tensor(type, 0);
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  aclnnStatus status = aclnnTwicePlusGetWorkspaceSize(Tensor(type, 0), Tensor(type, 100, {4}), out,
                                                      &bytes, &executor);
  if (status == 0) status = aclnnTwicePlus(Allocate(bytes), bytes, executor, stream);
  return status != 0 ? Refused(status) : Print(AddressOf(out), type);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  way = argv[1];
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtCreateStream(&stream);
  return way.rfind("written", 0) == 0 ? CallWritten() : CallGenerated();
}
