#include <algorithm>

#include "tiling/tiling_api.h"

namespace AscendC {
namespace {

constexpr uint32_t kSmallestScratchTile = 256;  // One repeat of the vector unit.

// How many temporaries of the source's size a call keeps. Half is widened, so it needs more.
struct ScratchTiles {
  uint32_t for_float;
  uint32_t for_half;

  uint32_t Count(uint32_t element_bytes) const { return element_bytes == 4 ? for_float : for_half; }

  void Bounds(const TensorShape& shape, uint32_t element_bytes, uint32_t& most,
              uint32_t& least) const {
    least = Count(element_bytes) * kSmallestScratchTile;
    most = std::max<uint32_t>(least, Count(element_bytes) * shape.GetShapeSize() * element_bytes);
  }
};

constexpr ScratchTiles kErfTiles{3, 8};
constexpr ScratchTiles kErfcTiles{7, 16};
constexpr ScratchTiles kTanhTiles{1, 4};
constexpr ScratchTiles kSigmoidTiles{1, 1};
constexpr ScratchTiles kGeluTiles{3, 3};

}  // namespace

void GetErfMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, bool /*reuses_source*/,
                         uint32_t& most, uint32_t& least) {
  kErfTiles.Bounds(shape, element_bytes, most, least);
}

void GetErfcMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, bool /*reuses_source*/,
                          uint32_t& most, uint32_t& least) {
  kErfcTiles.Bounds(shape, element_bytes, most, least);
}

void GetTanhMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, bool /*reuses_source*/,
                          uint32_t& most, uint32_t& least) {
  kTanhTiles.Bounds(shape, element_bytes, most, least);
}

void GetSigmoidMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes,
                             bool /*reuses_source*/, uint32_t& most, uint32_t& least) {
  kSigmoidTiles.Bounds(shape, element_bytes, most, least);
}

// Gelu is sized for float32 temporaries whatever the source's type.
void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t /*element_bytes*/, uint32_t& most,
                          uint32_t& least) {
  kGeluTiles.Bounds(shape, sizeof(float), most, least);
}

uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t element_bytes) {
  uint32_t most = 0;
  uint32_t least = 0;
  GetGeluMaxMinTmpSize(shape, element_bytes, most, least);
  return most;
}

uint32_t GetGeluMinTmpSize(const TensorShape& /*shape*/, uint32_t element_bytes) {
  return kGeluTiles.Count(element_bytes) * kSmallestScratchTile;
}

void GetErfTmpBufferFactorSize(uint32_t element_bytes, uint32_t& tiles, uint32_t& extra_bytes) {
  tiles = kErfTiles.Count(element_bytes);
  extra_bytes = 0;
}

void GetErfcTmpBufferFactorSize(uint32_t element_bytes, uint32_t& tiles, uint32_t& extra_bytes) {
  tiles = kErfcTiles.Count(element_bytes);
  extra_bytes = 0;
}

void GetTanhTmpBufferFactorSize(uint32_t element_bytes, uint32_t& tiles, uint32_t& extra_bytes) {
  tiles = kTanhTiles.Count(element_bytes);
  extra_bytes = 0;
}

}  // namespace AscendC
