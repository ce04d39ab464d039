// Follows bytes that nothing has written through one core's instructions. Reading them is no
// fault, since tail lanes and padding do so all the time; letting them reach an output is.
#pragma once

#include <cstdint>
#include <vector>

#include "checker/footprint.h"
#include "checker/interval_map.h"
#include "checker/reporter.h"
#include "checker/uninitialized_outputs.h"

namespace ascsim {

class UninitializedTracker {
 public:
  UninitializedTracker(const CoreContext& core, UninitializedOutputs& outputs)
      : core_(core), outputs_(outputs) {}

  // In program order, and only when the launch computes values.
  void Follow(const Instruction& instruction);
  void Follow(const Doubt& doubt);

 private:
  // Uninitialised bytes that the current instruction reads.
  struct UninitializedRead {
    const Access* source;
    ByteRange part;  // Counted in the operand's own order.
    Uninitialized uninitialized;
  };

  void FindReads(const Instruction& instruction, const Access& source);
  void SettleSuspects(ByteRange run);
  void Spread(const Instruction& instruction, const UninitializedRead& read,
              const Access& destination);
  void FollowScalar(const Instruction& instruction);

  const CoreContext& core_;
  UninitializedOutputs& outputs_;
  IntervalMap<Uninitialized> unified_;
  std::vector<UninitializedRead> reads_;
  std::vector<Origin> past_buffers_;  // What the next instruction reads past its buffers' ends.
  Uninitialized in_scalars_ = kCleanBytes;
};

}  // namespace ascsim
