#include "checker/uninitialized_tracker.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

namespace ascsim {
namespace {

// Where a source's uninitialised bytes land in a destination, and how sure that is.
struct Landing {
  ByteRange part;
  Uninitialized::State state = Uninitialized::kClean;
  uint8_t element_bytes = 0;
};

ByteRange Scale(ByteRange part, uint64_t to, uint64_t from, uint64_t unit = 1) {
  return {part.begin * to / from / unit * unit,
          (part.end * to + from * unit - 1) / (from * unit) * unit};
}

Landing LandInVector(const VectorWork& work, ByteRange part, uint64_t from, uint64_t to) {
  const uint8_t element = std::max<uint8_t>(work.element_bytes, 1);
  switch (work.operation) {
    case VectorClass::kShuffle:
    case VectorClass::kGather:
      return {{0, to}, Uninitialized::kSuspect, work.is_float ? element : uint8_t{0}};
    case VectorClass::kSelect:
      if (from != to) return {};  // The selection mask.
      return {part, Uninitialized::kSuspect, element};
    case VectorClass::kCompare:  // A byte of results that holds any good bit counts as good.
      return {{(part.begin * to + from - 1) / from, part.end * to / from}, Uninitialized::kCertain};
    case VectorClass::kCast:
      return {Scale(part, to, from), Uninitialized::kCertain};
    case VectorClass::kAdd:
    case VectorClass::kMul:
    case VectorClass::kAxpy:
    case VectorClass::kFusedMulAdd:
    case VectorClass::kMulAddDst:
    case VectorClass::kDiv:
    case VectorClass::kExp:
    case VectorClass::kLn:
    case VectorClass::kSqrt:
    case VectorClass::kReciprocal:
    case VectorClass::kDuplicate:
    case VectorClass::kMove:
    case VectorClass::kReduce:
    case VectorClass::kLoad:
    case VectorClass::kStore:
    case VectorClass::kMask:
    case VectorClass::kMemoryBarrier:
      break;
  }
  // A record rounds a bitwise mask up to whole runs, so the values have the last word.
  const bool is_sure = !work.is_float && work.operation != VectorClass::kReduce;
  return {Scale(part, to, from, element),
          is_sure ? Uninitialized::kCertain : Uninitialized::kSuspect, element};
}

// Bytes in doubt hold ordinary values, so they are followed only where each lane surely counts.
bool UsesEveryLane(const Instruction& instruction, const Access& source,
                   const Access& destination) {
  const VectorWork& work = instruction.vector;
  if (instruction.kind != InstructionKind::kVector || work.is_approximate ||
      work.operation == VectorClass::kShuffle || work.operation == VectorClass::kGather ||
      work.operation == VectorClass::kSelect) {
    return false;
  }
  return work.elements * work.element_bytes >=
         std::max(TotalBytes(source), TotalBytes(destination));
}

}  // namespace

void UninitializedTracker::Follow(const Doubt& doubt) {
  if (doubt.kind == Doubt::kNotCopiedOut) return outputs_.AddGap(core_, doubt);
  const Origin origin{{},
                      Space::kUnified,
                      {doubt.address, doubt.address + doubt.bytes},
                      outputs_.AddDoubt(doubt.warning),
                      doubt.kind == Doubt::kOverwritten};
  if (doubt.kind == Doubt::kReadPastBuffer) return past_buffers_.push_back(origin);
  unified_.Assign(origin.bytes.begin, origin.bytes.end, {Uninitialized::kCertain, 0, origin});
}

void UninitializedTracker::Follow(const Instruction& instruction) {
  if (instruction.kind == InstructionKind::kAwaitSignal && core_.reporter.launch().mix.cube > 0) {
    // A cube core may have written over them since, which the values will show.
    unified_.Update(0, core_.reporter.launch().chip->unified_bytes,
                    [](Uninitialized& uninitialized) {
                      if (uninitialized.state == Uninitialized::kCertain) {
                        uninitialized.state = Uninitialized::kSuspect;
                      }
                    });
  }
  reads_.clear();
  for (const Access& access : instruction.accesses) {
    if (!access.is_write) FindReads(instruction, access);
  }
  for (const Access& access : instruction.accesses) {
    if (!access.is_write) continue;
    if (access.space == Space::kUnified) {
      ForEachRun(access, [&](ByteRange run) { unified_.Assign(run.begin, run.end, kCleanBytes); });
    }
    for (const UninitializedRead& read : reads_) Spread(instruction, read, access);
  }
  if (!instruction.accesses.empty()) past_buffers_.clear();
  if (instruction.kind == InstructionKind::kScalarAccess) FollowScalar(instruction);
}

void UninitializedTracker::FindReads(const Instruction& instruction, const Access& source) {
  if (source.space == Space::kGlobal) {
    const RangeSet& unwritten = *core_.reporter.launch().unwritten;
    if (unwritten.empty()) return;
    uint64_t passed = 0;
    ForEachRun(source, [&](ByteRange run) {
      unwritten.Visit(run.begin, run.end, [&](uint64_t begin, uint64_t end) {
        const Origin origin{Site::Of(instruction), Space::kGlobal, {begin, end}};
        const ByteRange part{passed + begin - run.begin, passed + end - run.begin};
        if (!reads_.empty() && reads_.back().source == &source) {
          reads_.back().part.end = part.end;  // The values tell what lies between.
        } else {
          reads_.push_back({&source, part, {Uninitialized::kSuspect, 0, origin}});
        }
      });
      passed += run.size();
    });
  }
  if (source.space != Space::kUnified) return;
  uint64_t passed = 0;
  ForEachRun(source, [&](ByteRange run) {
    SettleSuspects(run);
    unified_.Visit(
        run.begin, run.end, [&](uint64_t begin, uint64_t end, Uninitialized uninitialized) {
          if (uninitialized.state == Uninitialized::kClean) return;
          if (uninitialized.origin.reader.name == nullptr) {
            uninitialized.origin.reader = Site::Of(instruction);
            uninitialized.origin.space = Space::kUnified;
            uninitialized.origin.bytes = {begin, end};
          }
          reads_.push_back(
              {&source, {passed + begin - run.begin, passed + end - run.begin}, uninitialized});
        });
    for (Origin origin : past_buffers_) {
      // Another operand may own those bytes.
      const ByteRange shared = Shared(run, origin.bytes);
      if (shared.size() == 0 || source.address >= origin.bytes.begin) continue;
      origin.reader = Site::Of(instruction);
      reads_.push_back({&source,
                        {passed + shared.begin - run.begin, passed + shared.end - run.begin},
                        {Uninitialized::kCertain, 0, origin}});
    }
    passed += run.size();
  });
}

void UninitializedTracker::SettleSuspects(ByteRange run) {
  std::vector<std::pair<ByteRange, Uninitialized>> suspects;
  unified_.Visit(run.begin, run.end,
                 [&](uint64_t begin, uint64_t end, const Uninitialized& uninitialized) {
                   if (uninitialized.state == Uninitialized::kSuspect)
                     suspects.push_back({{begin, end}, uninitialized});
                 });
  for (auto& [range, uninitialized] : suspects) {
    unified_.Assign(range.begin, range.end, kCleanBytes);
    const int element_bytes = uninitialized.element_bytes;
    // Untouched bytes stay suspects, since a raw pointer may yet write them.
    if (uninitialized.origin.reader.name != nullptr) uninitialized.state = Uninitialized::kCertain;
    for (ByteRange poison = FindPoison(core_.unified, range, element_bytes); poison.size() > 0;
         poison = FindPoison(core_.unified, {poison.end, range.end}, element_bytes)) {
      unified_.Assign(poison.begin, poison.end, uninitialized);
    }
  }
}

void UninitializedTracker::Spread(const Instruction& instruction, const UninitializedRead& read,
                                  const Access& destination) {
  const Access& source = *read.source;
  const uint64_t from = TotalBytes(source);
  const uint64_t to = TotalBytes(destination);
  if (to == 0) return;
  Uninitialized uninitialized = read.uninitialized;
  if (destination.space == Space::kGlobal) {
    // The Unified Buffer side of a padded copy is rounded up to whole blocks.
    const uint64_t row = destination.run_bytes;
    const bool is_padded = from > to && row % kCopyUnitBytes != 0;
    const uint64_t pitch = is_padded ? (row / kCopyUnitBytes + 1) * kCopyUnitBytes : row;
    const auto unpadded = [&](uint64_t at) { return at / pitch * row + std::min(at % pitch, row); };
    ForEachRunOfPart(source, {read.part.begin, read.part.begin + 1}, [&](ByteRange first) {
      const std::byte* bytes = core_.unified + first.begin;
      ForEachRunOfPart(destination, {unpadded(read.part.begin), unpadded(read.part.end)},
                       [&](ByteRange run) {
                         if (bytes == nullptr) return;  // One run stands for all.
                         outputs_.Add(core_, Site::Of(instruction), uninitialized, run,
                                      read.part.begin > 0, bytes);
                         bytes = nullptr;
                       });
    });
    return;
  }
  if (destination.space != Space::kUnified) return;

  Landing landing{source.space == Space::kGlobal && from != to ? ByteRange{0, to} : read.part,
                  uninitialized.state, uninitialized.element_bytes};
  if (instruction.kind == InstructionKind::kVector) {
    if (!std::string_view(destination.operand).starts_with("dst")) return;
    landing = LandInVector(instruction.vector, read.part, from, to);
  } else if (instruction.kind == InstructionKind::kVectorFunction) {
    // Taken to be elementwise; the values then show whether it was.
    if (source.element_bytes == 0 || destination.element_bytes == 0) return;
    landing = {Scale(read.part, destination.element_bytes, source.element_bytes,
                     destination.element_bytes),
               Uninitialized::kSuspect, destination.element_bytes};
  }
  if (uninitialized.origin.was_overwritten) {
    if (landing.part.size() == 0) landing.part = Scale(read.part, to, from);
    landing.state = Uninitialized::kCertain;
  }
  if (uninitialized.origin.doubt >= 0 && landing.state == Uninitialized::kSuspect &&
      UsesEveryLane(instruction, source, destination)) {
    landing.state = Uninitialized::kCertain;
  }
  if (landing.state == Uninitialized::kClean) return;
  uninitialized.state = landing.state;
  uninitialized.element_bytes = landing.element_bytes;
  ForEachRunOfPart(destination, landing.part,
                   [&](ByteRange run) { unified_.Assign(run.begin, run.end, uninitialized); });
}

// Values in scalar registers cannot be followed, so once an uninitialised one is among them every
// scalar store is a suspect.
void UninitializedTracker::FollowScalar(const Instruction& instruction) {
  for (const UninitializedRead& read : reads_) {
    if (read.source->space != Space::kUnified) continue;
    if (const int doubt = read.uninitialized.origin.doubt; doubt >= 0) {
      outputs_.Confirm(doubt, fmt::format("{} at {} reads those bytes", instruction.name,
                                          Place(instruction.where)));
      continue;
    }
    in_scalars_ = read.uninitialized;
    const LocalBuffer* buffer = core_.buffers.Find(Space::kUnified, read.source->address);
    if (buffer == nullptr) continue;
    const ByteRange whole{buffer->address, uint64_t{buffer->address} + buffer->bytes};
    if (FindPoison(core_.unified, {whole.begin, whole.begin + 1}).size() > 0 &&
        FindPoison(core_.unified, whole) == whole) {
      outputs_.ReportScalarRead(core_, read.uninitialized.origin);
    }
  }
  if (in_scalars_.state == Uninitialized::kClean) return;
  for (const Access& access : instruction.accesses) {
    if (!access.is_write) continue;
    const ByteRange run{access.address, access.address + access.run_bytes};
    const Uninitialized suspect{Uninitialized::kSuspect, static_cast<uint8_t>(run.size()),
                                in_scalars_.origin};
    if (access.space == Space::kGlobal) {
      outputs_.Add(core_, Site::Of(instruction), suspect, run, true, nullptr);
    } else {
      unified_.Assign(run.begin, run.end, suspect);
    }
  }
}

}  // namespace ascsim
