// The safetensors format: a 64-bit length, a JSON object of entries, then their bytes.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "element_types.h"
#include "formats.h"

namespace tensorio {
namespace {

using Json = nlohmann::json;

// Room for about 100,000 tensors, while the parsed header stays within a run's memory limit.
constexpr uint64_t kMaxJsonBytes = 16 << 20;
constexpr uint64_t kLengthBytes = 8;
constexpr const char* kMetadata = "__metadata__";

struct Header {
  Json entries;
  uint64_t data_begin;
};

// A real header nests three deep; millions of brackets would only burn memory and stack.
bool NestsTooDeep(std::string_view text) {
  constexpr int kDeepest = 16;
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth <= kDeepest; ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (!in_string) depth += (c == '[' || c == '{' ? 1 : 0) - (c == ']' || c == '}' ? 1 : 0);
  }
  return depth > kDeepest;
}

Header ReadHeader(const InputFile& file) {
  uint64_t length = 0;
  file.Read(0, kLengthBytes, &length);
  if (length > kMaxJsonBytes || length > file.size() - kLengthBytes) {
    throw FileError(file.path(),
                    fmt::format("its header claims {} bytes, but the file has {} and the limit is "
                                "16 MiB; it is damaged or not a .safetensors file",
                                length, file.size()));
  }
  const std::string text = file.ReadText(kLengthBytes, length);
  Json entries = NestsTooDeep(text) ? Json() : Json::parse(text, nullptr, false);
  if (!entries.is_object()) {
    throw FileError(file.path(), "damaged .safetensors header: it is not a JSON object of tensors");
  }
  return {std::move(entries), kLengthBytes + length};
}

std::string ChooseName(const std::string& path, const Json& entries, const ReadHints& hints) {
  if (hints.tensor && *hints.tensor != kMetadata && entries.contains(*hints.tensor)) {
    return *hints.tensor;
  }
  const std::size_t count = entries.size() - entries.count(kMetadata);
  if (count == 0) throw FileError(path, "holds no tensor");
  constexpr std::size_t kMostListed = 12;
  std::string names;
  std::size_t listed = 0;
  for (auto entry = entries.begin(); entry != entries.end() && listed < kMostListed; ++entry) {
    if (entry.key() == kMetadata) continue;
    if (count == 1) return entry.key();
    names += (listed++ == 0 ? "" : ", ") + Quoted(entry.key());
  }
  if (count > listed) names += fmt::format(" and {} more", count - listed);
  throw FileError(
      path, fmt::format("holds {} tensors{}; choose with --tensor from {}", count,
                        hints.tensor ? ", but none named " + Quoted(*hints.tensor) : "", names));
}

[[noreturn]] void RefuseEntry(const std::string& path, const std::string& name,
                              const std::string& fault) {
  throw FileError(path, fmt::format("tensor {} {}", Quoted(name), fault));
}

std::vector<int64_t> Integers(const std::string& path, const std::string& name, const Json& entry,
                              const char* key) {
  const auto is_size = [](const Json& item) {
    return item.is_number_unsigned() && item.get<int64_t>() >= 0;
  };
  const auto list = entry.find(key);
  if (list == entry.end() || !list->is_array() ||
      !std::all_of(list->begin(), list->end(), is_size)) {
    RefuseEntry(path, name, fmt::format("is damaged: its {} is not a list of sizes", key));
  }
  return list->get<std::vector<int64_t>>();
}

// Where an entry's bytes lie, counted from the end of the header.
std::pair<uint64_t, uint64_t> Offsets(const InputFile& file, const Header& header,
                                      const std::string& name) {
  const auto offsets = Integers(file.path(), name, header.entries.at(name), "data_offsets");
  if (offsets.size() != 2 || offsets[0] > offsets[1]) {
    RefuseEntry(file.path(), name, "is damaged: its data_offsets are not a start and an end");
  }
  const uint64_t present = file.size() - header.data_begin;
  if (static_cast<uint64_t>(offsets[1]) > present) {
    RefuseEntry(file.path(), name,
                fmt::format("ends at byte {} of the data, but the file holds {}; it is cut short",
                            offsets[1], present));
  }
  return {offsets[0], offsets[1]};
}

Json Entry(const std::string& path, const TensorInfo& info, uint64_t begin) {
  const std::string_view dtype = SpellingOf(info.type).safetensors;
  if (dtype.empty()) throw FileError(path, fmt::format("the format has no {}", Name(info.type)));
  return {{"dtype", dtype},
          {"shape", info.shape},
          {"data_offsets", {begin, begin + CheckedBytes(path, info)}}};
}

std::string Serialize(const Json& entries) {
  std::string text = entries.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.append((kLengthBytes - text.size() % kLengthBytes) % kLengthBytes, ' ');
  const uint64_t length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), kLengthBytes) + text;
}

}  // namespace

StoredTensor ReadSafetensorsHeader(const InputFile& file, const ReadHints& hints) {
  const std::string& path = file.path();
  const Header header = ReadHeader(file);
  TensorInfo info;
  info.name = ChooseName(path, header.entries, hints);
  const Json& entry = header.entries.at(info.name);
  info.shape = Integers(path, info.name, entry, "shape");

  const auto dtype = entry.find("dtype");
  if (dtype == entry.end() || !dtype->is_string())
    RefuseEntry(path, info.name, "is damaged: it has no dtype");
  const auto& code = dtype->get_ref<const std::string&>();
  const ElementSpelling* spelling = FindSpelling(&ElementSpelling::safetensors, code);
  if (spelling == nullptr) {
    RefuseEntry(path, info.name,
                fmt::format("has dtype {}, which is complex, packed or unknown; save it as F32",
                            Quoted(code)));
  }
  info.type = spelling->type;

  const auto [begin, end] = Offsets(file, header, info.name);
  const uint64_t needed = CheckedBytes(path + ": tensor " + Quoted(info.name), info);
  if (end - begin != needed) {
    RefuseEntry(path, info.name,
                fmt::format("is damaged: {} {} needs {} bytes, but its offsets span {}", code,
                            ShapeText(info.shape), needed, end - begin));
  }
  return {std::move(info), header.data_begin + begin};
}

std::string SafetensorsHeader(const std::string& path, const TensorInfo& info) {
  Json entries;
  entries[info.name.empty() ? "tensor" : info.name] = Entry(path, info, 0);
  return Serialize(entries);
}

std::optional<Splice> PlanSafetensorsSplice(const InputFile& file, const TensorInfo& info) {
  Header header = ReadHeader(file);
  if (!header.entries.contains(info.name)) {
    const std::size_t count = header.entries.size() - header.entries.count(kMetadata);
    if (count <= 1) return std::nullopt;
    throw FileError(
        file.path(),
        fmt::format("holds {} tensors, and the result, {}, is none of them; write it to "
                    "another file",
                    count, Quoted(info.name)));
  }
  const auto [old_begin, old_end] = Offsets(file, header, info.name);
  const uint64_t new_end = old_begin + CheckedBytes(file.path(), info);
  for (auto entry = header.entries.begin(); entry != header.entries.end(); ++entry) {
    if (entry.key() == kMetadata || entry.key() == info.name) continue;
    const auto [begin, end] = Offsets(file, header, entry.key());
    if (begin >= old_end)
      (*entry)["data_offsets"] = {begin - old_end + new_end, end - old_end + new_end};
  }
  header.entries[info.name] = Entry(file.path(), info, old_begin);
  return Splice{Serialize(header.entries), header.data_begin, header.data_begin + old_begin,
                header.data_begin + old_end};
}

}  // namespace tensorio
