// One product as the kernel has set it up, which is all that the cube core needs to know of it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ascsim/matmul/object.h"

namespace ascsim::matmul {

constexpr uint32_t PartsOf(uint32_t length, uint32_t part) { return (length + part - 1) / part; }

// What is left of `length` for part number `index`.
constexpr uint32_t LengthOfPart(uint32_t length, uint32_t part, uint32_t index) {
  return length - index * part < part ? length - index * part : part;
}

struct Matrix : Place {
  bool is_transposed = false;
  // Of the whole matrix that it is part of, as that is stored. Zero: from the problem's shape.
  uint64_t rows = 0;
  uint64_t columns = 0;
};

struct Problem {
  const Matrix& operator[](Input input) const { return inputs[static_cast<size_t>(input)]; }
  Matrix& operator[](Input input) { return inputs[static_cast<size_t>(input)]; }

  const Description* description = nullptr;
  TCubeTiling tiling;  // With the shapes that the kernel has set since.
  uint64_t c_columns = 0;
  std::array<Matrix, static_cast<size_t>(Input::kSparseIndices) + 1> inputs;
  std::optional<uint64_t> scale;
  uint64_t info = 0;  // These two are for the kernel's own copy functions.
  uint64_t data = 0;
  std::optional<bool> hf32;
  bool hf32_ties_go_to_zero = false;
  uint64_t serial = 0;  // What is in L1 may be used again until this changes.
};

// One base block of C.
struct Tile {
  uint32_t m;  // These count base blocks.
  uint32_t n;
  uint32_t first_k;
  uint32_t end_k;
  uint32_t rows;
  uint32_t columns;
};

}  // namespace ascsim::matmul
