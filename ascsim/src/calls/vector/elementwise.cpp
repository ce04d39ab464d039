#include "ascsim/membase/elementwise.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "ascsim/membase/select.h"
#include "calls/common/memory_rules.h"
#include "calls/common/type_rules.h"
#include "calls/vector/vector_call.h"
#include "numerics/operations.h"

namespace ascsim {
namespace {

using AscendC::RoundMode;

constexpr size_t kStagedElements = 256;

// Integers always saturate; 16-bit floating types do when CTRL says so.
bool Saturates(Core& core, Type type) {
  if (!IsFloating(type)) return true;
  return type == Type::kHalf && (core.registers().control & CoreRegisters::kNoSaturation) == 0;
}

// A source's elements, or the one value that stands for all of them.
struct SourceValues {
  const std::byte* elements;
  uint64_t scalar;
};

// The rarer shapes: a scalar on the left, or sources of another type than the destination. The
// work is done in the wider type.
void ComputeStaged(Operation operation, Type to, Type from, ArithmeticMode mode, std::byte* dst,
                   SourceValues a, SourceValues b, size_t count) {
  const bool widens = SizeOf(to) > SizeOf(from);
  for (size_t done = 0; done < count; done += kStagedElements) {
    const size_t length = std::min(kStagedElements, count - done);
    uint64_t narrow[kStagedElements];
    uint64_t staged[2][kStagedElements];
    const auto stage = [&](SourceValues source, uint64_t* into) {
      uint64_t* first = widens ? narrow : into;
      if (source.elements == nullptr) {
        Fill(from, first, source.scalar, length);
      } else {
        std::memcpy(first, source.elements + done * SizeOf(from), length * SizeOf(from));
      }
      if (widens) Convert(to, from, RoundMode::CAST_NONE, false, into, first, length);
    };
    stage(a, staged[0]);
    stage(b, staged[1]);
    std::byte* results = dst + done * SizeOf(to);
    if (to == from || widens) {
      Compute(operation, to, mode, results, staged[0], staged[1], length);
    } else {
      Compute(operation, from, mode, staged[0], staged[0], staged[1], length);
      Convert(to, from, RoundMode::CAST_RINT, !IsFloating(to), results, staged[0], length);
    }
  }
}

void Dequantize(float scale, std::byte* dst, const std::byte* src, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    reinterpret_cast<half*>(dst)[i] =
        static_cast<float>(reinterpret_cast<const int32_t*>(src)[i]) * scale;
  }
}

}  // namespace

void Elementwise(Call call, Operation operation, const Extent& extent, const Operand& dst,
                 const Operand& a, const Operand& b, Precision precision) {
  Core& core = Core::Current();
  const bool is_unary = b.kind == Operand::kAbsent;
  const bool has_scalar = a.is_scalar() || b.is_scalar();
  // dav-2201 has these for 16 bits alone, and the vendor's count forms pass it any tensor as that.
  if ((operation == Operation::kAnd || operation == Operation::kOr) && !has_scalar &&
      extent.form != Extent::kRepeat && SizeOf(dst.type) != 2 &&
      !core.features().has_vector_registers) {
    core.Report(
        FindingId::kUnsupportedOnChip, Severity::kWarning, call.where,
        fmt::format("{} of {} counts 16-bit elements on dav-2201", call.name, Name(dst.type)),
        "ReinterpretCast the tensors to uint16_t, and count those");
    const auto as_words = [](Operand operand) {
      operand.type = Type::kUint16;
      return operand;
    };
    return Elementwise(call, operation, extent, as_words(dst), as_words(a), as_words(b), precision);
  }
  RequireOperation(core, call, operation, dst.type, a.type);
  RequireScalarForm(core, call, a, b);

  VectorCall vector(core, call, extent, std::max(SizeOf(dst.type), SizeOf(a.type)));
  vector.Write("dst", dst);
  const OperationRow& row = RowOf(operation);
  if (row.reads_destination()) vector.ReadDestination();
  const int first = a.is_scalar() ? -1 : vector.Read(is_unary || has_scalar ? "src" : "src0", a);
  const int second = is_unary || b.is_scalar() ? -1 : vector.Read(has_scalar ? "src" : "src1", b);
  const uint64_t scalar = vector.ReadScalar("the scalar", a.is_scalar() ? a : b);
  if (!vector.Issue(has_scalar ? row.cost_with_scalar : row.cost, IsFloating(a.type))) return;

  ArithmeticMode mode = core.arithmetic();
  mode.flushes_subnormals &= !precision.keeps_subnormals;
  mode.worst_case &= !precision.is_exact;
  const bool saturates =
      dst.type == Type::kHalf && operation != Operation::kMove && Saturates(core, dst.type);
  const LaneArray held = LaneArray::Scalar(a.type, SizeOf(a.type), scalar);
  Computation computation = vector.Describe(Formula::kElementwise);
  computation.operation = operation;
  computation.dst = vector.LanesOf(0, dst.type);
  computation.a = first < 0 ? held : vector.LanesOf(first, a.type);
  if (!is_unary) computation.b = second < 0 ? held : vector.LanesOf(second, b.type);
  if (row.reads_destination()) computation.c = computation.dst;
  vector.ForEachLaneRange(computation, [&](const Pointers& at, uint64_t /*first*/, size_t count) {
    const SourceValues left{first < 0 ? nullptr : at[first], scalar};
    const SourceValues right{second < 0 ? nullptr : at[second], scalar};
    if (is_unary && has_scalar) {
      Fill(dst.type, at[0], scalar, count);
    } else if (dst.type != a.type || a.is_scalar()) {
      ComputeStaged(operation, dst.type, a.type, mode, at[0], left, right, count);
    } else if (has_scalar) {
      ComputeWithScalar(operation, dst.type, mode, at[0], left.elements, scalar, count);
    } else {
      Compute(operation, dst.type, mode, at[0], left.elements, right.elements, count);
    }
    if (saturates) SaturateHalves(at[0], count);
  });
}

// Unlike every other call, Copy keeps its repeats in counter mode, and counts within each.
void CopyRepeats(Call call, const Extent& extent, const Operand& dst, const Operand& src) {
  if (!Core::Current().registers().mask_counts) {
    return Elementwise(call, Operation::kMove, extent, dst, src);
  }
  const auto repeat_of = [](Operand operand, int32_t repeat) {
    operand.view = operand.view.Advanced(uint64_t{kBlockBytes} * operand.repeat_stride * repeat);
    operand.repeat_stride = operand.block_stride * (kRepeatBytes / kBlockBytes);
    return operand;
  };
  for (int32_t repeat = 0; repeat < extent.count; ++repeat) {
    Elementwise(call, Operation::kMove, extent, repeat_of(dst, repeat), repeat_of(src, repeat));
  }
}

void CastElements(Call call, RoundMode rounding, const Extent& extent, const Operand& dst,
                  const Operand& src) {
  Core& core = Core::Current();
  RequireCast(core, call, dst.type, src.type, rounding);
  if (dst.type == Type::kHalf && src.type == Type::kInt32) {
    core.state().Use(CoreState::kDequantizeScale, call);
  }
  VectorCall vector(core, call, extent, std::max(SizeOf(dst.type), SizeOf(src.type)));
  vector.Write("dst", dst);
  vector.Read("src", src);
  if (!vector.Issue(VectorClass::kCast, IsFloating(dst.type) || IsFloating(src.type))) return;
  const bool dequantizes = dst.type == Type::kHalf && src.type == Type::kInt32;
  Computation computation = vector.Describe(dequantizes ? Formula::kElementwise : Formula::kCast);
  computation.rounding = rounding;
  computation.dst = vector.LanesOf(0, dst.type);
  computation.a = vector.LanesOf(1, src.type);
  if (dequantizes) {
    computation.operation = Operation::kMul;
    computation.b =
        LaneArray::Scalar(Type::kFloat, sizeof(float), BitsOf(core.registers().dequantize_scale));
  }
  vector.ForEachLaneRange(computation, [&](const Pointers& at, uint64_t /*first*/, size_t count) {
    if (dequantizes) {
      return Dequantize(core.registers().dequantize_scale, at[0], at[1], count);
    }
    Convert(dst.type, src.type, rounding, Saturates(core, dst.type), at[0], at[1], count);
    if (dst.type == src.type && !core.features().rounding_keeps_negative_zero) {
      ComputeWithScalar(Operation::kAdd, dst.type, {}, at[0], at[0], 0, count);
    }
  });
}

void CastNibbles(Call call, RoundMode rounding, const Extent& extent, const Operand& dst,
                 const Operand& src) {
  Core& core = Core::Current();
  const bool packs = dst.type == Type::kOther;
  const Operand& nibbles = packs ? dst : src;
  const Operand& halves = packs ? src : dst;
  if (halves.type != Type::kHalf || nibbles.block_stride != 1) {
    NotModelled(
        {"Cast of int4b_t, other than to or from half with a block stride of 1,", call.where});
  }
  RequireCast(core, call, packs ? Type::kInt8 : Type::kHalf, packs ? Type::kHalf : Type::kInt8,
              rounding);
  VectorCall vector(core, call, extent, sizeof(half));
  packs ? vector.Read("src", src) : vector.Write("dst", dst);
  const bool has_strides = extent.form == Extent::kRepeat;
  const uint64_t pitch = has_strides ? nibbles.repeat_stride * kBlockBytes : vector.lanes() / 2;
  auto* bytes = reinterpret_cast<uint8_t*>(
      vector.Touch(packs ? "dst" : "src", nibbles.view, packs,
                   ((has_strides ? vector.Width(0) : vector.span()) + 1) / 2, kBlockBytes,
                   has_strides ? vector.repeats() : 1, pitch));
  if (!vector.Issue(VectorClass::kCast, true)) return;
  for (uint32_t repeat = 0; repeat < vector.repeats(); ++repeat) {
    auto* values = reinterpret_cast<half*>(vector.Load(repeat)[0]);
    for (uint32_t lane = 0; lane < vector.Width(repeat); ++lane) {
      if (!vector.IsActive(lane)) continue;
      uint8_t& byte = bytes[repeat * pitch + lane / 2];
      const uint32_t shift = lane % 2 * 4;
      if (packs) {
        int16_t whole = 0;
        Convert(Type::kInt16, Type::kHalf, rounding, true, &whole, &values[lane], 1);
        byte = (byte & ~(0xF << shift)) | (std::clamp<int>(whole, -8, 7) & 0xF) << shift;
      } else {
        values[lane] = ((byte >> shift & 0xF) ^ 8) - 8;
      }
    }
    vector.Store(repeat);
  }
}

void SetDequantizeScale(float scale) {
  Core& core = Core::Current();
  core.registers().dequantize_scale = scale;
  core.state().Set(CoreState::kDequantizeScale, {"SetDeqScale", core.last_line()});
}

uint64_t ConvertScalar(Type to, Type from, RoundMode rounding, uint64_t bits) {
  uint64_t result = 0;
  Convert(to, from, rounding, !IsFloating(to), &result, &bits, 1);
  return result;
}

void Assign(const Operand& dst, const TensorExpression& expression) {
  if (expression.compares) {
    const Operand& a = expression.a;
    return CompareLanes(expression.call, expression.mode, Counted(a.view.bytes / SizeOf(a.type)),
                        &dst.view, a, expression.b);
  }
  Elementwise(expression.call, expression.operation, Counted(dst.view.bytes / SizeOf(dst.type)),
              dst, expression.a, expression.b);
}

}  // namespace ascsim
