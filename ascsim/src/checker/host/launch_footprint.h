// The bytes of device memory that one launch reads and writes, for the checks that span launches.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "model/host_record.h"

namespace ascsim {

class LaunchFootprint final : public LaunchObserver {
 public:
  // `unwritten_in(buffer)` gives the bytes that nothing had written before the launch.
  using UnwrittenIn = RangeSet (*)(const GlobalBuffer& buffer);
  explicit LaunchFootprint(UnwrittenIn unwritten_in) : unwritten_in_(unwritten_in) {}

  std::unique_ptr<CoreObserver> ObserveCore(uint32_t core) override;
  void OnGlobalBuffer(const GlobalBuffer& buffer) override;
  void OnLaunchEnd() override {}

  void Add(const Instruction& instruction);

  // Of the buffers that the launch has met. It shrinks as the launch writes.
  const RangeSet& unwritten() const { return unwritten_; }
  std::vector<MemoryUse> Uses() const;

 private:
  static constexpr std::array kKinds = {UseKind::kRead, UseKind::kWrite, UseKind::kAtomic};

  struct Touched {
    RangeSet bytes;
    bool is_exact = true;
  };

  void Coarsen(Touched& touched, UseKind kind);

  UnwrittenIn unwritten_in_;
  std::map<uint64_t, GlobalBuffer> buffers_;
  std::array<Touched, kKinds.size()> touched_;
  RangeSet unwritten_;
};

}  // namespace ascsim
