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
  core.Report(FindingId::kOverlap,
              is_in_place && rule == InPlace::kSurvived ? Severity::kWarning : Severity::kError,
              call.where,
              is_in_place ? fmt::format("{} must not run in place", call.name)
                          : fmt::format("dst and {} of {} overlap in part", src.operand, call.name),
              "give the destination a buffer of its own");
}

LocalView ScratchAbovePipe(Call call) {
  if (CurrentPipe() != nullptr) return StackBuffer(call);
  Fail(FindingId::kUbOverflow, call.where,
       fmt::format("{} has no scratch: it is given none, and there is no TPipe to take it from",
                   call.name),
       "pass a LocalTensor<uint8_t> of scratch before the count");
}

}  // namespace

void RequireTypes(const Arguments& arguments, TypeSet types) {
  RequireType(Core::Current(), arguments.call, arguments.dst.type, types, types);
}

void RequireRegisters(const Arguments& arguments) {
  Require3510(Core::Current(), arguments.call, " with this config");
}

bool HasRegisters() { return Core::Current().features().has_vector_registers; }

Frame::Frame(const Arguments& arguments, InPlace in_place)
    : core_(Core::Current()), arguments_(arguments) {
  const auto access_of = [&](const char* name, bool is_write, const Operand& operand) {
    Access access =
        DenseAccess(name, is_write, operand.view.address, arguments.count * SizeOf(operand.type));
    access.element_bytes = SizeOf(operand.type);
    RequireOperand(core_, arguments.call, access, operand.view);
    return access;
  };
  const Access dst = access_of("dst", true, arguments.dst);
  const bool has_two = arguments.sources[1].kind != Operand::kAbsent;
  operands_.push_back(access_of(has_two ? "src0" : "src", false, arguments.sources[0]));
  if (has_two) operands_.push_back(access_of("src1", false, arguments.sources[1]));
  for (const Access& src : operands_) CheckInPlace(core_, arguments.call, in_place, dst, src);
  operands_.push_back(dst);
  core_.library_call() = {arguments.call, operands_};
}

Frame::~Frame() { core_.library_call().reset(); }

void Frame::StartPass() { core_.library_call()->starts_pass = true; }

uint32_t Frame::SplitScratch(uint32_t arrays, uint32_t element_bytes) {
  const Call call = arguments_.call;
  const bool is_given = arguments_.scratch != nullptr;
  scratch_ = is_given ? *arguments_.scratch : ScratchAbovePipe(call);
  const uint64_t least_bytes = uint64_t{arrays} * element_bytes * kPassUnit;
  const uint32_t length = scratch_.bytes / least_bytes * kPassUnit;
  if (length == 0) {
    Fail(FindingId::kUbOverflow, call.where,
         fmt::format("{} needs at least {} bytes of scratch, but has {}", call.name, least_bytes,
                     scratch_.bytes),
         is_given ? "make the scratch tensor larger"
                  : "pass scratch, or leave room above the TPipe's buffers",
         {fmt::format("{} bytes would let it finish in one pass",
                      (arguments_.count + kPassUnit - 1) / kPassUnit * least_bytes)});
  }
  array_bytes_ = length * element_bytes;
  Access used = DenseAccess("the scratch", true, scratch_.address,
                            uint64_t{std::min(length, arguments_.count)} * element_bytes);
  used.runs = arrays;
  used.run_stride = array_bytes_;
  RequireOperand(core_, call, used, scratch_);
  CheckScratch(used);
  return length;
}

void Frame::CheckScratch(const Access& used) const {
  const Call call = arguments_.call;
  const bool is_given = arguments_.scratch != nullptr;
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
