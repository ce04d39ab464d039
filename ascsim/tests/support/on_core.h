// Runs a piece of a GoogleTest test as a kernel, and fails the test on any finding.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "acl/acl.h"
#include "ascsim/session.h"
#include "kernel_operator.h"

namespace on_core {

using AscendC::LocalTensor;

inline uint32_t next_address = 0;

// Each tensor has 4 KB to itself.
template <class T>
LocalTensor<T> Fresh() {
  next_address += 4096;
  return LocalTensor<T>(AscendC::TPosition::VECCALC, next_address - 4096, 4096 / sizeof(T));
}

// Repeats the values until the tensor is full.
template <class T, class Value = float>
LocalTensor<T> Holding(const std::vector<Value>& values) {
  LocalTensor<T> tensor = Fresh<T>();
  for (uint32_t i = 0; i < tensor.GetSize(); ++i) {
    tensor.SetValue(i, static_cast<T>(values[i % values.size()]));
  }
  return tensor;
}

template <class T>
LocalTensor<T> Counting() {
  LocalTensor<T> tensor = Fresh<T>();
  for (uint32_t i = 0; i < tensor.GetSize(); ++i) tensor.SetValue(i, static_cast<T>(1.0f * i));
  return tensor;
}

template <class T>
std::vector<float> Values(const LocalTensor<T>& tensor, uint32_t count, uint32_t step = 1) {
  std::vector<float> values(count);
  for (uint32_t i = 0; i < count; ++i) values[i] = static_cast<float>(tensor.GetValue(i * step));
  return values;
}

static __global__ __vector__ void RunBody(const std::function<void()>* body) {
  AscendC::InitSocState();
  (*body)();
  AscendC::PipeBarrier<PIPE_ALL>();
}

inline void OnCore(const std::function<void()>& body, const ascsim::SessionOptions& options = {}) {
  ascsim::Session session(options);
  next_address = 0;
  // clang-format off
  RunBody<<<1, nullptr, nullptr>>>(&body);
  // clang-format on
  for (const ascsim::Finding& finding : session.TakeReport().findings) {
    ADD_FAILURE() << Describe(finding);
  }
}

}  // namespace on_core
