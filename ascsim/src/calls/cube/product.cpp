// Mmad. Each product is taken in float32, where those of narrower types are exact, and is added to
// the result in order of k. A card may group the additions otherwise, so last bits can differ.
#include "ascsim/cube/product.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "calls/cube/fractals.h"
#include "calls/cube/state.h"
#include "numerics/narrow_floats.h"
#include "numerics/vectorized.h"

namespace ascsim {
namespace {

using enum CubeType;

constexpr size_t kSide = kFractalRows;
constexpr size_t kSquare = kSide * kSide;
constexpr uint32_t kMicroscaleGroup = 32;

// Both operands in squares of 16 x 16 sums. Integers are unsigned, so that they wrap.
template <class Sum>
struct Squares {
  const Sum* left;   // By rows of squares.
  const Sum* right;  // By squares along k, each by rows of k.
  Sum* results;
  uint32_t rows;  // These two in squares.
  uint32_t columns;
  uint32_t k;
};

// Four rows of one result fractal, which stay in registers.
template <class Sum>
inline void AddFourRows(const Squares<Sum>& squares, const Sum* left, const Sum* right,
                        Sum* results) {
  // Loaded with memcpy: GCC and Clang share no way to declare an unaligned vector.
  using Half [[gnu::vector_size(32)]] = Sum;
  static_assert(sizeof(Half) == kSide / 2 * sizeof(Sum));
  constexpr size_t kHalves = 8;
  Half sums[kHalves];
#pragma GCC unroll 8
  for (size_t i = 0; i < kHalves; ++i) std::memcpy(&sums[i], results + i * kSide / 2, sizeof(Half));
  for (size_t done = 0; done < squares.k; done += kSide) {
    for (size_t k = 0; k < std::min<size_t>(kSide, squares.k - done); ++k) {
#pragma GCC unroll 8
      for (size_t i = 0; i < kHalves; ++i) {
        Half half_row;
        std::memcpy(&half_row, right + k * kSide + i % 2 * kSide / 2, sizeof(Half));
        sums[i] += half_row * left[i / 2 * kSide + k];
      }
    }
    left += kSquare;
    right += squares.columns * kSquare;
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < kHalves; ++i) std::memcpy(results + i * kSide / 2, &sums[i], sizeof(Half));
}

template <class Sum>
void AddProduct(const Squares<Sum>& squares) {
  const auto loop = [&] {
    Sum* results = squares.results;
    for (size_t column = 0; column < squares.columns; ++column) {
      for (size_t row = 0; row < squares.rows * kSide; row += 4, results += 4 * kSide) {
        const size_t left = row / kSide * FractalsFor(squares.k) * kSquare + row % kSide * kSide;
        AddFourRows(squares, squares.left + left, squares.right + column * kSquare, results);
      }
    }
  };
#if defined(__x86_64__)
  if (HasAvx2()) return RunWithAvx2(loop);
#endif
  loop();
}

uint32_t CodeAt(const std::byte* bytes, uint32_t bits, size_t index) {
  const auto byte = static_cast<uint32_t>(bytes[index * bits / 8]);
  return bits == 8 ? byte : byte >> (index % 2 * 4) & 0xF;
}

void Decode(CubeElement element, uint32_t* values, const std::byte* bytes, size_t count) {
  const uint32_t sign = 1U << (element.bits - 1);
  for (size_t i = 0; i < count; ++i) values[i] = (CodeAt(bytes, element.bits, i) ^ sign) - sign;
}

template <float (*kDecode)(uint32_t)>
const std::array<float, 256>& TableOf() {
  static const std::array<float, 256> table = [] {
    std::array<float, 256> values{};
    for (uint32_t code = 0; code < values.size(); ++code) values[code] = kDecode(code);
    return values;
  }();
  return table;
}

void Decode(CubeElement element, float* values, const std::byte* bytes, size_t count) {
  if (element.bits == 32) {
    std::memcpy(values, bytes, count * sizeof(float));
  } else if (element.bits == 16) {
    Widen(element.type == kHalf, values, reinterpret_cast<const uint16_t*>(bytes), count);
  } else {
    const std::array<float, 256>& table = element.type == kE4m3   ? TableOf<DecodeE4m3>()
                                          : element.type == kE5m2 ? TableOf<DecodeE5m2>()
                                          : element.type == kE2m1 ? TableOf<DecodeE2m1>()
                                          : element.type == kE1m2 ? TableOf<DecodeE1m2>()
                                                                  : TableOf<DecodeHifloat8>();
    for (size_t i = 0; i < count; ++i) values[i] = table[CodeAt(bytes, element.bits, i)];
  }
}

float RoundedToHf32(float value, uint32_t fraction_bits, bool ties_go_to_even) {
  if (!std::isfinite(value)) return value;
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t dropped = 23 - fraction_bits;
  const uint32_t tie = ties_go_to_even ? bits >> dropped & 1 : 0;
  return std::bit_cast<float>((bits + (1U << (dropped - 1)) - 1 + tie) >> dropped << dropped);
}

// An operand in L0A or L0B. In both, a row of a fractal runs along k.
struct Side {
  bool is_right;
  const CubeOperand& operand;
  uint32_t fractals;        // Along m or n...
  uint32_t strips;          // ...and along k.
  uint32_t fractal_stride;  // These two in fractals.
  uint32_t strip_stride;
  bool is_vector = false;  // One row, with its strips next to each other.

  Access In(Core& core, Call call) const {
    const uint64_t last = (fractals - 1) * fractal_stride + (strips - 1) * strip_stride;
    return GridIn(core, call, is_right ? "filter" : "fm", false, space(), operand.view, 0,
                  is_vector ? uint64_t{strips} * kBlockBytes : (last + 1) * kFractalBytes, {1, 0});
  }
  Space space() const { return is_right ? Space::kL0B : Space::kL0A; }
};

// What HF32 and microscaling do to the values of one fractal.
void Adjust(const Core& core, const Side& side, ProductForm form, uint32_t k, uint32_t fractal,
            uint32_t strip, float* values) {
  const CubeState& state = CubeStateOf(core);
  const uint32_t columns = ColumnsOfFractal(side.operand.bits);
  if (side.operand.type == kFloat && state.rounds_to_hf32) {
    for (uint32_t i = 0; i < kSide * columns; ++i) {
      values[i] =
          RoundedToHf32(values[i], core.features().hf32_fraction_bits, state.hf32_ties_go_to_even);
    }
  }
  if (form != ProductForm::kMicroscaled) return;
  const auto& scales = state.microscales[side.is_right ? 1 : 0];
  const uint32_t pairs = (k + 2 * kMicroscaleGroup - 1) / (2 * kMicroscaleGroup);
  for (uint32_t i = 0; i < kSide * columns; ++i) {
    const uint32_t group = (strip * columns + i % columns) / kMicroscaleGroup;
    const uint32_t at = side.operand.view.address / kBytesPerMicroscale +
                        (fractal * pairs + group / 2) * kBlockBytes + i / columns * 2 + group % 2;
    values[i] *= TableOf<DecodeE8m0>()[scales[at % scales.size()]];
  }
}

// Gives the operand as Squares wants it.
template <class Sum>
const Sum* Unpack(const Core& core, const Side& side, ProductForm form, uint32_t k,
                  std::vector<Sum>& room) {
  const uint32_t columns = ColumnsOfFractal(side.operand.bits);
  const uint32_t depth = FractalsFor(k);
  const bool is_sparse = form == ProductForm::kSparse && side.is_right;
  room.resize(std::max(room.size(), size_t{side.fractals} * depth * kSquare));
  if (is_sparse) std::ranges::fill(room, 0);
  Sum values[kSide * ColumnsOfFractal(4)] = {};
  for (uint32_t fractal = 0; fractal < side.fractals; ++fractal) {
    const auto square_at = [&](uint32_t at) {
      return &room[(side.is_right ? at / kSide * side.fractals + fractal
                                  : fractal * depth + at / kSide) *
                   kSquare];
    };
    for (uint32_t strip = 0; strip < side.strips; ++strip) {
      const uint32_t address =
          side.operand.view.address +
          (side.is_vector
               ? strip * kBlockBytes
               : (fractal * side.fractal_stride + strip * side.strip_stride) * kFractalBytes);
      Decode(side.operand, values, core.Memory(side.space()) + address,
             side.is_vector ? columns : kSide * columns);
      if constexpr (std::is_same_v<Sum, float>) Adjust(core, side, form, k, fractal, strip, values);
      if (is_sparse) {
        const uint8_t* indices = &CubeStateOf(core).sparse_indices[address / kBytesPerSparseIndex];
        for (uint32_t i = 0; i < kSide * columns; ++i) {
          const uint32_t kept = strip * columns + i % columns;
          const uint32_t at = kept / 2 * 4 + kept % 2 + (indices[i / 4] >> (i % 4 * 2) & 3);
          if (at < k) square_at(at)[at % kSide * kSide + i / columns] += values[i];
        }
        continue;
      }
      const uint32_t run = std::min<uint32_t>(columns, kSide);
      for (uint32_t first = 0; first < columns && strip * columns + first < k; first += run) {
        const uint32_t at = strip * columns + first;
        Sum* square = square_at(at);
        for (uint32_t row = 0; row < kSide; ++row) {
          const Sum* from = values + row * columns + first;
          if (!side.is_right) std::copy_n(from, run, square + row * kSide + at % kSide);
          for (uint32_t i = 0; i < run && side.is_right; ++i) {
            square[(at % kSide + i) * kSide + row] = from[i];
          }
        }
      }
    }
  }
  return room.data();
}

template <class Sum>
void AddProduct(const Core& core, ProductForm form, const Side& left, const Side& right, uint32_t k,
                std::byte* results) {
  thread_local std::vector<Sum> left_values;
  thread_local std::vector<Sum> right_values;
  AddProduct<Sum>({Unpack(core, left, form, k, left_values),
                   Unpack(core, right, form, k, right_values), reinterpret_cast<Sum*>(results),
                   left.fractals, right.fractals, k});
}

bool HasProduct(const Features& features, ProductForm form, CubeType sum, CubeType left,
                CubeType right) {
  const auto both = [&](CubeType a, CubeType b) {
    return (left == a || left == b) && (right == a || right == b);
  };
  const bool is_narrow_float = features.has_narrow_float_products && sum == kFloat;
  switch (form) {
    case ProductForm::kSparse:
      return features.has_int4_and_sparse_products && sum == kInt32 && both(kInt8, kInt8);
    case ProductForm::kMicroscaled:
      return is_narrow_float && (both(kE4m3, kE5m2) || both(kE2m1, kE1m2));
    case ProductForm::kPlain:
      break;
  }
  if (is_narrow_float && (both(kE4m3, kE5m2) || both(kHifloat8, kHifloat8))) return true;
  if (left != right) return false;
  if (sum == kInt32)
    return left == kInt8 || (left == kInt4 && features.has_int4_and_sparse_products);
  return sum == kFloat && (left == kHalf || left == kBfloat16 || left == kFloat);
}

// How much of k the cube takes in one cycle.
uint32_t DepthOfPass(const Core& core, CubeElement element) {
  if (element.type == kFloat && !CubeStateOf(core).rounds_to_hf32) {
    return core.features().float_depth_per_pass;
  }
  return ColumnsOfFractal(element.bits);
}

}  // namespace

void Multiply(Call call, ProductForm form, const CubeOperand& dst, const CubeOperand& left,
              const CubeOperand& right, const LocalView* bias, const AscendC::MmadParams& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube) || params.m == 0 || params.n == 0 || params.k == 0) return;
  const Features& features = core.features();
  if (!HasProduct(features, form, dst.type, left.type, right.type)) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} cannot multiply {} by {} into {} on {}", call.name, Name(left.type),
                     Name(right.type), Name(dst.type), core.chip().name),
         "floating types add up in float, and int8_t in int32_t");
  }
  if (left.type == kFloat) core.state().Use(CoreState::kHf32, call);
  if (left.type == kFloat && CubeStateOf(core).rounds_to_hf32)
    core.state().Use(CoreState::kHf32Ties, call);
  RequireRange(call, "m", params.m, 0, 4095);
  RequireRange(call, "n", params.n, 0, 4095);
  RequireRange(call, "k", params.k, 0, 4095);

  const uint32_t rows = FractalsFor(params.m);
  const uint32_t columns = FractalsFor(params.n);
  const uint32_t strips = StripsFor(params.k, left.bits);
  Side a{false, left, rows, strips, 1, rows};
  if (!features.left_operand_is_nz) {
    a.fractal_stride = left.type == kFloat && params.kDirectionAlign ? RoundUp(strips, 2) : strips;
    a.strip_stride = 1;
  }
  a.is_vector = params.m == 1 && !(features.can_disable_gemv && params.disableGemv);
  const Side b{
      true,    right,
      columns, form == ProductForm::kSparse ? StripsFor((params.k + 1) / 2, right.bits) : strips,
      1,       columns};

  const uint64_t result_bytes = uint64_t{rows} * columns * kResultFractalBytes;
  Access accesses[] = {
      GridIn(core, call, "dst", true, Space::kL0C, dst.view, 0, result_bytes, {1, 0}),
      a.In(core, call),
      b.In(core, call),
      {}};
  const bool starts_from_zero = params.cmatrixInitVal && !params.isBias;
  const bool has_bias = !starts_from_zero && (bias != nullptr || params.cmatrixSource);
  const bool is_bias_whole = bias != nullptr && SpaceOf(bias->position) == Space::kL0C;
  constexpr uint32_t kRowBytes = kSide * sizeof(float);
  if (has_bias) {
    const LocalView table{0, 0, LocalView::kUnknownLimit, -1, AscendC::TPosition::C2};
    accesses[3] = GridIn(core, call, "bias", false, is_bias_whole ? Space::kL0C : Space::kBias,
                         bias != nullptr ? *bias : table, 0,
                         is_bias_whole ? result_bytes : columns * kRowBytes, {1, 0});
  }
  PassUnitFlags(core, call, accesses[0], params.unitFlag);
  Instruction instruction = InstructionOf(call, InstructionKind::kProduct, Pipe::kCube);
  instruction.accesses = std::span(accesses).first(has_bias ? 4 : 3);
  instruction.product = {rows, columns,
                         strips * ColumnsOfFractal(left.bits) / DepthOfPass(core, left)};
  instruction.unit_flag = params.unitFlag;
  core.Issue(instruction);
  if (!core.computes_values()) return;

  std::byte* results = core.Memory(Space::kL0C) + dst.view.address;
  if (starts_from_zero) {
    std::memset(results, 0, result_bytes);
  } else if (has_bias && is_bias_whole) {
    std::memmove(results, core.Memory(Space::kL0C) + accesses[3].address, result_bytes);
  } else if (has_bias) {
    for (uint64_t row = 0; row < result_bytes / kRowBytes; ++row) {
      std::memcpy(
          results + row * kRowBytes,
          core.Memory(Space::kBias) + accesses[3].address + row / (rows * kSide) * kRowBytes,
          kRowBytes);
    }
  }
  if (dst.type == kFloat) return AddProduct<float>(core, form, a, b, params.k, results);
  AddProduct<uint32_t>(core, form, a, b, params.k, results);
}

void SetHf32(Call call, bool is_on) {
  ChangeCubeState(call, CoreState::kHf32, !is_on,
                  [&](CubeState& state) { state.rounds_to_hf32 = is_on; });
}

void SetHf32Ties(Call call, bool go_to_even) {
  ChangeCubeState(call, CoreState::kHf32Ties, go_to_even,
                  [&](CubeState& state) { state.hf32_ties_go_to_even = go_to_even; });
}

}  // namespace ascsim
