#include <unsupported/Eigen/SpecialFunctions>

#include "peer.h"

using ogive::Op;

void AddContenders(const ogive::bench::Problem& p, std::vector<ogive::bench::Contender>& all) {
  if (p.dtype != ogive::DType::kFloat32 || p.threads != 1) return;
  using Array = Eigen::Map<Eigen::ArrayXf>;
  const Array x(static_cast<float*>(p.x), p.count);
  Array y(static_cast<float*>(p.y), p.count);
  if (p.op == Op::kErf) all.push_back({"Eigen", [=]() mutable { y = x.erf(); }});
  if (p.op == Op::kGelu) {
    all.push_back(
        {"Eigen, from erf", [=]() mutable { y = 0.5f * x * (1 + (x * float{M_SQRT1_2}).erf()); }});
  }
}
