#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>

#include "arguments.h"

namespace ogive::python {

// The short way from PyTorch's tensors to a kernel. In Python its checks would cost more than the
// GELU of a small tensor. It reaches PyTorch through Python objects and DLPack only, so the
// extension is not compiled against it. python/ogive/_core.pyi describes each method.
class TensorRunner {
 public:
  TensorRunner(const nanobind::module_& torch, nanobind::tuple observers, uintptr_t gomp_parallel);

  bool Accepts(const nanobind::tuple& inputs) const;

  nanobind::object TryRun(const OperatorInfo& info, const nanobind::tuple& inputs,
                          nanobind::handle approximate, nanobind::handle accuracy, bool in_place,
                          bool only_if_faster) const;

 private:
  bool ArePlain(const nanobind::tuple& inputs) const;
  bool NeedGradient(const nanobind::tuple& inputs) const;
  bool Open(const nanobind::tuple& inputs, Operands& operands) const;

  nanobind::object tensor_type_, parameter_type_;
  nanobind::object empty_like_, get_num_threads_, has_torch_function_, is_grad_enabled_, is_neg_;
  nanobind::object is_cpu_, is_nested_, requires_grad_;  // Interned names.
  nanobind::tuple observers_;
  const DlpackExchange* exchange_;
  uintptr_t gomp_parallel_;
};

}  // namespace ogive::python
