#include <fmt/format.h>

#include <algorithm>

#include "checker/launch_checks.h"

namespace ascsim {
namespace {

// An untouched workspace is large, and its start tells as much as the whole.
constexpr uint64_t kLongestScan = 1 << 16;

struct Hole {
  ByteRange bytes;
  const Stripe* neighbour = nullptr;  // The write that ends nearest before it.
};

// Some stores through raw pointers leave no record, so a gap counts only where it still holds
// poison.
ByteRange PoisonIn(ByteRange gap) {
  for (uint64_t begin = gap.begin; begin < gap.end; begin += kLongestScan) {
    const ByteRange part{begin, std::min(gap.end, begin + kLongestScan)};
    const ByteRange poison = FindPoison(nullptr, part);
    if (poison.size() > 0) return {poison.begin, poison.end == part.end ? gap.end : poison.end};
  }
  return {};
}

Hole FirstHole(const GlobalBuffer& buffer, const Footprint& footprint) {
  Hole hole;
  uint64_t covered = buffer.address;
  SweepRuns(footprint.stripes, [&](const Stripe& stripe, ByteRange run) {
    if (!Writes(stripe.touch) || hole.bytes.size() > 0) return;
    hole.bytes = PoisonIn({covered, run.begin});
    if (hole.neighbour == nullptr || (hole.bytes.size() == 0 && run.end > covered)) {
      hole.neighbour = &stripe;
    }
    covered = std::max(covered, run.end);
  });
  if (hole.bytes.size() == 0) hole.bytes = PoisonIn({covered, buffer.address + buffer.bytes});
  return hole;
}

Finding DescribeHole(const Reporter& reporter, const GlobalBuffer& buffer, const Hole& hole) {
  const bool is_tail =
      hole.bytes.size() < kCopyUnitBytes && hole.bytes.end == buffer.address + buffer.bytes;
  const bool may_be_padding = is_tail && buffer.bytes % kCopyUnitBytes == 0;
  const Stripe* neighbour = hole.neighbour;
  const SourceLine where = neighbour != nullptr ? neighbour->site.where() : reporter.launch().where;
  Finding finding{FindingId::kUnwrittenOutput,
                  may_be_padding ? Severity::kWarning : Severity::kError,
                  where.file,
                  where.line,
                  fmt::format("no core of {} writes {}", reporter.launch().kernel,
                              reporter.GlobalBytes(hole.bytes)),
                  {fmt::format("the buffer is {} bytes, and the host reads it back", buffer.bytes)},
                  is_tail
                      ? "copy the tail with DataCopyPad; DataCopy moves whole 32-byte blocks"
                      : "make the slices and tiles cover every element, the remainder included"};
  if (neighbour != nullptr) {
    finding.notes.push_back(fmt::format("the nearest write is {} at {}, {}", neighbour->site.name,
                                        Place(where), reporter.launch().NameOf(neighbour->core)));
  }
  return finding;
}

}  // namespace

void FindUnwrittenOutputs(Reporter& reporter, const std::vector<Footprint>& footprints) {
  for (size_t i = 0; i < footprints.size(); ++i) {
    const GlobalBuffer& buffer = reporter.launch().buffers[i];
    const Footprint& footprint = footprints[i];
    // With no copy back to tell an output from a workspace, an output is what is only written.
    const bool may_be_output =
        buffer.host_visible ? footprint.was_written && !footprint.was_read
                            : !buffer.was_filled && (buffer.argument >= 0 || footprint.was_written);
    if (!may_be_output) continue;
    const Hole hole = FirstHole(buffer, footprint);
    if (hole.bytes.size() == 0) continue;
    Finding finding = DescribeHole(reporter, buffer, hole);
    if (buffer.host_visible) {
      reporter.sink().Report(std::move(finding));
    } else {
      reporter.sink().ReportIfCopiedBack(hole.bytes.begin, hole.bytes.size(), std::move(finding));
    }
  }
}

}  // namespace ascsim
