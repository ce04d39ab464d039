// How much scratch the vendor's calls use. Source: the host functions of its toolkit.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/chip.h"

namespace ascsim::library {

constexpr uint64_t CeilDiv(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }
constexpr uint64_t RoundUp(uint64_t value, uint64_t unit) { return CeilDiv(value, unit) * unit; }

// With `least` bytes a call works in small pieces; more than `most` is of no use to it.
struct ScratchBytes {
  constexpr ScratchBytes(uint64_t exactly = 0) : least(exactly), most(exactly) {}
  constexpr ScratchBytes(uint64_t fewest, uint64_t useful)
      : least(fewest), most(std::max(fewest, useful)) {}

  void Give(uint32_t& hosts_most, uint32_t& hosts_least) const {
    hosts_most = most;
    hosts_least = least;
  }

  uint64_t least;
  uint64_t most;
};

// How many temporaries of the source's size a call keeps. Half is widened, so it needs more.
struct ScratchTiles {
  constexpr uint32_t Count(uint32_t element_bytes) const {
    return element_bytes == 4 ? for_float : for_half;
  }
  constexpr ScratchBytes Bytes(uint64_t count, uint32_t element_bytes) const {
    const uint64_t arrays = element_bytes == 4 ? for_float : for_half / halves_per_array;
    return {arrays * kRepeatBytes, Count(element_bytes) * count * element_bytes};
  }
  // For a call that was told that it may, or may not, overwrite its source.
  constexpr ScratchTiles Reusing(bool reuses_source) const {
    return {for_float - (reuses_source && can_reuse_source ? 1 : 0), for_half, false,
            halves_per_array};
  }

  uint32_t for_float = 0;
  uint32_t for_half = 0;
  bool can_reuse_source = false;  // As one of the tiles for float.
  // Two where the least size for half is a repeat of each widened array, not of each tile.
  uint32_t halves_per_array = 1;
};

// On dav-2201. The calls of dav-3510 keep their temporaries in registers.
inline constexpr ScratchTiles kAcosTiles{2, 6};
inline constexpr ScratchTiles kAcoshTiles{1, 2};
inline constexpr ScratchTiles kAsinTiles{2, 6};
inline constexpr ScratchTiles kAsinhTiles{3, 3};
inline constexpr ScratchTiles kAtanTiles{5, 12};
inline constexpr ScratchTiles kAtanhTiles{1, 4};
inline constexpr ScratchTiles kAxpyTiles{0, 4};
inline constexpr ScratchTiles kCeilTiles{1, 2};
inline constexpr ScratchTiles kCosTiles{3, 8, true};
inline constexpr ScratchTiles kCoshTiles{2, 6};
inline constexpr ScratchTiles kDigammaTiles{7, 16, true};
inline constexpr ScratchTiles kErfTiles{3, 8};
inline constexpr ScratchTiles kErfcTiles{7, 16};
inline constexpr ScratchTiles kExpTiles{3, 8, true, 2};
inline constexpr ScratchTiles kFloorTiles{0, 2};
inline constexpr ScratchTiles kFmodTiles{1, 8};
inline constexpr ScratchTiles kFracTiles{0, 4};
inline constexpr ScratchTiles kGeGLUTiles{0, 4};
inline constexpr ScratchTiles kGeluTiles{3, 3};  // Of float, whatever the source's type.
inline constexpr ScratchTiles kHypotTiles{};
inline constexpr ScratchTiles kLgammaTiles{8, 26, true};
inline constexpr ScratchTiles kLogTiles{};
inline constexpr ScratchTiles kLog10Tiles{};
inline constexpr ScratchTiles kLog2Tiles{0, 2, false, 2};
inline constexpr ScratchTiles kReGluTiles{0, 6};
inline constexpr ScratchTiles kRoundTiles{0, 1};
inline constexpr ScratchTiles kSigmoidTiles{1, 1};
inline constexpr ScratchTiles kSignTiles{3, 3};
inline constexpr ScratchTiles kSinTiles{3, 8, true};
inline constexpr ScratchTiles kSinhTiles{1, 4};
inline constexpr ScratchTiles kSwiGLUTiles{0, 6};
inline constexpr ScratchTiles kTanTiles{4, 10};
inline constexpr ScratchTiles kTanhTiles{1, 4};
inline constexpr ScratchTiles kTruncTiles{1, 2};
inline constexpr ScratchTiles kXorTiles{1, 1};

// A scalar base or exponent of 32 bits is spread over one more tile.
constexpr ScratchTiles PowerTiles(bool is_integer, bool has_scalar) {
  return {(is_integer ? 6U : 4U) + (has_scalar ? 1 : 0), 14};
}

// These options of dav-3510 do use scratch, for the whole of their source.
constexpr uint64_t AnyAngleBytes(uint64_t count) {
  return 2 * sizeof(float) * RoundUp(count, 32) + kBlockBytes;
}
constexpr uint64_t DoubleFloatPowerBytes(uint64_t count) { return 3 * sizeof(float) * count; }

}  // namespace ascsim::library
