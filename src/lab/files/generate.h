// Test data that depends on the seed alone, whatever the C++ library.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "lab/progress.h"
#include "ogive/view.hpp"

namespace ogive::lab {

struct Distribution {
  enum class Kind : uint8_t { kNormal, kUniform, kEdges };
  Kind kind = Kind::kNormal;
  double low = 0;
  double high = 0;
};

// Inputs on which implementations tend to go wrong, each with both signs.
std::vector<double> EdgeValues(DType dtype);

class Generator {
 public:
  // Throws if a uniform range does not fit the type.
  Generator(const Distribution& distribution, DType dtype, uint64_t seed);

  // kEdges gives every edge value first, then mixes them with values of every magnitude.
  void Fill(void* elements, int64_t count);

 private:
  double Unit();  // In [0, 1).
  double Next();

  Distribution distribution_;
  DType dtype_;
  std::mt19937_64 engine_;
  std::vector<double> edges_;
  uint64_t drawn_ = 0;
};

void GenerateFile(const std::string& path, const std::vector<int64_t>& shape, DType dtype,
                  const Distribution& distribution, uint64_t seed, const Progress& progress);

}  // namespace ogive::lab
