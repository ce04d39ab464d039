#include "timing/step_table.h"

#include <algorithm>
#include <utility>

namespace ascsim {
namespace {

// A 64-bit digest stands for all that an instruction's cost depends on. With a few thousand
// distinct steps, two collide in fewer than one launch in 1e12.
class Key {
 public:
  enum Family : uint8_t {
    kInstruction,
    kCodeBlock,
    kCacheMiss,
    kFrame,
    kCodeFetch,
    kDelay,
    kDrain,
    kUnitFlag,
    kLoop,
    kContinuation
  };

  explicit Key(Family family) { Add(family); }

  template <typename T>
  Key& Add(T word) {
    const __uint128_t product =
        __uint128_t{digest_ ^ static_cast<uint64_t>(word)} * 0x9e3779b97f4a7c15U;
    digest_ = static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
    return *this;
  }

  Key& AddPair(uint32_t high, uint32_t low) { return Add(uint64_t{high} << 32 | low); }

  Key& AddCall(const Instruction& instruction) {
    return Add(reinterpret_cast<uintptr_t>(instruction.where.file))
        .Add(reinterpret_cast<uintptr_t>(instruction.name))
        .AddPair(instruction.where.line, Bytes(instruction.kind, instruction.pipe));
  }

  Key& AddShape(const Access& access) {
    AddPair(access.runs, access.repeats).Add(access.run_bytes * 2 + (access.is_write ? 1 : 0));
    if (access.runs > 1 || access.repeats > 1) Add(access.run_stride).Add(access.repeat_stride);
    return *this;
  }

  template <typename... Fields>
  static uint32_t Bytes(Fields... fields) {
    uint32_t packed = 0;
    ((packed = packed << 8 | static_cast<uint8_t>(fields)), ...);
    return packed;
  }

  uint64_t digest() const { return digest_; }

 private:
  uint64_t digest_ = 0x243f6a8885a308d3U;
};

void AddFunction(Key& key, const VectorFunctionWork& function) {
  key.Add(function.unroll);
  for (const RegisterOp& op : function.trace) {
    key.AddPair(Key::Bytes(op.operation, op.element_bytes, op.is_float * 2 + op.is_pair,
                           op.block_stride <= 0 ? op.block_stride : 16 + op.block_stride % 16),
                op.site)
        .AddPair(op.results[0], op.results[1])
        .AddPair(op.sources[0], op.sources[1])
        .AddPair(op.sources[2], op.sources[3]);
  }
}

uint64_t KeyOf(const Instruction& instruction) {
  Key key(Key::kInstruction);
  key.AddCall(instruction);
  switch (instruction.kind) {
    case InstructionKind::kVector: {
      const VectorWork& work = instruction.vector;
      key.AddPair(Key::Bytes(work.operation, work.element_bytes, work.is_float, work.form),
                  work.repeats)
          .Add(work.elements);
      for (const Access& access : instruction.accesses) key.Add(access.address).AddShape(access);
      break;
    }
    case InstructionKind::kVectorFunction:
      AddFunction(key, instruction.function);
      break;
    case InstructionKind::kCopy:
      key.Add(instruction.copy.bypasses_l2);
      for (const Access& access : instruction.accesses) key.AddShape(access).Add(access.space);
      break;
    case InstructionKind::kProduct:
      key.AddPair(instruction.product.m, instruction.product.n).Add(instruction.product.k);
      break;
    case InstructionKind::kScalarWork:
      key.Add(instruction.scalar_work);
      break;
    case InstructionKind::kSetFlag:
    case InstructionKind::kWaitFlag:
      key.Add(Key::Bytes(instruction.flag.from, instruction.flag.to, instruction.flag.id));
      break;
    case InstructionKind::kScalarAccess:
      key.Add(Key::Bytes(instruction.accesses[0].space, instruction.accesses[0].is_write,
                         instruction.scalar_path));
      break;
    case InstructionKind::kBarrier:
    case InstructionKind::kSignal:
    case InstructionKind::kAwaitSignal:
    case InstructionKind::kLock:
    case InstructionKind::kUnlock:
      break;
  }
  return key.digest();
}

double CyclesOf(ScalarWork work, const ScalarParameters& scalar) {
  switch (work) {
    case ScalarWork::kPipeSetUp:
      return scalar.pipe_set_up;
    case ScalarWork::kBufferSetUp:
      return scalar.buffer_set_up;
    case ScalarWork::kQueueCall:
      return scalar.queue_call;
    case ScalarWork::kTilingLoad:
    case ScalarWork::kSetState:
    case ScalarWork::kCleanLine:
    case ScalarWork::kCleanCache:
    case ScalarWork::kDataBarrier:
      break;
  }
  return scalar.state_change;
}

double CyclesOfAccess(const Instruction& instruction, const ScalarParameters& scalar) {
  const Access& access = instruction.accesses[0];
  const double cached = scalar.Of(access.is_write ? ScalarOp::kStore : ScalarOp::kLoad);
  const double whole = access.space == Space::kGlobal ? cached
                       : access.is_write              ? scalar.unified_store
                                                      : scalar.unified_load;
  // The kernel's code has paid for a pointer's load or store, as one that hits the cache.
  return instruction.scalar_path == ScalarPath::kPointer ? whole - cached : whole;
}

double CodeBytesOf(const Instruction& instruction, const Step& step, const CodeParameters& code) {
  if (instruction.kind == InstructionKind::kScalarAccess) {
    return instruction.scalar_path == ScalarPath::kPointer ? 0 : code.bytes_per_instruction;
  }
  if (instruction.kind == InstructionKind::kScalarWork &&
      instruction.scalar_work == ScalarWork::kPipeSetUp) {
    return code.pipe_set_up_bytes;
  }
  uint32_t sites = 0;
  for (const RegisterOp& op : instruction.function.trace) sites = std::max(sites, op.site + 1);
  return code.bytes_per_call_cycle * step.scalar_cycles +
         code.bytes_per_instruction * sites * instruction.function.unroll;
}

// A copy within the Unified Buffer runs on the vector pipe.
VectorWork WorkOfLocalCopy(std::span<const Access> accesses) {
  VectorWork work;
  work.operation = VectorClass::kMove;
  work.element_bytes = 4;
  work.is_float = false;
  for (const Access& access : accesses) {
    const uint64_t per_run = (access.run_bytes + kRepeatBytes - 1) / kRepeatBytes;
    work.repeats = std::max<uint32_t>(work.repeats, per_run * access.runs * access.repeats);
  }
  return work;
}

double CyclesOfCubeCopy(const Instruction& copy, const CubeParameters& cube) {
  const Access& source = copy.accesses.back();
  const double bytes = 1.0 * source.run_bytes * source.runs * source.repeats;
  if (copy.pipe == Pipe::kFix) return bytes / cube.result_bytes_per_cycle;
  const bool is_left = copy.accesses.front().space == Space::kL0A;
  return cube.load_cycles +
         bytes / (is_left ? cube.left_bytes_per_cycle : cube.right_bytes_per_cycle);
}

}  // namespace

Instruction InstructionNamed(const char* name, SourceLine where) {
  Instruction instruction;
  instruction.name = name;
  instruction.where = where;
  return instruction;
}

const Access* GlobalAccessOf(const Instruction& instruction) {
  for (const Access& access : instruction.accesses) {
    if (access.space == Space::kGlobal) return &access;
  }
  return nullptr;
}

template <typename Make>
uint32_t StepTable::Find(uint64_t key, Make make) {
  if (const auto found = by_key_.find(key); found != by_key_.end()) return found->second;
  program_.steps.push_back(make());
  return by_key_[key] = static_cast<uint32_t>(program_.steps.size() - 1);
}

uint32_t StepTable::StepOf(const Instruction& instruction) {
  return Find(KeyOf(instruction), [&] { return MakeStep(instruction); });
}

uint32_t StepTable::StepOf(const CodeBlock& code) {
  return Find(Key(Key::kCodeBlock).Add(reinterpret_cast<uintptr_t>(&code)).digest(), [&] {
    Step step;
    for (size_t op = 0; op < kScalarOpCount; ++op) {
      step.scalar_cycles += code.instructions[op] * parameters_.scalar.instruction[op];
      step.code_bytes += code.instructions[op] * parameters_.code.bytes_per_instruction;
    }
    step.line = LineOf(InstructionNamed("scalar code", {code.file, code.line}), Pipe::kScalar);
    LineProfile& line = program_.lines[step.line];
    line.is_scalar_code = true;
    if (*code.callers != '\0' && std::ranges::count(line.callers, code.callers) == 0)
      line.callers.emplace_back(code.callers);
    return step;
  });
}

Step StepTable::MakeStep(const Instruction& instruction) {
  const ScalarParameters& scalar = parameters_.scalar;
  Step step;
  const auto runs = [&step](StepKind kind, Pipe pipe, double scalar_cycles) {
    step.kind = kind;
    step.pipe = pipe;
    step.scalar_cycles = scalar_cycles;
  };
  switch (instruction.kind) {
    case InstructionKind::kVector:
      runs(StepKind::kVector, Pipe::kVector, scalar.vector_call);
      if (!parameters_.has_vector_registers) {
        // An approximate call's accesses are those of the whole call.
        step.vector = CostOfTensorInstruction(instruction.vector, instruction.vector.is_approximate
                                                                      ? std::span<const Access>()
                                                                      : instruction.accesses);
      } else {  // Costed by LoopOf, once its neighbours are known.
        calls_[program_.steps.size()] = {
            instruction.vector, {instruction.accesses.begin(), instruction.accesses.end()}};
      }
      break;
    case InstructionKind::kVectorFunction:
      runs(StepKind::kVector, Pipe::kVector, scalar.vector_call);
      step.vector = CostOfVectorFunction(instruction.function.trace, instruction.function.unroll);
      break;
    case InstructionKind::kCopy:
      if (const Access* global = GlobalAccessOf(instruction)) {
        runs(StepKind::kTransfer, instruction.pipe, scalar.copy_call);
        step.global = *global;
        step.bypasses_l2 = instruction.copy.bypasses_l2;
        step.fills_l1 = std::ranges::any_of(instruction.accesses, [](const Access& access) {
          return access.space == Space::kL1 && access.is_write;
        });
      } else if (instruction.pipe != Pipe::kVector) {
        runs(StepKind::kCubeWork, instruction.pipe, scalar.copy_call);
        step.cycles = CyclesOfCubeCopy(instruction, parameters_.cube);
      } else {
        runs(StepKind::kVector, Pipe::kVector, scalar.copy_call);
        step.vector = CostOfTensorInstruction(WorkOfLocalCopy(instruction.accesses), {});
      }
      break;
    case InstructionKind::kProduct: {
      const auto [m, n, k] = instruction.product;
      runs(StepKind::kCubeWork, Pipe::kCube, scalar.vector_call);
      step.cycles = parameters_.cube.product_cycles + m * n * k;
      break;
    }
    case InstructionKind::kScalarAccess:
      runs(StepKind::kScalarWork, Pipe::kScalar, CyclesOfAccess(instruction, scalar));
      break;
    case InstructionKind::kScalarWork:
      runs(StepKind::kScalarWork, Pipe::kScalar, CyclesOf(instruction.scalar_work, scalar));
      break;
    case InstructionKind::kSetFlag:
    case InstructionKind::kWaitFlag:
      if (instruction.kind == InstructionKind::kSetFlag) {
        runs(StepKind::kSetFlag, instruction.flag.from, scalar.flag);
      } else {
        runs(StepKind::kWaitFlag, instruction.flag.to, scalar.flag);
      }
      step.flag = FlagOf(instruction.flag);
      step.awaited = instruction.flag.from;
      break;
    case InstructionKind::kBarrier:
      // A vector barrier is free: every vector instruction pays its start-up, with or without one.
      if (instruction.pipe == Pipe::kAll) {
        runs(StepKind::kDrainAll, Pipe::kScalar, scalar.state_change);
      } else if (instruction.pipe != Pipe::kVector && instruction.pipe != Pipe::kScalar) {
        runs(StepKind::kDrainPipe, instruction.pipe, scalar.state_change);
      } else {
        runs(StepKind::kScalarWork, Pipe::kScalar, scalar.state_change);
      }
      break;
    case InstructionKind::kLock:  // The recorder turns each hand-over into a flag.
    case InstructionKind::kUnlock:
      runs(StepKind::kScalarWork, Pipe::kScalar, scalar.flag);
      break;
    case InstructionKind::kSignal:
      runs(StepKind::kSignal, instruction.pipe == Pipe::kAll ? Pipe::kScalar : instruction.pipe,
           scalar.flag);
      break;
    case InstructionKind::kAwaitSignal:
      runs(StepKind::kAwaitSignal, instruction.pipe, scalar.flag);
      break;
  }
  step.code_bytes = CodeBytesOf(instruction, step, parameters_.code);
  const bool works_on_pipe = step.kind == StepKind::kVector || step.kind == StepKind::kTransfer ||
                             step.kind == StepKind::kCubeWork;
  step.line = LineOf(instruction, works_on_pipe ? step.pipe : Pipe::kScalar);
  LineProfile& line = program_.lines[step.line];
  line.is_on_cube |= std::ranges::any_of(instruction.accesses, [](const Access& a) {
    return a.space != Space::kGlobal && a.space != Space::kUnified;
  });
  line.bypasses_l2 |= step.bypasses_l2;
  line.is_approximate |= instruction.vector.is_approximate;
  line.sets_up_pipe |= instruction.kind == InstructionKind::kScalarWork &&
                       (instruction.scalar_work == ScalarWork::kPipeSetUp ||
                        instruction.scalar_work == ScalarWork::kBufferSetUp);
  line.is_start_up |= line.sets_up_pipe;
  line.is_scalar_code |= instruction.kind == InstructionKind::kScalarAccess;
  return step;
}

Step StepTable::ScalarTransfer(const Instruction& instruction, Cargo cargo, uint32_t bytes) {
  Step step;
  step.kind = StepKind::kTransfer;
  step.cargo = cargo;
  step.global.run_bytes = bytes;
  step.line = LineOf(instruction, Pipe::kScalar);
  program_.lines[step.line].is_start_up |= cargo != Cargo::kData;
  step.is_implied = true;
  return step;
}

uint32_t StepTable::ScalarTransferOf(const Instruction& instruction, bool is_write) {
  return Find(Key(Key::kCacheMiss).AddCall(instruction).Add(is_write).digest(), [&] {
    Step step = ScalarTransfer(instruction, Cargo::kData, parameters_.scalar.cache_line_bytes);
    step.global.is_write = is_write;
    return step;
  });
}

uint32_t StepTable::FrameReadOf(const Instruction& instruction) {
  return Find(Key(Key::kFrame).AddCall(instruction).digest(), [&] {
    return ScalarTransfer(instruction, Cargo::kFrame, parameters_.scalar.cache_line_bytes);
  });
}

uint32_t StepTable::CodeFetchAt(SourceLine where) {
  const Instruction fetch = InstructionNamed("code fetch", where);
  return Find(Key(Key::kCodeFetch).AddCall(fetch).digest(),
              [&] { return ScalarTransfer(fetch, Cargo::kCode, parameters_.code.fetch_bytes); });
}

uint32_t StepTable::DelayOf(const Instruction& instruction, double cycles) {
  return Find(Key(Key::kDelay).AddCall(instruction).digest(), [&] {
    Step step;
    step.scalar_cycles = cycles;
    step.line = LineOf(instruction, Pipe::kScalar);
    step.is_implied = true;
    return step;
  });
}

uint32_t StepTable::DrainBefore(const Instruction& instruction) {
  return Find(Key(Key::kDrain).AddCall(instruction).digest(), [&] {
    Step step;
    step.kind = StepKind::kDrainAll;
    step.precedes_signal = instruction.kind == InstructionKind::kSignal;
    step.line = LineOf(instruction, Pipe::kScalar);
    step.is_implied = true;
    return step;
  });
}

uint32_t StepTable::UnitFlagOf(const Instruction& instruction, const Flag& flag) {
  const Key key = Key(Key::kUnitFlag).AddCall(instruction).Add(Key::Bytes(flag.from, flag.id));
  return Find(key.digest(), [&] {
    Step step;
    step.kind = flag.from == instruction.pipe ? StepKind::kSetFlag : StepKind::kWaitFlag;
    step.pipe = instruction.pipe;
    step.flag = FlagOf(flag);
    step.awaited = flag.from;
    step.line = LineOf(instruction, step.pipe);
    step.is_implied = true;
    return step;
  });
}

uint32_t StepTable::LoopOf(std::span<const uint32_t> steps) {
  Key key(Key::kLoop);
  for (const uint32_t step : steps) key.Add(step);
  return Find(key.digest(), [&] {
    Step loop = program_.steps[steps.front()];
    loop.runs = 0;
    std::vector<const TensorCall*> calls;
    for (const uint32_t step : steps) {
      calls.push_back(&CallOf(step));
      loop.fused_lines.push_back(program_.steps[step].line);
    }
    loop.vector = CostOfVectorFunction(TraceOfLoop(calls), /*unroll=*/0);
    return loop;
  });
}

uint32_t StepTable::ContinuationOf(uint32_t step) {
  return Find(Key(Key::kContinuation).Add(step).digest(), [&] {
    Step merged = program_.steps[step];
    merged.vector.cycles -= std::exchange(merged.vector.usage.start_up_cycles, 0);
    merged.scalar_cycles = 0;
    merged.runs = 0;
    return merged;
  });
}

uint32_t StepTable::LineOf(const Instruction& instruction, Pipe pipe) {
  const auto [entry, is_new] =
      lines_.try_emplace({instruction.where.file, instruction.where.line, instruction.name, pipe},
                         program_.lines.size());
  if (is_new)
    program_.lines.push_back(
        {instruction.where.file, instruction.where.line, instruction.name, pipe});
  return entry->second;
}

uint32_t StepTable::FlagOf(const Flag& flag) {
  const auto [entry, is_new] = flags_.try_emplace({flag.from, flag.to, flag.id}, program_.flags);
  if (is_new) ++program_.flags;
  return entry->second;
}

}  // namespace ascsim
