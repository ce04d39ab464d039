#include "library/common/frame.h"

#include <fmt/format.h>

#include <algorithm>

#include "ascsim/membase/pipe.h"
#include "calls/common/memory_rules.h"

namespace ascsim::library {
namespace {

constexpr uint32_t kPassUnit = 32;  // Elements.
constexpr const char* kPassScratch =
    "pass scratch, since the TPipe knows nothing of tensors placed by hand";

bool Overlap(const Access& a, const Access& b) {
  return a.address < EndOf(b) && b.address < EndOf(a);
}

void CheckInPlace(Core& core, Call call, InPlace rule, const Access& dst, const Access& src) {
  const bool is_in_place = dst.address == src.address;
  if (!Overlap(dst, src) || (is_in_place && rule == InPlace::kAllowed)) return;
  const bool survives =
      rule == InPlace::kSurvived || (rule == InPlace::kSurvivedInRegisters && HasRegisters());
  core.Report(FindingId::kOverlap, is_in_place && survives ? Severity::kWarning : Severity::kError,
              call.where,
              is_in_place ? fmt::format("{} must not run in place", call.name)
                          : fmt::format("{} and {} of {} overlap in part", dst.operand, src.operand,
                                        call.name),
              "give the destination a buffer of its own");
}

// Once the buffers reach into the compiler's reserve, the vendor's subtraction wraps, and its calls
// use whatever lies above them.
LocalView ScratchAbovePipe(Core& core, Call call) {
  if (CurrentPipe() != nullptr) {
    LocalView rest = StackBuffer(call);
    if (rest.address <= core.usable_unified_bytes()) return rest;
    rest.limit = std::max(rest.address, core.chip().unified_bytes);
    rest.bytes = rest.limit - rest.address;
    core.Report(
        FindingId::kUbOverflow, Severity::kWarning, call.where,
        fmt::format("{} takes its scratch from the last {} bytes of the Unified Buffer, and "
                    "does not know that they end",
                    call.name, rest.bytes),
        "pass scratch, or leave room above the TPipe's buffers");
    return rest;
  }
  Fail(FindingId::kUbOverflow, call.where,
       fmt::format("{} has no scratch: it is given none, and there is no TPipe to take it from",
                   call.name),
       "pass a LocalTensor<uint8_t> of scratch before the count");
}

}  // namespace

bool HasRegisters() { return Core::Current().features().has_vector_registers; }

bool RunsHere(const Site& site) { return Core::Current().Runs(site.call, Unit::kVector); }

void RequireTypes(const Site& site, Type type, TypeSet on_2201, TypeSet on_3510) {
  RequireType(Core::Current(), site.call, type, on_2201, on_3510);
}

void RequireTypes(const Arguments& arguments, TypeSet types) {
  RequireTypes(arguments, arguments.dst.type, types, types);
}

void RequireRegisters(const Site& site) {
  Require3510(Core::Current(), site.call, " with this config");
}

void Refuse(const Site& site, FindingId id, std::string_view problem, std::string_view fix) {
  Fail(id, site.call.where, fmt::format("{} {}", site.call.name, problem), std::string(fix));
}

void RequireWholeBlocks(const Site& site, const char* what, uint32_t count, Type type) {
  const size_t unit = kBlockBytes / SizeOf(type);
  if (count % unit == 0) return;
  Refuse(
      site, FindingId::kMisaligned,
      fmt::format("is given {} of {} elements, which is not a multiple of 32 bytes", what, count),
      fmt::format("pad it to a multiple of {} elements", unit));
}

void RequireRange(const Site& site, const char* what, int64_t value, int64_t least, int64_t most) {
  if (least <= value && value <= most) return;
  Refuse(site, FindingId::kOutOfBounds,
         fmt::format(
             "is given {} of {}, which must be {}", what, value,
             least == most ? fmt::format("{}", least) : fmt::format("from {} to {}", least, most)));
}

const char* NameOfSource(const Arguments& arguments, size_t index) {
  constexpr const char* kNames[] = {"src0", "src1", "src2"};
  return arguments.sources[1].kind == Operand::kAbsent ? "src" : kNames[index];
}

Frame::Frame(const Site& site) : core_(Core::Current()), site_(site) {}

Frame::Frame(const Arguments& arguments, InPlace in_place) : Frame(arguments) {
  for (size_t i = 0; i < std::size(arguments.sources); ++i) {
    if (arguments.sources[i].kind == Operand::kTensor)
      AddOperand(NameOfSource(arguments, i), false, arguments.sources[i], arguments.count);
  }
  AddOperand("dst", true, arguments.dst, arguments.count);
  Open(in_place);
}

Frame::~Frame() { core_.library_call().reset(); }

void Frame::AddOperand(const char* name, bool is_write, const Operand& operand, Layout layout,
                       uint32_t alignment) {
  if (layout.rows == 0 || layout.columns == 0) return;
  const uint64_t size = SizeOf(operand.type);
  Access access = DenseAccess(name, is_write, operand.view.address, layout.columns * size);
  if (layout.pitch == layout.columns) {
    access.run_bytes *= layout.rows;
  } else {
    access.repeats = layout.rows;
    access.repeat_stride = layout.pitch * size;
  }
  access.element_bytes = size;
  RequireAligned(core_, site_.call, name, operand.view, alignment);
  RequireInBuffer(core_, site_.call, access, operand.view);
  operands_.push_back(access);
}

void Frame::Open(InPlace in_place) {
  for (const Access& dst : operands_) {
    for (const Access& src : operands_) {
      if (dst.is_write && !src.is_write) CheckInPlace(core_, site_.call, in_place, dst, src);
    }
  }
  core_.library_call() = {site_.call, operands_};
}

void Frame::StartPass() { core_.library_call()->starts_pass = true; }

void Frame::FindScratch(ScratchBytes need) {
  const bool is_given = site_.scratch != nullptr;
  scratch_ = is_given ? *site_.scratch : ScratchAbovePipe(core_, site_.call);
  if (scratch_.bytes >= need.least) return;
  std::vector<std::string> notes;
  if (need.most > need.least)
    notes.push_back(fmt::format("{} bytes would let it finish in one pass", need.most));
  Fail(FindingId::kUbOverflow, site_.call.where,
       fmt::format("{} needs at least {} bytes of scratch, but has {}", site_.call.name, need.least,
                   scratch_.bytes),
       is_given ? "make the scratch tensor larger"
                : "pass scratch, or leave room above the TPipe's buffers",
       std::move(notes));
}

uint32_t Frame::SplitScratch(uint32_t arrays, uint32_t element_bytes, uint32_t count) {
  if (arrays == 0) return count;
  const uint64_t least_bytes = uint64_t{arrays} * element_bytes * kPassUnit;
  FindScratch({least_bytes, CeilDiv(count, kPassUnit) * least_bytes});
  const uint32_t length = scratch_.bytes / least_bytes * kPassUnit;
  used_scratch_ = DenseAccess("the scratch", true, scratch_.address,
                              uint64_t{std::min(length, count)} * element_bytes);
  used_scratch_.runs = arrays;
  used_scratch_.run_stride = int64_t{length} * element_bytes;
  CheckScratch();
  return length;
}

uint32_t Frame::TakeScratch(ScratchBytes need) {
  if (need.most == 0) return 1;
  FindScratch(need);
  if (scratch_.bytes == 0) return 1;
  used_scratch_ = DenseAccess("the scratch", true, scratch_.address,
                              std::min<uint64_t>(need.most, scratch_.bytes));
  CheckScratch();
  return CeilDiv(need.most, used_scratch_.run_bytes);
}

void Frame::CheckScratch() {
  const Call call = site_.call;
  const Access& used = used_scratch_;
  const bool is_given = site_.scratch != nullptr;
  RequireOperand(core_, call, used, scratch_);
  for (auto operand = operands_.rbegin(); operand != operands_.rend(); ++operand) {
    if (!Overlap(used, *operand)) continue;
    core_.Report(FindingId::kOverlap, Severity::kError, call.where,
                 fmt::format("the scratch of {} overlaps its {}", call.name, operand->operand),
                 is_given ? "give the scratch a buffer of its own" : kPassScratch);
  }
  const LocalBuffer* victim = is_given ? nullptr : core_.BufferIn(used.address, EndOf(used));
  if (victim == nullptr) return;
  core_.Report(
      FindingId::kOverlap, Severity::kWarning, call.where,
      fmt::format("{} takes its scratch from above the TPipe's buffers, and overwrites the "
                  "tensor made at line {}",
                  call.name, victim->where.line),
      kPassScratch);
}

}  // namespace ascsim::library
