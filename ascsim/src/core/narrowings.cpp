#include "core/narrowings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>

namespace ascsim {
namespace {

constexpr size_t kMostStored = 64;

int64_t Wrapped(int64_t value, const NarrowPlace& place) {
  const int unused = 64 - place.bits;
  const uint64_t high = static_cast<uint64_t>(value) << unused;
  return place.is_signed ? static_cast<int64_t>(high) >> unused
                         : static_cast<int64_t>(high >> unused);
}

// `word` is in lower case.
bool Mentions(std::string_view name, std::string_view word) {
  return !std::ranges::search(name, word, [](char a, char b) { return (a | 0x20) == b; }).empty();
}

bool IsStride(std::string_view name) {
  return Mentions(name, "stride") || Mentions(name, "gap") || Mentions(name, "repeatsize");
}

}  // namespace

std::optional<Narrowings::Wrap> Narrowings::WrapOf(const NarrowPlace& place, int64_t value,
                                                   const char* variable, SourceLine where) const {
  if (Wrapped(value, place) != value) return Wrap{place, value, Wrapped(value, place), where};
  for (const Wrap& earlier : stored_) {
    if (earlier.kept == value && std::strcmp(earlier.place.owner, variable) == 0) {
      return Wrap{place, earlier.wanted, value, earlier.where};
    }
  }
  return std::nullopt;
}

void Narrowings::Store(const NarrowPlace& place, int64_t value, const char* variable,
                       SourceLine where) {
  const std::optional<Wrap> wrap = WrapOf(place, value, variable, where);
  // Several structs of one type may be alive, so a store hides only a wrap that it could be taken
  // for.
  std::erase_if(stored_, [&](const Wrap& old) {
    return old.place.offset == place.offset && std::strcmp(old.place.owner, place.owner) == 0 &&
           (place.offset < 0 || old.kept == Wrapped(value, place));
  });
  if (!wrap) return;
  if (stored_.size() == kMostStored) stored_.erase(stored_.begin());
  stored_.push_back(*wrap);
}

void Narrowings::PassArgument(const NarrowPlace& place, int64_t value, const char* variable,
                              Call call) {
  if (const std::optional<Wrap> wrap = WrapOf(place, value, variable, call.where)) {
    Pass(*wrap, call);
  }
}

void Narrowings::PassStruct(const char* owner, const void* object, Call call) {
  for (const Wrap& wrap : stored_) {
    if (std::strcmp(wrap.place.owner, owner) != 0) continue;
    const auto* field = static_cast<const std::byte*>(object) + wrap.place.offset;
    if (std::memcmp(field, &wrap.kept, wrap.place.bits / 8) == 0) Pass(wrap, call);
  }
}

void Narrowings::Pass(Wrap wrap, Call call) {
  wrap.call = call;
  if (IsStride(wrap.place.name)) {
    std::erase_if(strides_, [&](const Wrap& old) {
      return old.call.where.line != call.where.line || old.place.name == wrap.place.name;
    });
    strides_.push_back(wrap);
  } else if (!core_.registers().mask_counts || !Mentions(wrap.place.name, "repeat")) {
    Report(wrap);  // In counter mode, the hardware ignores the number of repeats.
  }
}

void Narrowings::SettleStrides(const Instruction& instruction) {
  if (instruction.accesses.empty() || instruction.kind == InstructionKind::kScalarAccess) return;
  if (instruction.kind == InstructionKind::kVector) {
    const VectorWork& work = instruction.vector;
    return SettleStrides(work.repeats > 1,
                         work.elements * work.element_bytes > uint64_t{work.repeats} * kBlockBytes);
  }
  const bool repeats = std::ranges::any_of(instruction.accesses, [](const Access& access) {
    return access.runs > 1 || access.repeats > 1;
  });
  SettleStrides(repeats, repeats);
}

void Narrowings::SettleStrides(bool repeats, bool has_blocks) {
  for (const Wrap& wrap : std::exchange(strides_, {})) {
    const bool is_of_blocks =
        Mentions(wrap.place.name, "blk") || Mentions(wrap.place.name, "block");
    if (is_of_blocks ? has_blocks : repeats) Report(wrap);
  }
}

void Narrowings::Report(const Wrap& wrap) {
  const NarrowPlace& place = wrap.place;
  const bool is_copy = std::string_view(place.owner) == "DataCopyParams";
  core_.Report(FindingId::kNarrowing, Severity::kError, wrap.where,
               fmt::format("{} does not fit on its way to {} of {}, and {} is given {}",
                           wrap.wanted, place.name, place.owner, wrap.call.name, wrap.kept),
               is_copy
                   ? "use DataCopyPad with DataCopyExtParams, whose length and strides have 32 bits"
                   : "split the work into several calls, or use the form that takes a count",
               {fmt::format("{} has {} bits; {} takes it at {}:{}", place.name, place.bits,
                            wrap.call.name, wrap.call.where.file, wrap.call.where.line)});
}

}  // namespace ascsim
