// Times the kernels on a card and prints the model's times beside them. With --probe it only fails
// if there is no card, since the device tests would then be skipped and seem to pass.
#include <cstdio>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "core/names.h"
#include "ogive/ogive.hpp"

namespace ogive {
namespace {

constexpr int64_t kMostElements = int64_t{1} << 24;
constexpr int kLaunches = 200;

void CheckAcl(aclError status) {
  if (status != ACL_SUCCESS) ThrowUnavailable("ACL error " + std::to_string(status));
}

std::string CardName() {
  for (const DeviceInfo& device : Devices()) {
    if (device.name != "ascend") continue;
    if (!device.available) ThrowUnavailable(device.detail);
    return device.detail;
  }
  ThrowUnavailable("this build has no ascend device");
}

class CardTimer {
 public:
  CardTimer() : host_(kMostElements) {
    const std::size_t bytes = host_.size() * sizeof(float);
    CheckAcl(aclrtSetDevice(0));
    CheckAcl(aclrtCreateStream(&stream_));
    CheckAcl(aclrtCreateEvent(&start_));
    CheckAcl(aclrtCreateEvent(&end_));
    CheckAcl(aclrtMalloc(&x_, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    CheckAcl(aclrtMalloc(&y_, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    CheckAcl(aclrtMemcpy(x_, bytes, host_.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  }

  double Measured(Op op, DType dtype, Accuracy accuracy, int64_t count) {
    const Options options{
        .accuracy = accuracy, .device = "ascend", .memory = Memory::kDevice, .stream = stream_};
    const ConstView x(x_, dtype, count);
    const View y(y_, dtype, count);
    Run(op, {&x, 1}, {&y, 1}, options);
    CheckAcl(aclrtRecordEvent(start_, stream_));
    for (int i = 0; i < kLaunches; ++i) Run(op, {&x, 1}, {&y, 1}, options);
    CheckAcl(aclrtRecordEvent(end_, stream_));
    CheckAcl(aclrtSynchronizeStream(stream_));
    float milliseconds = 0;
    CheckAcl(aclrtEventElapsedTime(&milliseconds, start_, end_));
    return 1e3 * milliseconds / kLaunches;
  }

  double Modelled(Op op, DType dtype, Accuracy accuracy, int64_t count, std::string_view device) {
    Report report;
    const View y(host_.data(), dtype, count);
    const ConstView x = y;
    Run(op, {&x, 1}, {&y, 1}, {.accuracy = accuracy, .device = device, .report = &report});
    return report.modelled.value_or(ModelledTime{}).task_us;
  }

 private:
  std::vector<float> host_;
  aclrtStream stream_ = nullptr;
  aclrtEvent start_ = nullptr;
  aclrtEvent end_ = nullptr;
  void* x_ = nullptr;
  void* y_ = nullptr;
};

void PrintTimes(const std::string& card) {
  CardTimer timer;
  std::string model = "sim:" + card;
  try {
    timer.Modelled(Op::kErf, DType::kFloat32, Accuracy::kFast, 0, model);
  } catch (const Error&) {
    model = card.starts_with("Ascend950") ? "sim:950" : "sim:910b";  // A bin that is not listed.
  }
  std::printf("%s: the mean of %d queued launches, so short kernels show the host's launch rate.\n",
              card.c_str(), kLaunches);
  std::printf("Modelled: warm task time on %s.\n\n", model.c_str());
  std::printf("op        type  accuracy  elements  measured us  modelled us  ratio\n");
  for (const Op op : {Op::kErf, Op::kGelu, Op::kGeluTanh}) {
    for (const DType dtype : {DType::kFloat32, DType::kFloat16}) {
      for (const Accuracy accuracy : {Accuracy::kFast, Accuracy::kStandard}) {
        for (const int64_t count : {kMostElements >> 12, kMostElements >> 4, kMostElements}) {
          const double measured = timer.Measured(op, dtype, accuracy, count);
          const double modelled = timer.Modelled(op, dtype, accuracy, count, model);
          std::printf("%-9s %-5s %-8s %9ld %12.2f %12.2f %6.2f\n", Describe(op).name.data(),
                      Name(dtype).data(), Name(accuracy).data(), count, measured, modelled,
                      measured / modelled);
        }
      }
    }
  }
}

}  // namespace
}  // namespace ogive

int main(int argc, char**) {
  try {
    const std::string card = ogive::CardName();
    if (argc == 1) ogive::PrintTimes(card);
    return 0;
  } catch (const ogive::Error& error) {
    std::fprintf(stderr, "card_times: %s\n", error.what());
    return static_cast<int>(error.code());
  }
}
