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
        const std::vector<Transfer>& transfers = program.blocks[block].transfers;
        if (turn >= transfers.size()) continue;
        any_left = true;
        TransferCursor cursor(program.steps[transfers[turn].step], transfers[turn].address);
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

Packet MemorySystem::Send(TransferCursor& cursor, double now, double& port_free_at) {
  const MemoryParameters& memory = parameters_.memory;
  const bool is_write = cursor.step_->global.is_write;
  Packet packet = Gather(cursor);

  const double extra_bytes = packet.straddles * memory.straddle_bytes;
  const double missed_bytes =
      packet.lines.misses == 0 ? 0 : 1.0 * packet.lines.misses * kL2LineBytes + extra_bytes;
  packet.hbm_read_bytes = is_write ? 0 : missed_bytes;
  packet.hbm_write_bytes = 1.0 * packet.lines.write_backs * kL2LineBytes +
                           (is_write && cursor.step_->bypasses_l2 ? missed_bytes : 0);
  const double hbm_cycles =
      packet.hbm_read_bytes / parameters_.BytesPerCycle(memory.hbm_read_gb_per_s) +
      packet.hbm_write_bytes / parameters_.BytesPerCycle(memory.hbm_write_gb_per_s);

  const double moved_bytes = packet.bytes + extra_bytes;
  port_free_at =
      std::max(now, port_free_at) +
      moved_bytes / (is_write ? memory.port_out_bytes_per_cycle : memory.port_in_bytes_per_cycle);
  const double engine_cycles =
      std::max(packet.bursts * memory.burst_issue_cycles,
               packet.hbm_read_bytes / parameters_.BytesPerCycle(memory.core_miss_gb_per_s));
  // Hits and writes travel the same queues as misses, and wait behind them.
  const double served_at = std::max(crossbar_.Serve(now, moved_bytes / memory.l2_bytes_per_cycle),
                                    hbm_.Serve(now, hbm_cycles));
  packet.next_at = std::max({port_free_at, now + engine_cycles, served_at});

  // A write is done once L2 has taken it; only a read waits for an answer from the far side.
  const double read_ns = (packet.lines.misses == 0 ? memory.l2_read_ns : memory.hbm_read_ns) +
                         LoadedLatency(now, hbm_cycles);
  packet.done_at = packet.next_at + parameters_.Cycles(is_write ? memory.write_ns : read_ns);
  return packet;
}

double MemorySystem::FloorCycles() const { return std::max(crossbar_.busy, hbm_.busy); }

}  // namespace ascsim
