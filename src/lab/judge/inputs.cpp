#include "lab/judge/inputs.h"

#include <algorithm>
#include <cstring>

#include "lab/files/generate.h"

namespace ogive::lab {

InputPool InputPool::ContestRange(DType dtype) {
  InputPool pool(dtype);
  Generator({Distribution::Kind::kUniform, -10, 10}, dtype, 1).Fill(pool.bytes_.data(), kPeriod);
  return pool;
}

InputPool InputPool::SecondInput(DType dtype) {
  InputPool pool(dtype);
  Generator({Distribution::Kind::kUniform, -1, 1}, dtype, 2).Fill(pool.bytes_.data(), kPeriod);
  return pool;
}

InputPool InputPool::WholeLine(DType dtype) {
  InputPool pool(dtype);
  Generator({Distribution::Kind::kEdges}, dtype, 3).Fill(pool.bytes_.data(), kPeriod);
  if (pool.width_ == 2) {
    for (std::size_t i = EdgeValues(dtype).size(); i < kPeriod; ++i) {
      const auto bits = static_cast<uint16_t>(i * 40503);  // Odd, so it visits every pattern.
      std::memcpy(&pool.bytes_[2 * i], &bits, 2);
    }
  }
  return pool;
}

std::vector<std::byte> InputPool::Take(int64_t first, int64_t count) const {
  std::vector<std::byte> taken;
  taken.reserve(count * width_);
  for (first %= kPeriod; count > 0; first = 0) {
    const int64_t piece = std::min(count, kPeriod - first);
    const std::byte* start = &bytes_[first * width_];
    taken.insert(taken.end(), start, start + piece * width_);
    count -= piece;
  }
  return taken;
}

}  // namespace ogive::lab
