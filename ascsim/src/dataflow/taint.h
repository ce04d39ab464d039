// Follows, lane by lane, the values of one core that are not to be trusted: infinities and NaN that
// were made of finite data, casts that did not fit, and unwritten bytes. It is always on, so a call
// with none of them costs one look at its operands' tags, and at most one at its results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "dataflow/escapes.h"
#include "dataflow/tags.h"

namespace ascsim::dataflow {

class Taint {
 public:
  Taint(Escapes& escapes, uint32_t core, const std::byte* unified, uint32_t unified_bytes);

  // A tag is an origin's number, and then a byte that says which bits are tainted.
  Tags& tags() { return tags_; }

  // A computation's sources may be its destination, so it takes these two steps, between which the
  // caller clears what is overwritten.
  // `is_finite`: its results are known to be.
  void Read(const Computation& computation, bool is_finite);
  void Write(const Computation& computation) {
    // A register with no tags needs no place: its new version is simply not found.
    if (!updates_.empty()) WriteLanes(computation);
  }

  // Whether none of its sources can be tainted.
  bool IsClean(const Computation& computation) const;

  void Pad(const Call& copy, uint32_t offset, uint32_t bytes);
  void Store(Escapes::Store store, uint64_t address, uint32_t offset, uint32_t bytes);

  // `offset` is none for global memory.
  void ReadScalar(const Call& call, std::optional<uint32_t> offset, uint64_t bits, uint32_t size);
  void WriteScalar(const Call& call, uint32_t offset, uint32_t size);
  void StoreScalar(const Call& call, uint64_t address, std::span<const std::byte> bytes);
  // Any other instruction that touches memory is about to run.
  void LeaveScalarCode();

  void Finish();

 private:
  struct Source {
    const LaneArray* array = nullptr;
    std::optional<uint32_t> place;
    uint32_t origin = 0;  // Of a scalar.
  };
  struct Lane {
    uint32_t origin = 0;
    double value = 0;
  };
  struct Update {
    uint32_t offset;  // From the destination's first byte.
    uint32_t bytes;
    uint32_t tag;
    bool is_index = false;
  };
  // What the kernel's own C++ has read since it last handed a value on.
  struct ScalarState {
    bool is_running = false;  // No other instruction has come between.
    bool has_raised = false;  // The host's floating-point flags, by the time that one did.
    bool was_used = false;    // The next read starts afresh.
    bool is_finite = true;    // But for `non_finite`.
    uint32_t non_finite = 0;  // Origins.
    uint32_t unwritten = 0;
    bool is_unwritten_pending = false;
    uint32_t last_unwritten_offset = 0;
    uint32_t last_origin = 0;
    uint64_t last_bits = 0;
  };

  void ReadLanes(const Computation& computation);
  void WriteLanes(const Computation& computation);
  bool IsTagged(const Source& source, uint32_t begin, uint32_t end) const;
  bool IsQuiet(const Computation& computation, uint32_t begin, uint32_t end) const;
  uint32_t OriginAt(uint32_t place, const std::byte* bytes, uint32_t size, const Call& reader);
  Lane LaneOf(const Source& source, uint32_t lane, const Call& reader);
  void FollowBits(const Computation& computation, uint32_t lane);
  uint32_t FollowLane(const Computation& computation, uint32_t lane);
  uint32_t FollowArithmetic(const Computation& computation, uint32_t lane);
  uint32_t FollowSelect(const Computation& computation, uint32_t lane);
  uint32_t FollowGroup(const Computation& computation, uint32_t group);
  uint32_t OriginOfScalar(const Call& call, Type type, uint64_t bits, bool is_stored);

  bool IsUnwritten(uint32_t origin) const;
  uint32_t Steer(uint32_t origin, const Call& decider, const char* role);
  uint32_t Intern(const Origin& origin);

  Escapes& escapes_;
  uint32_t core_;
  const std::byte* unified_;
  Tags tags_;
  std::vector<Origin> origins_;
  std::vector<uint32_t> shared_origins_;  // One for each kind and call.
  Source sources_[3];                     // These two are of the computation that is being read.
  bool may_have_made_non_finite_ = false;
  std::vector<Update> updates_;
  ScalarState scalar_;
};

}  // namespace ascsim::dataflow
