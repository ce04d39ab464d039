// How the checker and the timing model listen to a launch.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "ascsim/finding.h"
#include "ascsim/source_line.h"
#include "chips/chip.h"
#include "stream/instruction.h"

namespace ascsim {

// A device allocation that the kernel was handed.
struct GlobalBuffer {
  uint64_t address = 0;
  uint64_t bytes = 0;
  int argument = -1;        // Its position among the kernel's arguments, if it was one.
  bool was_filled = false;  // The host or an earlier launch wrote to it.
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
};

// Sees one block's instructions in program order.
class CoreObserver {
 public:
  virtual ~CoreObserver() = default;
  virtual void OnBuffer(const LocalBuffer& buffer) = 0;
  virtual void OnInstruction(const Instruction& instruction) = 0;
  virtual void OnCoreEnd() = 0;
};

// Blocks run one after another on the launching thread, and take turns only at kSyncCores.
class LaunchObserver {
 public:
  virtual ~LaunchObserver() = default;
  virtual std::unique_ptr<CoreObserver> ObserveCore(uint32_t block) = 0;
  // Not called when a fault cut the launch short.
  virtual void OnLaunchEnd() = 0;
};

}  // namespace ascsim
