#include "checker/host/launch_footprint.h"

#include <utility>

#include "checker/byte_ranges.h"

namespace ascsim {
namespace {

// Keeps memory flat under a kernel that scatters.
constexpr size_t kMostRanges = 1 << 16;

class CoreFootprint final : public CoreObserver {
 public:
  explicit CoreFootprint(LaunchFootprint& launch) : launch_(launch) {}

  void OnBuffer(const LocalBuffer& /*buffer*/) override {}
  void OnInstruction(const Instruction& instruction) override { launch_.Add(instruction); }
  void OnCoreEnd() override {}

 private:
  LaunchFootprint& launch_;
};

}  // namespace

std::unique_ptr<CoreObserver> LaunchFootprint::ObserveCore(uint32_t /*core*/) {
  return std::make_unique<CoreFootprint>(*this);
}

void LaunchFootprint::OnGlobalBuffer(const GlobalBuffer& buffer) {
  if (!buffers_.emplace(buffer.address, buffer).second) return;
  for (const auto& [begin, end] : unwritten_in_(buffer)) unwritten_.Add(begin, end);
}

void LaunchFootprint::Add(const Instruction& instruction) {
  for (const Access& access : instruction.accesses) {
    if (access.space != Space::kGlobal) continue;
    const UseKind kind = !access.is_write             ? UseKind::kRead
                         : instruction.copy.is_atomic ? UseKind::kAtomic
                                                      : UseKind::kWrite;
    Touched& touched = touched_[static_cast<size_t>(kind)];
    ForEachRun(access, [&](ByteRange run) {
      touched.bytes.Add(run.begin, run.end);
      if (access.is_write) unwritten_.Remove(run.begin, run.end);
      if (touched.bytes.size() > kMostRanges) Coarsen(touched, kind);
    });
  }
}

// Fills the gaps within each buffer.
void LaunchFootprint::Coarsen(Touched& touched, UseKind kind) {
  RangeSet coarse;
  for (const auto& [address, buffer] : buffers_) {
    const RangeSet part = touched.bytes.Within(address, address + buffer.bytes);
    if (part.empty()) continue;
    coarse.Add(part.lowest(), part.limit());
    if (kind != UseKind::kRead) unwritten_.Remove(part.lowest(), part.limit());
  }
  touched = {std::move(coarse), false};
}

std::vector<MemoryUse> LaunchFootprint::Uses() const {
  std::vector<MemoryUse> uses;
  for (const auto& [address, buffer] : buffers_) {
    for (const UseKind kind : kKinds) {
      const Touched& touched = touched_[static_cast<size_t>(kind)];
      RangeSet part = touched.bytes.Within(address, address + buffer.bytes);
      if (part.empty()) continue;
      uses.push_back({address, kind, std::move(part), /*is_pinned=*/false, touched.is_exact});
    }
  }
  return uses;
}

}  // namespace ascsim
