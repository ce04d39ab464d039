// Finds the bytes that a copy loads and nothing uses. A core may load a whole tile, work on all of
// it lane by lane, and keep only its own share; then another core may write the rest at any time.
#pragma once

#include <vector>

#include "checker/footprint.h"

namespace ascsim {

class DroppedReads {
 public:
  DroppedReads(const CoreContext& core, std::vector<Footprint>& footprints,
               FootprintRecorder& footprint)
      : core_(core), footprints_(footprints), footprint_(footprint) {}

  // For every instruction, before Takes.
  void Follow(const Instruction& instruction) {
    if (!loads_.empty()) FollowLoads(instruction);
  }
  // True if it will record this read of global memory itself, once its use is known.
  bool Takes(const Instruction& instruction, const Access& read, const Moment& moment);
  void Finish();

 private:
  // Bytes of the Unified Buffer whose values come, lane for lane, from those of global memory.
  struct Image {
    ByteRange unified;
    ByteRange global;

    void Overwrite(ByteRange bytes);
  };
  struct Load {
    Site site;
    Moment moment;
    ByteRange bytes;
    ByteRange used;
    std::vector<Image> images;
  };

  void FollowLoads(const Instruction& instruction);
  void Close(const Load& load);

  const CoreContext& core_;
  std::vector<Footprint>& footprints_;
  FootprintRecorder& footprint_;
  std::vector<Load> loads_;
  std::vector<Image> made_;
  size_t loads_seen_ = 0;
};

}  // namespace ascsim
