// Writes one core's values to the tape. A byte's tag is the node that it holds. A tag counts only
// while the byte still has that node's value, so after a call that cannot be followed the shadow
// restarts from the kernel's own values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "dataflow/tags.h"
#include "dataflow/tape.h"

namespace ascsim::dataflow {

class Shadow {
 public:
  // `stored_type` is that of the outputs, if it is known: a copy has none.
  Shadow(Tape& tape, uint32_t core, const std::byte* unified, uint32_t unified_bytes,
         std::optional<Type> stored_type);

  Tags& tags() { return tags_; }

  void Follow(const Computation& computation);
  // These bytes now hold what `call` made in a way that is not followed.
  void Restart(const Call& call, uint32_t offset, uint32_t bytes);
  void Load(const Call& call, uint32_t offset, uint64_t address, uint32_t bytes);
  // Gives the nodes of the stored elements.
  Batch Store(const Call& call, uint64_t address, uint32_t offset, uint32_t bytes, bool is_atomic);

  void ReadScalar(const Call& call, const Access& access, uint64_t bits);
  void WriteScalar(const Call& call, uint32_t offset, uint32_t size);
  Batch StoreScalar(const Call& call, uint64_t address, uint64_t bits, uint32_t size);

 private:
  // Bytes whose type is not known until a call reads them. Their tags count on from `first_tag`.
  struct Untyped {
    uint32_t first_tag;
    uint32_t bytes;
    uint64_t address;  // Zero if they were not loaded.
    Call call;
  };
  struct ScalarRead {
    uint32_t tag;
    uint32_t size;
    uint64_t bits;
    Call call;
  };

  uint32_t AddUntyped(const Call& call, uint64_t address, uint32_t bytes);
  const Untyped* FindUntyped(uint32_t tag);
  NodeId Resolve(uint32_t tag, Type type, uint64_t bits, const Call& reader);
  NodeId ResolveSlowly(uint32_t tag, Type type, uint64_t bits, const Call& reader);
  void ResolveArray(const Computation& computation, const LaneArray& array,
                    std::vector<NodeId>& nodes);
  NodeId ResolveBit(const LaneArray& mask, uint32_t lane, const Call& reader);
  NodeId ResolveScalar(const Call& call, Type type, uint64_t bits, bool is_in_library);
  uint32_t Intern(Step step);
  NodeId AddLeaf(const Call& call, Formula formula, Type type, double value);
  NodeId AddResult(uint32_t step_number, const Step& step, double value, NodeId a, NodeId b = 0,
                   NodeId c = 0);
  void MoveBytes(const Computation& computation);
  void Reduce(const Computation& computation, uint32_t step);
  Batch AddStore(const Call& call, uint64_t address, Type type, bool is_atomic);

  Tape& tape_;
  uint32_t core_;
  const std::byte* unified_;
  std::optional<Type> stored_type_;
  Tags tags_;
  uint32_t stack_ = 0;  // Of the computation that is being followed.
  std::deque<Untyped> untyped_;
  Untyped last_untyped_{};  // The latest to be looked up, with its step as of `last_type_`.
  Type last_type_ = Type::kOther;
  uint32_t last_leaf_step_ = 0;
  uint32_t next_untyped_tag_;
  uint32_t checked_step_ = ~0U;  // The latest step to be found of `checked_type_`.
  Type checked_type_ = Type::kOther;
  std::vector<NodeId> operands_[3];
  std::vector<ScalarRead> reads_;  // The latest run of them.
  NodeId reads_node_ = 0;          // Stands for that run, once something has used it.
  bool are_reads_used_ = false;
  std::map<uint32_t, uint32_t> iterations_;  // By step.
};

}  // namespace ascsim::dataflow
