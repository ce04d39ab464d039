// What the reader and the writer need from each format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "tensorio/file.h"
#include "tensorio/reader.h"

namespace tensorio {

struct StoredTensor {
  TensorInfo info;
  uint64_t offset = 0;
  bool byte_swapped = false;
};

// Unlike canonical, this also follows a link whose target does not exist yet.
std::filesystem::path FollowLinks(std::filesystem::path path);

// Throws if the shape is negative, of too high a rank, or too large for any file.
uint64_t CheckedBytes(const std::string& path, const TensorInfo& info);

// Text from a file, made safe and short enough for a message.
std::string Quoted(std::string_view text);

// By the content. Throws, naming the way out, for a format that we do not read.
Format DetectFormat(const InputFile& file);

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";
StoredTensor ReadNpyHeader(const InputFile& file, const ReadHints& hints);
std::string NpyHeader(const TensorInfo& info);

StoredTensor ReadSafetensorsHeader(const InputFile& file, const ReadHints& hints);
std::string SafetensorsHeader(const std::string& path, const TensorInfo& info);

// A .safetensors file with one entry swapped: a new header, the old file's bytes
// [data_begin, old_begin), the new entry, then its bytes from old_end on.
struct Splice {
  std::string header;
  uint64_t data_begin = 0;
  uint64_t old_begin = 0;
  uint64_t old_end = 0;
};

// None if the file has one tensor, of another name, so that there is nothing to keep.
std::optional<Splice> PlanSafetensorsSplice(const InputFile& file, const TensorInfo& info);

}  // namespace tensorio
