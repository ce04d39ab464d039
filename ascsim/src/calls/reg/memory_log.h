// What one vector function does to the Unified Buffer: the bytes that it touches, and the pairs of
// its accesses that nothing orders.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ascsim/regbase/registers.h"
#include "model/instruction.h"

namespace ascsim::reg {

class MemoryLog {
 public:
  // One call's access to a range of bytes.
  struct Event {
    Call call{};
    const void* reg = nullptr;  // The register that it loads or stores.
    uint64_t instruction = 0;   // Counts up over all functions.
    uint64_t loads = 0;         // A load's own bit of Lineage::loads, or all that a store needs.
    uint32_t offset = 0;        // Where the access starts; Follow sets it.
  };

  // Instructions up to `instruction` belong to earlier functions.
  void Start(uint32_t unified_bytes, uint64_t instruction);

  void Load(const Event& event, uint32_t offset, uint32_t bytes, uint8_t element_bytes);
  void Store(const Event& event, uint32_t offset, uint32_t bytes, uint8_t element_bytes);

  // Later accesses of the second kind wait for the first kind's, up to `instruction`.
  void Order(bool first_writes, bool second_writes, uint64_t instruction) {
    ordered_[first_writes][second_writes] = instruction;
  }

  // Reads of what the function itself stored are left out.
  std::span<const Access> accesses() const { return accesses_; }
  std::span<const UnorderedPair> unordered() const { return unordered_; }

 private:
  // The latest access of one kind to a 32-byte block. Masks have a bit for each byte.
  struct Touch {
    Event event;
    uint32_t recent = 0;  // By it and by earlier ones that no barrier has covered.
    uint32_t all = 0;     // By the whole function.
  };

  // Returns whether the function had already stored to all of the bytes.
  template <bool kWrites>
  bool Follow(Event event, uint32_t offset, uint32_t bytes);
  void AddUnordered(const Event& first, bool first_writes, const Event& second, bool second_writes,
                    uint32_t block, uint32_t shared);
  void AddRun(const Access& run);
  void CoalesceRuns();

  std::vector<Touch> touches_[2];  // Loads and stores, by block.
  uint64_t start_ = 0;
  uint64_t ordered_[2][2] = {};
  std::vector<Access> accesses_;
  size_t coalesce_at_ = 0;
  std::vector<UnorderedPair> unordered_;
};

}  // namespace ascsim::reg
