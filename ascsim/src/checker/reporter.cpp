#include "checker/reporter.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "model/buffer_names.h"

namespace ascsim {
namespace {

// A kernel may make a tensor at a new address for every tile; only the latest ones are named.
constexpr size_t kMostLocalBuffers = 256;

}  // namespace

std::string_view PipeName(Pipe pipe) {
  constexpr std::array kNames = {"S", "V", "MTE2", "MTE3", "MTE1", "M", "FIX", "ALL"};
  return kNames.at(static_cast<size_t>(pipe));
}

std::string EventName(Pipe from, Pipe to) {
  return fmt::format("{}_{}", PipeName(from), PipeName(to));
}

std::string Place(SourceLine where) {
  const std::string_view path = where.file;
  return fmt::format("{}:{}", path.substr(path.rfind('/') + 1), where.line);
}

Reporter::Reporter(Launch launch, FindingSink& sink) : launch_(std::move(launch)), sink_(sink) {
  std::vector<GlobalBuffer> buffers = std::exchange(launch_.buffers, {});
  std::ranges::sort(buffers, {}, &GlobalBuffer::address);
  for (const GlobalBuffer& buffer : buffers) Add(buffer);
}

void Reporter::Add(const GlobalBuffer& buffer) {
  const auto index = static_cast<int>(launch_.buffers.size());
  if (index_by_address_.emplace(buffer.address, index).second) launch_.buffers.push_back(buffer);
}

bool Reporter::IsFirst(FindingId id, Severity severity, SourceLine where) {
  for (const Seen& seen : seen_) {
    if (seen.id == id && seen.severity == severity && seen.where.line == where.line &&
        seen.where.file == where.file) {
      return false;
    }
  }
  seen_.push_back({id, severity, where});
  return true;
}

void Reporter::Report(FindingId id, Severity severity, SourceLine where, std::string message,
                      std::string fix, std::vector<std::string> notes) {
  sink_.Report(
      {id, severity, where.file, where.line, std::move(message), std::move(notes), std::move(fix)});
}

int Reporter::GlobalIndex(uint64_t address) const {
  const auto above = index_by_address_.upper_bound(address);
  if (above == index_by_address_.begin()) return -1;
  const auto [start, index] = *std::prev(above);
  return address - start < launch_.buffers[index].bytes ? index : -1;
}

std::string Reporter::GlobalName(int index) const {
  const GlobalBuffer& buffer = launch_.buffers[index];
  if (buffer.argument < 0) return fmt::format("a {}-byte global buffer", buffer.bytes);
  return fmt::format("kernel argument {}", buffer.argument + 1);
}

std::string Reporter::GlobalBytes(ByteRange addresses) const {
  const int index = GlobalIndex(addresses.begin);
  if (index < 0) return fmt::format("{} bytes of global memory", addresses.size());
  const uint64_t start = launch_.buffers[index].address;
  return fmt::format("bytes [{}, {}) of {}", addresses.begin - start, addresses.end - start,
                     GlobalName(index));
}

void LocalBuffers::Add(const LocalBuffer& buffer) {
  std::erase_if(buffers_, [&](const LocalBuffer& old) {
    return old.space == buffer.space && old.address == buffer.address && old.bytes == buffer.bytes;
  });
  if (buffers_.size() == kMostLocalBuffers) buffers_.erase(buffers_.begin());
  buffers_.push_back(buffer);
}

const LocalBuffer* LocalBuffers::Find(Space space, uint64_t address) const {
  const LocalBuffer* found = nullptr;
  for (const LocalBuffer& buffer : buffers_) {
    const bool holds = buffer.space == space && address - buffer.address < buffer.bytes;
    if (holds && (found == nullptr || buffer.bytes > found->bytes)) found = &buffer;
  }
  return found;
}

std::string LocalBuffers::Bytes(Space space, ByteRange range) const {
  const LocalBuffer* buffer = Find(space, range.begin);
  const uint64_t start = buffer != nullptr ? buffer->address : 0;
  return fmt::format("bytes [{}, {}) of {}", range.begin - start, range.end - start,
                     buffer != nullptr ? TitleOf(*buffer) : fmt::format("the {}", NameOf(space)));
}

std::string LocalBuffers::Describe(Space space, uint64_t address) const {
  const LocalBuffer* buffer = Find(space, address);
  if (buffer == nullptr) return "no tensor was made at that address";
  return ascsim::Describe(*buffer);
}

}  // namespace ascsim
