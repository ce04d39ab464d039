#include "host/aclnn/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "ascsim/aclnn/executor.h"
#include "ascsim/aclnn/utilities.h"
#include "checker/host/host_site.h"
#include "core/process_lock.h"
#include "host/acl/status.h"
#include "host/acl/stream.h"
#include "host/aclnn/elements.h"
#include "runtime/device.h"
#include "runtime/session_state.h"

namespace ascsim::aclnn {
namespace {

constexpr uint64_t kTensorAlignment = 512;

aclnnStatus Fault(FindingId id, const std::string& message, std::string fix,
                  std::vector<std::string> notes = {}) {
  const ProcessLock lock;
  CurrentSession().Report(MakeFinding(id, Severity::kError, CurrentHostSite(), message,
                                      std::move(fix), std::move(notes)));
  return acl::Refuse(ACLNN_ERR_RUNTIME_ERROR, message);
}

aclnnStatus RequireOnDevice(const std::string& what, const void* first, Extent extent) {
  const ProcessLock lock;
  const std::optional<GlobalBuffer> buffer = TheDevice().memory().Find(first);
  const auto address = reinterpret_cast<uintptr_t>(first);
  if (!buffer) {
    const HostSite* const freed = TheDevice().order().FreedAt(address);
    if (freed == nullptr) {
      return Fault(FindingId::kWrongMemory, what + " is not in device memory",
                   "give it memory from aclrtMalloc");
    }
    return Fault(FindingId::kWrongMemory, what + " is in device memory that has been freed",
                 "free it after the call, and a synchronisation",
                 {"it was freed at " + Place(*freed)});
  }
  const auto offset = static_cast<int64_t>(address - buffer->address);
  if (offset + extent.begin >= 0 &&
      std::cmp_less_equal(offset + extent.end, buffer->padded_bytes)) {
    return ACLNN_SUCCESS;
  }
  return Fault(FindingId::kOutOfBounds,
               fmt::format("{} spans bytes [{}, {}) of its buffer, which has {}", what,
                           offset + extent.begin, offset + extent.end, buffer->bytes),
               "check the size that was allocated against the shape and the data type",
               {TheDevice().order().Describe(buffer->address)});
}

MemoryUse UseOf(const aclTensor& view, UseKind kind) {
  const auto first = reinterpret_cast<uintptr_t>(view.GetData());
  const Extent extent = ExtentOf(view);
  return {TheDevice().memory().Find(view.GetData())->address, kind,
          RangeSet(first + extent.begin, first + extent.end), /*is_pinned=*/false,
          /*is_exact=*/extent.end - extent.begin <=
              ge::GetSizeInBytes(view.Size(), view.GetDataType())};
}

void Copy(const aclTensor& from, const aclTensor& to, const std::string& name, StreamId stream) {
  if (from.GetDataType() == to.GetDataType() && ::op::IsContiguous(&from) &&
      ::op::IsContiguous(&to)) {
    return TheDevice().Move({name.c_str(), stream, to.GetData(), from.GetData(),
                             static_cast<uint64_t>(ExtentOf(to).end)});
  }
  const GlobalMemory::Access access(TheDevice().memory());
  std::vector uses = {UseOf(from, UseKind::kRead), UseOf(to, UseKind::kWrite)};
  if (CurrentSession().options.compute_values) CopyElements(from, to);
  TheDevice().memory().MarkFilled(to.GetData());
  const ProcessLock lock;
  TheDevice().Emit({HostCall::kLaunch, name, CurrentHostSite(), stream, nullptr, std::move(uses)});
}

}  // namespace

aclnnStatus Refuse(aclnnStatus code, const std::string& reason, std::string fix) {
  return acl::RefuseAloud(code, reason, std::move(fix));
}

Plan::Plan(std::string function) : name_(std::move(function)) {
  constexpr std::string_view kSuffix = "GetWorkspaceSize";
  if (name_.starts_with("aclnn") && name_.ends_with(kSuffix)) {
    name_.resize(name_.size() - kSuffix.size());
  } else {
    name_ = "an aclnn call";  // A helper has made the executor.
  }
}

void Plan::Add(const std::vector<aclTensor>& tensors, uint64_t workspace_bytes, Step step) {
  for (const aclTensor& tensor : tensors) {
    if (tensor.storage()->kind == Storage::Kind::kCallers) {
      if (!tensor.IsEmpty()) callers_tensors_.push_back(tensor);
      continue;
    }
    const int64_t start = ge::GetSizeInBytes(tensor.GetViewOffset(), tensor.GetDataType());
    int64_t& bytes = own_bytes_[tensor.storage()];
    bytes = std::max({bytes, std::ssize(tensor.storage()->values),
                      tensor.IsEmpty() ? 1 : start + ExtentOf(tensor).end});
  }
  kernel_workspace_bytes_ = std::max(kernel_workspace_bytes_, workspace_bytes);
  steps_.push_back(std::move(step));
}

// As on a card, a kernel then writes straight to the caller's tensor.
bool Plan::MakeOutput(const aclTensor& temporary, const aclTensor& output) {
  const auto found = own_bytes_.find(temporary.storage());
  const auto shares_memory = [&](const aclTensor& other) {
    const auto* const first = static_cast<const std::byte*>(other.GetData());
    const auto* const out = static_cast<const std::byte*>(output.GetData());
    return first + ExtentOf(other).begin < out + ExtentOf(output).end &&
           out < first + ExtentOf(other).end;
  };
  if (found == own_bytes_.end() || !temporary.IsFromWorkspace() || found->first->stands_for ||
      output.storage()->kind != Storage::Kind::kCallers || temporary.GetViewOffset() != 0 ||
      temporary.GetDataType() != output.GetDataType() || !::op::IsContiguous(&temporary) ||
      !::op::IsContiguous(&output) || found->second != ExtentOf(output).end ||
      std::ranges::any_of(callers_tensors_, shares_memory)) {
    return false;
  }
  found->first->stands_for = output.storage();
  found->first->offset_there = ge::GetSizeInBytes(output.GetViewOffset(), output.GetDataType());
  callers_tensors_.push_back(output);
  return true;
}

void Plan::AddCopy(const aclTensor& from, const aclTensor& to) {
  if (to.IsEmpty() || MakeOutput(from, to)) return;
  if (!CanConvert(from.GetDataType(), to.GetDataType())) {
    EndAsNotModelled(fmt::format("a copy of a view from {} to {}",
                                 ::op::ToString(from.GetDataType()).GetString(),
                                 ::op::ToString(to.GetDataType()).GetString())
                         .c_str());
  }
  Add({from, to}, 0, [=, this](aclrtStream /*stream*/, StreamId id) {
    Copy(from, to, name_, id);
    return ACLNN_SUCCESS;
  });
}

uint64_t Plan::WorkspaceBytes() const {
  uint64_t total = kernel_workspace_bytes_;
  for (const auto& [storage, bytes] : own_bytes_) {
    if (storage->kind == Storage::Kind::kTemporary && !storage->stands_for) {
      total += RoundUp(bytes, kTensorAlignment);
    }
  }
  return total;
}

aclnnStatus Plan::CheckMemory(void* workspace, uint64_t workspace_bytes) const {
  for (const aclTensor& tensor : callers_tensors_) {
    const std::string what =
        fmt::format("a tensor of {}, {},", name_, tensor.ToString().GetString());
    if (const aclnnStatus error = RequireOnDevice(what, tensor.GetData(), ExtentOf(tensor))) {
      return error;
    }
  }
  const uint64_t needed = WorkspaceBytes();
  if (needed == 0) return ACLNN_SUCCESS;
  if (workspace == nullptr || workspace_bytes < needed) {
    return Refuse(ACLNN_ERR_PARAM_INVALID,
                  fmt::format("{} needs a workspace of {} bytes, and is given {}", name_, needed,
                              workspace == nullptr ? 0 : workspace_bytes),
                  "allocate the size that its first call gives");
  }
  return RequireOnDevice("the workspace of " + name_, workspace, {0, static_cast<int64_t>(needed)});
}

aclnnStatus Plan::RunSteps(aclrtStream stream, StreamId id) {
  for (const auto& [storage, bytes] : own_bytes_) {
    if (storage->stands_for) continue;
    storage->address = TheDevice().Allocate(bytes);
    if (storage->address == nullptr) {
      return Refuse(ACLNN_ERR_RUNTIME_ERROR,
                    fmt::format("{}: this computer has no room for {} bytes", name_, bytes));
    }
    TheDevice().Move(
        {.to = storage->address, .from = storage->values.data(), .bytes = storage->values.size()});
  }
  for (const Step& step : steps_) {
    if (const aclnnStatus error = step(stream, id)) return error;
  }
  return ACLNN_SUCCESS;
}

aclnnStatus Plan::Run(void* workspace, uint64_t workspace_bytes, aclrtStream stream) {
  StreamId id = kOnHost;
  if (acl::FindStream(name_.c_str(), stream, id) != ACL_SUCCESS) return ACLNN_ERR_RUNTIME_ERROR;
  if (const aclnnStatus error = CheckMemory(workspace, workspace_bytes)) return error;
  const aclnnStatus status = RunSteps(stream, id);
  for (const auto& [storage, bytes] : own_bytes_) {
    TheDevice().Free(std::exchange(storage->address, nullptr));
  }
  // How much of it a card would touch is not known.
  if (const uint64_t needed = WorkspaceBytes(); needed > 0) {
    const auto begin = reinterpret_cast<uintptr_t>(workspace);
    const MemoryUse use{TheDevice().memory().Find(workspace)->address, UseKind::kWrite,
                        RangeSet(begin, begin + needed), /*is_pinned=*/false, /*is_exact=*/false};
    const ProcessLock lock;
    TheDevice().Emit({HostCall::kLaunch, name_, CurrentHostSite(), id, nullptr, {use}});
  }
  return status;
}

}  // namespace ascsim::aclnn
