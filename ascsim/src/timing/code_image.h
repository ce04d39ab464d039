// How much of its program a core has had to fetch. Code is taken to lie in the order in which it
// first runs, which is how a compiler lays out the paths that it expects.
#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "model/instruction.h"

namespace ascsim {

class CodeImage {
 public:
  // Each returns whether the core runs this code for the first time.
  bool EnterBlock(uint32_t block) {
    if (block >= calls_seen_.size()) calls_seen_.resize(block + 1, kNeverRun);
    block_ = block;
    call_ = 0;
    library_line_ = -1;
    if (calls_seen_[block] != kNeverRun) return false;
    calls_seen_[block] = 0;
    return true;
  }

  bool EnterCall(const Instruction& instruction, uint32_t step) {
    if (block_ != kNoBlock) {
      if (++call_ <= calls_seen_[block_]) return false;
      calls_seen_[block_] = call_;
      if (instruction.kind == InstructionKind::kVector) return !RepeatsLibraryPass(instruction);
    }
    // One call of the API may loop. So may a kernel that another compiler built, without marks.
    return steps_seen_.insert(uint64_t{block_} << 32 | step).second;
  }

 private:
  static constexpr uint32_t kNoBlock = ~0U;
  static constexpr int64_t kNeverRun = -1;

  bool RepeatsLibraryPass(const Instruction& instruction) {
    if (instruction.vector.form == VectorForm::kLibraryNext) return repeats_pass_;
    const bool is_library = instruction.vector.form == VectorForm::kLibraryFirst;
    repeats_pass_ = is_library && library_line_ == instruction.where.line;
    library_line_ = is_library ? instruction.where.line : -1;
    return repeats_pass_;
  }

  std::vector<int64_t> calls_seen_;  // By block: the most records that one run of it has made.
  std::unordered_set<uint64_t> steps_seen_;
  uint32_t block_ = kNoBlock;
  int64_t call_ = 0;
  int library_line_ = -1;
  bool repeats_pass_ = false;
};

}  // namespace ascsim
