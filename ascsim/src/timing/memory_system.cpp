#include "timing/memory_system.h"

#include <algorithm>

namespace ascsim {
namespace {

// These two set the model's resolution, not a property of the chip.
constexpr uint64_t kPacketBytes = 4096;
constexpr double kLoadHorizonNs = 2000;

}  // namespace

double MemorySystem::Server::Serve(double from, double cycles) {
  busy += cycles;
  return free_at = std::max(from, free_at) + cycles;
}

MemorySystem::MemorySystem(const TimingParameters& parameters)
    : parameters_(parameters), cache_(parameters.l2_bytes / kL2LineBytes) {}

// The blocks that run together take turns, one transfer each.
void MemorySystem::WarmUp(const Program& program, uint32_t cores) {
  for (size_t first = 0; first < program.blocks.size(); first += cores) {
    const size_t last = std::min(first + cores, program.blocks.size());
    bool any_left = true;
    for (size_t turn = 0; any_left; ++turn) {
      any_left = false;
      for (size_t block = first; block < last; ++block) {
        const std::vector<TimedTransfer>& transfers = program.blocks[block].transfers;
        if (turn >= transfers.size()) continue;
        any_left = true;
        TransferCursor cursor(program.steps[transfers[turn].step], transfers[turn]);
        while (!cursor.done()) Gather(cursor);
      }
    }
  }
}

Packet MemorySystem::Gather(TransferCursor& cursor) {
  const Access& shape = cursor.step_->global;
  Packet packet;
  while (!cursor.done() && packet.bytes < kPacketBytes) {
    const uint64_t burst = cursor.address_ + shape.repeat_stride * (cursor.burst_ / shape.runs) +
                           shape.run_stride * (cursor.burst_ % shape.runs);
    const bool straddles =
        burst % kL2LineBytes != 0 && burst % kL2LineBytes + shape.run_bytes > kL2LineBytes;
    if (cursor.offset_ == 0) {
      ++packet.bursts;
      packet.straddles += straddles ? 1 : 0;
    }
    // A long burst is cut at a line boundary, so that no line is touched twice.
    const uint64_t start = burst + cursor.offset_;
    const uint64_t bytes =
        std::min(shape.run_bytes - cursor.offset_, kPacketBytes - start % kL2LineBytes);
    cache_.Touch(start / kL2LineBytes, (start + bytes - 1) / kL2LineBytes, shape.is_write,
                 cursor.step_->bypasses_l2, packet.lines);
    packet.bytes += bytes;
    const uint64_t sectors = (start + bytes - 1) / kSectorBytes - start / kSectorBytes + 1;
    packet.uncached_bytes +=
        std::max<uint64_t>(sectors * kSectorBytes, parameters_.memory.least_uncached_bytes);
    cursor.offset_ += bytes;
    if (cursor.offset_ == shape.run_bytes) {
      cursor.offset_ = 0;
      ++cursor.burst_;
    }
  }
  return packet;
}

// Requests spread unevenly over the HBM's channels and a copy waits for its slowest line, so
// latency climbs well before the bandwidth runs out.
double MemorySystem::LoadedLatency(double now, double hbm_cycles) {
  const double horizon = parameters_.Cycles(kLoadHorizonNs);
  load_ = (load_ * horizon + hbm_cycles) / (horizon + now - load_at_);
  load_at_ = now;
  const double load = std::min(load_, 1.0);
  return parameters_.memory.saturated_ns * load * load;
}

// L2 serves the cores at one line in turn. Returns how long this request waits.
double MemorySystem::AwaitTurn(uint64_t line, bool is_write, uint32_t core, double now) {
  const MemoryParameters& memory = parameters_.memory;
  const double cycles = parameters_.Cycles(is_write ? memory.write_turn_ns : memory.read_turn_ns);
  if (cycles == 0) return 0;
  if (turns_.size() > most_turns_) {
    std::erase_if(turns_, [now](const auto& each) { return each.second.end <= now; });
    most_turns_ = 2 * turns_.size() + 256;
  }
  LineTurn& last = turns_.try_emplace(line, LineTurn{core, now, now}).first->second;
  const double start = std::max(now, last.core == core ? last.start : last.end);
  last = {core, start, start + cycles};
  return start - now;
}

Packet MemorySystem::Send(TransferCursor& cursor, uint32_t core, double now, double& port_free_at) {
  const MemoryParameters& memory = parameters_.memory;
  const Step& step = *cursor.step_;
  const bool is_write = step.global.is_write;
  const bool is_first = cursor.burst_ == 0 && cursor.offset_ == 0 && !cursor.done();
  Packet packet = Gather(cursor);
  // Cores that share a long range fall into single file at its first line.
  if (is_first && step.cargo == Cargo::kData) {
    packet.turn_cycles = AwaitTurn(cursor.address_ / kL2LineBytes, is_write, core, now);
  }

  const double extra_bytes = packet.straddles * memory.straddle_bytes;
  uint64_t fetched_bytes = uint64_t{packet.lines.misses} * kL2LineBytes;
  if (step.bypasses_l2) fetched_bytes = std::min(fetched_bytes, packet.uncached_bytes);
  const double missed_bytes = fetched_bytes == 0 ? 0 : fetched_bytes + extra_bytes;
  packet.hbm_read_bytes = is_write ? 0 : missed_bytes;
  packet.hbm_write_bytes = 1.0 * packet.lines.write_backs * kL2LineBytes +
                           (is_write && step.bypasses_l2 ? missed_bytes : 0);
  const double hbm_cycles =
      packet.hbm_read_bytes / parameters_.BytesPerCycle(memory.hbm_read_gb_per_s) +
      packet.hbm_write_bytes / parameters_.BytesPerCycle(memory.hbm_write_gb_per_s);

  const double moved_bytes = packet.bytes + extra_bytes;
  port_free_at =
      std::max(now, port_free_at) +
      moved_bytes / (is_write ? memory.port_out_bytes_per_cycle : memory.port_in_bytes_per_cycle);
  double issue_cycles = step.fills_l1 ? packet.bursts * memory.l1_burst_issue_cycles +
                                            packet.bytes / memory.l1_bytes_per_cycle
                                      : packet.bursts * memory.burst_issue_cycles;
  if (cursor.is_in_step_) {
    issue_cycles = std::max(issue_cycles, packet.bursts * memory.in_step_burst_issue_cycles);
  }
  const double engine_cycles = std::max(
      issue_cycles, packet.hbm_read_bytes / parameters_.BytesPerCycle(memory.core_miss_gb_per_s));
  // Hits and writes travel the same queues as misses, and wait behind them. But a read that hits
  // passes those that are already in flight, so cores that miss together do not stay in step.
  const double in_flight = is_write || hbm_cycles > 0 ? 0 : parameters_.Cycles(memory.hbm_read_ns);
  const double served_at = std::max(crossbar_.Serve(now, moved_bytes / memory.l2_bytes_per_cycle),
                                    hbm_.Serve(now, hbm_cycles) - in_flight);
  packet.next_at = std::max({port_free_at, now + engine_cycles, served_at});

  // A write is done once L2 has taken it; only a read waits for an answer from the far side.
  const double read_ns = (packet.lines.misses == 0 ? memory.l2_read_ns : memory.hbm_read_ns) +
                         LoadedLatency(now, hbm_cycles);
  packet.done_at = packet.next_at + packet.turn_cycles +
                   parameters_.Cycles(is_write ? memory.write_ns : read_ns);
  return packet;
}

double MemorySystem::FloorCycles() const { return std::max(crossbar_.busy, hbm_.busy); }

}  // namespace ascsim
