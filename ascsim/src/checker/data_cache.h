// The scalar unit's data cache. It writes whole lines back, when it is cleaned or full or the
// kernel ends, and knows nothing of copies or of other cores. The model's memory is always
// coherent; this follows where a card's would differ. Within a block it does so as the cores run.
// Between blocks it adds to the footprints, so that no verdict depends on which core ran first.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "checker/footprint.h"
#include "checker/global_flags.h"
#include "chips/timing_parameters.h"

namespace ascsim {

struct CacheLineState {
  uint64_t serial = 0;
  Site filler;
  Moment filled;
  uint64_t dirty = 0;  // A bit for each byte.
  Site storer;
  Moment stored;  // The first store.
  // The bytes that something else has written since the filling, and what the line has for them.
  uint64_t stale = 0;
  std::array<std::byte, kCacheLineBytes> held;
  Site outside_writer;
  uint32_t outside_core = 0;
};

struct CacheContents {
  uint32_t core = 0;
  bool has_ended = false;
  std::map<uint64_t, CacheLineState> lines;  // By address.
};
// Those of the blocks that are running.
using LiveCaches = std::vector<std::shared_ptr<CacheContents>>;

class DataCache {
 public:
  DataCache(CoreContext& core, PipeClocks& clocks, LiveCaches& caches, GlobalFlags& flags,
            FootprintRecorder& footprint);

  // `access` is the instruction's, in global memory, and has yet to take effect.
  void Follow(const Instruction& instruction, const Access& access);
  void CleanLine(uint64_t address);
  void CleanAll();
  // The compiler ends a kernel with a clean, which nothing waits for.
  void Finish();

 private:
  void ReadOutside(const Instruction& instruction, const CacheContents& cache, ByteRange run);
  void WriteOutside(const Instruction& instruction, CacheContents& cache, ByteRange run);
  void Use(const Instruction& instruction, bool writes, uint64_t address, ByteRange run);
  CacheLineState& Fill(const Instruction& instruction, uint64_t address);
  void WriteBack(uint64_t address, const CacheLineState& line, bool may_be_flag);
  // Those of the stale bytes in `bytes` whose values differ from memory's.
  uint64_t Differing(uint64_t address, const CacheLineState& line, uint64_t bytes) const;
  void ReportLostWrite(uint32_t core, uint64_t address, const CacheLineState& line, uint64_t bytes);
  std::string Side(const char* verb, uint32_t core, const Site& site, ByteRange bytes) const;

  CoreContext& core_;
  PipeClocks& clocks_;
  LiveCaches& caches_;
  GlobalFlags& flags_;
  FootprintRecorder& footprint_;
  std::shared_ptr<CacheContents> own_;
  std::deque<std::pair<uint64_t, uint64_t>> fills_;  // Address and serial, oldest first.
  uint64_t last_serial_ = 0;
};

}  // namespace ascsim
