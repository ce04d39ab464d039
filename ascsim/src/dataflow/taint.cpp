#include "dataflow/taint.h"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <utility>

#include "dataflow/elements.h"
#include "model/observer.h"
#include "numerics/arithmetic.h"

namespace ascsim::dataflow {
namespace {

constexpr uint32_t kFreshOrigin = 1;
constexpr uint32_t kEveryBit = 0xFF;
constexpr uint32_t kLanesInChunk = 64;
// Up to here, each value that is made keeps its own operands.
constexpr size_t kMostOwnOrigins = 4096;
constexpr int kNonFiniteFlags = FE_OVERFLOW | FE_DIVBYZERO | FE_INVALID;

constexpr uint32_t TagOf(uint32_t origin, uint32_t bits = kEveryBit) { return origin << 8 | bits; }

[[gnu::always_inline]] inline bool IsOneOf(Operation operation,
                                           std::initializer_list<Operation> operations) {
  uint64_t set = 0;
  for (const Operation member : operations) set |= uint64_t{1} << static_cast<int>(member);
  return (set >> static_cast<int>(operation) & 1) != 0;
}

bool HasRaisedNonFinite() {
#if defined(__x86_64__)
  return (__builtin_ia32_stmxcsr() & kNonFiniteFlags) !=
         0;  // The C library asks the x87 too, slowly.
#else
  return std::fetestexcept(kNonFiniteFlags) != 0;
#endif
}

bool IsMove(const Computation& computation) {
  return computation.formula == Formula::kElementwise && computation.operation == Operation::kMove;
}

// These keep bits apart, which matters to masks.
bool IsBitwise(const Computation& computation) {
  using enum Operation;
  return computation.formula == Formula::kElementwise && computation.a.is_array() &&
         computation.a.size == computation.dst.size &&
         IsOneOf(computation.operation, {kMove, kNot, kAnd, kOr});
}

// What a library call compares, selects or saturates on the way to its result is its own business.
bool IsInsideLibrary(const Computation& computation) {
  return computation.dst.home == LaneArray::kTemporary;
}

bool MayNotFit(const Computation& computation) {
  if (computation.formula != Formula::kCast || IsInsideLibrary(computation)) return false;
  const Limits to = LimitsOf(computation.dst.type);
  const Limits from = LimitsOf(computation.a.type);
  return to.lowest > from.lowest || to.highest < from.highest;
}

// Spares most calls a scan of their results. The host's own float32 arithmetic raises a flag when
// it makes an infinity or NaN of finite operands.
bool MayHaveMadeNonFinite(const Computation& computation) {
  using enum Operation;
  if (computation.formula == Formula::kSelect || computation.formula == Formula::kCompare ||
      !IsFloating(computation.dst.type)) {
    return false;
  }
  if (computation.formula == Formula::kCast) return computation.dst.type != Type::kFloat;
  if (computation.formula != Formula::kElementwise) return true;
  if (IsOneOf(computation.operation, {kMove, kAbs, kNeg, kRelu, kMax, kMin})) return false;
  if (computation.dst.type != Type::kFloat || !IsOneOf(computation.operation, {kAdd, kSub, kMul}))
    return true;
  if (!HasRaisedNonFinite()) return false;
  std::feclearexcept(kNonFiniteFlags);
  return true;
}

bool DidNotFit(Type to, double source, double result) {
  const Limits limits = LimitsOf(to);
  const double slack = IsFloating(to) ? limits.highest / 4096 : 1;
  return std::isfinite(source) && std::isfinite(result) &&
         (source >= limits.highest + slack || source <= limits.lowest - slack);
}

}  // namespace

Taint::Taint(Escapes& escapes, uint32_t core, const std::byte* unified, uint32_t unified_bytes)
    : escapes_(escapes),
      core_(core),
      unified_(unified),
      tags_(unified_bytes, TagOf(kFreshOrigin)),
      origins_(kFreshOrigin + 1) {}

uint32_t Taint::Intern(const Origin& origin) {
  const bool is_own = origin.kind >= Origin::kNonFinite && origins_.size() < kMostOwnOrigins;
  if (!is_own) {
    for (auto known = shared_origins_.rbegin(); known != shared_origins_.rend(); ++known) {
      if (origins_[*known].IsLike(origin) && origins_[*known].is_certain == origin.is_certain)
        return *known;
    }
    shared_origins_.push_back(origins_.size());
  }
  origins_.push_back(origin);
  return origins_.size() - 1;
}

bool Taint::IsUnwritten(uint32_t origin) const {
  if (origin == 0) return false;
  const Origin& known = origins_[origin];
  return known.kind == Origin::kUnwritten ||
         (known.kind == Origin::kPadding && known.is_reportable());
}

uint32_t Taint::Steer(uint32_t origin, const Call& decider, const char* role) {
  Origin steered = origins_[origin];
  if (steered.is_reportable()) return origin;
  steered.decider = decider;
  steered.role = role;
  return Intern(steered);
}

bool Taint::IsTagged(const Source& source, uint32_t begin, uint32_t end) const {
  if (!source.place) return source.origin != 0;
  const ByteRange span = SpanOf(*source.array, begin, end);
  return tags_.Any(*source.place + span.begin, *source.place + span.end);
}

bool Taint::IsQuiet(const Computation& computation, uint32_t begin, uint32_t end) const {
  if (computation.formula == Formula::kGather) return false;
  for (const Source& source : sources_) {
    if (IsTagged(source, begin, end)) return false;
  }
  const LaneArray& dst = computation.dst;
  if (may_have_made_non_finite_ && dst.is_array()) {
    const ByteRange results =
        SpanOf(dst, begin / computation.group, (end - 1) / computation.group + 1);
    if (HoldsNonFinite(dst.type, dst.bytes + results.begin, results.size())) return false;
  }
  if (!MayNotFit(computation)) return true;
  const ByteRange span = SpanOf(computation.a, begin, end);
  return !HoldsValueOutside(LimitsOf(dst.type), computation.a.type,
                            computation.a.bytes + span.begin, span.size());
}

[[gnu::flatten]] bool Taint::IsClean(const Computation& computation) const {
  const auto is_clean = [&](const LaneArray& array) {
    if (array.home == LaneArray::kScalar) {
      return !scalar_.has_raised &&
             (scalar_.last_origin | scalar_.unwritten | scalar_.non_finite) == 0;
    }
    const std::optional<uint32_t> place = tags_.Find(array);
    return !place || !IsTagged({&array, place}, 0, computation.lanes);
  };
  return computation.formula != Formula::kGather && is_clean(computation.a) &&
         is_clean(computation.b) && is_clean(computation.c);
}

[[gnu::flatten]] void Taint::Read(const Computation& computation, bool is_finite) {
  updates_.clear();
  may_have_made_non_finite_ = !is_finite && MayHaveMadeNonFinite(computation);
  // Nearly every call ends here.
  if (!may_have_made_non_finite_ && computation.formula != Formula::kCast && IsClean(computation)) {
    scalar_.was_used |= !computation.is_in_library && (computation.a.home == LaneArray::kScalar ||
                                                       computation.b.home == LaneArray::kScalar);
    return;
  }
  ReadLanes(computation);
}

[[gnu::noinline]] void Taint::ReadLanes(const Computation& computation) {
  const bool reduces = computation.formula == Formula::kReduce;
  const LaneArray* arrays[] = {&computation.a, &computation.b, &computation.c};
  for (int i = 0; i < 3; ++i) {
    const LaneArray& array = *arrays[i];
    sources_[i] = {&array, reduces && i > 0 ? std::nullopt : tags_.Find(array)};
    if (array.home == LaneArray::kScalar && !computation.is_in_library)
      sources_[i].origin = OriginOfScalar(computation.call, array.type, array.scalar, false);
  }
  if (IsQuiet(computation, 0, computation.lanes)) return;

  const uint32_t chunk = reduces ? computation.group : kLanesInChunk;
  const bool is_bitwise = IsBitwise(computation);
  const LaneArray& dst = computation.dst;
  for (uint32_t begin = 0; begin < computation.lanes; begin += chunk) {
    const uint32_t end = std::min(begin + chunk, computation.lanes);
    if (IsQuiet(computation, begin, end)) continue;
    if (reduces) {
      const uint32_t group = begin / chunk;
      const uint32_t origin = FollowGroup(computation, group);
      if (origin != 0 && dst.is_array())
        updates_.push_back({dst.OffsetOf(group), dst.size, TagOf(origin)});
      if (IsUnwritten(origin) && computation.c.is_array())
        updates_.push_back(
            {computation.c.OffsetOf(group), computation.c.size, TagOf(origin), true});
      continue;
    }
    for (uint32_t lane = begin; lane < end; ++lane) {
      if (!computation.IsActive(lane)) continue;
      if (is_bitwise) {
        FollowBits(computation, lane);
      } else if (const uint32_t origin = FollowLane(computation, lane); origin != 0) {
        const uint32_t offset = dst.OffsetOf(lane);
        updates_.push_back(dst.is_mask() ? Update{offset / 8, 0, TagOf(origin, 1 << offset % 8)}
                                         : Update{offset, dst.size, TagOf(origin)});
      }
    }
  }
}

void Taint::WriteLanes(const Computation& computation) {
  const LaneArray& dst = computation.dst;
  const uint32_t place = dst.is_array() ? tags_.Claim(dst, false) : 0;
  for (const Update& update : updates_) {
    const uint32_t at = (update.is_index ? computation.c.first : place) + update.offset;
    if (update.bytes == 0) {
      tags_.Set(at, 1, update.tag | (tags_[at] & kEveryBit));
    } else {
      tags_.Set(at, update.bytes, update.tag);
    }
  }
}

// An element counts only if all of it is tainted: kernels pack masks and pairs into wider types.
uint32_t Taint::OriginAt(uint32_t place, const std::byte* bytes, uint32_t size,
                         const Call& reader) {
  const uint32_t tag = tags_[place];
  if ((tag & tags_[place + size - 1] & kEveryBit) != kEveryBit) return 0;
  if (tag >> 8 != kFreshOrigin) return tag >> 8;
  // Code that the model does not see may have written them.
  if (std::count(bytes, bytes + size, kPoison) != size) return 0;
  return Intern({.kind = Origin::kUnwritten, .call = reader});
}

Taint::Lane Taint::LaneOf(const Source& source, uint32_t lane, const Call& reader) {
  const LaneArray& array = *source.array;
  if (array.home == LaneArray::kAbsent) return {};
  Lane result{source.origin, ValueOfLane(array, lane)};
  if (!source.place) return result;
  const uint32_t offset = array.OffsetOf(lane);
  if (!array.is_mask()) {
    result.origin = OriginAt(*source.place + offset, array.bytes + offset, array.size, reader);
  } else if (const uint32_t place = *source.place + offset / 8; tags_[place] >> offset % 8 & 1) {
    const uint32_t origin = tags_[place] >> 8;
    result.origin = origin != kFreshOrigin ? origin
                    : result.value == 0    ? 0
                                           : Intern({.kind = Origin::kUnwritten, .call = reader});
  }
  return result;
}

void Taint::FollowBits(const Computation& computation, uint32_t lane) {
  const bool has_two = computation.b.home != LaneArray::kAbsent;
  for (uint32_t byte = 0; byte < computation.dst.size; ++byte) {
    uint32_t tags[2] = {};
    uint32_t bits[2] = {};
    for (int i = 0; i < (has_two ? 2 : 1); ++i) {
      const Source& source = sources_[i];
      bits[i] = BitsOfLane(*source.array, lane) >> 8 * byte & kEveryBit;
      if (source.place) tags[i] = tags_[*source.place + source.array->OffsetOf(lane) + byte];
      if (tags[i] >> 8 == kFreshOrigin && bits[i] != kEveryBit) tags[i] = 0;
    }
    uint32_t tainted = (tags[0] | tags[1]) & kEveryBit;
    for (int i = 0; i < 2 && has_two; ++i) {  // A clean 0 decides And, and a clean 1 decides Or.
      tainted &= tags[i] | (computation.operation == Operation::kAnd ? bits[i] : ~bits[i]);
    }
    if (tainted == 0) continue;
    uint32_t origin = std::max(tags[0], tags[1]) >> 8;
    if (computation.operation != Operation::kMove && origins_[origin].kind >= Origin::kNonFinite)
      continue;
    if (origin == kFreshOrigin)
      origin = Intern({.kind = Origin::kUnwritten, .call = computation.call});
    updates_.push_back({computation.dst.OffsetOf(lane) + byte, 1, TagOf(origin, tainted)});
  }
}

uint32_t Taint::FollowLane(const Computation& computation, uint32_t lane) {
  const Call& call = computation.call;
  if (computation.formula == Formula::kSelect) return FollowSelect(computation, lane);
  if (computation.formula == Formula::kGather) {
    const Lane index = LaneOf(sources_[1], lane, call);
    if (IsUnwritten(index.origin)) return Steer(index.origin, call, "are an offset of");
    const auto offset = static_cast<uint32_t>(index.value);
    return OriginAt(computation.a.first + offset, computation.a.bytes + offset, computation.a.size,
                    call);
  }
  if (computation.formula != Formula::kCompare) return FollowArithmetic(computation, lane);
  uint32_t padding = 0;
  for (const Source& source : std::span(sources_, 2)) {
    const uint32_t origin = LaneOf(source, lane, call).origin;
    if (IsUnwritten(origin))
      return IsInsideLibrary(computation) ? origin : Steer(origin, call, "decide");
    if (origin != 0 && origins_[origin].kind == Origin::kPadding) padding = origin;
  }
  return padding;
}

uint32_t Taint::FollowSelect(const Computation& computation, uint32_t lane) {
  const Lane choice = LaneOf(sources_[2], lane, computation.call);
  if (IsUnwritten(choice.origin) &&
      BitsOfLane(computation.a, lane) != BitsOfLane(computation.b, lane)) {
    return IsInsideLibrary(computation) ? choice.origin
                                        : Steer(choice.origin, computation.call, "decide");
  }
  return LaneOf(sources_[choice.value != 0 ? 0 : 1], lane, computation.call).origin;
}

uint32_t Taint::FollowArithmetic(const Computation& computation, uint32_t lane) {
  using enum Operation;
  const double result = ValueOfLane(computation.dst, lane);
  const bool is_elementwise = computation.formula == Formula::kElementwise;
  Origin made{.call = computation.call,
              .is_in_library = computation.is_in_library,
              .type = computation.dst.type,
              .result = result};
  uint32_t by_kind[Origin::kSaturated + 1] = {};
  bool is_finite = true;  // But for what was made.
  bool has_clean_zero = false;
  for (const Source& source : sources_) {
    if (source.array->home == LaneArray::kAbsent) continue;
    const Lane operand = LaneOf(source, lane, computation.call);
    made.operands[made.operand_count++] = operand.value;
    has_clean_zero |= operand.origin == 0 && operand.value == 0;
    is_finite &= operand.origin != 0 || std::isfinite(operand.value);
    if (operand.origin == 0) continue;
    const Origin& origin = origins_[operand.origin];
    uint32_t& kept = by_kind[IsUnwritten(operand.origin) ? Origin::kUnwritten : origin.kind];
    if (kept == 0 || (origin.is_reportable() && !origins_[kept].is_reportable()))
      kept = operand.origin;
  }
  if (is_elementwise && result == 0) {
    const bool is_of_itself = computation.a.bytes == computation.b.bytes;
    if (has_clean_zero && computation.operation == kMul) return 0;
    if (is_of_itself && IsOneOf(computation.operation, {kSub, kXor})) return 0;
  }
  if (by_kind[Origin::kUnwritten] != 0) return by_kind[Origin::kUnwritten];
  if (by_kind[Origin::kPadding] != 0) return by_kind[Origin::kPadding];
  if (IsMove(computation))
    return std::max(by_kind[Origin::kNonFinite], by_kind[Origin::kSaturated]);
  if (!std::isfinite(result)) {
    if (!is_finite) return 0;
    made.kind = Origin::kNonFinite;
    return by_kind[Origin::kNonFinite] != 0 ? by_kind[Origin::kNonFinite] : Intern(made);
  }
  if (computation.formula == Formula::kCast) {
    if (by_kind[Origin::kNonFinite] != 0) return by_kind[Origin::kNonFinite];
    made.kind = Origin::kSaturated;
    if (by_kind[Origin::kSaturated] == 0 && !IsInsideLibrary(computation) &&
        DidNotFit(made.type, made.operands[0], result))
      return Intern(made);
    return by_kind[Origin::kSaturated];
  }
  // Anything else, such as a clamp, may have put it right.
  const bool passes_on = is_elementwise && IsOneOf(computation.operation, {kAdd, kSub, kMul, kDiv});
  return passes_on ? by_kind[Origin::kSaturated] : 0;
}

uint32_t Taint::FollowGroup(const Computation& computation, uint32_t group) {
  const Call& call = computation.call;
  const bool is_sum = computation.operation == Operation::kAdd;
  uint32_t non_finite = 0;
  bool is_finite = true;
  bool has_lanes = false;
  const uint32_t end = std::min((group + 1) * computation.group, computation.lanes);
  for (uint32_t lane = group * computation.group; lane < end; ++lane) {
    if (!computation.IsActive(lane)) continue;
    has_lanes = true;
    const Lane operand = LaneOf(sources_[0], lane, call);
    const Origin::Kind kind = origins_[operand.origin].kind;
    if (IsUnwritten(operand.origin) || (kind == Origin::kPadding && is_sum && operand.value != 0))
      return Steer(operand.origin, call, "go into");
    if (std::isfinite(operand.value)) continue;
    if (kind != Origin::kNonFinite) is_finite = false;
    if (non_finite == 0) non_finite = operand.origin;
  }
  if (!has_lanes || !is_finite || !computation.dst.is_array()) return 0;
  const double result = ValueOfLane(computation.dst, group);
  if (std::isfinite(result)) return 0;
  if (non_finite != 0) return non_finite;
  return Intern({.kind = Origin::kNonFinite,
                 .call = call,
                 .is_in_library = computation.is_in_library,
                 .type = computation.dst.type,
                 .result = result});
}

void Taint::Pad(const Call& copy, uint32_t offset, uint32_t bytes) {
  const bool is_poison = std::count(unified_ + offset, unified_ + offset + bytes, kPoison) == bytes;
  const uint32_t origin =
      Intern({.kind = is_poison ? Origin::kUnwritten : Origin::kPadding, .call = copy});
  std::fill_n(tags_.Open(offset, offset + bytes), bytes, TagOf(origin));
}

void Taint::Store(Escapes::Store store, uint64_t address, uint32_t offset, uint32_t bytes) {
  if (!tags_.Any(offset, offset + bytes)) return;
  const bool is_rounded_up = store.may_be_padding;
  uint32_t last = 0;
  for (uint32_t at = 0; at < bytes; ++at) {
    const uint32_t tag = tags_[offset + at];
    const Origin& origin = origins_[tag >> 8];
    if ((tag & kEveryBit) != kEveryBit || !origin.is_reportable()) continue;
    if (last != 0 && (last == tag >> 8 || origins_[last].IsLike(origin))) continue;
    last = tag >> 8;
    store.may_be_padding = is_rounded_up && bytes - at < kCopyUnitBytes;
    uint32_t end = at + 1;
    while (end < bytes && end - at < sizeof(uint64_t) && tags_[offset + end] == tag) ++end;
    escapes_.Add(origin, store, address + at, {unified_ + offset + at, end - at});
  }
}

// The kernel's own C++ cannot be followed. What it hands on next is taken to come of what it read.
void Taint::ReadScalar(const Call& call, std::optional<uint32_t> offset, uint64_t bits,
                       uint32_t size) {
  if (!std::exchange(scalar_.is_running, true) && HasRaisedNonFinite())
    std::feclearexcept(kNonFiniteFlags);
  if (std::exchange(scalar_.was_used, false)) {
    scalar_.is_finite = true;
    scalar_.non_finite = 0;
    if (!scalar_.is_unwritten_pending) scalar_.unwritten = 0;
  }
  const uint32_t origin =
      offset ? OriginAt(*offset, reinterpret_cast<const std::byte*>(&bits), size, call) : 0;
  scalar_.last_origin = origin;
  scalar_.last_bits = bits;
  if (IsUnwritten(origin)) {
    // One such read may be a look ahead that is dropped; a run of them is a loop that goes too far.
    Origin read = origins_[origin];
    if (!read.is_reportable()) read.is_certain = *offset == scalar_.last_unwritten_offset + size;
    scalar_.unwritten = Intern(read);
    scalar_.is_unwritten_pending = true;
    scalar_.last_unwritten_offset = *offset;
  } else if (origins_[origin].kind == Origin::kNonFinite) {
    scalar_.non_finite = origin;
  } else if (!std::isfinite(Decode(LikelyType(size), bits))) {
    scalar_.is_finite = false;
  }
}

uint32_t Taint::OriginOfScalar(const Call& call, Type type, uint64_t bits, bool is_stored) {
  const bool has_raised = std::exchange(scalar_.has_raised, false);
  const bool was_used = std::exchange(scalar_.was_used, true);
  if (!has_raised && (scalar_.last_origin | scalar_.unwritten | scalar_.non_finite) == 0) return 0;
  const double value = Decode(type, bits);
  // Later values are more likely constants, or indices.
  const bool is_derived = !was_used || (std::isnan(value) && !is_stored);
  const bool is_copy = is_derived && scalar_.last_origin != 0 && bits == scalar_.last_bits;
  if (scalar_.unwritten != 0 &&
      ((is_derived && std::isnan(value)) || (scalar_.is_unwritten_pending && is_stored))) {
    scalar_.is_unwritten_pending = false;
    return is_copy ? scalar_.last_origin
                   : Steer(scalar_.unwritten, call, "go into the scalar code before");
  }
  if (is_copy) return scalar_.last_origin;
  if (!is_derived) return 0;
  if (std::isfinite(value) || !scalar_.is_finite) return 0;
  if (scalar_.non_finite != 0 || !has_raised) return scalar_.non_finite;
  return Intern({.kind = Origin::kNonFinite,
                 .call = {"the scalar code before this line", call.where},
                 .type = type,
                 .result = value});
}

void Taint::WriteScalar(const Call& call, uint32_t offset, uint32_t size) {
  const uint32_t origin =
      OriginOfScalar(call, LikelyType(size), BitsAt(unified_ + offset, size), true);
  tags_.Clear(offset, offset + size);
  if (origin != 0) std::fill_n(tags_.Open(offset, offset + size), size, TagOf(origin));
}

void Taint::StoreScalar(const Call& call, uint64_t address, std::span<const std::byte> bytes) {
  const uint32_t origin =
      OriginOfScalar(call, LikelyType(bytes.size()), BitsAt(bytes.data(), bytes.size()), true);
  if (origins_[origin].is_reportable())
    escapes_.Add(origins_[origin], {call, core_, false, false}, address, bytes);
}

void Taint::LeaveScalarCode() {
  scalar_.has_raised = std::exchange(scalar_.is_running, false) && HasRaisedNonFinite();
}

void Taint::Finish() {
  if (scalar_.is_unwritten_pending) escapes_.ReportBranch(origins_[scalar_.unwritten], core_);
}

}  // namespace ascsim::dataflow
