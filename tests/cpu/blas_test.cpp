// A process chooses its BLAS once, so each case runs in a fresh one.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "ogive/ogive.hpp"

namespace ogive {
namespace {

// Prints what the device says of itself, and exits as the `ogive` command would.
[[noreturn]] void MultiplyAndExit() {
  alarm(60);
  const int64_t x_shape[] = {2, 3}, weight_shape[] = {2, 3}, y_shape[] = {2, 2};
  const float x[] = {1, 2, 3, 4, 5, 6};
  const float weight[] = {10, 0, 1, 0, 10, 2};
  const std::vector<float> want = {13, 26, 46, 62};  // GELU leaves such large sums as they are.
  std::vector<float> y(4);
  std::fputs(Devices()[0].detail.c_str(), stderr);
  try {
    LinearGelu({x, DType::kFloat32, x_shape}, {weight, DType::kFloat32, weight_shape}, std::nullopt,
               {y.data(), DType::kFloat32, y_shape});
  } catch (const Error& error) {
    std::exit(static_cast<int>(error.code()));
  }
  std::exit(y == want ? 0 : 1);
}

class Blas : public testing::Test {
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

void Choose(const char* path) { setenv("OGIVE_BLAS", path, 1); }

TEST_F(Blas, EitherIntegerWidthWorksUnderTheSameNames) {
  EXPECT_EXIT((Choose(BLAS_INT32), MultiplyAndExit()), testing::ExitedWithCode(0), "blas_int32");
  EXPECT_EXIT((Choose(BLAS_INT64), MultiplyAndExit()), testing::ExitedWithCode(0), "blas_int64");
}

TEST_F(Blas, ALoadedOneIsKnownByItsSymbolsWhateverItsName) {
  EXPECT_EXIT((dlopen(BLAS_LIKE_MKL, RTLD_NOW), MultiplyAndExit()), testing::ExitedWithCode(0),
              "BLAS: MKL .*libcblas");
}

TEST_F(Blas, ALoadedOneOfNoKnownMakerYieldsToAnInstalledOne) {
  EXPECT_EXIT((dlopen(BLAS_INT32, RTLD_NOW), MultiplyAndExit()), testing::ExitedWithCode(0),
              "BLAS: (OpenBLAS|MKL|BLIS)");
}

void LeaveAddressSpace(rlim_t mebibytes) {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * getpagesize() + (mebibytes << 20);
  const rlimit limit{bytes, bytes};
  setrlimit(RLIMIT_AS, &limit);
}

TEST_F(Blas, TooLittleAddressSpaceIsAnErrorAndNoHang) {
  EXPECT_EXIT((LeaveAddressSpace(150), MultiplyAndExit()), testing::ExitedWithCode(3),
              "out of memory");
}

}  // namespace
}  // namespace ogive
