#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "tensorio/tensor.h"

namespace tensorio {

// Writes one tensor piece by piece, in the format that the extension names. Nothing appears at
// `path` before Commit, so the path may be that of an open Reader. Every failure is a FileError.
class Writer {
 public:
  enum class Existing : uint8_t {
    kReplace,
    kKeepOtherTensors,  // `path` is a .safetensors file with an entry of this name: swap only that.
  };

  Writer(const std::string& path, const TensorInfo& info, Existing existing = Existing::kReplace);
  ~Writer();

  void Append(const void* elements, int64_t count);

  // All of the tensor's elements must have been appended.
  void Commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tensorio
