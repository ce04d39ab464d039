// Tensor files: .npy, .safetensors and raw .bin. Both `ogive` and `ascsim op` use this library, and
// it depends on neither.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tensorio {

// Its message starts with the file's name.
class FileError : public std::runtime_error {
 public:
  FileError(const std::string& path, const std::string& cause, int error_number = 0)
      : std::runtime_error(path + ": " + cause), error_number_(error_number) {}

  int error_number() const { return error_number_; }  // The errno of a failed write, or zero.

 private:
  int error_number_;
};

enum class ElementType : uint8_t {
  kFloat32,
  kFloat16,
  kBFloat16,
  kFloat64,
  kLongDouble,
  kFloat8E4M3,
  kFloat8E5M2,
  kFloat8E4M3Fnuz,
  kFloat8E5M2Fnuz,
  kFloat8E8M0,
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUInt8,
  kUInt16,
  kUInt32,
  kUInt64,
};

std::size_t SizeOf(ElementType type);
std::string_view Name(ElementType type);  // "float32"

// The value of one native-endian element at any alignment.
double ValueOf(ElementType type, const void* element);

inline constexpr std::size_t kMaxRank = 64;  // NumPy's own limit.

struct TensorInfo {
  ElementType type = ElementType::kFloat32;
  std::vector<int64_t> shape;
  std::string name;           // Only .safetensors has names.
  bool column_major = false;  // Only .npy can be.

  int64_t count() const;
};

enum class Format : uint8_t { kNpy, kSafetensors, kRaw };

// By the extension, in any case. Throws FileError for any other.
Format FormatForWriting(const std::string& path);

// Whether FormatForWriting would give kSafetensors.
bool IsNamedSafetensors(const std::string& path);

// "[256, 32]"
std::string ShapeText(std::span<const int64_t> shape);

}  // namespace tensorio
