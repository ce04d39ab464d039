#include "ascsim/regbase/arithmetic.h"

#include <bit>
#include <cfloat>
#include <cmath>

#include "calls/reg/computations.h"
#include "calls/reg/lane_views.h"
#include "calls/reg/vector_unit.h"
#include "numerics/operations.h"

namespace ascsim::reg {
namespace {

using AscendC::RoundMode;

ArithmeticMode ModeFor(const Core& core, Options options) {
  ArithmeticMode mode = core.arithmetic();
  mode.flushes_subnormals &= !options.precision.keeps_subnormals;
  mode.worst_case &= !options.precision.is_exact;
  return mode;
}

// Whether CTRL asks for half results to stay finite.
bool Saturates(Core& core, Operation operation, Type type) {
  if (type != Type::kHalf || (core.registers().control & CoreRegisters::kNoSaturation) != 0)
    return false;
  return operation == Operation::kAdd || operation == Operation::kSub ||
         RowOf(operation).cost != VectorClass::kAdd;
}

LaneArray LanesOf(const SecondOperand& operand, const Vector& like) {
  return operand.at != nullptr ? reg::LanesOf(operand.at, like)
                               : LaneArray::Scalar(like.type, like.element_bytes, operand.scalar);
}

int64_t WholeNumber(const Vector& vector, uint64_t bits) {
  return vector.type == Type::kInt32 ? static_cast<int32_t>(bits) : static_cast<int64_t>(bits);
}

}  // namespace

void Elementwise(Call call, Operation operation, Options options, Vector dst, Register* a,
                 SecondOperand b, const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  const OperationRow& row = RowOf(operation);
  Lineage& lineage = dst.at->lineage;
  const Lineage old = lineage;
  const Followed followed =
      Follow(unit, call, Formula::kElementwise, dst, &mask, LanesOf(a, dst),
             row.reads_b() ? LanesOf(b, dst) : LaneArray{},
             LanesOf(row.reads_destination() ? dst.at : nullptr, dst), operation, options.merges);
  unit.Record(row.cost, dst, {&lineage},
              {unit.Use(call, a), unit.Use(call, b.at),
               unit.Use(call, row.reads_destination() ? dst.at : nullptr), unit.Use(call, &mask)});
  // The hardware only zeroes; the toolkit merges with a move.
  if (options.merges) unit.Record(VectorClass::kMove, dst, {&lineage}, {&lineage, &old});
  if (!unit.computes_values()) return;

  const ArithmeticMode mode = ModeFor(unit.core(), options);
  const uint32_t lanes = dst.lanes();
  const auto compute = [&](void* result, const void* first, const void* second) {
    if (b.at != nullptr || !row.reads_b()) {
      Compute(operation, dst.type, mode, result, first, second, lanes);
    } else {
      ComputeWithScalar(operation, dst.type, mode, result, first, b.scalar, lanes);
    }
  };
  Register* second = b.at != nullptr ? b.at : a;
  const bool saturates = Saturates(unit.core(), operation, dst.type);
  if (!dst.is_pair && !saturates && ActiveLanes(&mask, lanes).all()) {
    return compute(dst.at->bytes, a->bytes, second->bytes);
  }
  Lanes result = Lanes::Of(dst);
  compute(result.data(), Lanes::Of(Alike(dst, a)).data(), Lanes::Of(Alike(dst, second)).data());
  if (saturates) SaturateHalves(result.data(), lanes);
  result.WriteTo(dst, &mask, options.merges);
}

void Logarithm(Call call, double base, Options options, Vector dst, Register* src,
               const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  Lineage& lineage = dst.at->lineage;
  const Followed followed =
      Follow(unit, call, Formula::kLogarithm, dst, &mask, LanesOf(src, dst),
             LaneArray::Scalar(Type::kFloat, sizeof(float), BitsOf(static_cast<float>(base))));
  unit.Record(VectorClass::kLn, dst, {&lineage}, {unit.Use(call, src), unit.Use(call, &mask)});
  unit.Record(VectorClass::kMul, dst, {&lineage}, {&lineage});
  if (!unit.computes_values()) return;

  const bool is_half = dst.type == Type::kHalf;
  const double smallest = options.precision.keeps_subnormals ? 0 : is_half ? 0x1p-14 : FLT_MIN;
  Lanes lanes = Lanes::Of(Alike(dst, src));
  for (uint32_t lane = 0; lane < dst.lanes(); ++lane) {
    const auto bits = static_cast<uint32_t>(lanes[lane]);
    const double x =
        is_half ? static_cast<float>(half::FromBits(bits)) : std::bit_cast<float>(bits);
    const double y = std::log2(std::abs(x) < smallest ? 0 : x) / std::log2(base);
    lanes.Set(lane, is_half ? BitsOf(half(y)) : BitsOf(static_cast<float>(y)));
  }
  lanes.WriteTo(dst, &mask);
}

void AbsoluteDifference(Call call, Vector dst, Register* a, Register* b, const MaskReg& mask) {
  Elementwise(call, Operation::kSub, {}, dst, a, {b}, mask);
  const Followed followed = Follow(VectorUnit::For(call), call, Formula::kElementwise, dst, &mask,
                                   LanesOf(dst), {}, {}, Operation::kAbs);
  Lanes lanes = Lanes::Of(dst);
  Compute(Operation::kAbs, dst.type, {}, lanes.data(), lanes.data(), nullptr, dst.lanes());
  lanes.WriteTo(dst);
}

void ExpOfDifference(Call call, AscendC::Reg::RegLayout layout, Vector dst, Vector a, Vector b,
                     const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  const uint32_t step = a.lanes() / dst.lanes();
  const uint32_t first = step > 1 && layout == AscendC::Reg::RegLayout::ONE ? 1 : 0;
  const Followed followed = Follow(unit, call, Formula::kExpOfDifference, dst, &mask,
                                   LanesOf(a, step, first), LanesOf(b, step, first));
  unit.Record(VectorClass::kExp, dst, {&dst.at->lineage},
              {unit.Use(call, a.at), unit.Use(call, b.at), unit.Use(call, &mask)});
  if (!unit.computes_values()) return;

  const uint32_t count = dst.lanes();
  const auto as_floats = [&](const Vector& source) {
    if (source.type == Type::kFloat) return Lanes::Of(source);
    Lanes halves = Lanes::Like(source);
    CopyStrided(halves.data(), 1,
                source.at->bytes + (layout == AscendC::Reg::RegLayout::ONE ? 2 : 0), 2, 2, count);
    Lanes floats = Lanes::Like(dst);
    Convert(Type::kFloat, Type::kHalf, RoundMode::CAST_NONE, false, floats.data(), halves.data(),
            count);
    return floats;
  };
  const ArithmeticMode mode = unit.core().arithmetic();
  Lanes result = as_floats(a);
  Compute(Operation::kSub, dst.type, mode, result.data(), result.data(), as_floats(b).data(),
          count);
  Compute(Operation::kExp, dst.type, mode, result.data(), result.data(), nullptr, count);
  result.WriteTo(dst, &mask);
}

void WideProduct(Call call, Vector low, Vector high, Vector a, Vector b, const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  unit.Record(VectorClass::kMul, a, {&low.at->lineage, &high.at->lineage},
              {unit.Use(call, a.at), unit.Use(call, b.at), unit.Use(call, &mask)});
  Lanes lows = Lanes::Of(a);
  Lanes highs = Lanes::Of(b);
  for (uint32_t lane = 0; lane < a.lanes(); ++lane) {
    const uint64_t product =
        static_cast<uint64_t>(WholeNumber(a, lows[lane])) * WholeNumber(b, highs[lane]);
    lows.Set(lane, product);
    highs.Set(lane, product >> 32);
  }
  lows.WriteTo(low, &mask);
  highs.WriteTo(high, &mask);
}

// A difference is a + ~b + 1, so its carry says that nothing was borrowed.
void AddWithCarry(Call call, bool subtracts, MaskReg& carry, Vector dst, Vector a, Vector b,
                  const MaskReg* carry_in, const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  MaskReg carries;
  unit.Record(VectorClass::kAdd, dst, {&dst.at->lineage, &carries.lineage},
              {unit.Use(call, a.at), unit.Use(call, b.at), unit.Use(call, carry_in),
               unit.Use(call, &mask)});
  Lanes sums = Lanes::Of(a);
  const Lanes addends = Lanes::Of(b);
  for (uint32_t lane = 0; lane < dst.lanes(); ++lane) {
    const uint32_t bit = lane * dst.element_bytes;
    const uint64_t sum = sums[lane] + (subtracts ? addends[lane] ^ 0xFFFFFFFF : addends[lane]) +
                         (carry_in != nullptr ? BitOf(*carry_in, bit) : subtracts);
    sums.Set(lane, sum);
    SetBit(carries, bit, BitOf(mask, bit) && sum >> 32 != 0);
  }
  sums.WriteTo(dst, &mask);
  carry = carries;
}

void CompareLanes(Call call, AscendC::CMPMODE mode, MaskReg& dst, Vector a, SecondOperand b,
                  const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  const MaskReg active = mask;  // It may be `dst`.
  const Followed followed(
      unit.core(),
      [&] {
        Computation computation = Masked(call, Formula::kCompare, a, a.lanes(), &active);
        computation.comparison = mode;
        computation.dst = LanesOf(dst, a.lanes());
        computation.a = LanesOf(a);
        computation.b = LanesOf(b, a);
        return computation;
      },
      &dst.lineage.value);
  MaskReg result;
  unit.Record(VectorClass::kCompare, a, {&result.lineage},
              {unit.Use(call, a.at), unit.Use(call, b.at), unit.Use(call, &mask)});
  const uint32_t lanes = a.lanes();
  if (unit.computes_values()) {
    Lanes second = b.at != nullptr ? Lanes::Of(Alike(a, b.at)) : Lanes::Like(a);
    if (b.at == nullptr) Fill(a.type, second.data(), b.scalar, lanes);
    uint8_t holds[kMaskBits];
    CompareElements(mode, a.type, holds, Lanes::Of(a).data(), second.data(), lanes);
    const uint32_t step = kMaskBits / lanes;
    for (uint32_t lane = 0; lane < lanes; ++lane) SetBit(result, lane * step, holds[lane] != 0);
  }
  for (int word = 0; word < 4; ++word) result.bits[word] &= mask.bits[word];
  dst = result;
}

void SelectLanes(Call call, Vector dst, Register* a, Register* b, const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  const Followed followed = Follow(unit, call, Formula::kSelect, dst, nullptr, LanesOf(a, dst),
                                   LanesOf(b, dst), LanesOf(mask, dst.lanes()));
  unit.Record(VectorClass::kSelect, dst, {&dst.at->lineage},
              {&a->lineage, &b->lineage, unit.Use(call, &mask)});
  if (!unit.computes_values()) return;
  const Lanes chosen = Lanes::Of(Alike(dst, a));
  Lanes result = Lanes::Of(Alike(dst, b));
  const uint32_t lanes = dst.lanes();
  const uint32_t step = kMaskBits / lanes;
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    result.Set(lane, BitOf(mask, lane * step) ? chosen[lane] : result[lane]);
  }
  result.WriteTo(dst);
}

}  // namespace ascsim::reg
