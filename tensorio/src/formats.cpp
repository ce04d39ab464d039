#include "formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace tensorio {
namespace {

bool HasExtension(std::string_view path, std::string_view extension) {
  return path.size() >= extension.size() &&
         std::equal(extension.rbegin(), extension.rend(), path.rbegin(),
                    [](char wanted, unsigned char got) { return wanted == std::tolower(got); });
}

bool IsText(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xef\xbb\xbf")) return true;
  // A header in Chinese has bytes above 127. Raw values soon have a control character too.
  const bool is_long = bytes.size() >= 64 && bytes.find('\n') != bytes.npos;
  return std::ranges::all_of(bytes, [&](unsigned char c) {
    return std::isprint(c) != 0 || std::isspace(c) != 0 || (is_long && c > 127);
  });
}

// Raw values can be printable by chance, but hardly also end in a run of digits and separators.
bool IsNumbersAsText(std::string_view bytes) {
  const auto is_control = [](unsigned char c) { return c < ' ' && std::isspace(c) == 0; };
  if (bytes.size() < 8 || std::ranges::any_of(bytes, is_control)) return false;
  const std::string_view end = bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 16));
  const bool is_one_value =
      bytes.substr(4) == bytes.substr(0, bytes.size() - 4) && bytes.find('\n') == bytes.npos;
  return end.find_first_not_of("0123456789.+-eE,; \t\r\n") == end.npos &&
         end.find_first_of("0123456789") != end.npos && bytes.find_first_of(", \n") != bytes.npos &&
         !is_one_value;
}

constexpr std::string_view kText =
    "is text; load it with numpy.loadtxt and save it with numpy.save";

// Signatures long enough that raw numbers will not match by chance, so they bind .bin files too.
std::string_view DescribeCertainStranger(std::string_view start) {
  const auto holds = [&](std::string_view text) { return start.find(text) != start.npos; };
  const bool is_zip = start.starts_with("PK\3\4");
  if (is_zip && holds(".npy")) {
    return "is a .npz archive; unzip it, or save one array with numpy.save";
  }
  if ((is_zip && holds(".pkl")) || start.starts_with("\x80\x02\x8a\x0a\x6c\xfc\x9c\x46")) {
    return "is a torch.save pickle; save it with safetensors.torch.save_file or numpy.save";
  }
  if (start.starts_with("version https://git-lfs")) {
    return "is a Git LFS pointer, not the data; run `git lfs pull`";
  }
  if (start.starts_with("\x89HDF\r\n")) return "is an HDF5 file; save the array with numpy.save";
  if (is_zip && start.size() > 30 && start[5] == 0 && start[9] == 0) {
    return "is a zip archive; unzip it";
  }
  if (start.starts_with("\x1f\x8b\x08") && start.size() >= 18 && (start[3] & 0xe0) == 0) {
    return "is compressed with gzip; unpack it";
  }
  if (start.starts_with("\177ELF\2\1\1")) return "is a program or a library";
  return IsNumbersAsText(start) ? kText : "";
}

std::string_view DescribeLikelyStranger(std::string_view start) {
  if (start.starts_with("PK")) return "is a zip archive; unzip it";
  if (start.starts_with("\x1f\x8b")) return "is compressed with gzip; unpack it";
  if (start.starts_with("GGUF")) return "is a GGUF file; convert the tensor to .safetensors";
  if (IsText(start)) return kText;
  if (start.starts_with("\x80")) return "looks like a Python pickle; save it with numpy.save";
  return "";
}

}  // namespace

int64_t TensorInfo::count() const {
  uint64_t count = 1;
  for (const int64_t extent : shape) count *= static_cast<uint64_t>(extent);
  return static_cast<int64_t>(count);
}

std::string ShapeText(std::span<const int64_t> shape) {
  std::string text;
  for (const int64_t extent : shape) text += fmt::format("{}{}", text.empty() ? "" : ", ", extent);
  return "[" + text + "]";
}

std::string Quoted(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  std::string quoted = "'";
  for (const unsigned char c : text.substr(0, kLongest)) {
    quoted +=
        c < 0x20 || c == 0x7f ? fmt::format("\\x{:02x}", c) : std::string(1, static_cast<char>(c));
  }
  return quoted + (text.size() > kLongest ? "...'" : "'");
}

uint64_t CheckedBytes(const std::string& path, const TensorInfo& info) {
  if (info.shape.size() > kMaxRank) {
    throw FileError(path, fmt::format("has {} axes; the limit is {}", info.shape.size(), kMaxRank));
  }
  // As in NumPy, the other extents of an empty tensor must still have a product that fits.
  auto bytes = static_cast<int64_t>(SizeOf(info.type));
  for (const int64_t extent : info.shape) {
    if (extent < 0 || __builtin_mul_overflow(bytes, std::max<int64_t>(extent, 1), &bytes)) {
      throw FileError(
          path, fmt::format("shape {} is negative or over 2^63 bytes", ShapeText(info.shape)));
    }
  }
  return info.count() * SizeOf(info.type);
}

bool IsNamedSafetensors(const std::string& path) { return HasExtension(path, ".safetensors"); }

Format FormatForWriting(const std::string& path) {
  if (HasExtension(path, ".npy")) return Format::kNpy;
  if (IsNamedSafetensors(path)) return Format::kSafetensors;
  if (HasExtension(path, ".bin")) return Format::kRaw;
  throw FileError(path, "the extension chooses the format; use .npy, .safetensors or .bin");
}

Format DetectFormat(const InputFile& file) {
  const std::string& path = file.path();
  const std::string start = file.ReadText(0, std::min<uint64_t>(file.size(), 512));
  if (start.starts_with(kNpyMagic)) return Format::kNpy;
  const bool has_json_header = start.size() >= 10 && start.compare(4, 5, "\0\0\0\0{", 5) == 0;
  if (has_json_header && start[9] == '"' && start.find("\":{\"") != start.npos) {
    return Format::kSafetensors;
  }
  std::string_view stranger = DescribeCertainStranger(start);
  if (stranger.empty()) {
    if (HasExtension(path, ".bin")) return Format::kRaw;
    if (start.empty()) throw FileError(path, "is empty");
    if (has_json_header) return Format::kSafetensors;
    stranger = DescribeLikelyStranger(start);
  }
  if (!stranger.empty()) throw FileError(path, std::string(stranger));
  if (IsNamedSafetensors(path)) return Format::kSafetensors;
  throw FileError(path,
                  fmt::format("{}; if it holds raw values, rename it to .bin and pass --dtype",
                              HasExtension(path, ".npy") ? "does not start as a .npy file does"
                                                         : "is neither .npy nor .safetensors"));
}

}  // namespace tensorio
