// A fixture that runs a test on each instruction set that this machine has, not only its best.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <string>
#include <vector>

namespace ogive {

class OnEveryTarget : public testing::TestWithParam<int64_t> {
 public:
  // Those that give other code than a better one would.
  static std::vector<int64_t> Here() {
    std::vector<int64_t> targets;
    for (const int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSE4}) {
      if (HWY_ARCH_X86 && (hwy::SupportedTargets() & target) != 0) targets.push_back(target);
    }
    targets.push_back(HWY_STATIC_TARGET);
    return targets;
  }

  static std::string NameOf(const testing::TestParamInfo<int64_t>& test) {
    return hwy::TargetName(test.param);
  }

 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

}  // namespace ogive
