// The cube core's side of the Matmul class: one base block of C at a time, in basic calls.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "library/matmul/feeder.h"

namespace ascsim::matmul {

// A base block of C in L0C.
struct Sums {
  Tile tile;
  uint32_t stride;  // Between its strips, in rows.
  size_t buffer;
  bool has_unit_flags;
  uint64_t serial;
};

// Where a base block goes.
struct Target : Output {
  std::optional<uint32_t> client;  // Whose Unified Buffer `place` is in.
};

// How many elements apart the rows of C are, when it is written by rows.
uint64_t PitchOfC(const Problem& problem, const Tile& tile, bool is_sequential);

// All of a core's objects share its buffers, which are laid out anew when the tiling changes.
class Engine {
 public:
  struct Request {
    const Sums* onto = nullptr;          // Adds to these.
    const LocalView* results = nullptr;  // The kernel's own tensor in L0C.
    bool accumulates = false;
    bool moves_at_once = false;
  };

  Sums Multiply(Core& core, Call call, const Problem& problem, const Tile& tile,
                const Request& request);
  void Move(Core& core, Call call, const Problem& problem, const Sums& sums, const Target& target);
  void Settle(Core& core, Call call);

 private:
  void LayOut(Core& core, Call call, const Problem& problem);
  LocalView LoadBias(Core& core, Call call, const Problem& problem, const Tile& tile);
  LocalView LoadScales(Core& core, Call call, const Problem& problem, const Tile& tile);

  std::vector<int64_t> layout_;  // All that the buffers' sizes come from.
  std::optional<Feeder> left_;
  std::optional<Feeder> right_;
  Buffer bias_in_l1_;
  Buffer bias_table_;
  Buffer scales_;
  std::vector<Buffer> results_;
  std::vector<uint64_t> result_serials_;
  uint64_t last_serial_ = 0;
  bool used_unit_flags_ = false;
};

}  // namespace ascsim::matmul
