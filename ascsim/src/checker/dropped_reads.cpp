#include "checker/dropped_reads.h"

#include <algorithm>

namespace ascsim {
namespace {

// What goes past either counts as used.
constexpr size_t kMostLoads = 8;
constexpr size_t kMostImages = 16;

bool IsDense(const Access& access) { return TotalBytes(access) == access.run_bytes; }

// The part of `to` that is to it as `part` is to `from`, rounded outwards.
ByteRange InProportion(ByteRange part, ByteRange from, ByteRange to) {
  return {to.begin + (part.begin - from.begin) * to.size() / from.size(),
          to.begin + ((part.end - from.begin) * to.size() + from.size() - 1) / from.size()};
}

// The one destination of an instruction whose lanes do not mix; otherwise null.
const Access* LaneWiseDestination(const Instruction& instruction) {
  const VectorClass operation = instruction.vector.operation;
  if (instruction.kind != InstructionKind::kVector || instruction.vector.is_approximate ||
      operation == VectorClass::kShuffle || operation == VectorClass::kGather ||
      operation == VectorClass::kReduce || !std::ranges::all_of(instruction.accesses, IsDense) ||
      std::ranges::count_if(instruction.accesses, &Access::is_write) != 1) {
    return nullptr;
  }
  return &*std::ranges::find_if(instruction.accesses, &Access::is_write);
}

}  // namespace

// A hole in the middle is not kept.
void DroppedReads::Image::Overwrite(ByteRange bytes) {
  const ByteRange gone = Shared(bytes, unified);
  if (gone.size() == 0 || (gone.begin != unified.begin && gone.end != unified.end)) return;
  const ByteRange rest = gone.begin == unified.begin ? ByteRange{gone.end, unified.end}
                                                     : ByteRange{unified.begin, gone.begin};
  global = InProportion(rest, unified, global);
  unified = rest;
}

bool DroppedReads::Takes(const Instruction& instruction, const Access& read, const Moment& moment) {
  if (instruction.kind != InstructionKind::kCopy || instruction.polling != Polling::kNone ||
      core_.reporter.launch().blocks < 2) {
    return false;
  }
  const Access& write = instruction.accesses.front();
  const int index = core_.reporter.GlobalIndex(read.address);
  if (index < 0 || write.space != Space::kUnified || !IsDense(read) || !IsDense(write))
    return false;
  // Following is dear, and of use only for memory that is also written. That may be yet to come.
  if (++loads_seen_ > kMostLoads / 2 && !footprints_[index].was_written) return false;
  if (write.run_bytes >= read.run_bytes + kCopyUnitBytes)
    return false;  // Padding shifts the lanes.
  if (loads_.size() == kMostLoads) {
    loads_.front().used = loads_.front().bytes;
    Close(loads_.front());
    loads_.erase(loads_.begin());
  }
  footprints_[index].was_read = true;
  const ByteRange bytes = HullOf(read);
  loads_.push_back({Site::Of(instruction),
                    moment,
                    bytes,
                    {},
                    {{{write.address, write.address + read.run_bytes}, bytes}}});
  return true;
}

void DroppedReads::FollowLoads(const Instruction& instruction) {
  const Access* destination = LaneWiseDestination(instruction);
  for (Load& load : loads_) {
    made_.clear();
    for (const Access& access : instruction.accesses) {
      if (access.is_write || access.space != Space::kUnified) continue;
      const ByteRange source = HullOf(access);
      for (const Image& image : load.images) {
        const ByteRange shared = Shared(source, image.unified);
        if (shared.size() == 0) continue;
        const ByteRange global = InProportion(shared, image.unified, image.global);
        if (destination == nullptr) {
          load.used = Hull(load.used, global);
        } else {
          made_.push_back({InProportion(shared, source, HullOf(*destination)), global});
        }
      }
    }
    for (const Access& access : instruction.accesses) {
      if (!access.is_write || access.space != Space::kUnified || !IsDense(access)) continue;
      for (Image& image : load.images) image.Overwrite(HullOf(access));
      std::erase_if(load.images, [](const Image& image) { return image.unified.size() == 0; });
    }
    for (const Image& image : made_) {
      const bool is_known = std::ranges::any_of(load.images, [&](const Image& other) {
        return other.unified == image.unified && other.global == image.global;
      });
      if (!is_known) load.images.push_back(image);
    }
    if (load.images.size() > kMostImages) load.used = load.bytes;
  }
  std::erase_if(loads_, [&](const Load& load) {
    const bool is_settled = load.images.empty() || load.used == load.bytes;
    if (is_settled) Close(load);
    return is_settled;
  });
}

void DroppedReads::Close(const Load& load) {
  const auto record = [&](Touch touch, ByteRange bytes) {
    if (bytes.size() > 0) footprint_.Record(load.site, touch, bytes, load.moment);
  };
  // A load that is not used at all has no surplus; it is a mistake of another kind.
  const ByteRange used = load.used.size() > 0 ? load.used : load.bytes;
  record(Touch::kDroppedRead, {load.bytes.begin, used.begin});
  record(Touch::kRead, used);
  record(Touch::kDroppedRead, {used.end, load.bytes.end});
}

void DroppedReads::Finish() {
  for (const Load& load : loads_) Close(load);
  loads_.clear();
}

}  // namespace ascsim
