// Mmad. Products of 16-bit values are exact in float32, and are added to the result in order of k.
// A card may group the additions otherwise, so last bits can differ.
#include "ascsim/cube/product.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "calls/cube/fractals.h"
#include "core/block_memory.h"
#include "numerics/vectorized.h"

namespace ascsim {
namespace {

constexpr size_t kSide = kFractalRows;
constexpr size_t kFractalElements = kSide * kSide;

struct Operands {
  const float* left;
  size_t left_row_stride;    // Between fractals, down the rows...
  size_t left_depth_stride;  // ...and along k.
  const float* right;        // Each fractal by rows of k.
  float* results;
  ProductWork fractals;
  size_t k;
};

// Four rows of one result fractal, which stay in registers.
inline void AddFourRows(const Operands& operands, const float* left, const float* right,
                        float* results) {
  // Loaded with memcpy: GCC and Clang share no way to declare an unaligned vector.
  using Half [[gnu::vector_size(32)]] = float;
  static_assert(sizeof(Half) == kSide / 2 * sizeof(float));
  constexpr size_t kHalves = 8;
  Half sums[kHalves];
#pragma GCC unroll 8
  for (size_t i = 0; i < kHalves; ++i) std::memcpy(&sums[i], results + i * kSide / 2, sizeof(Half));
  for (size_t done = 0; done < operands.k; done += kSide) {
    for (size_t k = 0; k < std::min(kSide, operands.k - done); ++k) {
#pragma GCC unroll 8
      for (size_t i = 0; i < kHalves; ++i) {
        Half half_row;
        std::memcpy(&half_row, right + k * kSide + i % 2 * kSide / 2, sizeof(Half));
        sums[i] += half_row * left[i / 2 * kSide + k];
      }
    }
    left += operands.left_depth_stride;
    right += operands.fractals.n * kFractalElements;
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < kHalves; ++i) std::memcpy(results + i * kSide / 2, &sums[i], sizeof(Half));
}

void AddProduct(const Operands& operands) {
  const auto loop = [&] {
    float* results = operands.results;
    for (size_t column = 0; column < operands.fractals.n; ++column) {
      for (size_t row = 0; row < operands.fractals.m * kSide; row += 4, results += 4 * kSide) {
        const size_t left = row / kSide * operands.left_row_stride + row % kSide * kSide;
        AddFourRows(operands, operands.left + left, operands.right + column * kFractalElements,
                    results);
      }
    }
  };
#if defined(__x86_64__)
  if (HasAvx2()) return RunWithAvx2(loop);
#endif
  loop();
}

const float* Widened(Core& core, const Access& access, Type type, std::vector<float>& room) {
  const size_t count = access.run_bytes / 2;
  room.resize(std::max(room.size(), count + kFractalElements));
  Widen(type == Type::kHalf, room.data(),
        reinterpret_cast<const uint16_t*>(core.Memory(access.space) + access.address), count);
  return room.data();
}

void TransposeFractals(std::vector<float>& values, size_t count) {
  for (float* fractal = values.data(); count-- > 0; fractal += kFractalElements) {
    for (size_t row = 1; row < kSide; ++row) {
      for (size_t column = 0; column < row; ++column) {
        std::swap(fractal[row * kSide + column], fractal[column * kSide + row]);
      }
    }
  }
}

}  // namespace

void Multiply(Call call, const Operand& dst, const Operand& left, const Operand& right,
              const AscendC::MmadParams& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube) || params.m == 0 || params.n == 0 || params.k == 0) return;
  if (dst.type != Type::kFloat || left.type != right.type ||
      (left.type != Type::kHalf && left.type != Type::kBfloat16)) {
    NotModelled({"Mmad of other than half or bfloat16_t into float", call.where});
  }
  if (params.cmatrixSource) NotModelled({"Mmad with a bias", call.where});
  RequireRange(call, "m", params.m, 0, 4095);
  RequireRange(call, "n", params.n, 0, 4095);
  RequireRange(call, "k", params.k, 0, 4095);

  const ProductWork fractals{FractalsFor(params.m), FractalsFor(params.n), FractalsFor(params.k)};
  // A single row is read as a plain vector.
  const bool is_vector = params.m == 1 && !(core.features().can_disable_gemv && params.disableGemv);
  const auto dense = [&](const char* name, Space space, const Operand& operand, uint64_t bytes) {
    return GridIn(core, call, name, space == Space::kL0C, space, operand.view, 0, bytes, {1, 0});
  };
  const uint64_t depth_bytes = uint64_t{fractals.k} * kFractalBytes;
  const Access accesses[] = {
      dense("dst", Space::kL0C, dst, uint64_t{fractals.m} * fractals.n * kResultFractalBytes),
      dense("fm", Space::kL0A, left, is_vector ? depth_bytes / kSide : depth_bytes * fractals.m),
      dense("filter", Space::kL0B, right, depth_bytes * fractals.n)};
  PassUnitFlags(core, call, accesses[0], params.unitFlag);
  Instruction instruction = InstructionOf(call, InstructionKind::kProduct, Pipe::kCube);
  instruction.accesses = accesses;
  instruction.product = fractals;
  instruction.unit_flag = params.unitFlag;
  core.Issue(instruction);
  if (!core.computes_values()) return;

  thread_local std::vector<float> left_values;
  thread_local std::vector<float> right_values;
  Operands operands{Widened(core, accesses[1], left.type, left_values),
                    fractals.k * kFractalElements,
                    is_vector ? kSide : kFractalElements,
                    Widened(core, accesses[2], right.type, right_values),
                    reinterpret_cast<float*>(core.Memory(Space::kL0C) + dst.view.address),
                    fractals,
                    params.k};
  if (core.features().left_operand_is_nz && !is_vector) {
    operands.left_row_stride = kFractalElements;
    operands.left_depth_stride = fractals.m * kFractalElements;
  }
  TransposeFractals(right_values, size_t{fractals.k} * fractals.n);
  if (params.cmatrixInitVal && !params.isBias) {
    std::memset(operands.results, 0, accesses[0].run_bytes);
  }
  AddProduct(operands);
}

}  // namespace ascsim
