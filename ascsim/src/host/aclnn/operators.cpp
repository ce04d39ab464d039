#include "host/aclnn/operators.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <utility>

#include "ascsim/aclnn/package.h"
#include "ascsim/host/launch.h"
#include "core/process_lock.h"
#include "host/acl/device.h"

namespace ascsim::aclnn {
namespace {

struct Operators {
  std::map<std::string, std::vector<PackagedKernel>> kernels;
  std::map<const char*, op::Operator> loaded;
};

// The file stays open, so that no later library gets its name.
const op::Operator& Load(const PackagedKernel& kernel) {
  std::map<const char*, op::Operator>& loaded = Lasting<Operators>().loaded;
  if (const auto found = loaded.find(kernel.begin); found != loaded.end()) return found->second;
  const int file = memfd_create("operator", MFD_CLOEXEC);
  const ssize_t bytes = kernel.end - kernel.begin;
  if (file < 0 || write(file, kernel.begin, bytes) != bytes) {
    throw op::HostError(fmt::format("cannot load a kernel: {}", std::strerror(errno)));
  }
  return loaded.try_emplace(kernel.begin, fmt::format("/proc/self/fd/{}", file)).first->second;
}

// With no `variant`, any.
const op::Operator* Find(const std::string& name, std::optional<size_t> variant) {
  const ProcessLock lock;
  const auto& kernels = Lasting<Operators>().kernels;
  const auto found = kernels.find(name);
  if (found == kernels.end()) EndAsNotModelled(("the toolkit's operator " + name).c_str());
  for (const PackagedKernel& kernel : found->second) {
    if (kernel.architecture == static_cast<int>(acl::HostChip().architecture) &&
        kernel.variant == variant.value_or(kernel.variant)) {
      return &Load(kernel);
    }
  }
  return nullptr;
}

}  // namespace

bool AddOperator(const char* name, std::vector<PackagedKernel> kernels) {
  const ProcessLock lock;
  // A caller that is plain C++ names no chip.
  if (!kernels.empty()) {
    NoteArchitecture(std::ranges::min(kernels, {}, &PackagedKernel::architecture).architecture);
  }
  Lasting<Operators>().kernels.emplace(name, std::move(kernels));
  return true;
}

const op::Declaration* FindDeclaration(const std::string& name) {
  const op::Operator* const any = Find(name, std::nullopt);
  return any != nullptr ? &any->declaration() : nullptr;
}

std::optional<op::Operator> FindKernel(const std::string& name, size_t variant) {
  const op::Operator* const found = Find(name, variant);
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

}  // namespace ascsim::aclnn
