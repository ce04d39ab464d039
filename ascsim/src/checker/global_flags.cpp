#include "checker/global_flags.h"

#include <fmt/format.h>

#include <utility>

namespace ascsim {
namespace {

// After this many in a row they are more likely results than flags, and memory must stay flat.
constexpr uint32_t kMostExactPosts = 64;

}  // namespace

bool FlagBoard::IsFlag(ByteRange bytes) const {
  bool is_flag = true;
  taken.Visit(bytes.begin, bytes.end, [&](uint64_t, uint64_t, bool each) { is_flag &= each; });
  return is_flag;
}

void GlobalFlags::Post(const Site& site, Pipe pipe, ByteRange bytes, bool is_atomic) {
  const uint32_t tick = clocks_.Now(pipe);
  FlagWrite write{site, core_.index, pipe, tick, bytes, clocks_.Known(pipe)};
  if (++posts_ > kMostExactPosts) {
    if (!summary_) summary_ = board_.summaries.emplace_back(std::make_shared<FlagWrite>());
    write.known.ticks[Index(core_.core_in_block(), kScalarReads)] = clocks_.Now(Pipe::kScalar);
    write.bytes = Hull(bytes, summary_->bytes);
    Join(write.known, summary_->known);
    *summary_ = std::move(write);
    return;
  }
  write.known = clocks_.WithScalarReads(std::move(write.known));
  footprint_.NoteExport(write.known);
  if (is_atomic) {  // A counter's value tells of all who added to it.
    board_.writes.Visit(bytes.begin, bytes.end, [&](uint64_t, uint64_t, const auto& earlier) {
      if (!earlier) return;
      const uint32_t block = core_.reporter.launch().BlockOf(earlier->core);
      Join(write.known, Imported(Exported(earlier->known, block), core_.block()));
    });
  }
  board_.writes.Assign(bytes.begin, bytes.end, std::make_shared<const FlagWrite>(std::move(write)));
}

void GlobalFlags::Take(const Instruction& instruction, ByteRange bytes) {
  board_.writes.Visit(bytes.begin, bytes.end, [&](uint64_t, uint64_t, const auto& write) {
    if (write) Take(instruction, *write, write->bytes);
  });
  for (const auto& summary : board_.summaries) {
    const ByteRange shared = Shared(bytes, summary->bytes);
    if (shared.size() > 0 && summary != summary_) Take(instruction, *summary, shared);
  }
}

bool GlobalFlags::Knows(Pipe pipe, const FlagWrite& write) const {
  const Launch& launch = core_.reporter.launch();
  const Clock& known = clocks_.Known(pipe);
  const size_t index = Index(launch.CoreInBlock(write.core), write.pipe);
  const uint32_t block = launch.BlockOf(write.core);
  return write.tick <=
         (block == core_.block() ? known.ticks[index] : TickOf(known.far, block, index));
}

void GlobalFlags::Take(const Instruction& instruction, const FlagWrite& write, ByteRange flag) {
  const Launch& launch = core_.reporter.launch();
  Reporter& reporter = core_.reporter;
  if (write.core == core_.index) {
    // Its own addition to a counter carries those of the other cores.
    if (write.known.far) clocks_.Learn(instruction.pipe, {{}, write.known.far});
    for (uint32_t other = 0; other < launch.mix.size(); ++other) {
      if (other == core_.core_in_block()) continue;
      Clock theirs;
      std::copy_n(&write.known.ticks[Index(other, Pipe::kScalar)], kClocksInCore,
                  &theirs.ticks[Index(other, Pipe::kScalar)]);
      clocks_.Learn(instruction.pipe, theirs);
    }
    return;
  }
  if (Knows(instruction.pipe, write)) return;
  if (instruction.polling == Polling::kWithoutClean && IsCached(instruction) &&
      reporter.IsFirst(FindingId::kCacheCoherence, Severity::kError, instruction.where)) {
    reporter.Report(
        FindingId::kCacheCoherence, Severity::kError, instruction.where,
        fmt::format("{} waits for a flag through the data cache, and the loop never drops the "
                    "line, so a card can hang",
                    instruction.name),
        "call DataCacheCleanAndInvalid in the loop, or read with ReadGmByPassDCache",
        {fmt::format("read  by {}  {}  {}", core_.name(), Place(instruction.where),
                     instruction.name),
         fmt::format("write by {}  {}  {}  {}", launch.NameOf(write.core),
                     Place(write.site.where()), write.site.name, reporter.GlobalBytes(flag))});
  }
  posts_ = 0;
  board_.taken.Assign(flag.begin, flag.end, true);
  const uint32_t block = launch.BlockOf(write.core);
  clocks_.Learn(instruction.pipe, block == core_.block()
                                      ? write.known
                                      : Imported(Exported(write.known, block), core_.block()));
}

}  // namespace ascsim
