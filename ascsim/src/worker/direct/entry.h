// How the worker calls a contest kernel.asc that has been built as a shared library.
#pragma once

#include <cstdint>

// The contest's main program defines these before it includes kernel.asc.
#define TENSOR_GROUP_INFO_DEFINED
struct TensorInfo {
  const int64_t* shape;
  int64_t numDims;
  int32_t dtype;
};

struct TensorGroupInfo {
  const TensorInfo* tensors;
  int64_t numTensors;
};

struct AscsimDirectCall {
  void* const* memory;  // This and `infos` have an entry for each operand.
  const TensorGroupInfo* infos;
  int64_t cores;
  void* stream;
  const char* const* attributes;
  int attribute_count;
};

struct AscsimDirectEntry {
  int operands;
  void (*run)(const AscsimDirectCall& call);
};
