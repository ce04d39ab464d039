// The vector function that a core is running. Each register call checks its operands, computes its
// result at once and records itself here; the function is issued when it returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "ascsim/regbase/registers.h"
#include "calls/reg/memory_log.h"
#include "core/core.h"

namespace ascsim::reg {

// What the timing model knows of an instruction's operands.
struct LaneType {
  LaneType(uint8_t element_bytes, bool floats = false) : bytes(element_bytes), is_float(floats) {}
  LaneType(const Vector& vector) : LaneType(vector.element_bytes, IsFloating(vector.type)) {
    is_pair = vector.is_pair;
  }

  uint8_t bytes;
  bool is_float;
  bool is_pair = false;
};

class VectorUnit {
 public:
  // Fails the launch unless a vector function is running.
  static VectorUnit& For(const Call& call);

  static void Enter(Core& core, const Call& call);
  static void Leave(Core& core, const Call& call);
  static void CountTrip(uint32_t unroll);

  Core& core() const { return *core_; }
  bool computes_values() const { return computes_values_; }

  // Records one instruction and gives its results their lineage. Null entries are skipped.
  void Record(VectorClass operation, LaneType type, std::initializer_list<Lineage*> results,
              std::initializer_list<const Lineage*> sources);
  void NoteBlockStride(uint32_t stride) {
    if (is_timed_) trace_.back().block_stride = static_cast<int32_t>(stride);
  }

  // Warns if nothing has written the register.
  void RequireWritten(const Call& call, const Lineage& lineage, const char* what) const {
    if (lineage.value == 0) ReportUnwritten(call, what);
  }
  const Lineage* Use(const Call& call, const MaskReg* mask) const {
    if (mask == nullptr) return nullptr;
    RequireWritten(call, mask->lineage, "MaskReg");
    return &mask->lineage;
  }
  const Lineage* Use(const Call& call, const Register* source) const {
    if (source == nullptr) return nullptr;
    RequireWritten(call, source->lineage, "RegTensor");
    return &source->lineage;
  }

  // The Unified Buffer offset of a `__ubuf__` pointer, which must be a multiple of `alignment`.
  uint32_t Offset(const Call& call, const void* pointer, uint32_t alignment) const;

  // Both follow the Record of their instruction, once for each range of bytes. `lineage` is that
  // of the register.
  const std::byte* Read(const Call& call, Lineage& lineage, uint64_t offset, uint32_t bytes,
                        uint8_t element_bytes);
  std::byte* Write(const Call& call, const Lineage& lineage, uint64_t offset, uint32_t bytes,
                   uint8_t element_bytes);

  void Order(bool first_writes, bool second_writes) {
    memory_.Order(first_writes, second_writes, instruction_);
  }

  // An unaligned store leaves the bytes after its last whole block in `buffer`, until a store that
  // continues it or StoreUnAlignPost.
  void BufferTail(const Call& call, const void* buffer, uint32_t offset, uint32_t bytes);
  void EmptyTail(const void* buffer);

  uint32_t& last_squeezed_bytes() { return last_squeezed_bytes_; }

 private:
  struct Tail {
    const void* buffer;
    uint32_t end;
    Call call;
  };

  static VectorUnit& OfThisThread();
  void RequireInside(const Call& call, uint64_t offset, uint32_t bytes) const;
  void ReportUnwritten(const Call& call, const char* what) const;
  void ReportLostTail(const Tail& tail) const;

  Core* core_ = nullptr;
  bool computes_values_ = false;
  bool is_timed_ = false;
  uint64_t instruction_ = 0;
  uint64_t last_load_ = 0;  // The instruction that `load_bit_` stands for.
  uint64_t load_bit_ = 1;
  uint64_t needed_loads_ = 0;  // By the latest instruction.
  uint32_t value_ = 0;
  uint32_t site_ = 0;
  uint32_t unroll_ = 1;
  uint32_t last_squeezed_bytes_ = 0;
  std::vector<RegisterOp> trace_;
  std::vector<Tail> tails_;
  MemoryLog memory_;
};

}  // namespace ascsim::reg
