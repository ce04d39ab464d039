// Moving a matrix of fractals, as every form of LoadData does.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "calls/cube/fractals.h"

namespace ascsim {

// `from` and `to` take a row and a column of fractals, and give where that fractal lies.
template <class From, class To>
void CopyFractals(uint32_t rows, uint32_t columns, From from, To to) {
  for (uint32_t row = 0; row < rows; ++row) {
    for (uint32_t column = 0; column < columns; ++column) {
      std::memcpy(to(row, column), from(row, column), kFractalBytes);
    }
  }
}

template <uint32_t kBits>
void CopyElement(std::byte* to, uint32_t to_index, const std::byte* from, uint32_t from_index) {
  if constexpr (kBits == 4) {
    const std::byte value = from[from_index / 2] >> (from_index % 2 * 4) & std::byte{0xF};
    const uint32_t shift = to_index % 2 * 4;
    to[to_index / 2] = (to[to_index / 2] & ~(std::byte{0xF} << shift)) | value << shift;
  } else {
    std::memcpy(to + to_index * (kBits / 8), from + from_index * (kBits / 8), kBits / 8);
  }
}

template <uint32_t kBits, class From, class To>
void TransposeFractals(uint32_t rows, uint32_t columns, From from, To to) {
  constexpr uint32_t kColumns = ColumnsOfFractal(kBits);
  constexpr uint32_t kRun = std::min(kColumns, kFractalRows);  // Stays within both fractals.
  for (uint32_t first_row = 0; first_row < rows * kFractalRows; first_row += kRun) {
    for (uint32_t first_column = 0; first_column < columns * kColumns; first_column += kRun) {
      const std::byte* source = from(first_row / kFractalRows, first_column / kColumns);
      std::byte* target = to(first_column / kFractalRows, first_row / kColumns);
      const uint32_t source_start = first_row % kFractalRows * kColumns + first_column % kColumns;
      const uint32_t target_start = first_column % kFractalRows * kColumns + first_row % kColumns;
      for (uint32_t i = 0; i < kRun; ++i) {
        for (uint32_t j = 0; j < kRun; ++j) {
          CopyElement<kBits>(target, target_start + j * kColumns + i, source,
                             source_start + i * kColumns + j);
        }
      }
    }
  }
}

// `rows` and `columns` count the source's fractals. `to` is asked about those of its transpose.
template <class From, class To>
void TransposeFractals(uint32_t bits, uint32_t rows, uint32_t columns, From from, To to) {
  if (bits == 4) return TransposeFractals<4>(rows, columns, from, to);
  if (bits == 8) return TransposeFractals<8>(rows, columns, from, to);
  if (bits == 16) return TransposeFractals<16>(rows, columns, from, to);
  TransposeFractals<32>(rows, columns, from, to);
}

// A matrix of fractals that lie at regular strides. Strides are in bytes.
struct FractalGrid {
  Axis rows;
  Axis columns;
  uint64_t offset = 0;

  Access In(Core& core, Call call, bool is_write, Space space, const LocalView& view) const {
    return GridIn(core, call, is_write ? "dst" : "src", is_write, space, view, offset,
                  kFractalBytes, rows, columns);
  }
  auto At(std::byte* start) const {
    return [start, *this](uint32_t row, uint32_t column) {
      return start + row * rows.stride + column * columns.stride;
    };
  }
};

inline Space OperandSpaceOf(const LocalView& dst) {
  return SpaceOf(dst.position) == Space::kL0B ? Space::kL0B : Space::kL0A;
}

}  // namespace ascsim
