#include "dataflow/shadow.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "dataflow/escapes.h"
#include "numerics/arithmetic.h"

namespace ascsim::dataflow {
namespace {

constexpr uint32_t kFirstUntypedTag = 1U << 31;
constexpr size_t kMostUntyped = 1 << 16;
constexpr size_t kMostReads = 1 << 14;
constexpr size_t kMatchedReads = 4;

// 2^23 and 1.5 * 2^23 in float, and their like.
bool IsRoundingConstant(Type type, double value) {
  const double unit = type == Type::kFloat ? 0x1p23 : type == Type::kHalf ? 0x1p10 : 0;
  const double ratio = std::abs(value) / unit;
  return (type == Type::kFloat && ratio >= 1 && ratio < 2) || ratio == 1.5;
}

Step StepOf(const Computation& computation) {
  Step step{computation.call,       computation.formula,      computation.operation,
            computation.dst.type,   computation.a.type,       computation.rounding,
            computation.comparison, computation.is_in_library};
  if (step.formula == Formula::kElementwise && step.operation == Operation::kAdd &&
      computation.b.home == LaneArray::kScalar &&
      IsRoundingConstant(step.type, ValueOfLane(computation.b, 0))) {
    step.formula = Formula::kRoundByAdding;
  }
  return step;
}

}  // namespace

Shadow::Shadow(Tape& tape, uint32_t core, const std::byte* unified, uint32_t unified_bytes,
               std::optional<Type> stored_type)
    : tape_(tape),
      core_(core),
      unified_(unified),
      stored_type_(stored_type),
      tags_(unified_bytes, 0),
      next_untyped_tag_(kFirstUntypedTag) {}

uint32_t Shadow::AddUntyped(const Call& call, uint64_t address, uint32_t bytes) {
  if (next_untyped_tag_ + bytes < kFirstUntypedTag) {  // They have run out.
    tags_.Clear(0, ~0ULL);
    untyped_.clear();
    reads_.clear();
    last_untyped_ = {};
    next_untyped_tag_ = kFirstUntypedTag;
  }
  if (untyped_.size() == kMostUntyped) untyped_.pop_front();
  untyped_.push_back({next_untyped_tag_, bytes, address, call});
  return std::exchange(next_untyped_tag_, next_untyped_tag_ + bytes);
}

const Shadow::Untyped* Shadow::FindUntyped(uint32_t tag) {
  if (tag - last_untyped_.first_tag < last_untyped_.bytes) return &last_untyped_;
  const auto after = std::ranges::upper_bound(untyped_, tag, {}, &Untyped::first_tag);
  if (after == untyped_.begin()) return nullptr;
  last_untyped_ = after[-1];
  last_type_ = Type::kOther;
  return &last_untyped_;
}

uint32_t Shadow::Intern(Step step) {
  step.stack = stack_;
  return tape_.Intern(step);
}

NodeId Shadow::AddLeaf(const Call& call, Formula formula, Type type, double value) {
  return tape_.Add({value, value, {}, Intern({call, formula, {}, type, type})});
}

[[gnu::always_inline]] inline NodeId Shadow::AddResult(uint32_t step_number, const Step& step,
                                                       double value, NodeId a, NodeId b, NodeId c) {
  const Node& first = tape_[a];
  const Node& second = b != 0 ? tape_[b] : first;
  const Node& third = c != 0 ? tape_[c] : first;
  const bool is_as_run = IsSame(first.value, first.shadow) && IsSame(second.value, second.shadow) &&
                         IsSame(third.value, third.shadow);
  const double shadow =
      Recompute(step, value, is_as_run, first.shadow, second.shadow, third.shadow);
  return tape_.Add({value, shadow, {a, b, c}, step_number});
}

[[gnu::always_inline]] inline NodeId Shadow::Resolve(uint32_t tag, Type type, uint64_t bits,
                                                     const Call& reader) {
  if (tape_.Holds(tag)) {
    const Node& node = tape_[tag];
    if (node.step == checked_step_ && type == checked_type_ && node.value == Decode(type, bits))
      return tag;
  }
  return ResolveSlowly(tag, type, bits, reader);
}

NodeId Shadow::ResolveSlowly(uint32_t tag, Type type, uint64_t bits, const Call& reader) {
  const double value = Decode(type, bits);
  if (const Untyped* untyped = tag >= kFirstUntypedTag ? FindUntyped(tag) : nullptr) {
    if (std::exchange(last_type_, type) != type) {
      const Formula formula = untyped->address != 0 ? Formula::kLoad : Formula::kUnknown;
      last_leaf_step_ = tape_.Intern({untyped->call, formula, {}, type, type});
    }
    const uint64_t address = untyped->address + (tag - untyped->first_tag);
    return tape_.Add({value,
                      value,
                      {static_cast<uint32_t>(address), static_cast<uint32_t>(address >> 32)},
                      last_leaf_step_});
  }
  if (tape_.Holds(tag)) {
    const Node& node = tape_[tag];
    Step& step = tape_.steps()[node.step];
    if (SizeOf(step.type) == SizeOf(type) && IsSame(node.value, Decode(step.type, bits))) {
      step.is_used = true;
      if (step.type == type) {
        checked_step_ = node.step;
        checked_type_ = type;
        return tag;
      }
      Step as_other{reader, Formula::kReinterpret, {}, type, step.type};
      as_other.is_in_library = step.is_in_library && IsSameCall(step.call, reader);
      return AddResult(Intern(as_other), as_other, value, tag);
    }
  }
  return AddLeaf({"", reader.where}, Formula::kUnknown, type, value);
}

// A byte of a mask has the tag of its first lane.
NodeId Shadow::ResolveBit(const LaneArray& mask, uint32_t lane, const Call& reader) {
  const double value = ValueOfLane(mask, lane);
  if (const std::optional<uint32_t> place = tags_.Find(mask)) {
    const uint32_t offset = mask.OffsetOf(lane);
    const uint32_t tag = tags_[*place + offset / 8];
    const NodeId id = tag + offset % 8 / mask.step;
    if (tape_.Holds(tag) && tape_.Holds(id) && tape_[id].value == value &&
        tape_.StepOf(id).formula == Formula::kCompare) {
      tape_.steps()[tape_[id].step].is_used = true;
      return id;
    }
  }
  return AddLeaf({"", reader.where}, Formula::kUnknown, Type::kUint8, value);
}

NodeId Shadow::ResolveScalar(const Call& call, Type type, uint64_t bits, bool is_in_library) {
  const double value = Decode(type, bits);
  if (is_in_library || reads_.empty()) {
    Step constant{call, Formula::kConstant, {}, type, type};
    constant.is_in_library = is_in_library;
    return tape_.Add({value, value, {}, Intern(constant)});
  }
  // A zero is more likely a constant, unless it comes straight after the read of one.
  const size_t matched = value != 0 ? kMatchedReads : are_reads_used_ ? 0 : 1;
  are_reads_used_ = true;
  // What was read may come back as it is, negated, or in another type.
  for (size_t back = 1; back <= std::min(reads_.size(), matched); ++back) {
    const ScalarRead& read = reads_[reads_.size() - back];
    const Type read_type = read.size == SizeOf(type) ? type : LikelyType(read.size);
    const double was = Decode(read_type, read.bits);
    if (!IsSame(std::abs(Decode(type, Encode(type, was))), std::abs(value))) continue;
    const NodeId id = Resolve(read.tag, read_type, read.bits, read.call);
    if (read_type == type && IsSame(was, value)) return id;
    const bool negates = (was < 0) != (value < 0);
    const Step step{read.call, Formula::kElementwise, negates ? Operation::kNeg : Operation::kMove,
                    type, read_type};
    if (IsFloating(type)) return AddResult(tape_.Intern(step), step, value, id);
  }
  if (!tape_.Holds(reads_node_)) {
    reads_node_ = 0;
    for (const ScalarRead& read : reads_) {
      const Type read_type = LikelyType(read.size);
      const bool is_typed = tape_.Holds(read.tag);
      const NodeId id =
          Resolve(read.tag, is_typed ? tape_.StepOf(read.tag).type : read_type, read.bits, call);
      const uint32_t step = tape_.Intern({read.call, Formula::kScalarCode, {}, read_type});
      tape_.steps()[step].has_varied = true;
      reads_node_ = tape_.Add({tape_[id].value, tape_[id].value, {id, reads_node_}, step});
    }
  }
  const uint32_t number = Intern({call, Formula::kScalarCode, {}, type, type});
  Step& step = tape_.steps()[number];
  if (step.last_read != 0) {
    step.has_varied |= !IsSame(step.last_value, value);
    step.chances_to_vary += tape_.Holds(step.last_read) &&
                            !IsSame(tape_[step.last_read].value, tape_[reads_node_].value);
  }
  step.last_read = reads_node_;
  step.last_value = value;
  return tape_.Add({value, value, {reads_node_}, number});
}

void Shadow::ResolveArray(const Computation& computation, const LaneArray& array,
                          std::vector<NodeId>& nodes) {
  const Call& call = computation.call;
  const uint32_t lanes = computation.lanes;
  if (!array.is_array()) {
    return nodes.assign(
        lanes, array.home == LaneArray::kAbsent
                   ? 0
                   : ResolveScalar(call, array.type, array.scalar, computation.is_in_library));
  }
  nodes.resize(lanes);
  const NodeId first = tape_.next();
  const std::optional<uint32_t> place = tags_.Find(array);
  const bool gathers = computation.formula == Formula::kGather && &array == &computation.a;
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    if (!computation.IsActive(lane)) {
      nodes[lane] = 0;
    } else if (array.size == 0) {
      nodes[lane] = ResolveBit(array, lane, call);
    } else {
      const uint32_t offset = gathers ? BitsOfLane(computation.b, lane) : array.OffsetOf(lane);
      const uint32_t tag = place ? tags_[*place + offset] : 0;
      nodes[lane] = Resolve(tag, array.type, BitsAt(array.bytes + offset, array.size), call);
      if (tag >= kFirstUntypedTag) tags_.Set(*place + offset, array.size, nodes[lane]);
    }
  }
  tape_.CloseBatch(first);
}

void Shadow::MoveBytes(const Computation& computation) {
  const LaneArray& dst = computation.dst;
  const std::optional<uint32_t> from = tags_.Find(computation.a);
  std::vector<NodeId>& moved = operands_[0];
  moved.resize(computation.lanes);
  for (uint32_t lane = 0; lane < computation.lanes; ++lane) {
    const bool has_tag = from && computation.IsActive(lane);
    moved[lane] = has_tag ? tags_[*from + computation.a.OffsetOf(lane)] : 0;
  }
  const uint32_t place = tags_.Claim(dst, computation.merges);
  for (uint32_t lane = 0; lane < computation.lanes; ++lane) {
    if (computation.IsActive(lane)) tags_.Set(place + dst.OffsetOf(lane), dst.size, moved[lane]);
  }
}

// The partial results are exact, so all of a group's rounding shows in its last node.
void Shadow::Reduce(const Computation& computation, uint32_t number) {
  const Step& step = tape_.steps()[number];
  const LaneArray& dst = computation.dst;
  const uint32_t place = tags_.Claim(dst, false);
  for (uint32_t begin = 0; begin < computation.lanes; begin += computation.group) {
    NodeId partial = 0;
    for (uint32_t lane = begin; lane < std::min(begin + computation.group, computation.lanes);
         ++lane) {
      const NodeId id = operands_[0][lane];
      if (id == 0) continue;
      partial = partial == 0 ? id
                             : AddResult(number, step,
                                         Evaluate(step, tape_[partial].value, tape_[id].value, 0),
                                         partial, id);
    }
    if (partial == 0) continue;
    Step last = step;
    last.operation = Operation::kMove;
    const uint32_t group = begin / computation.group;
    tape_.steps()[number].is_used = true;
    tags_.Set(place + dst.OffsetOf(group), dst.size,
              AddResult(tape_.Intern(last), last, ValueOfLane(dst, group), partial));
  }
}

void Shadow::Follow(const Computation& computation) {
  const LaneArray& dst = computation.dst;
  if (tape_.is_full() || !dst.is_array()) return;
  if (computation.a.type == Type::kOther) return MoveBytes(computation);
  stack_ = tape_.callers().Identify(computation.call.where);
  const bool reduces = computation.formula == Formula::kReduce;
  ResolveArray(computation, computation.a, operands_[0]);
  const uint32_t number = Intern(StepOf(computation));
  if (reduces) return Reduce(computation, number);
  ResolveArray(computation, computation.b, operands_[1]);
  ResolveArray(computation, computation.c, operands_[2]);

  const Step step = tape_.steps()[number];
  const uint32_t place = tags_.Claim(dst, computation.merges);
  const NodeId first = tape_.next();
  for (uint32_t lane = 0; lane < computation.lanes; ++lane) {
    const bool is_active = computation.IsActive(lane);
    const NodeId id = is_active
                          ? AddResult(number, step, ValueOfLane(dst, lane), operands_[0][lane],
                                      operands_[1][lane], operands_[2][lane])
                          : tape_.Add({0, 0, {}, number});  // Keeps the lanes in step.
    const uint32_t offset = dst.OffsetOf(lane);
    if (dst.size == 0) {
      if (offset % 8 == 0) tags_.Set(place + offset / 8, 1, id);
    } else if (is_active) {
      tags_.Set(place + offset, dst.size, id);
    }
  }
  tape_.CloseBatch(first);
}

void Shadow::Restart(const Call& call, uint32_t offset, uint32_t bytes) {
  const uint32_t first = AddUntyped(call, 0, bytes);
  uint32_t* tags = tags_.Open(offset, offset + bytes);
  std::iota(tags, tags + bytes, first);
}

void Shadow::Load(const Call& call, uint32_t offset, uint64_t address, uint32_t bytes) {
  const uint32_t first = AddUntyped(call, address, bytes);
  uint32_t* tags = tags_.Open(offset, offset + bytes);
  std::iota(tags, tags + bytes, first);
  tape_.stores().Visit(address, address + bytes,
                       [&](uint64_t begin, uint64_t end, const Stored& stored) {
                         if (!tape_.Holds(stored.first)) return;
                         for (uint64_t at = begin; at < end; ++at)
                           tags[at - address] = stored.NodeAt(at);
                       });
}

// The stored elements are operands_[0].
Batch Shadow::AddStore(const Call& call, uint64_t address, Type type, bool is_atomic) {
  const std::vector<NodeId>& nodes = operands_[0];
  const uint32_t number = tape_.Intern({call, Formula::kStore, {}, type, type});
  const auto size = static_cast<uint32_t>(SizeOf(type));
  const Batch batch{tape_.next(), static_cast<uint32_t>(nodes.size())};
  for (const NodeId id : nodes) tape_.Add({tape_[id].value, tape_[id].shadow, {id}, number});
  // What an atomic copy leaves is more than it brought.
  const uint32_t last =
      is_atomic ? tape_.Intern({call, Formula::kUnknown, {}, type, type}) : number;
  tape_.stores().Assign(address, address + uint64_t{batch.count} * size,
                        {batch.first, address, size, last, core_, iterations_[number]++});
  return batch;
}

Batch Shadow::Store(const Call& call, uint64_t address, uint32_t offset, uint32_t bytes,
                    bool is_atomic) {
  if (tape_.is_full()) return {};
  stack_ = 0;
  const uint32_t tag = tags_[offset];
  Type type = stored_type_.value_or(Type::kUint32);
  if (tape_.Holds(tag) && tape_.StepOf(tag).formula != Formula::kScalarCode)
    type = tape_.StepOf(tag).type;
  if (bytes % SizeOf(type) != 0) type = Type::kUint8;
  const size_t size = SizeOf(type);
  operands_[0].clear();
  for (uint32_t at = offset; at < offset + bytes; at += size)
    operands_[0].push_back(Resolve(tags_[at], type, BitsAt(unified_ + at, size), call));
  return AddStore(call, address, type, is_atomic);
}

void Shadow::ReadScalar(const Call& call, const Access& access, uint64_t bits) {
  if (std::exchange(are_reads_used_, false) || reads_.size() == kMostReads) reads_.clear();
  reads_node_ = 0;
  const auto size = static_cast<uint32_t>(access.run_bytes);
  uint32_t tag = 0;
  if (access.space == Space::kUnified) {
    tag = tags_[access.address];
  } else if (const Stored stored = tape_.StoredAt(access.address); stored.first != 0) {
    tag = stored.NodeAt(access.address);
  } else {
    tag = AddUntyped(call, access.address, size);
  }
  reads_.push_back({tag, size, bits, call});
}

void Shadow::WriteScalar(const Call& call, uint32_t offset, uint32_t size) {
  if (tape_.is_full()) return;
  stack_ = 0;
  const Type type = LikelyType(size);
  const NodeId id = ResolveScalar(call, type, BitsAt(unified_ + offset, size), false);
  const Step step{call, Formula::kElementwise, Operation::kMove, type, type};
  const NodeId moved = AddResult(tape_.Intern(step), step, tape_[id].value, id);
  std::fill_n(tags_.Open(offset, offset + size), size, moved);
}

Batch Shadow::StoreScalar(const Call& call, uint64_t address, uint64_t bits, uint32_t size) {
  if (tape_.is_full()) return {};
  const Type type =
      stored_type_ && SizeOf(*stored_type_) == size ? *stored_type_ : LikelyType(size);
  stack_ = 0;
  operands_[0] = {ResolveScalar(call, type, bits, false)};
  return AddStore(call, address, type, false);
}

}  // namespace ascsim::dataflow
