#include <mkl.h>

#include "peer.h"

using ogive::Op;

void AddContenders(const ogive::bench::Problem& p, std::vector<ogive::bench::Contender>& all) {
  if (p.dtype != ogive::DType::kFloat32 || p.count > 1 << 20) return;
  mkl_set_num_threads(p.threads);
  const auto* x = static_cast<const float*>(p.x);
  auto* y = static_cast<float*>(p.y);
  const auto count = static_cast<MKL_INT>(p.count);
  if (p.op == Op::kErf) all.push_back({"MKL (LA)", [=] { vmsErf(count, x, y, VML_LA); }});
  if (p.op == Op::kGelu) {
    all.push_back({"MKL x * CdfNorm (LA)", [=] {
                     vmsCdfNorm(count, x, y, VML_LA);
                     for (MKL_INT i = 0; i < count; ++i) y[i] *= x[i];
                   }});
  }
}
