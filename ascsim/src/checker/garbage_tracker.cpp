#include "checker/garbage_tracker.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

namespace ascsim {
namespace {

// Where a source's garbage lands in a destination, and how sure that is.
struct Landing {
  ByteRange part;
  Garbage::State state = Garbage::kClean;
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
      return {{0, to}, Garbage::kSuspect, work.is_float ? element : uint8_t{0}};
    case VectorClass::kSelect:
      if (from != to) return {};  // The selection mask.
      return {part, Garbage::kSuspect, element};
    case VectorClass::kCompare:  // A byte of results that holds any good bit counts as good.
      return {{(part.begin * to + from - 1) / from, part.end * to / from}, Garbage::kCertain};
    case VectorClass::kCast:
      return {Scale(part, to, from), Garbage::kCertain};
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
  return {Scale(part, to, from, element), is_sure ? Garbage::kCertain : Garbage::kSuspect, element};
}

}  // namespace

void GarbageTracker::Follow(const Instruction& instruction) {
  if (instruction.kind == InstructionKind::kAwaitSignal && core_.reporter.launch().mix.cube > 0) {
    // A cube core may have written over garbage since, which the values will show.
    unified_.Update(0, core_.reporter.launch().chip->unified_bytes, [](Garbage& garbage) {
      if (garbage.state == Garbage::kCertain) {
        garbage.state = Garbage::kSuspect;
      }
    });
  }
  pieces_.clear();
  for (const Access& access : instruction.accesses) {
    if (!access.is_write) FindPieces(instruction, access);
  }
  for (const Access& access : instruction.accesses) {
    if (!access.is_write) continue;
    if (access.space == Space::kUnified) {
      ForEachRun(access, [&](ByteRange run) { unified_.Assign(run.begin, run.end, kCleanBytes); });
    }
    for (const Piece& piece : pieces_) Spread(instruction, piece, access);
  }
  if (instruction.kind == InstructionKind::kScalarAccess) FollowScalar(instruction);
}

void GarbageTracker::FindPieces(const Instruction& instruction, const Access& source) {
  if (source.space == Space::kGlobal) {
    const int index = core_.reporter.GlobalIndex(source.address);
    if (index < 0 || core_.reporter.launch().buffers[index].was_filled ||
        footprints_[index].was_written) {
      return;
    }
    const Origin origin{
        Site::Of(instruction), Space::kGlobal, {source.address, source.address + source.run_bytes}};
    pieces_.push_back({&source, {0, TotalBytes(source)}, {Garbage::kSuspect, 0, origin}});
  }
  if (source.space != Space::kUnified) return;
  uint64_t passed = 0;
  ForEachRun(source, [&](ByteRange run) {
    SettleSuspects(run);
    unified_.Visit(run.begin, run.end, [&](uint64_t begin, uint64_t end, Garbage garbage) {
      if (garbage.state == Garbage::kClean) return;
      if (garbage.origin.reader.name == nullptr) {
        garbage.origin = {Site::Of(instruction), Space::kUnified, {begin, end}};
      }
      pieces_.push_back({&source, {passed + begin - run.begin, passed + end - run.begin}, garbage});
    });
    passed += run.size();
  });
}

void GarbageTracker::SettleSuspects(ByteRange run) {
  std::vector<std::pair<ByteRange, Garbage>> suspects;
  unified_.Visit(run.begin, run.end, [&](uint64_t begin, uint64_t end, const Garbage& garbage) {
    if (garbage.state == Garbage::kSuspect) suspects.push_back({{begin, end}, garbage});
  });
  for (auto& [range, garbage] : suspects) {
    unified_.Assign(range.begin, range.end, kCleanBytes);
    const int element_bytes = garbage.element_bytes;
    // Untouched bytes stay suspects, since a raw pointer may yet write them.
    if (garbage.origin.reader.name != nullptr) garbage.state = Garbage::kCertain;
    for (ByteRange poison = FindPoison(core_.unified, range, element_bytes); poison.size() > 0;
         poison = FindPoison(core_.unified, {poison.end, range.end}, element_bytes)) {
      unified_.Assign(poison.begin, poison.end, garbage);
    }
  }
}

void GarbageTracker::Spread(const Instruction& instruction, const Piece& piece,
                            const Access& destination) {
  const Access& source = *piece.source;
  const uint64_t from = TotalBytes(source);
  const uint64_t to = TotalBytes(destination);
  if (to == 0) return;
  Garbage garbage = piece.garbage;
  if (destination.space == Space::kGlobal) {
    // The Unified Buffer side of a padded copy is rounded up to whole blocks.
    const uint64_t row = destination.run_bytes;
    const bool is_padded = from > to && row % kCopyUnitBytes != 0;
    const uint64_t pitch = is_padded ? (row / kCopyUnitBytes + 1) * kCopyUnitBytes : row;
    const auto unpadded = [&](uint64_t at) { return at / pitch * row + std::min(at % pitch, row); };
    ForEachRunOfPart(source, {piece.part.begin, piece.part.begin + 1}, [&](ByteRange first) {
      const std::byte* bytes = core_.unified + first.begin;
      ForEachRunOfPart(
          destination, {unpadded(piece.part.begin), unpadded(piece.part.end)}, [&](ByteRange run) {
            if (bytes == nullptr) return;  // One run stands for all.
            outputs_.Add(core_, Site::Of(instruction), garbage, run, piece.part.begin > 0, bytes);
            bytes = nullptr;
          });
    });
    return;
  }
  if (destination.space != Space::kUnified) return;

  Landing landing{source.space == Space::kGlobal ? ByteRange{0, to} : piece.part, garbage.state,
                  garbage.element_bytes};
  if (instruction.kind == InstructionKind::kVector) {
    if (!std::string_view(destination.operand).starts_with("dst")) return;
    landing = LandInVector(instruction.vector, piece.part, from, to);
  } else if (instruction.kind == InstructionKind::kVectorFunction) {
    // Taken to be elementwise; the values then show whether it was.
    if (source.element_bytes == 0 || destination.element_bytes == 0) return;
    landing = {Scale(piece.part, destination.element_bytes, source.element_bytes,
                     destination.element_bytes),
               Garbage::kSuspect, destination.element_bytes};
  }
  if (landing.state == Garbage::kClean) return;
  garbage.state = landing.state;
  garbage.element_bytes = landing.element_bytes;
  ForEachRunOfPart(destination, landing.part,
                   [&](ByteRange run) { unified_.Assign(run.begin, run.end, garbage); });
}

// Values in scalar registers cannot be followed, so once garbage is among them every scalar store
// is a suspect.
void GarbageTracker::FollowScalar(const Instruction& instruction) {
  for (const Piece& piece : pieces_) {
    if (piece.source->space != Space::kUnified) continue;
    in_scalars_ = piece.garbage;
    const LocalBuffer* buffer = core_.buffers.Find(Space::kUnified, piece.source->address);
    if (buffer == nullptr) continue;
    const ByteRange whole{buffer->address, uint64_t{buffer->address} + buffer->bytes};
    if (FindPoison(core_.unified, {whole.begin, whole.begin + 1}).size() > 0 &&
        FindPoison(core_.unified, whole) == whole) {
      outputs_.ReportScalarRead(core_, piece.garbage.origin);
    }
  }
  if (in_scalars_.state == Garbage::kClean) return;
  for (const Access& access : instruction.accesses) {
    if (!access.is_write) continue;
    const ByteRange run{access.address, access.address + access.run_bytes};
    const Garbage suspect{Garbage::kSuspect, static_cast<uint8_t>(run.size()), in_scalars_.origin};
    if (access.space == Space::kGlobal) {
      outputs_.Add(core_, Site::Of(instruction), suspect, run, true, nullptr);
    } else {
      unified_.Assign(run.begin, run.end, suspect);
    }
  }
}

}  // namespace ascsim
