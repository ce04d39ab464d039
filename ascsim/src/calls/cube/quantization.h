// How Fixpipe converts the sums on their way out of L0C.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "ascsim/cube/results.h"
#include "core/core.h"

namespace ascsim {

enum class Scaling : uint8_t { kNone, kOne, kByColumn };

// The mode that makes `to` of sums of type `from`, if there is one.
std::optional<QuantMode_t> ModeFor(CubeType from, CubeType to, Scaling scaling);
Scaling ScalingOf(QuantMode_t mode);

class Quantizer {
 public:
  // Ends the launch unless the move's mode takes `from` and gives the destination's type.
  Quantizer(const Core& core, Call call, CubeType from, const ResultMove& move);

  Scaling scaling() const { return scaling_; }
  void UseScales(const std::byte* scales) { scales_ = scales; }

  // Of at most 16 sums, which start in `column`. Gives the offset of the first result that comes
  // from memory which nothing wrote.
  std::optional<size_t> Convert(std::byte* results, const std::byte* sums, uint32_t column,
                                size_t count) const;

 private:
  const ResultMove& move_;
  CubeType from_;
  Scaling scaling_ = Scaling::kNone;
  bool saturates_;
  bool shifts_;
  const std::byte* scales_ = nullptr;
};

}  // namespace ascsim
