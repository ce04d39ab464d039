#include "ascsim/membase/select.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "ascsim/membase/sync.h"
#include "calls/common/memory_rules.h"
#include "calls/common/type_rules.h"
#include "calls/vector/vector_call.h"
#include "numerics/vectorized.h"

namespace ascsim {
namespace {

using AscendC::CMPMODE;
using AscendC::SELMODE;

constexpr size_t kLanesAtOnce = 512;

// A source that is either a tensor or one value for every lane.
class LaneSource {
 public:
  LaneSource(VectorCall& vector, const char* name, const Operand& operand)
      : size_(SizeOf(operand.type)) {
    if (operand.is_scalar()) {
      Fill(operand.type, spread_, vector.ReadScalar(name, operand), kLanesAtOnce);
    } else {
      array_ = vector.Read(name, operand);
    }
  }

  LaneArray Lanes(const VectorCall& vector, Type type) const {
    return array_ < 0 ? LaneArray::Scalar(type, size_, spread_[0] & LowBits(8 * size_))
                      : vector.LanesOf(array_, type);
  }

  // At most kLanesAtOnce elements.
  const void* From(const Pointers& at, size_t lane) const {
    return array_ < 0 ? static_cast<const void*>(spread_) : at[array_] + lane * size_;
  }

 private:
  size_t size_;
  int array_ = -1;
  uint64_t spread_[kLanesAtOnce];
};

// The compare register's bits are not followed.
LaneArray MaskLanes(Core& core, const void* bits) {
  if (bits != core.registers().compare_mask)
    return LaneArray::Unified(core.unified(), core.UnifiedOffset(bits), Type::kUint8, 0);
  return {.home = LaneArray::kRegister,
          .type = Type::kUint8,
          .step = 1,
          .bytes = static_cast<const std::byte*>(bits)};
}

// dav-2201 compares whole repeats, whatever the mask or the count.
Extent WholeRepeats(Core& core, Call call, Extent extent, size_t size) {
  const auto lanes = static_cast<int32_t>(kRepeatBytes / size);
  if (extent.form == Extent::kRepeat)
    return Repeated(lanes, extent.count, !core.registers().mask_counts);
  if (extent.count > 0 && extent.count % lanes != 0) {
    core.Report(FindingId::kMisaligned, Severity::kError, call.where,
                fmt::format("{} of {} elements compares only the first {}, since its count must "
                            "cover a multiple of 256 bytes",
                            call.name, extent.count, extent.count / lanes * lanes),
                fmt::format("round the count up to a multiple of {}", lanes));
    extent.count -= extent.count % lanes;
  }
  return extent;
}

void CompareChunk(const Core& core, CMPMODE mode, Type type, uint8_t* results, const void* a,
                  const void* b, size_t count) {
  if (mode != CMPMODE::NE || core.features().nan_is_not_equal)
    return CompareElements(mode, type, results, a, b, count);
  uint8_t greater[kLanesAtOnce];  // On dav-2201, NE is false of NaN.
  CompareElements(CMPMODE::LT, type, results, a, b, count);
  CompareElements(CMPMODE::GT, type, greater, a, b, count);
  for (size_t i = 0; i < count; ++i) results[i] |= greater[i];
}

// dav-2201 passes the scalar, or the address of the bits, through the start of its reserve.
void UseSelectScratch(Core& core, Call call, uint32_t element_bytes) {
  call = core.AuthorsCall(call);
  core.state().SetCompareMask(call, /*is_taken=*/true);
  constexpr uint32_t kLanes = 32;
  const VectorWork work{VectorClass::kDuplicate, 4, false, 1, kLanes};
  const uint32_t start = core.chip().unified_bytes - core.chip().reserved_unified_bytes;
  const Access scratch = DenseAccess("its scratch", true, start, kLanes * element_bytes);
  const LocalBuffer* victim = core.BufferIn(start, EndOf(scratch));
  if (victim == nullptr) return IssueVector(core, call, {}, work);
  IssueVector(core, call, {&scratch, 1}, work);
  if (!core.launch().auto_sync) DrainPipe(call, PIPE_V);
  core.Raise(
      {Doubt::kOverwritten, start, scratch.run_bytes,
       MakeFinding(FindingId::kUbOverflow, Severity::kWarning, call.where,
                   fmt::format("{} uses scratch at byte {} of the Unified Buffer, inside the "
                               "buffer made at line {}",
                               call.name, start, victim->where.line),
                   "keep buffers out of the top 8 KB", {core.name()})});
}

// SetCmpMask may have been given all of GetPhyAddr's value, or its low half.
LocalView BitsNamedByRegister(Core& core) {
  const auto low = static_cast<uint32_t>(core.registers().compare_mask[0]);
  const auto base = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(core.unified()));
  return {low - base < core.chip().unified_bytes ? low - base : low, 0, LocalView::kUnknownLimit};
}

}  // namespace

void CompareLanes(Call call, CMPMODE mode, const Extent& extent, const LocalView* dst,
                  const Operand& a, const Operand& b) {
  Core& core = Core::Current();
  RequireType(core, call, a.type, mode == CMPMODE::EQ ? kFloats | SetOf(Type::kInt32) : kFloats,
              kAllTypes);
  RequireScalarForm(core, call, a, b);
  const size_t size = SizeOf(a.type);
  const bool ignores_mask = core.features().compares_whole_repeats && dst != nullptr;
  std::optional<KeptMask> kept;
  if (ignores_mask) kept.emplace(core);
  VectorCall vector(core, call, ignores_mask ? WholeRepeats(core, call, extent, size) : extent,
                    size);

  const LaneSource left(vector, "src0", a);
  const LaneSource right(vector, "src1", b);
  const uint64_t lanes =
      extent.form == Extent::kRepeat ? uint64_t{vector.repeats()} * vector.lanes() : vector.span();
  std::vector<uint8_t> packed((lanes + 7) / 8);
  void* bits = core.registers().compare_mask;
  if (dst == nullptr) core.state().SetCompareMask(call);
  if (dst != nullptr) bits = vector.Touch("dst", *dst, true, packed.size());
  if (!vector.Issue(VectorClass::kCompare, IsFloating(a.type))) return;
  const Followed followed(core, [&] {
    Computation computation = vector.Describe(Formula::kCompare);
    computation.comparison = mode;
    computation.dst = MaskLanes(core, bits);
    computation.a = left.Lanes(vector, a.type);
    computation.b = right.Lanes(vector, a.type);
    if (dst == nullptr) computation.lanes = std::min(computation.lanes, 128U);
    return computation;
  });

  vector.ForEachLaneRange([&](const Pointers& at, uint64_t first, size_t count) {
    for (size_t done = 0; done < count; done += kLanesAtOnce) {
      const size_t length = std::min(kLanesAtOnce, count - done);
      uint8_t results[kLanesAtOnce];
      CompareChunk(core, mode, a.type, results, left.From(at, done), right.From(at, done), length);
      uint8_t* bytes = &packed[(first + done) / 8];
      for (size_t i = 0; i < length; ++i)
        bytes[i / 8] |= (vector.IsActive(i) ? results[i] : 0) << i % 8;
    }
  });
  std::memcpy(bits, packed.data(),
              dst != nullptr ? packed.size()
                             : std::min(packed.size(), sizeof(CoreRegisters::compare_mask)));
}

void SelectLanes(Call call, SELMODE mode, const Extent& extent, const Operand& dst,
                 const LocalView* bits, const Operand& a, const Operand& b) {
  Core& core = Core::Current();
  RequireType(core, call, dst.type, kFloats, kAllTypes);
  RequireScalarForm(core, call, a, b);
  if ((a.kind == Operand::kScalar || b.kind == Operand::kScalar) &&
      mode != SELMODE::VSEL_TENSOR_SCALAR_MODE) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         "Select takes a scalar only in VSEL_TENSOR_SCALAR_MODE");
  }
  const bool reuses_bits = mode == SELMODE::VSEL_CMPMASK_SPR;
  const uint64_t* const held = core.registers().compare_mask;
  if (bits == nullptr || b.kind == Operand::kAbsent) core.state().UseCompareMask(call);
  if (core.features().select_uses_reserve && !reuses_bits && bits != nullptr &&
      b.kind != Operand::kAbsent)
    UseSelectScratch(core, call, b.is_scalar() ? SizeOf(dst.type) : sizeof(uint32_t));

  VectorCall vector(core, call, extent, SizeOf(dst.type));
  vector.Write("dst", dst);
  const LaneSource left(vector, "src0", a);
  const LaneSource right(
      vector, "src1",
      b.kind == Operand::kAbsent ? Operand{Operand::kScalar, dst.type, 1, 8, {}, held[0]} : b);
  const uint64_t period =
      reuses_bits ? std::min<uint64_t>(vector.lanes(), vector.span()) : vector.span();
  const void* source = held;
  if (bits != nullptr || !reuses_bits) {
    if (bits == nullptr) core.RequireValues(call.name, call.where);
    source = vector.Touch("selMask", bits != nullptr ? *bits : BitsNamedByRegister(core), false,
                          (period + 7) / 8);
  }
  if (!vector.Issue(VectorClass::kSelect, IsFloating(dst.type))) return;
  const Followed followed(core, [&] {
    Computation computation = vector.Describe(Formula::kSelect);
    computation.dst = vector.LanesOf(0, dst.type);
    computation.a = left.Lanes(vector, dst.type);
    computation.b = right.Lanes(vector, dst.type);
    computation.c = MaskLanes(core, source);
    if (reuses_bits) computation.c.repeat_lanes = vector.lanes();
    return computation;
  });

  const auto* bytes = static_cast<const uint8_t*>(source);
  const size_t step = reuses_bits ? vector.lanes() : kLanesAtOnce;
  VisitBySize(SizeOf(dst.type), [&](auto tag) {
    using Bits = decltype(tag);
    vector.ForEachLaneRange([&](const Pointers& at, uint64_t first, size_t count) {
      for (size_t done = 0; done < count; done += step) {
        const auto* ones = static_cast<const Bits*>(left.From(at, done));
        const auto* zeros = static_cast<const Bits*>(right.From(at, done));
        const uint8_t* choice = bytes + (reuses_bits ? 0 : (first + done) / 8);
        Generate(
            reinterpret_cast<Bits*>(at[0]) + done, std::min(step, count - done), [=](size_t i) {
              const auto chosen = static_cast<Bits>(-static_cast<Bits>(choice[i / 8] >> i % 8 & 1));
              return static_cast<Bits>((ones[i] & chosen) | (zeros[i] & ~chosen));
            });
      }
    });
  });
}

void MoveCompareRegister(Call call, const LocalView& view, bool stores) {
  Core& core = Core::Current();
  auto& held = core.registers().compare_mask;
  const Access access = DenseAccess(stores ? "dst" : "src", stores, view.address, sizeof held);
  RequireOperand(core, call, access, view);
  StateWatch& state = core.state();
  stores ? state.UseCompareMask(call) : state.SetCompareMask(call);
  IssueVector(core, call, {&access, 1}, {VectorClass::kMove, 1, false, 1, sizeof held});
  std::byte* bytes = core.unified() + view.address;
  stores ? std::memcpy(bytes, held, sizeof held) : std::memcpy(held, bytes, sizeof held);
}

}  // namespace ascsim
