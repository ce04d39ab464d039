#include "checker/uninitialized_outputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace ascsim {
namespace {

constexpr uint64_t kSampleBytes = 8;
// Each call keeps its first few escapes and its latest, any of which later copies may overwrite.
constexpr int kEscapesPerSite = 4;
constexpr const char* kFix =
    "fill the whole buffer first with DataCopy or Duplicate, or use no more elements than were "
    "copied in";

}  // namespace

void UninitializedOutputs::Add(const CoreContext& core, const Site& writer,
                               const Uninitialized& uninitialized, ByteRange run, bool is_tail,
                               const std::byte* bytes) {
  const int index = reporter_.GlobalIndex(run.begin);
  if (index < 0) return;  // The padding after an allocation, which nobody reads.
  const GlobalBuffer& buffer = reporter_.launch().buffers[index];
  run.end = std::min(run.end, buffer.address + buffer.bytes);

  Escape* escape = nullptr;
  int count = 0;
  for (Escape& old : escapes_) {
    const bool is_alike = old.writer == writer && old.buffer == index && old.is_tail == is_tail &&
                          old.uninitialized.origin.reader == uninitialized.origin.reader &&
                          old.uninitialized.origin.doubt == uninitialized.origin.doubt;
    if (is_alike && ++count == kEscapesPerSite) escape = &old;
  }
  if (escape == nullptr) {
    escape = &escapes_.emplace_back(Escape{
        writer, uninitialized, index, run, is_tail, {}, OriginNotes(core, uninitialized.origin)});
  }
  escape->run = run;
  if (bytes != nullptr)
    escape->first_bytes.assign(bytes, bytes + std::min(kSampleBytes, run.size()));
}

std::vector<std::string> UninitializedOutputs::OriginNotes(const CoreContext& core,
                                                           const Origin& origin) const {
  const bool is_global = origin.space == Space::kGlobal;
  std::vector notes = {fmt::format("read  at {}  {}  {}, {}", Place(origin.reader.where()),
                                   origin.reader.name,
                                   is_global ? reporter_.GlobalBytes(origin.bytes)
                                             : core.buffers.Bytes(origin.space, origin.bytes),
                                   core.name())};
  if (!is_global) notes.push_back(core.buffers.Describe(origin.space, origin.bytes.begin));
  return notes;
}

int UninitializedOutputs::AddDoubt(const Finding& warning) {
  const auto known = std::ranges::find_if(doubts_, [&](const Finding& other) {
    return other.id == warning.id && other.line == warning.line && other.file == warning.file;
  });
  const auto number = static_cast<int>(known - doubts_.begin());
  if (known == doubts_.end()) doubts_.push_back(warning);
  return number;
}

void UninitializedOutputs::Confirm(int doubt, std::string note) {
  Finding& warning = doubts_[doubt];
  if (std::exchange(warning.severity, Severity::kError) == Severity::kError) return;
  warning.notes.push_back(std::move(note));
  reporter_.sink().Report(warning);
}

void UninitializedOutputs::AddGap(const CoreContext& core, const Doubt& doubt) {
  const int index = reporter_.GlobalIndex(doubt.address);
  if (index < 0) return;
  const GlobalBuffer& buffer = reporter_.launch().buffers[index];
  const ByteRange bytes = Shared({doubt.address, doubt.address + doubt.bytes},
                                 {buffer.address, buffer.address + buffer.bytes});
  const std::span old(reinterpret_cast<const std::byte*>(bytes.begin), bytes.size());
  if (std::equal(old.begin(), old.end(), doubt.values) && FindPoison(nullptr, bytes) != bytes)
    return;

  const Gap gap{AddDoubt(doubt.warning), core.index, index, bytes, {old.begin(), old.end()}};
  int count = 0;
  for (Gap& other : gaps_) {
    if (other.doubt != gap.doubt || ++count < kEscapesPerSite) continue;
    other = gap;
    return;
  }
  gaps_.push_back(gap);
}

void UninitializedOutputs::ReportGaps(const std::vector<Footprint>& footprints) {
  for (const Gap& gap : gaps_) {
    const auto* now = reinterpret_cast<const std::byte*>(gap.bytes.begin);
    if (!std::equal(gap.old_values.begin(), gap.old_values.end(), now)) continue;
    const auto fills_gap = [&](const Stripe& stripe) {
      if (!Writes(stripe.touch) || stripe.core == gap.core) return false;
      const uint64_t offset = gap.bytes.begin - stripe.first.begin;
      const uint64_t run =
          stripe.count > 1 ? std::min(offset / stripe.stride, stripe.count - 1) : 0;
      return offset - run * stripe.stride < stripe.first.size();
    };
    if (std::ranges::any_of(footprints[gap.buffer].stripes, fills_gap)) continue;
    Confirm(gap.doubt,
            fmt::format("so {} keep their old values", reporter_.GlobalBytes(gap.bytes)));
  }
}

void UninitializedOutputs::ReportScalarRead(const CoreContext& core, const Origin& origin) {
  const SourceLine where = origin.reader.where();
  if (!reporter_.IsFirst(FindingId::kUninitialized, Severity::kError, where)) return;
  reporter_.Report(FindingId::kUninitialized, Severity::kError, where,
                   fmt::format("{} reads a buffer that nothing has written", origin.reader.name),
                   kFix, OriginNotes(core, origin));
}

void UninitializedOutputs::ReportAll(const std::vector<Footprint>& footprints) {
  ReportGaps(footprints);
  for (const Escape& escape : escapes_) {
    const ByteRange run = escape.run;
    const bool is_still_there =
        escape.first_bytes.empty()
            ? FindPoison(nullptr, run, escape.uninitialized.element_bytes).size() > 0
            : std::memcmp(reinterpret_cast<const void*>(run.begin), escape.first_bytes.data(),
                          escape.first_bytes.size()) == 0;
    if (!is_still_there) continue;

    const Origin& origin = escape.uninitialized.origin;
    if (origin.doubt >= 0) {
      Confirm(origin.doubt,
              fmt::format("those bytes reach {}, through {} at {}", reporter_.GlobalBytes(run),
                          escape.writer.name, Place(escape.writer.where())));
      continue;
    }
    const bool host_visible = reporter_.launch().buffers[escape.buffer].host_visible;
    const bool may_be_padding = escape.is_tail && !escape.first_bytes.empty() &&
                                (host_visible || run.size() < kCopyUnitBytes);
    Finding finding{
        FindingId::kUninitialized,
        may_be_padding ? Severity::kWarning : Severity::kError,
        origin.reader.file,
        origin.reader.line,
        fmt::format("{} reads bytes that nothing has written, and they reach {}",
                    origin.reader.name, reporter_.GlobalName(escape.buffer)),
        escape.origin_notes,
        origin.space == Space::kGlobal ? "copy the input to the device before the launch" : kFix};
    finding.notes.push_back(fmt::format("write at {}  {}  {}", Place(escape.writer.where()),
                                        escape.writer.name, reporter_.GlobalBytes(run)));
    // A tail, or a buffer that the kernel reads back, matters only if the host looks at it.
    const bool may_be_workspace = footprints[escape.buffer].was_read;
    if (host_visible ? !may_be_workspace : !escape.is_tail && !may_be_workspace) {
      reporter_.sink().Report(std::move(finding));
    } else if (!host_visible) {
      reporter_.sink().ReportIfCopiedBack(run.begin, run.size(), std::move(finding));
    }
  }
}

}  // namespace ascsim
