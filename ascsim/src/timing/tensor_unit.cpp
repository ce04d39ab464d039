// The 2201 vector unit. A repeat reads eight blocks of each source and writes eight. Each bank
// group serves one read and one write a cycle, so blocks that share a group take turns.
#include <algorithm>
#include <array>
#include <vector>

#include "chips/timing_parameters.h"
#include "timing/vector_cost.h"

namespace ascsim {
namespace {

constexpr uint32_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;

// Bank patterns recur within 16 repeats, so this many samples stand for a long instruction.
constexpr uint32_t kSampledRepeats = 48;

uint64_t TotalBytes(const Access& access) {
  return access.run_bytes * access.runs * access.repeats;
}

// The distinct blocks, by number, that one repeat touches.
class Blocks {
 public:
  void AddOperand(const Access& access, uint32_t repeat, uint32_t repeats) {
    if (access.runs == 1 && access.repeats == 1) {
      // A dense operand is narrower than 256 bytes a repeat if it is a mask or a cast's short side.
      uint64_t step = 1;
      while (step < kRepeatBytes && step * repeats < access.run_bytes) step *= 2;
      const uint64_t offset = std::min(repeat * step, access.run_bytes);
      AddRun(access.address + offset, std::min(step, access.run_bytes - offset));
      return;
    }
    const uint64_t start = access.address + access.repeat_stride * (repeat % access.repeats);
    for (uint32_t run = 0; run < std::min(access.runs, kBlocksPerRepeat); ++run) {
      AddRun(start + access.run_stride * run, std::min<uint64_t>(access.run_bytes, kRepeatBytes));
    }
  }

  // Cycles to get them all through their groups.
  uint32_t Turns() const {
    uint32_t most = 0;
    for (const uint64_t block : blocks_) {
      const auto peers = std::count_if(blocks_.begin(), blocks_.end(), [&](uint64_t other) {
        return Group(other) == Group(block);
      });
      most = std::max(most, static_cast<uint32_t>(peers));
    }
    return most;
  }

  bool SharesBankWith(const Blocks& others) const {
    const auto same_bank = [](uint64_t a, uint64_t b) {
      return Group(a) == Group(b) && Row(a) == Row(b);
    };
    return std::find_first_of(blocks_.begin(), blocks_.end(), others.blocks_.begin(),
                              others.blocks_.end(), same_bank) != blocks_.end();
  }

 private:
  static uint64_t Group(uint64_t block) { return block % TensorUnit().bank_groups; }
  static uint64_t Row(uint64_t block) { return block * kBlockBytes / TensorUnit().bank_row_bytes; }

  void AddRun(uint64_t address, uint64_t bytes) {
    if (bytes == 0) return;
    for (uint64_t block = address / kBlockBytes; block * kBlockBytes < address + bytes; ++block) {
      if (std::find(blocks_.begin(), blocks_.end(), block) == blocks_.end()) {
        blocks_.push_back(block);
      }
    }
  }

  std::vector<uint64_t> blocks_;
};

class BankModel {
 public:
  BankModel(std::span<const Access> accesses, uint32_t repeats) : repeats_(repeats) {
    for (const Access& access : accesses) {
      if (access.space != Space::kUnified || TotalBytes(access) == 0) continue;
      if (access.is_write) {
        destination_ = &access;
      } else if (TotalBytes(access) >= uint64_t{repeats} * kBlockBytes || repeats == 1) {
        sources_.push_back(&access);  // Bit masks are fetched once for many repeats.
      }
    }
  }

  // The cycles that this repeat's reads need, and who is to blame if that is more than one.
  double ReadCycles(uint32_t repeat, OperandConflict& blame) const {
    Blocks all;
    uint32_t turns = 1;
    for (const Access* source : sources_) {
      all.AddOperand(*source, repeat, repeats_);
      if (all.Turns() <= turns) continue;
      turns = all.Turns();
      blame = {Of(*source, repeat).Turns() == turns ? *source : *sources_.front(), *source};
    }
    return turns;
  }

  // A write trails its read by the depth of the pipeline. If it meets a later read in one bank,
  // that read slips a cycle, which ends the matter unless the next write is in its way too.
  double WriteCycles(uint32_t repeat, OperandConflict& blame) const {
    if (destination_ == nullptr) return 1;
    if (const uint32_t turns = Of(*destination_, repeat).Turns(); turns > 1) {
      blame = {*destination_, *destination_};
      return turns;
    }
    constexpr uint32_t kPhases = 4;
    if (repeats_ < kPhases) return 1;
    const uint32_t first = std::min(repeat, repeats_ - kPhases);
    for (const Access* source : sources_) {
      const Blocks read = Of(*source, repeat);
      uint32_t blocked = 0;
      while (blocked < kPhases && read.SharesBankWith(Of(*destination_, first + blocked))) {
        ++blocked;
      }
      if (blocked < kPhases) continue;
      blame = {*source, *destination_};
      return TensorUnit().write_conflict_cycles;
    }
    return 1;
  }

 private:
  Blocks Of(const Access& access, uint32_t repeat) const {
    Blocks blocks;
    blocks.AddOperand(access, repeat, repeats_);
    return blocks;
  }

  uint32_t repeats_;
  std::vector<const Access*> sources_;
  const Access* destination_ = nullptr;
};

double& CyclesOfType(VectorUsage& usage, const VectorWork& work) {
  if (work.is_float) return work.element_bytes >= 4 ? usage.float32_cycles : usage.float16_cycles;
  return work.element_bytes >= 4 ? usage.int32_cycles : usage.int16_cycles;
}

}  // namespace

VectorCost CostOfTensorInstruction(const VectorWork& work, std::span<const Access> accesses) {
  const TensorOpCost unit = TensorCost(work.operation, work.element_bytes);
  VectorCost cost;
  VectorUsage& usage = cost.usage;
  usage.start_up_cycles = unit.start_up_cycles;
  CyclesOfType(usage, work) = unit.cycles_per_repeat * work.repeats;
  if (work.is_float) {
    usage.float_operations =
        static_cast<double>(work.elements) * OperationsPerElement(work.operation);
  }
  for (const Access& access : accesses) {
    (access.is_write ? usage.bytes_written : usage.bytes_read) += TotalBytes(access);
  }

  const BankModel banks(accesses, work.repeats);
  const uint32_t samples = std::min(work.repeats, kSampledRepeats);
  for (uint32_t sample = 0; sample < samples; ++sample) {
    // Three runs of 16 neighbours, spread out, because a long operand moves on to other banks.
    const uint32_t repeat = sample + (work.repeats - samples) * (sample / 16) / 2;
    OperandConflict read_blame;
    OperandConflict write_blame;
    const double read = banks.ReadCycles(repeat, read_blame);
    const double write = banks.WriteCycles(repeat, write_blame);
    const double lost = (std::max(read, write) - unit.cycles_per_repeat) * work.repeats / samples;
    if (lost <= 0) continue;
    (read >= write ? usage.read_conflict_cycles : usage.write_conflict_cycles) += lost;
    if (!cost.conflict) cost.conflict = read >= write ? read_blame : write_blame;
    cost.conflict->lost_cycles += lost;
  }
  cost.cycles = unit.start_up_cycles + unit.cycles_per_repeat * work.repeats +
                usage.read_conflict_cycles + usage.write_conflict_cycles;
  return cost;
}

}  // namespace ascsim
