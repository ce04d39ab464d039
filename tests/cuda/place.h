#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ogive/ogive.hpp"

namespace ogive::cuda {

enum class Place {
  kHost,  // The kernels' source, one thread after another.
  kGpu,
};

// Empty if there is a GPU.
std::string WhyNoGpu();

class AtEachPlace : public testing::TestWithParam<Place> {
 public:
  static std::string NameOf(const testing::TestParamInfo<Place>& info) {
    return info.param == Place::kHost ? "Host" : "Gpu";
  }

 protected:
  void SetUp() override;

  // 16-byte aligned memory that the host and the place both reach, until FreeAll().
  std::byte* Allocate(std::size_t bytes);
  void FreeAll() { allocations_.clear(); }

  // Returns when the work is done.
  static void RunHere(Op op, std::span<const ConstView> inputs, std::span<const View> outputs,
                      Options options = {});

 private:
  std::vector<std::shared_ptr<void>> allocations_;
};

}  // namespace ogive::cuda
