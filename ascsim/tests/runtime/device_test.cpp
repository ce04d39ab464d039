#include "runtime/device.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bitset>
#include <random>
#include <vector>

#include "ascsim/session.h"
#include "core/core.h"
#include "launch.h"

namespace ascsim {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class DeviceTest : public testing::Test {
 protected:
  void SetUp() override { aclrtSetDevice(0); }

  std::vector<FindingId> Found() {
    std::vector<FindingId> ids;
    for (const Finding& finding : session_.TakeReport().findings) ids.push_back(finding.id);
    return ids;
  }

  // Enough that later small allocations share slabs.
  static void Crowd() {
    for (int count = 0; count < 1000; ++count) Allocate(64);
  }

  static void ReadBack(const void* device, size_t bytes) {
    std::vector<char> host(bytes);
    aclrtSynchronizeDevice();
    aclrtMemcpy(host.data(), bytes, device, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  }

  Session session_{{}};
};

TEST_F(DeviceTest, EmitsARecordForEachHostCall) {
  static struct : HostListener {
    void OnHostCall(const HostRecord& record, FindingSink& /*findings*/) override {
      const RangeSet bytes = record.uses.empty() ? RangeSet() : record.uses[0].bytes;
      calls.emplace_back(record.call, bytes.empty() ? 0 : bytes.limit() - bytes.lowest());
    }
    std::vector<std::pair<HostCall, uint64_t>> calls;
  } listener;
  TheDevice().Listen(listener);

  void* memory = Allocate(64);
  aclrtMemset(memory, 64, 0, 48);
  LaunchAs("kernel", memory, [] {});
  aclrtEvent event = nullptr;
  aclrtCreateEvent(&event);
  aclrtRecordEvent(event, nullptr);
  ReadBack(memory, 8);
  aclrtFree(memory);

  using enum HostCall;
  using testing::Pair;
  EXPECT_THAT(listener.calls, ElementsAre(Pair(kAllocate, 64), Pair(kCopy, 48), Pair(kLaunch, 0),
                                          Pair(kRecordEvent, 0), Pair(kSynchronize, 0),
                                          Pair(kCopy, 8), Pair(kFree, 64)));
}

TEST_F(DeviceTest, UnwrittenBytesAreAFaultOnlyOnceTheHostReadsThem) {
  void* memory = Allocate(64);
  LaunchAs("kernel", memory, [=] { TensorAt(memory).SetValue(0, 1); });
  ReadBack(memory, 4);
  EXPECT_THAT(Found(), IsEmpty());
  ReadBack(memory, 64);
  EXPECT_THAT(Found(), ElementsAre(FindingId::kUnwrittenOutput));
}

TEST_F(DeviceTest, AFreedAllocationTakesItsFindingWithIt) {
  void* memory = Allocate(64);
  LaunchAs("kernel", memory, [=] { TensorAt(memory).SetValue(0, 1); });
  aclrtFreeWithDevSync(memory);
  void* next = Allocate(64);
  aclrtMemset(next, 64, 0xFF, 64);
  ReadBack(next, 64);
  EXPECT_THAT(Found(), IsEmpty());
}

TEST_F(DeviceTest, ALaunchLearnsOnlyOfTheAllocationsThatItUses) {
  Crowd();
  void* handed = Allocate(64);
  void* indirect = Allocate(64);
  LaunchAs("kernel", handed, [=] {
    EXPECT_EQ(Core::Current().launch().buffers.size(), 1U);
    TensorAt(indirect).SetValue(0, 1);
  });
  ReadBack(indirect, 64);
  EXPECT_THAT(Found(), ElementsAre(FindingId::kUnwrittenOutput));
}

TEST_F(DeviceTest, AnAllocationInASlabIsStillWatched) {
  Crowd();
  auto* memory = static_cast<float*>(Allocate(64));
  EXPECT_EQ(reinterpret_cast<uintptr_t>(memory) % 512, 0U);
  LaunchAs("kernel", memory, [=] { memory[16] = 1; });
  EXPECT_THAT(Found(), ElementsAre(FindingId::kOutOfBounds));
  LaunchAs("kernel", memory, [=] { TensorAt(memory).SetValue(128, 1); });
  EXPECT_THAT(Found(), ElementsAre(FindingId::kOutOfBounds));
  EXPECT_EQ(aclrtFreeWithDevSync(memory), ACL_SUCCESS);
  EXPECT_NE(aclrtFree(memory), ACL_SUCCESS);
}

TEST(RangeSet, AgreesWithASetOfEveryAddress) {
  std::mt19937 random(1);
  RangeSet ranges;
  std::bitset<64> bits;
  for (int step = 0; step < 5000; ++step) {
    const uint64_t begin = random() % 56;
    const uint64_t end = begin + random() % 9;
    const bool adds = random() % 2 == 0;
    adds ? ranges.Add(begin, end) : ranges.Remove(begin, end);
    for (uint64_t at = begin; at < end; ++at) bits[at] = adds;
    for (uint64_t at = 0; at < 64; ++at) ASSERT_EQ(ranges.Contains(at), bits[at]) << step;
    ASSERT_EQ(ranges.size(), (bits & ~(bits << 1)).count()) << step;
  }
}

}  // namespace
}  // namespace ascsim
