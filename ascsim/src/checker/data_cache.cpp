#include "checker/data_cache.h"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace ascsim {
namespace {

// 32 KB. Which line a card evicts is not published; the model takes the oldest.
constexpr size_t kCacheLines = 512;

uint64_t LineOf(uint64_t address) { return address / kCacheLineBytes * kCacheLineBytes; }

uint64_t BitsOf(uint64_t line, ByteRange run) {
  const ByteRange shared = Shared({line, line + kCacheLineBytes}, run);
  if (shared.size() == 0) return 0;
  return ~0ULL >> (kCacheLineBytes - shared.size()) << (shared.begin - line);
}

ByteRange FirstRunOf(uint64_t line, uint64_t bits) {
  const int skipped = std::countr_zero(bits);
  return {line + skipped, line + skipped + std::countr_one(bits >> skipped)};
}

std::byte MemoryAt(uint64_t address) { return *reinterpret_cast<const std::byte*>(address); }

}  // namespace

DataCache::DataCache(CoreContext& core, PipeClocks& clocks, LiveCaches& caches, GlobalFlags& flags,
                     FootprintRecorder& footprint)
    : core_(core),
      clocks_(clocks),
      caches_(caches),
      flags_(flags),
      footprint_(footprint),
      own_(caches.emplace_back(std::make_shared<CacheContents>())) {
  own_->core = core.index;
}

void DataCache::Follow(const Instruction& instruction, const Access& access) {
  const bool is_cached = IsCached(instruction);
  const bool polls = instruction.polling != Polling::kNone && !access.is_write;
  const ByteRange hull = HullOf(access);
  for (const auto& cache : caches_) {
    if (cache->lines.empty() || (is_cached && cache == own_)) continue;
    // A loop that waits long enough sees what an ended kernel wrote.
    if (polls ? cache->has_ended : core_.reporter.launch().BlockOf(cache->core) != core_.block()) {
      continue;
    }
    const auto first = cache->lines.lower_bound(LineOf(hull.begin));
    if (first == cache->lines.end() || first->first >= hull.end) continue;
    ForEachRun(access, [&](ByteRange run) {
      if (!access.is_write || instruction.copy.is_atomic) ReadOutside(instruction, *cache, run);
      if (access.is_write) WriteOutside(instruction, *cache, run);
    });
  }
  if (!is_cached) return;
  for (uint64_t line = LineOf(hull.begin); line < hull.end; line += kCacheLineBytes) {
    Use(instruction, access.is_write, line, hull);
  }
}

void DataCache::ReadOutside(const Instruction& instruction, const CacheContents& cache,
                            ByteRange run) {
  for (auto at = cache.lines.lower_bound(LineOf(run.begin));
       at != cache.lines.end() && at->first < run.end; ++at) {
    const auto& [address, line] = *at;
    const uint64_t unseen = line.dirty & ~line.stale & BitsOf(address, run);
    if (unseen == 0) continue;
    if (!core_.reporter.IsFirst(FindingId::kCacheCoherence, Severity::kError, instruction.where)) {
      return;
    }
    const ByteRange bytes = FirstRunOf(address, unseen);
    core_.reporter.Report(
        FindingId::kCacheCoherence, Severity::kError, instruction.where,
        fmt::format("{} reads {}, whose new values are still in the data cache of {}",
                    instruction.name, core_.reporter.GlobalBytes(bytes),
                    core_.reporter.launch().NameOf(cache.core)),
        fmt::format("after line {}, call DataCacheCleanAndInvalid on each 64-byte line that it "
                    "stores to, and then DataSyncBarrier",
                    line.storer.line),
        {Side("read", core_.index, Site::Of(instruction), bytes),
         Side("store", cache.core, line.storer, bytes)});
  }
}

void DataCache::WriteOutside(const Instruction& instruction, CacheContents& cache, ByteRange run) {
  for (auto at = cache.lines.lower_bound(LineOf(run.begin));
       at != cache.lines.end() && at->first < run.end; ++at) {
    auto& [address, line] = *at;
    const uint64_t written = BitsOf(address, run);
    for (uint64_t bits = written & ~line.stale; bits != 0; bits &= bits - 1) {
      line.held[std::countr_zero(bits)] = MemoryAt(address + std::countr_zero(bits));
    }
    line.stale |= written;
    line.outside_writer = Site::Of(instruction);
    line.outside_core = core_.index;
    if (cache.has_ended && line.dirty != 0) ReportLostWrite(cache.core, address, line, written);
  }
}

CacheLineState& DataCache::Fill(const Instruction& instruction, uint64_t address) {
  auto& lines = own_->lines;
  if (const auto known = lines.find(address); known != lines.end()) return known->second;
  while (lines.size() >= kCacheLines || fills_.size() >= 4 * kCacheLines) {
    const auto [oldest, serial] = fills_.front();
    fills_.pop_front();
    const auto victim = lines.find(oldest);
    if (victim == lines.end() || victim->second.serial != serial) continue;  // It was cleaned.
    if (lines.size() < kCacheLines) {
      fills_.emplace_back(oldest, serial);
      continue;
    }
    WriteBack(oldest, victim->second, /*may_be_flag=*/false);
    lines.erase(victim);
  }
  CacheLineState& line = lines[address];
  line.serial = ++last_serial_;
  line.filler = Site::Of(instruction);
  line.filled = clocks_.MomentOf(Pipe::kScalar, /*writes=*/true);
  line.filled.cores_met = clocks_.CoresMet(Pipe::kScalar);
  fills_.emplace_back(address, line.serial);
  return line;
}

void DataCache::Use(const Instruction& instruction, bool writes, uint64_t address, ByteRange run) {
  CacheLineState& line = Fill(instruction, address);
  const uint64_t bits = BitsOf(address, run);
  if (writes) {
    if (line.dirty == 0) line.stored = clocks_.MomentOf(Pipe::kScalar, /*writes=*/true);
    line.storer = Site::Of(instruction);
    line.dirty |= bits;
    line.stale &= ~bits;
    return;
  }
  if (instruction.polling != Polling::kNone) return;  // It will try again.
  if (line.filled.after != clocks_.Known(Pipe::kScalar).far && (bits & ~line.dirty) != 0) {
    Moment since_fill = clocks_.MomentOf(Pipe::kScalar, /*writes=*/false);
    since_fill.after = line.filled.after;
    since_fill.first_phase = line.filled.first_phase;
    footprint_.Record(Site::Of(instruction), Touch::kCachedRead, run, since_fill);
  }
  if ((line.stale & bits) == 0) return;
  const bool differs = Differing(address, line, bits) != 0;
  const Severity severity = differs ? Severity::kError : Severity::kWarning;
  if (!core_.reporter.IsFirst(FindingId::kCacheCoherence, severity, instruction.where)) return;
  const ByteRange bytes = FirstRunOf(address, line.stale & bits);
  std::vector notes = {Side("read", core_.index, Site::Of(instruction), bytes),
                       Side("write", line.outside_core, line.outside_writer, bytes),
                       fmt::format("{} at {} brought the line into the cache", line.filler.name,
                                   Place(line.filler.where()))};
  if (!differs) notes.emplace_back("with this input the old and the new values are the same");
  core_.reporter.Report(
      FindingId::kCacheCoherence, severity, instruction.where,
      fmt::format("{} reads a stale line of the data cache, and does not see what {} wrote",
                  instruction.name, line.outside_writer.name),
      fmt::format("call DataCacheCleanAndInvalid on that address before line {}",
                  instruction.where.line),
      std::move(notes));
}

uint64_t DataCache::Differing(uint64_t address, const CacheLineState& line, uint64_t bytes) const {
  uint64_t differing = line.stale & bytes;
  if (core_.unified == nullptr) return differing;
  for (uint64_t bits = differing; bits != 0; bits &= bits - 1) {
    const int at = std::countr_zero(bits);
    if (line.held[at] == MemoryAt(address + at)) differing &= ~(1ULL << at);
  }
  return differing;
}

void DataCache::WriteBack(uint64_t address, const CacheLineState& line, bool may_be_flag) {
  if (line.dirty == 0) return;
  if (Differing(address, line, ~0ULL) != 0) ReportLostWrite(core_.index, address, line, line.stale);
  const ByteRange whole{address, address + kCacheLineBytes};
  const Moment now = clocks_.MomentOf(Pipe::kScalar, /*writes=*/true);
  if (may_be_flag) flags_.Post(line.storer, Pipe::kScalar, whole, /*is_atomic=*/false);
  const auto until_now = [&](Moment start) {
    start.tick = now.tick;
    start.last_phase = now.last_phase;
    return start;
  };
  footprint_.Record(line.storer, Touch::kDirtyLine, whole, until_now(line.filled));
  if (line.stored == now) return;  // The store itself says as much.
  for (uint64_t bits = line.dirty; bits != 0;) {
    const ByteRange run = FirstRunOf(address, bits);
    footprint_.Record(line.storer, Touch::kHeldStore, run, until_now(line.stored));
    bits &= ~BitsOf(address, run);
  }
}

void DataCache::ReportLostWrite(uint32_t core, uint64_t address, const CacheLineState& line,
                                uint64_t bytes) {
  const SourceLine where = line.storer.where();
  if (!core_.reporter.IsFirst(FindingId::kCacheCoherence, Severity::kError, where)) return;
  core_.reporter.Report(
      FindingId::kCacheCoherence, Severity::kError, where,
      fmt::format("{} makes a 64-byte line of the data cache dirty, and writing it back undoes "
                  "what {} wrote",
                  line.storer.name, line.outside_writer.name),
      fmt::format("call DataCacheCleanAndInvalid on the line before line {}, or write all of it "
                  "with copies",
                  line.outside_writer.line),
      {Side("store", core, line.storer, FirstRunOf(address, line.dirty)),
       Side("write", line.outside_core, line.outside_writer, FirstRunOf(address, bytes)),
       fmt::format("{} at {} brought the line into the cache", line.filler.name,
                   Place(line.filler.where()))});
}

std::string DataCache::Side(const char* verb, uint32_t core, const Site& site,
                            ByteRange bytes) const {
  return fmt::format("{:5} by {}  {}  {}  {}", verb, core_.reporter.launch().NameOf(core),
                     Place(site.where()), site.name, core_.reporter.GlobalBytes(bytes));
}

// The manual asks for DataSyncBarrier after a clean, but the vendor's own kernels do without it.
void DataCache::CleanLine(uint64_t address) {
  const auto line = own_->lines.extract(LineOf(address));
  if (!line || line.mapped().dirty == 0) return;
  WriteBack(line.key(), line.mapped(), /*may_be_flag=*/true);
  clocks_.Order(Pipe::kScalar, Pipe::kScalar);
}

void DataCache::CleanAll() {
  for (const auto& [address, line] : own_->lines) WriteBack(address, line, /*may_be_flag=*/true);
  own_->lines.clear();
  fills_.clear();
  clocks_.Order(Pipe::kScalar, Pipe::kScalar);
}

void DataCache::Finish() {
  for (const auto& [address, line] : own_->lines) WriteBack(address, line, /*may_be_flag=*/true);
  own_->has_ended = true;
  const Launch& launch = core_.reporter.launch();
  const auto is_done = [&](const std::shared_ptr<CacheContents>& cache) {
    return cache->has_ended && launch.BlockOf(cache->core) == core_.block();
  };
  if (std::ranges::count_if(caches_, is_done) == launch.mix.size()) std::erase_if(caches_, is_done);
}

}  // namespace ascsim
