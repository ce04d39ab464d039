#include "dataflow/tags.h"

#include <cstring>

namespace ascsim::dataflow {

Tags::Tags(uint32_t unified_bytes, uint32_t first_tag)
    : unified_bytes_(unified_bytes),
      first_tag_(first_tag),
      states_((unified_bytes + kMostRegisters * kRegisterBytes) / kBlock + 1, kNone) {
  if (first_tag != 0) std::fill_n(states_.begin(), unified_bytes / kBlock, kFirst);
}

[[gnu::noinline]] bool Tags::SearchAny(uint64_t begin, uint64_t end) const {
  const uint64_t stop = std::min<uint64_t>((end + kBlock - 1) / kBlock, states_.size());
  // Nearly always every block is as the next one, and has none.
  if (const uint64_t first = begin / kBlock;
      first < stop && states_[first] == kNone &&
      std::memcmp(&states_[first], &states_[first] + 1, stop - first - 1) == 0) {
    return false;
  }
  for (uint64_t block = begin / kBlock; block < stop; ++block) {
    for (uint64_t eight = 0; block + sizeof eight < stop; block += sizeof eight) {
      std::memcpy(&eight, &states_[block], sizeof eight);
      if (eight != 0) break;
    }
    if (states_[block] == kNone) continue;
    if (states_[block] == kFirst) return true;
    uint32_t all = 0;
    const uint64_t last = std::min(end, (block + 1) * kBlock);
    for (uint64_t place = std::max(begin, block * kBlock); place < last; ++place)
      all |= tags_[place];
    if (all != 0) return true;
  }
  return false;
}

uint32_t* Tags::Open(uint32_t begin, uint32_t end) {
  if (!tags_) tags_ = std::make_unique_for_overwrite<uint32_t[]>(states_.size() * kBlock);
  for (size_t block = begin / kBlock; block * kBlock < end; ++block) {
    if (states_[block] == kMixed) continue;
    std::fill_n(&tags_[block * kBlock], kBlock, states_[block] == kNone ? 0 : first_tag_);
    states_[block] = kMixed;
  }
  return &tags_[begin];
}

void Tags::ClearEach(uint64_t begin, uint64_t end) {
  end = std::min<uint64_t>(end, states_.size() * kBlock);
  if (begin >= end) return;
  const auto clear_part = [&](uint64_t from, uint64_t to) {
    if (from < to && states_[from / kBlock] != kNone) std::fill_n(Open(from, to), to - from, 0);
  };
  const uint64_t first_whole = std::min((begin + kBlock - 1) / kBlock * kBlock, end);
  const uint64_t last_whole = std::max(end / kBlock * kBlock, first_whole);
  clear_part(begin, first_whole);
  std::memset(states_.data() + first_whole / kBlock, kNone, (last_whole - first_whole) / kBlock);
  clear_part(last_whole, end);
}

void Tags::Move(uint32_t to, uint32_t from, uint32_t bytes) {
  if (!Any(from, from + bytes)) return Clear(to, to + bytes);
  const uint32_t* source = Open(from, from + bytes);
  std::memmove(Open(to, to + bytes), source, bytes * sizeof *source);
}

std::optional<uint32_t> Tags::FindRegister(const LaneArray& array) const {
  if (array.version == 0) return std::nullopt;
  const auto found = std::ranges::find(registers_, array.version, &Register::version);
  if (found == registers_.end()) return std::nullopt;
  return unified_bytes_ + (found - registers_.begin()) * kRegisterBytes + array.first;
}

std::optional<uint32_t> Tags::FindTemporary(const LaneArray& array) const {
  const auto found = std::ranges::find(temporaries_, array.version, &Temporary::version);
  if (found == temporaries_.end()) return std::nullopt;
  return found->place + array.first;
}

void Tags::Grow(size_t bytes) {
  const size_t known = states_.size() * kBlock;
  if (bytes <= known) return;
  states_.resize(2 * bytes / kBlock, kNone);
  if (!tags_) return;
  auto more = std::make_unique_for_overwrite<uint32_t[]>(states_.size() * kBlock);
  for (size_t place = 0; place < known; place += kBlock) {
    if (states_[place / kBlock] == kMixed) std::copy_n(&tags_[place], kBlock, &more[place]);
  }
  tags_ = std::move(more);
}

// A temporary whose memory has been handed out again is dead, so its place can be too.
uint32_t Tags::ClaimTemporary(const LaneArray& array) {
  if (const std::optional<uint32_t> place = FindTemporary(array)) return *place;
  const std::byte* const start = array.bytes - array.first;
  const auto bytes = static_cast<uint32_t>((array.home_bytes + kBlock - 1) / kBlock * kBlock);
  auto found = std::ranges::find_if(temporaries_, [&](const Temporary& other) {
    return other.bytes == start && other.room >= bytes;
  });
  if (found == temporaries_.end()) {
    const uint32_t top = temporaries_.empty()
                             ? unified_bytes_ + kMostRegisters * kRegisterBytes
                             : temporaries_.back().place + temporaries_.back().room;
    Grow(size_t{top} + bytes);
    found = temporaries_.insert(found, {start, 0, top, bytes});
  }
  found->version = array.version;
  Clear(found->place, found->place + bytes);
  return found->place + array.first;
}

uint32_t Tags::Claim(const LaneArray& array, bool keeps) {
  if (array.home == LaneArray::kUnified) return array.first;
  if (array.home == LaneArray::kTemporary) return ClaimTemporary(array);
  const std::byte* const start = array.bytes - array.first;
  auto found = std::ranges::find(registers_, start, &Register::bytes);
  if (found == registers_.end()) {
    keeps = false;
    if (registers_.size() < kMostRegisters) registers_.emplace_back();
    found = registers_.end() - 1;
  }
  *found = {start, array.version};
  const uint32_t place = unified_bytes_ + (found - registers_.begin()) * kRegisterBytes;
  if (!keeps) Clear(place, place + kRegisterBytes);
  return place + array.first;
}

}  // namespace ascsim::dataflow
