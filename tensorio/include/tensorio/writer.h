#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "tensorio/tensor.h"

namespace tensorio {

// Writes one tensor piece by piece, in the format that the extension names. Nothing appears at
// `path` before Commit, so the path may be that of an open Reader. Every failure is a FileError.
//
// A file of another kind is refused. In a .safetensors file, the tensor of the same name is swapped
// and the rest are kept, even beside other writers; if it has several, the name must be among them.
class Writer {
 public:
  Writer(const std::string& path, const TensorInfo& info);
  ~Writer();

  void Append(const void* elements, int64_t count);

  // All of the tensor's elements must have been appended.
  void Commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tensorio
