// How the checker and the timing model listen to a launch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "ascsim/finding.h"
#include "ascsim/source_line.h"
#include "chips/chip.h"
#include "stream/instruction.h"

namespace ascsim {

// Fresh memory holds this byte everywhere, which is NaN in every floating type.
inline constexpr std::byte kPoison{0xFF};

// A device allocation that the kernel can reach.
struct GlobalBuffer {
  uint64_t address = 0;
  uint64_t bytes = 0;
  int argument = -1;          // Its position among the kernel's arguments, if it was one.
  bool was_filled = false;    // The host or an earlier launch wrote to it.
  bool host_visible = false;  // From GmAlloc: the host reads it without a copy.
};

struct Launch {
  std::string kernel;
  SourceLine where;
  const Chip* chip = nullptr;
  uint32_t blocks = 0;
  bool auto_sync = true;  // --cce-auto-sync
  bool vf_fusion = true;  // --cce-simd-vf-fusion
  std::vector<GlobalBuffer> buffers;
};

// An on-chip buffer, announced when the kernel makes it so that reports can name it.
struct LocalBuffer {
  Space space = Space::kUnified;
  uint32_t address = 0;
  uint32_t bytes = 0;
  SourceLine where;
};

class FindingSink {
 public:
  virtual ~FindingSink() = default;
  // Keeps the first finding of each id at each source line.
  virtual void Report(Finding finding) = 0;
  // Reports `finding` if the host later copies these bytes back while they still hold poison.
  virtual void ReportIfCopiedBack(uint64_t /*address*/, uint64_t /*bytes*/, Finding finding) {
    Report(std::move(finding));
  }
};

// Sees one block's instructions in program order, each before it takes effect.
class CoreObserver {
 public:
  virtual ~CoreObserver() = default;
  // The first call. `unified` is null when no values are computed.
  virtual void OnCoreStart(const std::byte* /*unified*/) {}
  virtual void OnBuffer(const LocalBuffer& buffer) = 0;
  virtual void OnInstruction(const Instruction& instruction) = 0;
  virtual void OnCoreEnd() = 0;
};

// Blocks run one after another, never two at once, and take turns only at kSyncCores.
class LaunchObserver {
 public:
  virtual ~LaunchObserver() = default;
  virtual std::unique_ptr<CoreObserver> ObserveCore(uint32_t block) = 0;
  // Not called when a fault cut the launch short.
  virtual void OnLaunchEnd() = 0;
};

}  // namespace ascsim
