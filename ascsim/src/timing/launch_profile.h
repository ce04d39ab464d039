// All that the timing model found out about one launch. It owns its text, so it outlives the
// kernel's module.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ascsim/session.h"
#include "chips/chip.h"
#include "model/observer.h"

namespace ascsim {

inline constexpr std::array<const char*, kPipeCount> kTimedPipeNames = {
    "SCALAR", "VECTOR", "MTE2", "MTE3", "MTE1", "CUBE", "FIXPIPE"};

// The scalar unit comes first.
inline std::span<const Pipe> PipesOf(bool is_cube) {
  using enum Pipe;
  static constexpr Pipe kOfVectorCore[] = {kScalar, kVector, kMte2, kMte3};
  static constexpr Pipe kOfCubeCore[] = {kScalar, kMte2, kMte1, kCube, kFix, kMte3};
  if (is_cube) return kOfCubeCore;
  return kOfVectorCore;
}

template <typename T>
struct PerPipe : std::array<T, kPipeCount> {
  using std::array<T, kPipeCount>::operator[];
  T& operator[](Pipe pipe) { return (*this)[static_cast<size_t>(pipe)]; }
  const T& operator[](Pipe pipe) const { return (*this)[static_cast<size_t>(pipe)]; }
};

// One direction of traffic between global memory and a core.
struct Traffic {
  uint64_t copies = 0;
  uint64_t bytes = 0;
  uint64_t l2_hits = 0;  // In cache lines.
  uint64_t l2_misses = 0;
};

// What the vector pipe did. Cycles are the core's.
struct VectorUsage {
  double float32_cycles = 0;
  double float16_cycles = 0;
  double int32_cycles = 0;
  double int16_cycles = 0;
  double start_up_cycles = 0;
  double read_conflict_cycles = 0;
  double write_conflict_cycles = 0;
  double stall_cycles = 0;      // 3510: beyond what the busiest unit needs.
  double slow_unit_cycles = 0;  // 3510: Exp, Div and the like.
  double float_operations = 0;
  double bytes_read = 0;
  double bytes_written = 0;

  void Add(const VectorUsage& other) {
    float32_cycles += other.float32_cycles;
    float16_cycles += other.float16_cycles;
    int32_cycles += other.int32_cycles;
    int16_cycles += other.int16_cycles;
    start_up_cycles += other.start_up_cycles;
    read_conflict_cycles += other.read_conflict_cycles;
    write_conflict_cycles += other.write_conflict_cycles;
    stall_cycles += other.stall_cycles;
    slow_unit_cycles += other.slow_unit_cycles;
    float_operations += other.float_operations;
    bytes_read += other.bytes_read;
    bytes_written += other.bytes_written;
  }
};

// What one core did for one block.
struct BlockProfile {
  bool is_cube = false;
  uint32_t core = 0;
  double start_us = 0;  // From the start of the task.
  double end_us = 0;
  PerPipe<double> busy_us{};
  PerPipe<double> wait_us{};  // Held by a flag or a barrier.
  double code_bytes = 0;      // Of the code that it ran.
  double fetch_us = 0;        // The part of the scalar unit's time that went on fetching that.
  Traffic in;
  Traffic out;
  double hbm_read_bytes = 0;
  double hbm_write_bytes = 0;  // With the write-backs that this block forced.
  VectorUsage vector;
};

// One call in the source, summed over all blocks.
struct LineProfile {
  std::string file;
  int line = 0;
  std::string call;
  Pipe pipe = Pipe::kScalar;
  uint64_t calls = 0;
  uint64_t full_drains = 0;  // How often it waited for every pipe.
  double busy_us = 0;
  uint64_t copied_bytes = 0;
  uint64_t misaligned_bursts = 0;  // Those that start inside a cache line and leave it.
  bool is_on_cube = false;
  bool bypasses_l2 = false;
  bool sets_up_pipe = false;        // TPipe or InitBuffer.
  bool is_start_up = false;         // That, or fetching code, arguments or tiling.
  bool is_scalar_code = false;      // The author's own, or GetValue and its kin.
  bool is_approximate = false;      // A library call whose instructions are not the vendor's.
  bool alternates_buffers = false;  // A copy that uses more than one place on the chip.
  double turn_us = 0;               // Waiting for other cores at a line of L2.
  // Each way in which it was reached through the author's functions: "k.asc:20, from k.asc:31".
  std::vector<std::string> callers = {};
};

// Time for which one call held a pipe, summed over all blocks.
struct PipeWait {
  bool is_on_cube = false;
  Pipe pipe = Pipe::kScalar;
  Pipe awaited = Pipe::kAll;  // That stands for other cores.
  bool is_for_room = false;   // In the queue of `awaited`.
  uint32_t line = 0;          // An index into LaunchProfile::lines.
  double us = 0;
};

// A buffer that the first vector core made in its Unified Buffer.
struct BufferProfile {
  std::string name;  // The author's, or empty.
  uint32_t address = 0;
  uint32_t bytes = 0;
  std::string file;
  int line = 0;
};

// Two operands of one instruction that compete for Unified Buffer banks.
struct BankConflict {
  struct Operand {
    std::string name;
    uint32_t address = 0;
  };
  uint32_t line = 0;  // An index into LaunchProfile::lines.
  Operand first;
  Operand second;
  bool second_is_written = false;
  double lost_us = 0;  // Summed over all blocks.
};

// One instruction, or several in a row on one pipe.
struct TimelineSpan {
  uint32_t block = 0;  // Of the first.
  uint32_t line = 0;   // Of the longest. An index into LaunchProfile::lines.
  double start_us = 0;
  double end_us = 0;
  double busy_us = 0;
  uint64_t count = 1;
};

struct LaunchProfile {
  uint32_t CoresOfKind(bool is_cube) const {
    return cores / mix.size() * (is_cube ? mix.cube : mix.vector);
  }
  size_t BlockCount() const { return blocks.size() / mix.size(); }
  // How many of `Pipe` the launch's cores have among them.
  int PipeCount() const { return mix.cube > 0 ? kPipeCount : static_cast<int>(Pipe::kMte1); }

  std::string kernel;
  const Chip* chip = nullptr;
  double mhz = 0;
  CacheState cache = CacheState::kWarm;
  int warm_ups = 0;
  bool vf_fusion = false;
  bool loads_tiling = false;  // With GET_TILING_DATA.
  uint32_t unified_bytes_used = 0;
  ModelledTime time;
  CoreMix mix;
  uint32_t cores = 0;          // Of both kinds.
  double memory_floor_us = 0;  // What the shared L2 and HBM need for this traffic.
  std::vector<BlockProfile> blocks;
  std::vector<LineProfile> lines;
  std::vector<PipeWait> waits;
  std::vector<BufferProfile> buffers;  // By address.
  std::vector<BankConflict> conflicts;
  std::vector<TimelineSpan> timeline;
  bool timeline_is_cut = false;  // It was dropped, since the profile has too many.
};

}  // namespace ascsim
