#pragma once

#include <cstdint>

#include "ascsim/matmul/cube_tiling.h"

// Of A and B, then of C.
enum class Types : uint8_t { kHalfToFloat, kBfloat16, kFloat, kInt8ToInt32, kInt8ToHalf };

enum class Form : uint8_t {
  // On the cube core, or from vector cores.
  kAll,
  kEachBlock,
  kTwiceWithAtomics,
  kHalvesOfK,  // Which add up in L0C.
  // From vector cores only.
  kAllThenWait,
  kEachBlockToUnified,
  kAheadToUnified,
  kLeftFromUnified,
  kLeftFromL1,
  kBatchOfTwo,  // The second A follows the first, and they share B.
  // Mistakes.
  kResultBeforeIterate,
  kWaitForNothing,
  kReadBeforeWait,
};

struct Job {
  TCubeTiling tiling;
  Form form;
  bool transposes_a;
  bool transposes_b;
};

struct Arrays {
  uint8_t *a, *b, *bias, *c, *workspace;
};

extern const char* const kChip;
inline constexpr float kScale = 0.25;  // Of kInt8ToHalf.
inline constexpr uint32_t kScaleBits = 0x3E800000;

void Launch(Types types, bool is_mixed, const Arrays& arrays, const Job& job);
