// What earlier launches left in the cores' special registers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace ascsim {

// The registers that steer later calls, and that a card does not reset between kernels.
enum class CoreState : uint8_t {
  kMask,
  kMaskMode,
  kAtomicMode,
  kSaturation,
  kCompareMask,
  kDequantizeScale,
  kSqueezeCount,
  kPadValue,
  kLoopsOut,
  kLoopsIn,
  // The cube core's.
  kHf32,
  kHf32Ties,
  kLeftImage,
  kRightImage,
  kImagePadding,
  kImageBoundary,
  kImageRepeat,
  kResultScale,
  kResultScales,
  kResultBatch,
};
inline constexpr size_t kCoreStateCount = static_cast<size_t>(CoreState::kResultBatch) + 1;

// Under the ProcessLock. A block may land on any core, so the cores of a kind are not told apart.
class Leftovers {
 public:
  // The kernel's code may have been unloaded since, so the texts are copies.
  struct Setter {
    std::string kernel;
    std::string call;
    std::string place;
    uint32_t cores = 0;  // How many its launch had of that kind.
  };

  struct Register {
    std::optional<Setter> inherited;  // What the running launch finds there.
    std::optional<Setter> left;       // What it leaves,
    uint32_t cores_set = 0;           // and how many cores it has, if it sets the register at all.
  };

  Register& Of(bool is_cube, CoreState state) {
    return registers_[(is_cube ? kCoreStateCount : 0) + static_cast<size_t>(state)];
  }
  void StartLaunch();

 private:
  std::array<Register, 2 * kCoreStateCount> registers_;
};

}  // namespace ascsim
