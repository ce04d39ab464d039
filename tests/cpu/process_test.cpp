// How the cpu device behaves inside somebody else's process.
#include <gtest/gtest.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#include "ogive/ogive.hpp"
#include "ogive/threads.hpp"

namespace {

thread_local int64_t allocations = 0;

}  // namespace

// Sanitizers bring their own.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++allocations;
  return std::malloc(bytes);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
#endif

namespace ogive {
namespace {

constexpr int64_t kThreadedCount = 1'000'003;

std::vector<float> GeluOfRamp(int64_t count = kThreadedCount) {
  std::vector<float> values(count);
  for (int64_t i = 0; i < count; ++i) values[i] = static_cast<float>(i % 12289 - 6144) / 1024;
  Gelu(values, values);
  return values;
}

class Process : public testing::Test {
  void TearDown() override { SetNumThreads(0); }
};

TEST_F(Process, BitsDoNotDependOnTheThreadCountOrOnOtherCallers) {
  SetNumThreads(1);
  const std::vector<float> alone = GeluOfRamp();
  SetNumThreads(5);
  std::vector<std::jthread> callers(6);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      for (int i = 0; i < 5; ++i) EXPECT_TRUE(GeluOfRamp() == alone);
    });
  }
}

TEST_F(Process, AForkedChildFinishesWithTheSameBits) {
  SetNumThreads(4);
  const std::vector<float> before = GeluOfRamp();
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(GeluOfRamp() == before ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_F(Process, TheDefaultThreadCountFollowsTheAffinityMask) {
  std::jthread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(NumThreads(), 1);
  }).join();
  EXPECT_THROW(SetNumThreads(-1), Error);
}

TEST_F(Process, IdleThreadsSleep) {
  SetNumThreads(3);
  GeluOfRamp();
  const auto count_in = [](char wanted) {
    int count = 0;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
      std::string line;
      std::getline(std::ifstream(task.path() / "stat"), line);
      count += !line.empty() && line[line.rfind(')') + 2] == wanted ? 1 : 0;
    }
    return count;
  };
  // A busy machine may be slow to let them reach their wait.
  for (int tries = 0; tries < 1000 && count_in('R') > 1; ++tries) usleep(10'000);
  EXPECT_LE(count_in('R'), 1);
  EXPECT_GE(count_in('S'), 2);
}

TEST_F(Process, AnExecutorReplacesThePool) {
  const std::vector<float> pooled = GeluOfRamp();
  int tasks_seen = 0;
  const Executor executor{3,
                          [](void* context, int tasks, void (*task)(void*, int), void* argument) {
                            *static_cast<int*>(context) += tasks;
                            for (int i = 0; i < tasks; ++i) task(argument, i);
                          },
                          &tasks_seen};
  SetExecutor(&executor);
  EXPECT_TRUE(GeluOfRamp() == pooled);
  SetExecutor(nullptr);
  EXPECT_EQ(tasks_seen, 3);
}

TEST_F(Process, TheCallersRoundingModeIsNeitherUsedNorLost) {
  const std::vector<float> nearest = GeluOfRamp();
  std::fesetround(FE_UPWARD);
  const std::vector<float> upward = GeluOfRamp();  // The ramp itself is exact.
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(upward == nearest);
}

TEST_F(Process, ASmallCallAllocatesNothing) {
  std::vector<float> values(32, 1.0f);
  Gelu(values, values);
  const int64_t before = allocations;
  Gelu(values, values);
  EXPECT_EQ(allocations, before);
}

// The input is never written, so it is one page of zeros. The output is one small file mapped over
// and over, but for its last page.
TEST_F(Process, CountsPast32Bits) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "the shadow memory would not fit";
#endif
  constexpr int64_t kCount = (int64_t{1} << 32) + 1;
  constexpr int64_t kWindow = 1 << 22;
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  auto* x =
      static_cast<uint16_t*>(mmap(nullptr, 2 * kCount, PROT_READ | PROT_WRITE, kFlags, -1, 0));
  auto* y =
      static_cast<uint16_t*>(mmap(nullptr, 2 * kCount, PROT_READ | PROT_WRITE, kFlags, -1, 0));
  ASSERT_TRUE(x != MAP_FAILED && y != MAP_FAILED);
  const int file = memfd_create("window", 0);
  ASSERT_EQ(ftruncate(file, 2 * kWindow), 0);
  for (int64_t at = 0; at + kWindow < kCount; at += kWindow) {
    ASSERT_NE(mmap(y + at, 2 * kWindow, PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0), MAP_FAILED);
  }
  x[kCount - 1] = 0x3c00;
  Erf({x, DType::kFloat16, kCount}, {y, DType::kFloat16, kCount});
  EXPECT_EQ(y[kCount - 1], 0x3abe) << "erf(1) is 1725.85 / 2048";
  munmap(x, 2 * kCount);
  munmap(y, 2 * kCount);
  close(file);
}

}  // namespace
}  // namespace ogive
