// The record that every device API call emits. The checker, the timing model and the reports read
// these and nothing else. A record and what it points to are valid only while it is observed,
// except for names and source lines, which are string literals.
#pragma once

#include <cstdint>
#include <span>

#include "ascsim/source_line.h"

namespace ascsim {

enum class Pipe : uint8_t { kScalar, kVector, kMte2, kMte3, kMte1, kCube, kFix, kAll };
inline constexpr int kPipeCount = static_cast<int>(Pipe::kAll);

enum class Space : uint8_t { kGlobal, kUnified, kL1, kL0A, kL0B, kL0C, kBias, kFixpipe };
inline constexpr int kSpaceCount = static_cast<int>(Space::kFixpipe) + 1;

constexpr const char* NameOf(Space space) {
  constexpr const char* kNames[] = {"global memory", "Unified Buffer", "L1", "L0A", "L0B", "L0C",
                                    "bias table",    "Fixpipe buffer"};
  return kNames[static_cast<int>(space)];
}

// The bytes that one operand touches: `repeats` times `runs` runs of `run_bytes` each. A dense
// operand is a single run.
struct Access {
  Space space = Space::kUnified;
  bool is_write = false;
  uint64_t address = 0;  // A host address in kGlobal, else the offset into the on-chip buffer.
  uint64_t run_bytes = 0;
  uint32_t runs = 1;
  int64_t run_stride = 0;
  uint32_t repeats = 1;
  int64_t repeat_stride = 0;
  const char* operand = "";   // The parameter's documented name: "dst", "src0".
  uint8_t element_bytes = 0;  // Set in vector functions only.
  uint8_t core_in_block = 0;  // When a cube core writes to a Unified Buffer: whose it is.
};

enum class InstructionKind : uint8_t {
  kVector,          // One LocalTensor instruction; see `vector`.
  kVectorFunction,  // One RegBase function; see `function`.
  kCopy,            // See `copy`.
  kProduct,         // Mmad; see `product`.
  kScalarAccess,    // GetValue, SetValue and the like.
  kScalarWork,      // Bookkeeping on the scalar unit; see `scalar_work`.
  kSetFlag,         // Runs on flag.from.
  kWaitFlag,        // Runs on flag.to.
  kBarrier,         // Drains `pipe`, which may be kAll.
  kSignal,          // To other cores, once `pipe` is done; it may be kAll. See `signal`.
  kAwaitSignal,     // Holds `pipe`.
  kLock,            // Mutex::Lock on `pipe`; the mutex is flag.id.
  kUnlock,
};

// Vector operations, told apart as far as their cost differs.
enum class VectorClass : uint8_t {
  kAdd,  // Also Sub, Max, Min, Abs, Relu, logic and shifts, and their scalar forms.
  kMul,
  kAxpy,
  kFusedMulAdd,
  kMulAddDst,
  kDiv,
  kExp,
  kLn,
  kSqrt,
  kReciprocal,  // Also Rsqrt.
  kCast,
  kCompare,
  kSelect,
  kDuplicate,
  kMove,
  kShuffle,  // Broadcasts, interleaves, packs and transposes.
  kGather,
  kReduce,
  kLoad,  // This and the rest occur only in vector functions.
  kStore,
  kMask,
  kMemoryBarrier,
};

// How the author asked for a vector instruction. A library call is a kLibraryFirst followed by
// kLibraryNext instructions.
enum class VectorForm : uint8_t { kCount, kRepeat, kLibraryFirst, kLibraryNext };

struct VectorWork {
  VectorClass operation = VectorClass::kAdd;
  uint8_t element_bytes = 0;  // Of the widest operand.
  bool is_float = true;
  uint32_t repeats = 0;  // Passes of 256 bytes.
  uint64_t elements = 0;
  VectorForm form = VectorForm::kCount;
  bool is_approximate = false;  // A step of a library call whose instructions are our own.
};

// One executed register instruction. Each result gets a fresh value number, so the numbers give
// the true dependences, as after register renaming. Zero means no value.
struct RegisterOp {
  VectorClass operation = VectorClass::kAdd;
  uint8_t element_bytes = 0;
  uint32_t results[2] = {};
  uint32_t sources[4] = {};
  uint32_t site = 0;     // Equal for every execution of one call in the source; reveals the loops.
  bool is_float = true;  // False if any operand is an integer.
  int32_t block_stride = -1;  // Of a load or store that moves block by block; otherwise -1.
  bool is_pair = false;       // Its 64-bit elements are split over two registers.
};

// Two accesses of one vector function to the same bytes, with nothing to order them. `operand`
// names the call.
struct UnorderedPair {
  Access first, second;
  SourceLine first_line, second_line;
  uint64_t distance = 0;  // In register instructions; the least that was seen.
};

struct VectorFunctionWork {
  std::span<const RegisterOp> trace;  // In program order. Empty unless the launch is timed.
  uint32_t unroll = 1;                // From the loop's `#pragma unroll`.
  std::span<const UnorderedPair> unordered;
};

struct CopyWork {
  bool bypasses_l2 = false;
  bool is_atomic = false;
};

// m and n in fractals, and k in what the cube takes in one cycle.
struct ProductWork {
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t k = 0;
};

// With either, Mmad and Fixpipe wait for each other fractal by fractal.
inline constexpr uint8_t kUnitFlagKeep = 2;
inline constexpr uint8_t kUnitFlagFlip = 3;  // Hands the fractals over.

// One cross-core barrier: the receivers go on once every sender has signalled.
struct Signal {
  uint32_t serial = 0;  // Counted from zero within the launch.
  uint32_t senders = 0;
  uint32_t receivers = 0;
  bool spans_blocks = false;
};

enum class ScalarWork : uint8_t {
  kPipeSetUp,
  kBufferSetUp,
  kQueueCall,
  kSetState,
  kTilingLoad,
  kCleanLine,    // Writes back and drops the line of the data cache that holds `line_address`.
  kCleanCache,   // Every line.
  kDataBarrier,  // Waits for the scalar unit's accesses to global memory.
};

// How a scalar access reaches memory. For global memory, the first two go through the data cache.
enum class ScalarPath : uint8_t {
  kTensor,    // The only one that auto-sync sees.
  kPointer,   // A raw `__gm__` or `__ubuf__` pointer.
  kUncached,  // ReadGmByPassDCache and its kin. An atomic one sets copy.is_atomic.
};

// Whether a read of global memory is part of a loop that waits for another core's flag.
enum class Polling : uint8_t {
  kNone,
  kWithoutClean,  // The loop never cleans the data cache.
  kWithClean,
};

struct Flag {
  Pipe from = Pipe::kScalar;
  Pipe to = Pipe::kScalar;
  uint8_t id = 0;
  bool from_queue = false;  // Set or awaited by TQue on the author's behalf.
};

struct Instruction {
  InstructionKind kind = InstructionKind::kScalarWork;
  Pipe pipe = Pipe::kScalar;
  const char* name = "";  // The call as the author wrote it: "Muls", "DeQue".
  SourceLine where;
  std::span<const Access> accesses;
  VectorWork vector;
  VectorFunctionWork function;
  CopyWork copy;
  ScalarWork scalar_work = ScalarWork::kSetState;
  ScalarPath scalar_path = ScalarPath::kTensor;
  Polling polling = Polling::kNone;
  uint64_t line_address = 0;
  Flag flag;
  uint8_t unit_flag = 0;
  ProductWork product;
  Signal signal;
};

}  // namespace ascsim
