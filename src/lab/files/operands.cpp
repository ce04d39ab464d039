#include "lab/files/operands.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/elements.h"
#include "core/names.h"

namespace ogive::lab {
namespace {

using tensorio::ElementType;
using tensorio::FileError;

std::optional<DType> ToDType(ElementType type) {
  for (const DType dtype : kDTypes) {
    if (ToElementType(dtype) == type) return dtype;
  }
  return std::nullopt;
}

// Without ml_dtypes, people save bfloat16 as a view of 16-bit integers.
bool HoldsBFloat16Bits(ElementType type, std::optional<DType> wanted) {
  return wanted == DType::kBFloat16 &&
         (type == ElementType::kUInt16 || type == ElementType::kInt16);
}

DType ChooseDType(const tensorio::Reader& reader, std::optional<DType> wanted) {
  const ElementType type = reader.info().type;
  if (HoldsBFloat16Bits(type, wanted)) return DType::kBFloat16;
  const std::optional<DType> own = ToDType(type);
  if (!own && wanted && SizeOf(*wanted) > 2) return *wanted;
  const DType dtype =
      own.value_or(type == ElementType::kLongDouble ? DType::kFloat64 : DType::kFloat32);
  if (wanted && *wanted != dtype) {
    throw FileError(
        reader.path(),
        fmt::format("holds {}, not {}; --dtype names the type of raw data and converts nothing",
                    Name(type), Name(*wanted)));
  }
  return dtype;
}

tensorio::ReadHints HintsFor(std::optional<DType> dtype) {
  tensorio::ReadHints hints;
  if (dtype) hints.type = ToElementType(*dtype);
  return hints;
}

// Raw bytes are as many rows as fit x.
std::optional<std::vector<int64_t>> ShapeOfRawWeight(const std::string& path,
                                                     const tensorio::ReadHints& hints,
                                                     std::span<const int64_t> x) {
  const tensorio::Reader reader(path, hints);
  const int64_t count = reader.info().count();
  if (reader.format() != tensorio::Format::kRaw || x.empty() || x.back() == 0 ||
      count % x.back() != 0) {
    return std::nullopt;
  }
  return std::vector{count / x.back(), x.back()};
}

}  // namespace

ElementType ToElementType(DType dtype) {
  constexpr ElementType kTypes[] = {ElementType::kFloat32, ElementType::kFloat16,
                                    ElementType::kBFloat16, ElementType::kFloat64};
  return kTypes[static_cast<int>(dtype)];
}

TensorFile::TensorFile(const std::string& path, const tensorio::ReadHints& hints,
                       std::optional<DType> dtype)
    : reader_(path, hints),
      dtype_(ChooseDType(reader_, dtype)),
      converts_(reader_.info().type != ToElementType(dtype_) &&
                !HoldsBFloat16Bits(reader_.info().type, dtype)),
      shape_(hints.shape.value_or(reader_.info().shape)) {
  if (tensorio::TensorInfo{.shape = shape_, .name = ""}.count() != reader_.info().count()) {
    throw FileError(path, fmt::format("has shape {}, which cannot be read as --shape {}",
                                      ShapeText(reader_.info().shape), ShapeText(shape_)));
  }
}

std::span<std::byte> TensorFile::Read(int64_t first, int64_t count, bool as_stored) {
  const ElementType type = reader_.info().type;
  const std::size_t size = SizeOf(type);
  stored_.resize(count * size);
  if (as_stored) {
    reader_.ReadAsStored(first, count, stored_.data());
  } else {
    reader_.Read(first, count, stored_.data());
  }
  if (!converts_) return stored_;
  converted_.resize(count * SizeOf(dtype_));
  for (int64_t i = 0; i < count; ++i) {
    StoreElement(dtype_, converted_.data(), i, ValueOf(type, &stored_[i * size]));
  }
  return converted_;
}

Operands::Operands(const OperatorInfo& info, std::span<const std::string> paths,
                   const FileOptions& options)
    : info_(info), given_shape_(options.shape) {
  if (info.output_count != 1) {
    ThrowInvalid(
        fmt::format("{} has two outputs, so it is offered in the library only", info.name));
  }
  if (paths.size() < info.least_inputs() || paths.size() > info.input_count) {
    constexpr const char* kCounts[] = {"one input", "two inputs", "two or three inputs"};
    ThrowInvalid(fmt::format("{} takes {} ({}), but got {}", info.name,
                             kCounts[info.input_count - 1], InputNames(info), paths.size()));
  }
  const bool is_linear = info.form == Form::kLinear;
  const std::size_t named_files =
      std::count_if(paths.begin(), paths.end(), tensorio::IsNamedSafetensors);
  if (options.tensors.size() > 1 && options.tensors.size() != named_files) {
    ThrowInvalid(fmt::format("--tensor is given {} times for {} .safetensors input(s)",
                             options.tensors.size(), named_files));
  }
  std::size_t next_name = 0;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    tensorio::ReadHints hints = HintsFor(options.dtype);
    has_row_operand_ |= info.inputs[i].is_row;
    if (is_linear ? i == 0 : !info.inputs[i].is_row) hints.shape = options.shape;
    if (!options.tensors.empty())
      hints.tensor = options.tensors[std::min(next_name, options.tensors.size() - 1)];
    if (tensorio::IsNamedSafetensors(paths[i])) ++next_name;
    if (is_linear && i == 1) hints.shape = ShapeOfRawWeight(paths[i], hints, files_[0].shape());
    files_.emplace_back(paths[i], hints, options.dtype);
    shape_ = files_[0].shape();
    RequireSameType(files_.back(), info.inputs[i]);
    if (!is_linear) RequireShape(files_.back(), info.inputs[i]);
  }
  if (is_linear) {
    std::optional<std::span<const int64_t>> bias;
    if (files_.size() > 2) bias = files_[2].shape();
    shape_ = LinearOutputShape(files_[0].shape(), files_[1].shape(), bias);
  }
  for (const std::string& name : options.tensors) {
    const auto has_name = [&](const TensorFile& file) { return file.reader().info().name == name; };
    if (std::none_of(files_.begin(), files_.end(), has_name)) {
      const std::string& only = files_[0].reader().info().name;
      ThrowInvalid(fmt::format("no input holds a tensor named '{}'{}", name,
                               only.empty() ? "; --tensor is for .safetensors files"
                                            : fmt::format("; {} holds '{}'", paths[0], only)));
    }
  }
}

void Operands::RequireSameType(const TensorFile& file, const OperandInfo& role) const {
  if (file.dtype() == dtype()) return;
  throw FileError(file.reader().path(),
                  fmt::format("{} is {}, but {} is {}", role.name, Name(file.dtype()),
                              files_[0].reader().path(), Name(dtype())));
}

void Operands::RequireShape(const TensorFile& file, const OperandInfo& role) const {
  const std::string& path = file.reader().path();
  const std::string& first = files_[0].reader().path();
  if (role.is_row && shape().empty()) {
    throw FileError(first, fmt::format("is 0-d, so it has no axis for {}", role.name));
  }
  const std::vector<int64_t> wanted = role.is_row ? std::vector{shape().back()} : shape();
  // Raw bytes have no shape of their own to disagree with.
  const bool fits = file.reader().format() == tensorio::Format::kRaw && !role.is_row
                        ? file.reader().info().count() == count()
                        : file.shape() == wanted;
  if (fits) return;
  throw FileError(
      path,
      fmt::format("{} has shape {} but must have {}, since {} has {}{}", role.name,
                  ShapeText(file.shape()), ShapeText(wanted), first, ShapeText(files_[0].shape()),
                  files_[0].reader().format() == tensorio::Format::kRaw && !given_shape_
                      ? "; --shape gives a raw file its shape"
                      : ""));
}

bool Operands::CanStayColumnMajor() const {
  return !has_row_operand_ && info_.form != Form::kLinear &&
         std::all_of(files_.begin(), files_.end(), [&](const TensorFile& file) {
           return file.reader().info().column_major && file.reader().info().shape == shape();
         });
}

TensorFile Operands::OpenOutput(const std::string& path) const {
  tensorio::ReadHints hints = HintsFor(dtype());
  if (given_shape_) hints.shape = shape_;
  if (const std::string& name = files_[0].reader().info().name; !name.empty()) hints.tensor = name;
  const bool may_be_bits = HoldsBFloat16Bits(tensorio::Reader(path, hints).info().type, dtype());
  TensorFile output(path, hints, may_be_bits ? std::optional(dtype()) : std::nullopt);
  RequireSameType(output, info_.outputs[0]);
  RequireShape(output, info_.outputs[0]);
  return output;
}

void Operands::ForEachPiece(int64_t most_elements, bool as_stored,
                            const std::function<void(Piece&)>& visit) {
  if (info_.form == Form::kLinear) return ForEachLinearPiece(most_elements, visit);
  const int64_t row_length = count() == 0 ? 0 : has_row_operand_ ? shape().back() : count();
  int64_t first = 0;
  do {
    const int64_t column = row_length == 0 ? 0 : first % row_length;
    Piece piece{first, 1, std::min(most_elements, row_length - column), {}};
    if (piece.columns == row_length && row_length > 0) {
      piece.rows = std::min(most_elements, count() - first) / row_length;
    }
    for (std::size_t i = 0; i < files_.size(); ++i) {
      piece.inputs.push_back(info_.inputs[i].is_row
                                 ? files_[i].Read(column, piece.columns, false)
                                 : files_[i].Read(first, piece.count(), as_stored));
    }
    visit(piece);
    first += piece.count();
  } while (first < count());
}

void Operands::ForEachLinearPiece(int64_t most_elements, const std::function<void(Piece&)>& visit) {
  // Each piece costs a pass over the whole weight.
  constexpr int64_t kLeastRows = 512;
  const int64_t n = files_[1].shape()[0];
  const int64_t k = files_[1].shape()[1];
  const int64_t m = count() == 0 ? 0 : count() / n;
  Piece piece{0, 0, n, {{}}};
  for (TensorFile& file : std::span(files_).subspan(1)) {
    piece.inputs.push_back(file.Read(0, file.reader().info().count(), false));
  }
  const int64_t step = std::max(kLeastRows, most_elements / std::max({n, k, int64_t{1}}));
  for (int64_t top = 0; top == 0 || top < m; top += step) {
    piece.first = top * n;
    piece.rows = std::min(step, m - top);
    piece.inputs[0] = files_[0].Read(top * k, piece.rows * k, false);
    visit(piece);
  }
}

}  // namespace ogive::lab
