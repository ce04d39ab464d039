#include "calls/cube/quantization.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "calls/common/type_rules.h"
#include "calls/cube/fractals.h"

namespace ascsim {
namespace {

using enum CubeType;

struct Mode {
  QuantMode_t mode;
  CubeType from;
  CubeType to;  // kInt8 stands for uint8_t too.
  Scaling scaling;
  bool needs_3510 = false;
};

constexpr Mode kModes[] = {
    {NoQuant, kFloat, kFloat, Scaling::kNone},
    {NoQuant, kInt32, kInt32, Scaling::kNone},
    {F322F16, kFloat, kHalf, Scaling::kNone},
    {F322BF16, kFloat, kBfloat16, Scaling::kNone},
    {DEQF16, kInt32, kHalf, Scaling::kOne},
    {VDEQF16, kInt32, kHalf, Scaling::kByColumn},
    {QF322B8_PRE, kFloat, kInt8, Scaling::kOne},
    {VQF322B8_PRE, kFloat, kInt8, Scaling::kByColumn},
    {REQ8, kInt32, kInt8, Scaling::kOne},
    {VREQ8, kInt32, kInt8, Scaling::kByColumn},
    {QS322BF16_PRE, kInt32, kBfloat16, Scaling::kOne, true},
    {VQS322BF16_PRE, kInt32, kBfloat16, Scaling::kByColumn, true},
    {QF322F16_PRE, kFloat, kHalf, Scaling::kOne, true},
    {VQF322F16_PRE, kFloat, kHalf, Scaling::kByColumn, true},
    {QF322BF16_PRE, kFloat, kBfloat16, Scaling::kOne, true},
    {VQF322BF16_PRE, kFloat, kBfloat16, Scaling::kByColumn, true},
    {QF322F32_PRE, kFloat, kFloat, Scaling::kOne, true},
    {VQF322F32_PRE, kFloat, kFloat, Scaling::kByColumn, true},
};

bool Converts(const Mode& mode, CubeType from, CubeType to) {
  return mode.from == from && mode.to == (to == kUint8 ? kInt8 : to);
}

// The fields of a 64-bit scale.
struct Scale {
  uint64_t bits;

  // A float of which only 10 fraction bits count.
  float factor() const { return std::bit_cast<float>(static_cast<uint32_t>(bits) & 0xFFFFE000U); }
  int shift() const { return (bits >> 36 & 1) != 0 ? static_cast<int>(bits >> 32 & 0xF) + 1 : 0; }
  int offset() const { return static_cast<int>((bits >> 37 & 0x1FF) ^ 0x100) - 0x100; }
  bool is_signed() const { return (bits >> 46 & 1) != 0; }
};

std::byte ToByte(float value, Scale scale) {
  const float rounded = std::isnan(value) ? 0 : std::nearbyint(std::clamp(value, -256.F, 255.F));
  const int lowest = scale.is_signed() ? -128 : 0;
  return static_cast<std::byte>(
      std::clamp(static_cast<int>(rounded) + scale.offset(), lowest, lowest + 255));
}

}  // namespace

std::optional<QuantMode_t> ModeFor(CubeType from, CubeType to, Scaling scaling) {
  const Mode* found = std::ranges::find_if(kModes, [&](const Mode& mode) {
    return Converts(mode, from, to) && mode.scaling == scaling;
  });
  return found == std::end(kModes) ? std::nullopt : std::optional(found->mode);
}

Scaling ScalingOf(QuantMode_t mode) {
  const Mode* found = std::ranges::find(kModes, mode, &Mode::mode);
  return found == std::end(kModes) ? Scaling::kNone : found->scaling;
}

Quantizer::Quantizer(const Core& core, Call call, CubeType from, const ResultMove& move)
    : move_(move),
      from_(from),
      saturates_((core.registers().control & CoreRegisters::kNoSaturation) == 0),
      shifts_(core.features().scales_shift_results) {
  const Mode* found = std::ranges::find_if(kModes, [&](const Mode& mode) {
    return mode.mode == move.shape.quantPre && Converts(mode, from, move.element.type);
  });
  if (found == std::end(kModes)) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("this quantPre does not make {} turn {} into the {} that dst holds", call.name,
                     Name(from), Name(move.element.type)),
         "set quantPre to NoQuant for the same type, F322F16 for half, F322BF16 for bfloat16_t, or "
         "DEQF16 for half from int32_t");
  }
  if (found->needs_3510) Require3510(core, call, " with this conversion");
  scaling_ = found->scaling;
}

std::optional<size_t> Quantizer::Convert(std::byte* results, const std::byte* sums, uint32_t column,
                                         size_t count) const {
  const CubeType to = move_.element.type;
  const bool applies_relu = move_.shape.reluEn;
  int32_t words[kFractalRows];
  std::memcpy(words, sums, count * sizeof(int32_t));
  if (to == kInt32) {
    for (size_t i = 0; i < count && applies_relu; ++i) words[i] = std::max(words[i], 0);
    std::memcpy(results, words, count * sizeof(int32_t));
    return std::nullopt;
  }

  float values[kFractalRows];
  for (size_t i = 0; i < count; ++i) {
    values[i] = from_ == kFloat ? std::bit_cast<float>(words[i]) : static_cast<float>(words[i]);
    if (applies_relu && values[i] < 0) values[i] = 0;
  }
  for (size_t i = 0; i < count && scaling_ != Scaling::kNone; ++i) {
    Scale scale{move_.shape.deqScalar};
    if (scales_ != nullptr)
      std::memcpy(&scale, scales_ + (column + i) * sizeof scale, sizeof scale);
    if (from_ == kInt32 && shifts_ && scale.shift() != 0 && values[i] != 0) {
      values[i] = static_cast<float>(std::clamp(words[i] >> scale.shift(), INT16_MIN, INT16_MAX));
    }
    values[i] *= scale.factor();
    if (move_.element.bits == 8) results[i] = ToByte(values[i], scale);
  }
  if (to == kFloat) {
    std::memcpy(results, values, count * sizeof(float));
  } else if (move_.element.bits == 16) {
    ascsim::Convert(to == kHalf ? Type::kHalf : Type::kBfloat16, Type::kFloat,
                    AscendC::RoundMode::CAST_RINT, saturates_, results, values, count);
  }

  // Poison is a NaN whose leading bits survive a product. It is made whole again, so that it is
  // known for what it is wherever it goes.
  std::optional<size_t> poison;
  const size_t bytes = move_.element.bits / 8;
  for (size_t i = count; from_ == kFloat && i-- > 0;) {
    if (static_cast<uint32_t>(words[i]) >> 16 != 0xFFFF) continue;
    poison = i * bytes;
    std::fill_n(results + i * bytes, bytes, kPoison);
  }
  return poison;
}

}  // namespace ascsim
