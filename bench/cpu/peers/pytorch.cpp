#include <ATen/Parallel.h>
#include <ATen/ops/add.h>
#include <ATen/ops/erf.h>
#include <ATen/ops/erfc.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/gelu_backward.h>
#include <ATen/ops/mul.h>
#include <ATen/ops/silu.h>
#include <ATen/ops/silu_backward.h>
#include <ATen/ops/special_ndtr.h>

#include "peer.h"

using ogive::Op;

void AddContenders(const ogive::bench::Problem& p, std::vector<ogive::bench::Contender>& all) {
  constexpr at::ScalarType kTypes[] = {at::kFloat, at::kHalf, at::kBFloat16, at::kDouble};
  at::set_num_threads(p.threads);
  const int64_t columns = std::min(p.columns, p.count);
  const auto tensor = [&](void* data) {
    return at::from_blob(data, {p.count / columns, columns}, kTypes[static_cast<int>(p.dtype)]);
  };
  const at::Tensor x = tensor(p.x);
  const at::Tensor second = p.op == Op::kBiasGelu ? tensor(p.second)[0] : tensor(p.second);
  at::Tensor y = tensor(p.y);
  at::Tensor between = tensor(p.scratch);
  const char* form = p.op == Op::kGeluTanh || p.op == Op::kGeluTanhBackward ? "tanh" : "none";
  const auto add = [&](std::function<void()> run) { all.push_back({"PyTorch", std::move(run)}); };
  switch (p.op) {
    case Op::kErf:
      return add([=]() mutable { at::erf_out(y, x); });
    case Op::kGelu:
    case Op::kGeluTanh:
      return add([=]() mutable { at::gelu_out(y, x, form); });
    case Op::kGeluBackward:
    case Op::kGeluTanhBackward:
      return add([=]() mutable { at::gelu_backward_out(y, second, x, form); });
    case Op::kBiasGelu:
      return add([=]() mutable { at::gelu_out(y, at::add_out(between, x, second)); });
    case Op::kGeglu:
      return add([=]() mutable { at::mul_out(y, at::gelu_out(between, x), second); });
    case Op::kSilu:
      return add([=]() mutable { at::silu_out(y, x); });
    case Op::kSiluBackward:
      return add([=]() mutable { at::silu_backward_out(y, second, x); });
    case Op::kSwiglu:
      return add([=]() mutable { at::mul_out(y, at::silu_out(between, x), second); });
    case Op::kErfc:
      return add([=]() mutable { at::erfc_out(y, x); });
    case Op::kNdtr:
      return add([=]() mutable { at::special_ndtr_out(y, x); });
    default:
      return;
  }
}
