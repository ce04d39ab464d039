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
#include "model/chip.h"
#include "model/instruction.h"
#include "model/range_set.h"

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
  uint64_t padded_bytes = 0;  // With what a card adds to it.
};

// The cores that run each block. The cube core comes first.
struct CoreMix {
  uint32_t cube = 0;
  uint32_t vector = 1;

  uint32_t size() const { return cube + vector; }
  bool operator==(const CoreMix&) const = default;
};
inline constexpr uint32_t kMostCoresInBlock = 3;

// Its cores are numbered block by block.
struct Launch {
  uint32_t cores() const { return blocks * mix.size(); }
  uint32_t BlockOf(uint32_t core) const { return core / mix.size(); }
  uint32_t CoreInBlock(uint32_t core) const { return core % mix.size(); }
  bool IsCube(uint32_t core) const { return CoreInBlock(core) < mix.cube; }
  uint32_t BlocksAtOnce() const { return mix.cube > 0 ? chip->cube_cores : chip->vector_cores; }
  // What GetBlockIdx gives: each kind of core is counted by itself.
  uint32_t IndexInKind(uint32_t core) const {
    return IsCube(core) ? BlockOf(core) : BlockOf(core) * mix.vector + CoreInBlock(core) - mix.cube;
  }
  std::string NameOf(uint32_t core) const {
    const char* kind = mix.cube == 0 ? "core " : IsCube(core) ? "cube core " : "vector core ";
    return kind + std::to_string(IndexInKind(core));
  }

  std::string kernel;
  SourceLine where;
  const Chip* chip = nullptr;
  uint32_t blocks = 0;
  bool auto_sync = true;              // --cce-auto-sync
  bool vf_fusion = true;              // --cce-simd-vf-fusion
  std::vector<GlobalBuffer> buffers;  // Those that its arguments point to.
  CoreMix mix;
  // The bytes of its buffers that neither the host nor any launch has written, this one included.
  const RangeSet* unwritten = nullptr;
};

// An on-chip buffer, announced when the kernel makes it so that reports can name it.
struct LocalBuffer {
  Space space = Space::kUnified;
  uint32_t address = 0;
  uint32_t bytes = 0;
  SourceLine where;
  uint8_t part = 0;  // Among the buffers of one queue.
  uint8_t parts = 1;
  uint16_t call_on_line = 0;  // How many calls on its line came just before. The core counts them.
};

// A broken rule that does harm only if some bytes turn out to be used.
struct Doubt {
  enum Kind : uint8_t {
    kReadPastBuffer,  // The next instruction reads these bytes of the Unified Buffer.
    kNotCopiedIn,     // A copy was asked to write these bytes of the Unified Buffer, and did not.
    kOverwritten,     // The last instruction wrote over these bytes of the Unified Buffer unasked.
    kNotCopiedOut,    // Like kNotCopiedIn, in global memory. It would have written `values`.
  };
  Kind kind;
  uint64_t address;
  uint64_t bytes;
  const Finding& warning;  // Already reported.
  const std::byte* values = nullptr;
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

class ValueObserver;

// Sees one core's instructions in program order, each before it takes effect.
class CoreObserver {
 public:
  virtual ~CoreObserver() = default;
  // The first call. `unified` is null when no values are computed.
  virtual void OnCoreStart(const std::byte* /*unified*/) {}
  virtual void OnBuffer(const LocalBuffer& buffer) = 0;
  virtual void OnInstruction(const Instruction& instruction) = 0;
  virtual void OnDoubt(const Doubt& /*doubt*/) {}
  virtual void OnCoreEnd() = 0;
  // Not null if it wants to hear of values too. One observer of a core may.
  virtual ValueObserver* value_observer() { return nullptr; }
};

// Cores run one after another, never two at once, and take turns only where one waits.
class LaunchObserver {
 public:
  virtual ~LaunchObserver() = default;
  virtual std::unique_ptr<CoreObserver> ObserveCore(uint32_t core) = 0;
  // Before a core's first access to an allocation, which need not be among the launch's buffers.
  virtual void OnGlobalBuffer(const GlobalBuffer& /*buffer*/) {}
  // Not called when a fault cut the launch short.
  virtual void OnLaunchEnd() = 0;
};

}  // namespace ascsim
