// Feeds the timing model instruction streams written by hand, with no kernel behind them.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "ascsim/code_block.h"
#include "timing/timing.h"

namespace ascsim::testing {

inline constexpr uint64_t kKB = 1024;
inline constexpr uint64_t kMB = 1024 * kKB;
// Where the tests' imaginary tensors lie. Nothing is ever read there.
inline constexpr uint64_t kInput = uint64_t{1} << 40;
inline constexpr uint64_t kOutput = uint64_t{2} << 40;

// 2 KB of integer instructions.
inline constexpr CodeBlock kLongCode = {"long.asc", 1, 0, 1, {512}};

// One block's instructions. Each is put down to the test's line that asks for it.
class Block {
 public:
  Block(CoreObserver& observer, uint32_t index) : observer_(observer), index_(index) {}

  uint32_t index() const { return index_; }

  void Buffer(uint32_t address, uint32_t bytes, SourceLine where) {
    observer_.OnBuffer({Space::kUnified, address, bytes, where});
  }

  void Copy(const Access& global, bool bypasses_l2 = false, uint64_t local = 0,
            SourceLine here = Here()) {
    Instruction copy = Make(InstructionKind::kCopy, "DataCopy", here);
    copy.pipe = global.is_write ? Pipe::kMte3 : Pipe::kMte2;
    copy.copy.bypasses_l2 = bypasses_l2;
    const Access accesses[] = {global,
                               {Space::kUnified, !global.is_write, local, global.run_bytes}};
    copy.accesses = accesses;
    Emit(copy);
  }
  void Read(uint64_t address, uint64_t bytes, SourceLine here = Here()) {
    Copy({Space::kGlobal, false, address, bytes}, false, 0, here);
  }
  void Write(uint64_t address, uint64_t bytes, SourceLine here = Here()) {
    Copy({Space::kGlobal, true, address, bytes}, false, 0, here);
  }

  // A float32 instruction on dense operands, of which the first is the destination.
  void Vector(VectorClass operation, uint32_t repeats, std::initializer_list<uint64_t> addresses,
              VectorForm form = VectorForm::kCount, SourceLine here = Here()) {
    constexpr const char* kNames[] = {"dst", "src0", "src1"};
    std::vector<Access> accesses;
    for (const uint64_t address : addresses) {
      Access access{Space::kUnified, accesses.empty(), address, uint64_t{256} * repeats};
      access.operand = kNames[accesses.size()];
      accesses.push_back(access);
    }
    Instruction vector = Make(InstructionKind::kVector, "Op", here);
    vector.pipe = Pipe::kVector;
    vector.accesses = accesses;
    vector.vector = {operation, 4, true, repeats, uint64_t{64} * repeats, form};
    Emit(vector);
  }

  void Set(Pipe from, Pipe to, uint8_t id = 0, SourceLine here = Here()) {
    Instruction set = Make(InstructionKind::kSetFlag, "SetFlag", here);
    set.pipe = from;
    set.flag = {from, to, id};
    Emit(set);
  }
  void Wait(Pipe from, Pipe to, uint8_t id = 0, SourceLine here = Here()) {
    Instruction wait = Make(InstructionKind::kWaitFlag, "WaitFlag", here);
    wait.pipe = to;
    wait.flag = {from, to, id};
    Emit(wait);
  }
  void HandOver(Pipe from, Pipe to, uint8_t id = 0, SourceLine here = Here()) {
    Set(from, to, id, here);
    Wait(from, to, id, here);
  }

  void MeetAll(uint32_t cores, SourceLine here = Here()) {
    Instruction meet = Make(InstructionKind::kSignal, "SyncAll", here);
    meet.pipe = Pipe::kAll;
    meet.signal = {0, cores, cores, true};
    Emit(meet);
    meet.kind = InstructionKind::kAwaitSignal;
    meet.pipe = Pipe::kScalar;
    Emit(meet);
  }

  // A barrier, or one end of a mutex.
  void Order(InstructionKind kind, Pipe pipe, SourceLine here = Here()) {
    Instruction order = Make(kind, "Order", here);
    order.pipe = pipe;
    Emit(order);
  }

  void GetValue(Space space, uint64_t address, SourceLine here = Here()) {
    const Access access{space, false, address, 4};
    Instruction get = Make(InstructionKind::kScalarAccess, "GetValue", here);
    get.accesses = {&access, 1};
    Emit(get);
  }

  void Bookkeeping(ScalarWork work, SourceLine here = Here()) {
    Instruction instruction = Make(InstructionKind::kScalarWork, "TPipe", here);
    instruction.scalar_work = work;
    Emit(instruction);
  }

  static void Code(const CodeBlock& code) { AscsimRunCode(&code); }

  void Emit(const Instruction& instruction) { observer_.OnInstruction(instruction); }

 private:
  static Instruction Make(InstructionKind kind, const char* name, SourceLine here) {
    Instruction instruction;
    instruction.kind = kind;
    instruction.name = name;
    instruction.where = here;
    return instruction;
  }

  CoreObserver& observer_;
  uint32_t index_;
};

using Body = std::function<void(Block&)>;

struct Setting {
  const char* chip = "Ascend910B2";
  uint32_t blocks = 1;
  CacheState cache = CacheState::kWarm;
  double mhz = 0;
  bool auto_sync = true;
  bool vf_fusion = true;
  const char* kernel = "kernel";
  int warm_ups = 5;
};

inline LaunchProfile Time(const Setting& setting, const Body& body) {
  Launch launch;
  launch.kernel = setting.kernel;
  launch.chip = &FindChip(setting.chip);
  launch.blocks = setting.blocks;
  launch.auto_sync = setting.auto_sync;
  launch.vf_fusion = setting.vf_fusion;
  SessionOptions options;
  options.cache = setting.cache;
  options.warm_ups = setting.warm_ups;
  options.mhz = setting.mhz;
  const auto timer = MakeLaunchTimer(launch, options);
  for (uint32_t index = 0; index < setting.blocks; ++index) {
    const auto observer = timer->ObserveCore(index);
    Block block(*observer, index);
    body(block);
    observer->OnCoreEnd();
  }
  timer->OnLaunchEnd();
  return timer->TakeProfile();
}

inline double TaskUs(const Setting& setting, const Body& body) {
  return Time(setting, body).time.task_us;
}

// What `body` adds to a launch that does nothing.
inline double WorkUs(const Setting& setting, const Body& body) {
  return TaskUs(setting, body) - TaskUs(setting, [](Block&) {});
}

inline double VectorCycles(const Setting& setting, const Body& body) {
  const LaunchProfile profile = Time(setting, body);
  return profile.time.vec_us * profile.mhz;
}

// The usual elementwise loop: read, `calls` vector instructions, write.
struct TileLoop {
  uint32_t tiles = 32;
  uint32_t tile_bytes = 16 * kKB;
  uint8_t buffers = 2;
  uint32_t calls = 1;
  uint64_t offset = 0;  // Of every address in global memory.
  bool reads_bypass_l2 = false;

  void operator()(Block& block) const {
    for (uint32_t tile = 0; tile < tiles; ++tile) {
      const auto id = static_cast<uint8_t>(tile % buffers);
      const uint64_t at = offset + (uint64_t{block.index()} * tiles + tile) * tile_bytes;
      if (tile >= buffers) block.Wait(Pipe::kMte3, Pipe::kMte2, id);
      block.Copy({Space::kGlobal, false, kInput + at, tile_bytes}, reads_bypass_l2,
                 id * tile_bytes);
      block.HandOver(Pipe::kMte2, Pipe::kVector, id);
      for (uint32_t call = 0; call < calls; ++call) {
        block.Vector(VectorClass::kMul, tile_bytes / 256, {0, 0});
      }
      block.HandOver(Pipe::kVector, Pipe::kMte3, id);
      block.Copy({Space::kGlobal, true, kOutput + at, tile_bytes}, false, id * tile_bytes);
      if (tile + buffers < tiles) block.Set(Pipe::kMte3, Pipe::kMte2, id);
    }
  }
};

}  // namespace ascsim::testing
