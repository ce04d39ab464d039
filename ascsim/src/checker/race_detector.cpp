#include "checker/race_detector.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <tuple>
#include <utility>

namespace ascsim {
namespace {

// Global memory has no bound, so only two generations of this many ranges are kept byte by byte.
constexpr size_t kGlobalRanges = 512;

// The manual asks for a barrier at any distance, but the vendor's own samples do without one
// between long loops. Register instructions further apart than this get only a warning.
constexpr uint64_t kReorderWindow = 64;

// The cube waits by itself for an earlier Mmad on the same results if they are this many fractals.
constexpr uint32_t kSelfOrderingFractals = 10;

// A cube core's history keeps the Unified Buffers of the other cores one above the other.
uint64_t OriginOf(uint32_t core_in_block) { return uint64_t{core_in_block} << 32; }

std::string_view Verb(bool writes) { return writes ? "writes" : "reads"; }

std::string RaceMessage(const char* later, bool later_writes, const char* earlier,
                        bool earlier_writes, Space space) {
  return fmt::format("{} {} {} that {} may still be {}", later,
                     later_writes ? "overwrites" : "reads",
                     space == Space::kGlobal ? "global memory" : "a buffer", earlier,
                     earlier_writes ? "writing" : "reading");
}

std::string RaceFix(Pipe from, int from_line, Pipe to, int to_line, bool has_pipe, Space space) {
  if (from == to) {
    return fmt::format("put PipeBarrier<PIPE_{}>() between line {} and line {}", PipeName(to),
                       from_line, to_line);
  }
  std::string flags = fmt::format(
      "put SetFlag<HardEvent::{0}> after line {1} and WaitFlag<HardEvent::{0}> before line {2}",
      EventName(from, to), from_line, to_line);
  if (!has_pipe || space == Space::kGlobal) return flags;
  if ((from == Pipe::kMte2 && to == Pipe::kVector) ||
      (from == Pipe::kVector && to == Pipe::kMte3)) {
    return fmt::format(
        "EnQue the tensor on a {} queue after line {} and DeQue it before line {}, or {}",
        to == Pipe::kVector ? "VECIN" : "VECOUT", from_line, to_line, flags);
  }
  if ((from == Pipe::kVector && to == Pipe::kMte2) ||
      (from == Pipe::kMte3 && to == Pipe::kVector)) {
    return fmt::format(
        "FreeTensor the tensor to a {} queue after line {} and AllocTensor it before line {}, or "
        "{}",
        to == Pipe::kMte2 ? "VECIN" : "VECOUT", from_line, to_line, flags);
  }
  return flags;
}

std::string CrossCoreFix(const Stamp& from, const Stamp& to) {
  return fmt::format(
      "put CrossCoreSetFlag<{}, PIPE_{}> after line {} and CrossCoreWaitFlag before line {}",
      from.core_in_block != 0 && to.core_in_block != 0 ? 1 : 2, PipeName(from.pipe), from.site.line,
      to.site.line);
}

bool AreSameBytes(const Access& a, const Access& b) {
  const auto layout = [](const Access& each) {
    return std::tie(each.space, each.address, each.run_bytes, each.runs, each.run_stride,
                    each.repeats, each.repeat_stride);
  };
  return layout(a) == layout(b);
}

// Lanes from past a buffer's end are an error if they are used, and otherwise race with nothing.
Access WithoutSurplus(Access access, const std::vector<ByteRange>& surpluses) {
  for (const ByteRange surplus : surpluses) {
    if (!access.is_write && access.space == Space::kUnified && access.address < surplus.begin &&
        access.address + access.run_bytes == surplus.end) {
      access.run_bytes = surplus.begin - access.address;
    }
  }
  return access;
}

bool IsOperandLoad(const Instruction& instruction) {
  return instruction.pipe == Pipe::kMte1 && instruction.accesses.size() == 2;
}

}  // namespace

void RaceDetector::OnWait(const Instruction& wait) {
  const Flag flag = wait.flag;
  if (flag.from == Pipe::kMte2 && flag.to == Pipe::kVector && !core_.reporter.launch().auto_sync)
    ++loads_awaited_;
  if (flag.from_queue && std::strcmp(wait.name, "DeQue") == 0)
    last_dequeues_[Index(flag.from)] = {Site::Of(wait), flag};
}

void RaceDetector::Start(const Instruction& instruction, uint32_t turn) {
  Stamp now{Site::Of(instruction),
            0,
            turn,
            instruction.pipe,
            core_in_block_,
            instruction.copy.is_atomic,
            instruction.unit_flag != 0,
            instruction.scalar_path != ScalarPath::kTensor ||
                (instruction.kind == InstructionKind::kVectorFunction &&
                 instruction.vector.form != VectorForm::kLibraryFirst),
            instruction.polling != Polling::kNone};
  for (const Access& access : instruction.accesses) {
    if (access.space == Space::kGlobal && access.is_write) {
      now.may_be_flag = TotalBytes(access) <= kLongestFlag;
    }
  }
  if (now.pipe == Pipe::kVector) now.loads_awaited = loads_awaited_;
  // A line reports one race, so the telling ones go first: what the call reads, and then who last
  // read what it overwrites. Their fixes order the earlier write too.
  for (const bool writes : {false, true}) {
    for (const Access& access : instruction.accesses) {
      if (access.is_write == writes)
        CheckAgainstHistory(instruction, WithoutSurplus(access, core_.surpluses), now);
    }
  }

  // Recorded only now, so that an instruction does not race with itself.
  now.tick = clocks_.Now(instruction.pipe);
  for (const Access& access : instruction.accesses) {
    IntervalMap<AccessHistory>& histories = (*block_)[core_in_block_][access.space];
    const uint64_t origin = OriginOf(access.core_in_block);
    ForEachRun(WithoutSurplus(access, core_.surpluses), [&](ByteRange run) {
      histories.Update(origin + run.begin, origin + run.end, [&](AccessHistory& history) {
        if (access.is_write) {
          history = {now, {}};
        } else {
          history.reads[Index(now.pipe)] = now;
        }
      });
    });
    if (access.space == Space::kGlobal && histories.ranges() > kGlobalRanges) {
      CoreHistory& own = (*block_)[core_in_block_];
      own.oldest_global.Add(own.older_global);
      own.older_global = std::exchange(histories, {});
    }
  }
  if (IsOperandLoad(instruction)) {
    last_loads_[load_count_++ % last_loads_.size()] = {now.site, instruction.accesses[0],
                                                       instruction.accesses[1]};
  }
  for (const UnorderedPair& pair : instruction.function.unordered) ReportUnordered(pair);
}

void RaceDetector::CheckAgainstHistory(const Instruction& instruction, const Access& access,
                                       const Stamp& now) {
  const auto against = [&](const IntervalMap<AccessHistory>& histories, uint64_t origin) {
    const auto check = [&](uint64_t begin, uint64_t end, const AccessHistory& history) {
      const ByteRange bytes{begin - origin, end - origin};
      for (const Stamp& read : history.reads) {
        if (access.is_write && read.tick != 0)
          Check({instruction, access, bytes, now, read, false});
      }
      if (history.write.tick != 0) Check({instruction, access, bytes, now, history.write, true});
    };
    ForEachRun(access, [&](ByteRange run) {
      histories.Visit(origin + run.begin, origin + run.end, check);
    });
  };
  BlockHistory& block = *block_;
  if (access.space == Space::kGlobal) {
    for (CoreHistory& core : block) {
      against(core[Space::kGlobal], 0);
      against(core.older_global, 0);
      if (!core.oldest_global.MayRaceWith(HullOf(access), access.is_write)) continue;
      ForEachRun(access, [&](ByteRange run) {
        core.oldest_global.Visit(run, access.is_write,
                                 [&](const Stamp& earlier, bool writes, ByteRange bytes) {
                                   Check({instruction, access, bytes, now, earlier, writes});
                                 });
      });
    }
    return;
  }
  // Another core first, since the fix for that often orders this core's own writes too.
  if (access.core_in_block != 0) against(block[access.core_in_block][Space::kUnified], 0);
  if (core_in_block_ != 0) against(block[0][Space::kUnified], OriginOf(core_in_block_));
  against(block[core_in_block_][access.space], OriginOf(access.core_in_block));
}

void RaceDetector::Check(const Conflict& conflict) {
  const Stamp& now = conflict.now;
  const Stamp& earlier = conflict.earlier;
  const bool is_own = earlier.core_in_block == core_in_block_;
  if (is_own && now.turn != 0 && earlier.turn > now.turn) ReportOvertaking(conflict);
  const Ticks& known = clocks_.Known(now.pipe).ticks;
  if (earlier.tick <= known[Index(earlier.core_in_block, earlier.pipe)]) return;
  const bool was_scalar_read = earlier.pipe == Pipe::kScalar && !conflict.earlier_writes;
  if (!is_own) {
    if (was_scalar_read && earlier.tick <= known[Index(earlier.core_in_block, kScalarReads)])
      return;
    if ((now.is_atomic && earlier.is_atomic) || IsOverFlag(conflict)) return;
    return ReportRace(conflict, Severity::kError);
  }
  if (now.has_unit_flag && earlier.has_unit_flag && now.pipe != earlier.pipe) {
    if (now.pipe == Pipe::kFix) clocks_.Order(Pipe::kCube, Pipe::kFix);
    return;
  }

  const Launch& launch = core_.reporter.launch();
  if (earlier.pipe != now.pipe) {
    if (!launch.auto_sync || (earlier.pipe != Pipe::kScalar && now.pipe != Pipe::kScalar)) {
      // The scalar unit all but always has its value before it issues anything later.
      return ReportRace(conflict, was_scalar_read ? Severity::kWarning : Severity::kError);
    }
    if ((earlier.pipe == Pipe::kScalar ? earlier : now).by_pointer) {
      return ReportRace(conflict, was_scalar_read ? Severity::kWarning : Severity::kError,
                        "auto-sync sees GetValue and SetValue, but no access through a pointer");
    }
    if (earlier.by_pointer || now.by_pointer) {
      ReportRace(conflict, Severity::kWarning,
                 "auto-sync is documented for tensors, not for a vector function's pointers");
    }
    return clocks_.Order(earlier.pipe, now.pipe);  // The flag pair that the compiler inserts.
  }
  if (now.pipe == Pipe::kScalar || (now.is_atomic && earlier.is_atomic)) return;
  if (now.pipe == Pipe::kVector) {
    if (launch.auto_sync || launch.chip->features.orders_vector_instructions) return;
    // A later instruction of the same pipe is most unlikely to write before an earlier one reads.
    // Nor is one still under way once the pipe has waited for a load: the vendor's own operators
    // fill a constant in Init, and count on that.
    const bool is_close = conflict.earlier_writes && earlier.loads_awaited == now.loads_awaited;
    return ReportRace(conflict, is_close ? Severity::kError : Severity::kWarning,
                      "with --cce-auto-sync=off, nothing orders two vector instructions");
  }
  const ProductWork& product = conflict.instruction.product;
  if (now.pipe == Pipe::kCube && product.m * product.n >= kSelfOrderingFractals) return;
  if (RewritesSameBytes(conflict)) {
    return ReportRace(conflict, Severity::kWarning, "with this input both write the same values");
  }
  if (ReloadsSameBytes(conflict)) {
    return ReportRace(conflict, Severity::kWarning, "both load them from the same source");
  }
  ReportRace(conflict, Severity::kError);
}

bool RaceDetector::ReloadsSameBytes(const Conflict& conflict) const {
  if (!IsOperandLoad(conflict.instruction)) return false;
  const std::span<const Access> sides = conflict.instruction.accesses;
  for (size_t age = 1; age <= std::min(load_count_, last_loads_.size()); ++age) {
    const Load& load = last_loads_[(load_count_ - age) % last_loads_.size()];
    if (load.destination.space != conflict.access.space ||
        Shared(HullOf(load.destination), conflict.bytes).size() == 0) {
      continue;
    }
    return load.site == conflict.earlier.site && AreSameBytes(load.destination, sides[0]) &&
           AreSameBytes(load.source, sides[1]);
  }
  return false;
}

bool RaceDetector::IsOverFlag(const Conflict& conflict) const {
  if (conflict.access.space != Space::kGlobal) return false;
  const Stamp& now = conflict.now;
  const Stamp& earlier = conflict.earlier;
  if (now.may_be_flag && earlier.polls && !conflict.earlier_writes) return true;
  if (earlier.may_be_flag && now.polls && !conflict.access.is_write) return true;
  return (now.may_be_flag || earlier.may_be_flag) && flags_.IsFlag(conflict.bytes);
}

bool RaceDetector::RewritesSameBytes(const Conflict& conflict) const {
  const std::byte* outgoing = OutgoingBytes(conflict.instruction, core_.unified);
  return outgoing != nullptr && conflict.access.space == Space::kGlobal &&
         !conflict.now.is_atomic &&
         std::memcmp(outgoing + (conflict.bytes.begin - conflict.access.address),
                     reinterpret_cast<const void*>(conflict.bytes.begin),
                     conflict.bytes.size()) == 0;
}

std::vector<std::string> RaceDetector::Sides(const Conflict& conflict) const {
  const Space space = conflict.access.space;
  const std::string bytes = space == Space::kGlobal ? core_.reporter.GlobalBytes(conflict.bytes)
                                                    : core_.buffers.Bytes(space, conflict.bytes);
  const auto side = [&](const Stamp& stamp, bool writes) {
    return fmt::format(
        "{:5} by pipe {:4}  {}  {}  {}, {}", writes ? "write" : "read", PipeName(stamp.pipe),
        Place(stamp.site.where()), stamp.site.name, bytes,
        core_.reporter.launch().NameOf(core_.index - core_in_block_ + stamp.core_in_block));
  };
  std::vector notes = {side(conflict.now, conflict.access.is_write),
                       side(conflict.earlier, conflict.earlier_writes)};
  if (space != Space::kGlobal) notes.push_back(core_.buffers.Describe(space, conflict.bytes.begin));
  return notes;
}

std::string RaceDetector::FixFor(const Conflict& conflict, std::vector<std::string>& notes) const {
  const Stamp& now = conflict.now;
  const Stamp& earlier = conflict.earlier;
  if (earlier.core_in_block != core_in_block_) return CrossCoreFix(earlier, now);
  std::string fix = RaceFix(earlier.pipe, earlier.site.line, now.pipe, now.site.line,
                            core_.has_pipe, conflict.access.space);
  // The author may have meant a queue to order the two, but its position picks other pipes.
  const auto& [site, flag] = last_dequeues_[Index(earlier.pipe)];
  if (site.name == nullptr || flag.to == now.pipe || !conflict.earlier_writes ||
      conflict.access.is_write || conflict.access.space != Space::kUnified ||
      earlier.tick > clocks_.Known(flag.to).ticks[Index(core_in_block_, earlier.pipe)]) {
    return fix;
  }
  notes.push_back(fmt::format("DeQue at {} holds only pipe {}, by the position of its queue",
                              Place(site.where()), PipeName(flag.to)));
  if (earlier.pipe != Pipe::kMte2 || now.pipe != Pipe::kMte3) return fix;
  return "make the queue a TQueBind<TPosition::VECIN, TPosition::VECOUT, depth>, or " + fix;
}

void RaceDetector::ReportRace(const Conflict& conflict, Severity severity,
                              std::string_view remark) {
  const Site& now = conflict.now.site;
  const Site& earlier = conflict.earlier.site;
  if (!core_.reporter.IsFirst(FindingId::kRace, severity, now.where())) return;
  std::vector<std::string> notes = Sides(conflict);
  if (!remark.empty()) notes.emplace_back(remark);
  std::string fix = FixFor(conflict, notes);
  core_.reporter.Report(FindingId::kRace, severity, now.where(),
                        RaceMessage(now.name, conflict.access.is_write, earlier.name,
                                    conflict.earlier_writes, conflict.access.space),
                        std::move(fix), std::move(notes));
}

void RaceDetector::ReportOvertaking(const Conflict& conflict) {
  const Site& now = conflict.now.site;
  const Site& earlier = conflict.earlier.site;
  if (!core_.reporter.IsFirst(FindingId::kNotModelled, Severity::kError, now.where())) return;
  core_.reporter.Report(
      FindingId::kNotModelled, Severity::kError, now.where(),
      fmt::format("{} waits for a {} that comes later in the program and uses the same bytes; the "
                  "model computes values in program order",
                  now.name, earlier.name),
      fmt::format("move line {} and its SetFlag before line {}", earlier.line, now.line),
      Sides(conflict));
}

void RaceDetector::ReportUnordered(const UnorderedPair& pair) {
  const auto& [first, second, first_line, second_line, distance] = pair;
  const ByteRange shared{
      std::max(first.address, second.address),
      std::min(first.address + first.run_bytes, second.address + second.run_bytes)};
  // A load has no mask, so what it reads past the end of its buffer is not used.
  for (const Access* access : {&first, &second}) {
    const LocalBuffer* buffer = core_.buffers.Find(Space::kUnified, access->address);
    if (!access->is_write && buffer != nullptr && shared.begin >= buffer->address + buffer->bytes) {
      return;
    }
  }
  const bool reads_stale = first.is_write && !second.is_write && distance <= kReorderWindow;
  const Severity severity = reads_stale ? Severity::kError : Severity::kWarning;
  if (!core_.reporter.IsFirst(FindingId::kRace, severity, second_line)) return;
  const auto side = [&](const Access& access, SourceLine where) {
    return fmt::format("{}  {} {} {}, {}", Place(where), access.operand, Verb(access.is_write),
                       core_.buffers.Bytes(Space::kUnified, shared), core_.name());
  };
  const auto type = [](const Access& access) { return access.is_write ? "VEC_STORE" : "VEC_LOAD"; };
  core_.reporter.Report(
      FindingId::kRace, severity, second_line,
      RaceMessage(second.operand, second.is_write, first.operand, first.is_write, Space::kUnified) +
          " in the same vector function",
      fmt::format("put LocalMemBar<MemType::{}, MemType::{}>() between line {} and line {}",
                  type(first), type(second), first_line.line, second_line.line),
      {side(second, second_line), side(first, first_line),
       core_.buffers.Describe(Space::kUnified, shared.begin)});
}

}  // namespace ascsim
