#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tensorio/tensor.h"

namespace tensorio {

// What a file cannot say for itself. Each hint is used only where the file needs it.
struct ReadHints {
  std::optional<ElementType> type;            // For raw bytes and NumPy's opaque types.
  std::optional<std::vector<int64_t>> shape;  // For raw bytes, which are otherwise one row.
  std::optional<std::string> tensor;          // For a .safetensors file with several.
};

// One tensor of a file, read piece by piece. Every failure is a FileError.
class Reader {
 public:
  // Checks the header against the file's size. The content decides the format, not the name, except
  // that raw bytes must be called .bin.
  explicit Reader(const std::string& path, const ReadHints& hints = {});
  Reader(Reader&&) noexcept;
  ~Reader();

  const std::string& path() const;
  Format format() const;
  const TensorInfo& info() const;

  // Elements [first, first + count) in row-major order and native byte order.
  void Read(int64_t first, int64_t count, void* out);

  // The same, in the order of the file, which differs if info().column_major.
  void ReadAsStored(int64_t first, int64_t count, void* out) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tensorio
