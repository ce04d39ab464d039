#include "tensorio/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "formats.h"

namespace tensorio {
namespace {

StoredTensor DescribeRaw(const InputFile& file, const ReadHints& hints) {
  if (!hints.type) {
    throw FileError(file.path(),
                    "raw bytes do not say their type; pass --dtype f32, f16, bf16 or f64");
  }
  TensorInfo info;
  info.type = *hints.type;
  const uint64_t size = SizeOf(info.type);
  if (!hints.shape && file.size() % size != 0) {
    throw FileError(file.path(),
                    fmt::format("its {} bytes are not a whole number of {}-byte {} values",
                                file.size(), size, Name(info.type)));
  }
  info.shape = hints.shape.value_or(std::vector{static_cast<int64_t>(file.size() / size)});
  if (const uint64_t needed = CheckedBytes(file.path(), info); needed != file.size()) {
    throw FileError(file.path(),
                    fmt::format("{} {} needs {} bytes, but the file has {}", Name(info.type),
                                ShapeText(info.shape), needed, file.size()));
  }
  return {std::move(info)};
}

void SwapBytes(void* elements, int64_t count, std::size_t size) {
  auto* bytes = static_cast<std::byte*>(elements);
  for (int64_t i = 0; i < count; ++i) std::reverse(bytes + i * size, bytes + (i + 1) * size);
}

}  // namespace

struct Reader::State {
  explicit State(const std::string& path) : file(path), format(DetectFormat(file)) {}

  InputFile file;
  Format format;
  StoredTensor tensor;
};

Reader::Reader(const std::string& path, const ReadHints& hints)
    : state_(std::make_unique<State>(path)) {
  const InputFile& file = state_->file;
  state_->tensor = format() == Format::kNpy           ? ReadNpyHeader(file, hints)
                   : format() == Format::kSafetensors ? ReadSafetensorsHeader(file, hints)
                                                      : DescribeRaw(file, hints);
}

Reader::Reader(Reader&&) noexcept = default;
Reader::~Reader() = default;

const std::string& Reader::path() const { return state_->file.path(); }
Format Reader::format() const { return state_->format; }
const TensorInfo& Reader::info() const { return state_->tensor.info; }

void Reader::ReadAsStored(int64_t first, int64_t count, void* out) const {
  const std::size_t size = SizeOf(info().type);
  state_->file.Read(state_->tensor.offset + first * size, count * size, out);
  if (state_->tensor.byte_swapped) SwapBytes(out, count, size);
}

void Reader::Read(int64_t first, int64_t count, void* out) {
  const std::vector<int64_t>& shape = info().shape;
  if (!info().column_major || shape.size() < 2 || count == 0)
    return ReadAsStored(first, count, out);

  // A row's neighbours lie far apart in the file, so they are picked from a mapping.
  const std::size_t size = SizeOf(info().type);
  const std::byte* data = state_->file.Map() + state_->tensor.offset;
  const int64_t columns = shape.back();
  const int64_t rows = info().count() / columns;
  for (int64_t done = 0; done < count;) {
    int64_t row_start = 0;
    int64_t row = (first + done) / columns;
    for (std::size_t axis = shape.size() - 1; axis-- > 0; row /= shape[axis]) {
      row_start = row_start * shape[axis] + row % shape[axis];
    }
    for (int64_t column = (first + done) % columns; column < columns && done < count;
         ++column, ++done) {
      std::memcpy(static_cast<std::byte*>(out) + done * size,
                  data + (row_start + column * rows) * size, size);
    }
  }
  if (state_->tensor.byte_swapped) SwapBytes(out, count, size);
}

}  // namespace tensorio
