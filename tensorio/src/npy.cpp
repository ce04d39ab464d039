// NumPy's format, versions 1.0 to 3.0: a magic string, a version, a length, then a Python dict
// literal with the keys descr, fortran_order and shape.
#include <fmt/format.h>

#include <charconv>

#include "element_types.h"
#include "formats.h"

namespace tensorio {
namespace {

constexpr uint64_t kMaxHeaderBytes = 1 << 20;

class HeaderParser {
 public:
  HeaderParser(const std::string& path, std::string_view text) : path_(path), rest_(text) {}

  // Fills in the shape and order, and returns the descr.
  std::string_view Parse(TensorInfo& info) {
    std::optional<std::string_view> descr;
    bool has_order = false;
    bool has_shape = false;
    Expect("{");
    while (!Take("}")) {
      const std::string_view key = String();
      Expect(":");
      if (key == "descr") {
        if (Take("[")) throw FileError(path_, "holds a structured array; save one numeric field");
        descr = String();
      } else if (key == "fortran_order") {
        info.column_major = Take("True");
        if (!info.column_major) Expect("False");
        has_order = true;
      } else if (key == "shape") {
        info.shape = Tuple();
        has_shape = true;
      } else {
        throw FileError(path_, "damaged .npy header: unknown key " + Quoted(key));
      }
      if (!Take(",") && !rest_.starts_with("}")) Fail("',' or '}'");
    }
    if (!descr || !has_order || !has_shape) {
      throw FileError(path_, "damaged .npy header: it needs descr, fortran_order and shape");
    }
    return *descr;
  }

 private:
  [[noreturn]] void Fail(std::string_view wanted) const {
    throw FileError(path_, fmt::format("damaged .npy header: expected {} at {}", wanted,
                                       Quoted(rest_.substr(0, 20))));
  }

  bool Take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void Expect(std::string_view token) {
    if (!Take(token)) Fail(Quoted(token));
  }

  std::string_view String() {
    const char quote = Take("'") ? '\'' : Take("\"") ? '"' : '\0';
    const std::size_t end = rest_.find(quote);
    if (quote == '\0' || end == rest_.npos) Fail("a string");
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  std::vector<int64_t> Tuple() {
    std::vector<int64_t> extents;
    Expect("(");
    while (!Take(")")) {
      const auto [end, error] =
          std::from_chars(rest_.data(), rest_.data() + rest_.size(), extents.emplace_back());
      if (error != std::errc()) Fail("an extent below 2^63");
      rest_.remove_prefix(end - rest_.data());
      Take("L");  // Python 2 wrote long integers so.
      if (!Take(",") && !rest_.starts_with(")")) Fail("',' or ')'");
    }
    return extents;
  }

  const std::string& path_;
  std::string_view rest_;
};

ElementType TypeOf(const std::string& path, std::string_view code, const ReadHints& hints) {
  if (const ElementSpelling* spelling = FindSpelling(&ElementSpelling::npy, code)) {
    return spelling->type;
  }
  if (code == "V2") {
    if (hints.type && SizeOf(*hints.type) == 2) return *hints.type;
    throw FileError(
        path, "holds an opaque 2-byte type, which is how NumPy saves bfloat16; pass --dtype bf16");
  }
  if (code == "V1") {
    throw FileError(
        path,
        "holds an opaque 1-byte type, such as a float8; save it as .safetensors or as float32");
  }
  const std::string_view what = code.starts_with('c')   ? "complex numbers"
                                : code.starts_with('O') ? "pickled Python objects"
                                : code.starts_with('U') || code.starts_with('S') ? "strings"
                                                                                 : "a type";
  throw FileError(
      path, fmt::format("holds {} ({}); save it as a real numeric array", what, Quoted(code)));
}

}  // namespace

StoredTensor ReadNpyHeader(const InputFile& file, const ReadHints& hints) {
  const std::string& path = file.path();
  uint8_t version[2];
  file.Read(kNpyMagic.size(), sizeof version, version);
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    throw FileError(path, fmt::format("is .npy version {}.{}; versions 1.0, 2.0 and 3.0 are known",
                                      version[0], version[1]));
  }
  const uint64_t length_at = kNpyMagic.size() + sizeof version;
  const uint64_t length_bytes = version[0] == 1 ? 2 : 4;
  uint64_t length = 0;
  file.Read(length_at, length_bytes, &length);
  if (length > kMaxHeaderBytes) {
    throw FileError(path, fmt::format("its header claims {} bytes; the limit is 1 MiB", length));
  }

  StoredTensor tensor;
  const std::string header = file.ReadText(length_at + length_bytes, length);
  std::string_view descr = HeaderParser(path, header).Parse(tensor.info);
  tensor.offset = length_at + length_bytes + length;
  tensor.byte_swapped = descr.starts_with('>');
  if (descr.find_first_of("<>|=") == 0) descr.remove_prefix(1);
  tensor.info.type = TypeOf(path, descr, hints);

  const uint64_t needed = CheckedBytes(path, tensor.info);
  const uint64_t present = file.size() - tensor.offset;
  if (present == needed) return tensor;
  if (present >= needed + kNpyMagic.size() &&
      file.ReadText(tensor.offset + needed, kNpyMagic.size()) == kNpyMagic) {
    throw FileError(path, "holds several arrays, one after another; save each to its own file");
  }
  throw FileError(path,
                  fmt::format("{} {} needs {} bytes, but {} follow the header; the file is {}",
                              Name(tensor.info.type), ShapeText(tensor.info.shape), needed, present,
                              present < needed ? "cut short" : "damaged"));
}

std::string NpyHeader(const TensorInfo& info) {
  const ElementSpelling& spelling = SpellingOf(info.type);
  const std::string code =
      spelling.npy.empty() ? fmt::format("V{}", spelling.size) : std::string(spelling.npy);
  std::string extents;
  for (const int64_t extent : info.shape) extents += fmt::format("{}, ", extent);
  std::string dict = fmt::format("{{'descr': '<{}', 'fortran_order': {}, 'shape': ({}), }}", code,
                                 info.column_major ? "True" : "False", extents);
  constexpr std::size_t kPrefixBytes = kNpyMagic.size() + 4;
  constexpr std::size_t kAlignment = 64;
  dict.append(kAlignment - 1 - (kPrefixBytes + dict.size()) % kAlignment, ' ').push_back('\n');
  const char version_and_length[] = {1, 0, static_cast<char>(dict.size() & 0xff),
                                     static_cast<char>(dict.size() >> 8)};
  return std::string(kNpyMagic).append(version_and_length, 4) + dict;
}

}  // namespace tensorio
