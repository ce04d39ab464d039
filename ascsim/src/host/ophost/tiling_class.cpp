#include "host/ophost/tiling_class.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ascsim/op_project.h"

namespace ascsim::op {
namespace {

using optiling::TilingDef;

// Fields have their natural alignment, and a struct that of 8 bytes.
constexpr size_t kStructAlignment = 8;

const TilingDef& Nested(const TilingDef& outer, const TilingDef::Field& field) {
  return *static_cast<const TilingDef*>(outer.AddressOf(field));
}

void Serialize(const TilingDef& data, std::string& bytes) {
  const auto align = [&](size_t unit) { bytes.resize((bytes.size() + unit - 1) / unit * unit); };
  align(kStructAlignment);
  for (const TilingDef::Field& field : data.fields()) {
    if (field.element_bytes == 0) {
      Serialize(Nested(data, field), bytes);
      continue;
    }
    align(field.element_bytes);
    bytes.append(static_cast<const char*>(data.AddressOf(field)),
                 field.element_bytes * std::max<size_t>(field.count, 1));
  }
  if (data.fields().empty()) bytes.push_back('\0');  // As an empty struct is not of size zero.
  align(kStructAlignment);
}

void WriteStruct(const TilingDef& data, std::set<std::string>& written, std::string& source) {
  const bool is_librarys = data.class_name().starts_with("AscendC::");
  if (is_librarys || !written.insert(data.class_name()).second) return;
  std::string body;
  bool follows_struct = false;
  for (const TilingDef::Field& field : data.fields()) {
    const bool is_struct = field.element_bytes == 0;
    if (is_struct) WriteStruct(Nested(data, field), written, source);
    // The library's structs may be less aligned than these.
    if (is_struct || follows_struct) body += fmt::format(" alignas({})", kStructAlignment);
    body += fmt::format(" {} {}{};", field.type, field.name,
                        field.count == 0 ? "" : fmt::format("[{}]", field.count));
    follows_struct = is_struct;
  }
  source +=
      fmt::format("struct alignas({}) {} {{{} }}; ", kStructAlignment, data.class_name(), body);
}

}  // namespace

std::string KernelStructs(const Registry& registry) {
  std::set<std::string> written;
  std::string source;
  for (const auto& [name, data] : registry.tiling_classes) WriteStruct(*data, written, source);
  return source;
}

}  // namespace ascsim::op

size_t optiling::TilingDef::GetDataSize() const {
  std::string bytes;
  ascsim::op::Serialize(*this, bytes);
  return bytes.size();
}

void optiling::TilingDef::SaveToBuffer(void* buffer, size_t capacity) const {
  std::string bytes;
  ascsim::op::Serialize(*this, bytes);
  if (bytes.size() > capacity) {
    throw ascsim::op::HostError(fmt::format("{} has {} bytes, and SaveToBuffer has room for {}",
                                            class_name_, bytes.size(), capacity));
  }
  bytes.copy(static_cast<char*>(buffer), bytes.size());
}
