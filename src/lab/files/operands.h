// An operator's operands as tensor files, read piece by piece so that size does not matter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/layout.h"
#include "core/operators.h"
#include "tensorio/reader.h"

namespace ogive::lab {

// --dtype, --shape and --tensor.
struct FileOptions {
  std::optional<DType> dtype;
  std::optional<std::vector<int64_t>> shape;
  std::vector<std::string> tensors;  // One for all .safetensors inputs, or one for each in order.
};

tensorio::ElementType ToElementType(DType dtype);

// A file's tensor as one of our types. Integers and float8 become float32.
class TensorFile {
 public:
  TensorFile(const std::string& path, const tensorio::ReadHints& hints, std::optional<DType> dtype);

  const tensorio::Reader& reader() const { return reader_; }
  DType dtype() const { return dtype_; }
  const std::vector<int64_t>& shape() const { return shape_; }

  // Valid until the next call.
  std::span<std::byte> Read(int64_t first, int64_t count, bool as_stored);

 private:
  tensorio::Reader reader_;
  DType dtype_;
  bool converts_;
  std::vector<int64_t> shape_;
  std::vector<std::byte> stored_;
  std::vector<std::byte> converted_;
};

// Elements [first, first + rows * columns) of the tensors: whole rows, or part of one row.
struct Piece {
  int64_t first;
  int64_t rows;
  int64_t columns;
  std::vector<std::span<std::byte>> inputs;  // A row operand has only these columns.
  // For linear-gelu these count y's elements, and the inputs are whole rows of x, and all the rest.

  int64_t count() const { return rows * columns; }
};

class Operands {
 public:
  // Throws if the files do not fit the operator or each other.
  Operands(const OperatorInfo& info, std::span<const std::string> paths,
           const FileOptions& options);

  const std::vector<TensorFile>& files() const { return files_; }
  DType dtype() const { return files_[0].dtype(); }
  // Of the result.
  const std::vector<int64_t>& shape() const { return shape_; }
  int64_t count() const { return CountOf(shape_); }

  // Whether all inputs are column-major and the order of their elements does not matter.
  bool CanStayColumnMajor() const;

  // Opens a result of the operator, which must have the right type and shape.
  TensorFile OpenOutput(const std::string& path) const;

  // An empty tensor has one empty piece, so that even it reaches the device's checks.
  void ForEachPiece(int64_t most_elements, bool as_stored,
                    const std::function<void(Piece&)>& visit);

 private:
  void RequireSameType(const TensorFile& file, const OperandInfo& role) const;
  void RequireShape(const TensorFile& file, const OperandInfo& role) const;
  void ForEachLinearPiece(int64_t most_elements, const std::function<void(Piece&)>& visit);

  const OperatorInfo& info_;
  bool has_row_operand_ = false;
  std::optional<std::vector<int64_t>> given_shape_;
  std::vector<TensorFile> files_;
  std::vector<int64_t> shape_;
};

// 4 MiB of float32: enough for several threads, and still in the last-level cache.
inline constexpr int64_t kPieceElements = 1 << 20;

}  // namespace ogive::lab
