// glibc's vector erf, which a compiler calls for a plain loop under -ffast-math.
#include <cmath>

#include "peer.h"

using ogive::Op;

void AddContenders(const ogive::bench::Problem& p, std::vector<ogive::bench::Contender>& all) {
  if (p.op != Op::kErf || p.dtype != ogive::DType::kFloat32 || p.threads != 1) return;
  all.push_back({"libmvec", [p] {
                   const auto* x = static_cast<const float*>(p.x);
                   auto* y = static_cast<float*>(p.y);
                   const int64_t count = p.count;
#pragma omp simd
                   for (int64_t i = 0; i < count; ++i) y[i] = erff(x[i]);
                 }});
}
