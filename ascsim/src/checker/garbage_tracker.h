// Follows bytes that nothing has written through one core's instructions. Reading them is no
// fault, since tail lanes and padding do so all the time; letting them reach an output is.
#pragma once

#include <cstdint>
#include <vector>

#include "checker/footprint.h"
#include "checker/garbage_outputs.h"
#include "checker/interval_map.h"
#include "checker/reporter.h"

namespace ascsim {

class GarbageTracker {
 public:
  GarbageTracker(const CoreContext& core, const std::vector<Footprint>& footprints,
                 GarbageOutputs& outputs)
      : core_(core), footprints_(footprints), outputs_(outputs) {}

  // In program order, and only when the launch computes values.
  void Follow(const Instruction& instruction);

 private:
  // Garbage that the current instruction reads.
  struct Piece {
    const Access* source;
    ByteRange part;  // Counted in the operand's own order.
    Garbage garbage;
  };

  void FindPieces(const Instruction& instruction, const Access& source);
  void SettleSuspects(ByteRange run);
  void Spread(const Instruction& instruction, const Piece& piece, const Access& destination);
  void FollowScalar(const Instruction& instruction);

  const CoreContext& core_;
  const std::vector<Footprint>& footprints_;
  GarbageOutputs& outputs_;
  IntervalMap<Garbage> unified_;
  std::vector<Piece> pieces_;
  Garbage in_scalars_ = kCleanBytes;
};

}  // namespace ascsim
