#include "timing/recorder.h"

#include <utility>

namespace ascsim {
namespace {

// What the compiler looks past when it fuses vector work.
bool IsTransparentToFusion(const Instruction& instruction) {
  if (instruction.kind == InstructionKind::kBarrier) return instruction.pipe == Pipe::kVector;
  return instruction.kind == InstructionKind::kScalarWork &&
         instruction.scalar_work == ScalarWork::kSetState;
}

}  // namespace

Recording::Recording(const Launch& launch, double mhz)
    : parameters(ParametersOf(*launch.chip, mhz)),
      auto_sync(launch.auto_sync),
      vf_fusion(launch.vf_fusion),
      mix(launch.mix),
      table(parameters, program) {
  program.blocks.resize(launch.cores(), {std::make_shared<const std::vector<uint32_t>>(), {}, {}});
}

void BlockRecorder::OnBuffer(const LocalBuffer& buffer) {
  constexpr size_t kMostNamedBuffers = 256;
  if (core_ == recording_.mix.cube && buffer.space == Space::kUnified &&
      recording_.buffers.size() < kMostNamedBuffers) {
    recording_.buffers.push_back(buffer);
  }
}

void BlockRecorder::OnInstruction(const Instruction& instruction) {
  const bool has_registers = recording_.parameters.has_vector_registers;
  if (has_registers && !loop_steps_.empty() && IsTransparentToFusion(instruction)) return;

  const uint32_t step = recording_.table.StepOf(instruction);
  const StepKind kind = recording_.program.steps[step].kind;
  pipes_have_work_ |= kind == StepKind::kVector || kind == StepKind::kTransfer;
  if (has_registers) {
    if (instruction.kind == InstructionKind::kVector) return AddToLoop(step);
    CloseLoop();
    if (instruction.kind == InstructionKind::kVectorFunction) return AddVectorFunction(step);
    follows_vector_function_ &= IsTransparentToFusion(instruction);
  }
  if (instruction.unit_flag != 0) return AddWithUnitFlag(instruction, step);
  if (kind == StepKind::kSignal || kind == StepKind::kAwaitSignal) {
    return AddSignal(instruction, step);
  }
  if (instruction.kind == InstructionKind::kLock || instruction.kind == InstructionKind::kUnlock) {
    return AddMutexCall(instruction, step);
  }
  if (instruction.kind == InstructionKind::kScalarAccess) AddScalarAccess(instruction);
  AddStep(instruction, step);
}

void BlockRecorder::AddStep(const Instruction& instruction, uint32_t step) {
  if (recording_.program.steps[step].kind == StepKind::kTransfer) {
    return AddTransfer(step, GlobalAccessOf(instruction)->address);
  }
  steps_.push_back(step);
}

void BlockRecorder::OnCoreEnd() {
  CloseLoop();
  std::vector<BlockProgram>& blocks = recording_.program.blocks;
  const uint32_t block_cores = recording_.mix.size();
  if (core_ >= block_cores && *blocks[core_ - block_cores].steps == steps_) {
    blocks[core_].steps = blocks[core_ - block_cores].steps;
    steps_ = std::vector<uint32_t>();
  } else {
    steps_.shrink_to_fit();
    blocks[core_].steps = std::make_shared<const std::vector<uint32_t>>(std::move(steps_));
  }
  transfers_.shrink_to_fit();
  blocks[core_].transfers = std::move(transfers_);
  blocks[core_].signals = std::move(signals_);
}

void BlockRecorder::AddToLoop(uint32_t step) {
  const TensorCall& call = recording_.table.CallOf(step);
  if (!loop_calls_.empty() && !JoinsLoop(loop_calls_, call, recording_.vf_fusion)) CloseLoop();
  loop_steps_.push_back(step);
  loop_calls_.push_back(&call);
}

void BlockRecorder::CloseLoop() {
  if (loop_steps_.empty()) return;
  const bool is_fusable = loop_calls_.front()->work.form != VectorForm::kRepeat;
  AddVectorFunction(recording_.table.LoopOf(loop_steps_), is_fusable);
  loop_steps_.clear();
  loop_calls_.clear();
}

void BlockRecorder::AddVectorFunction(uint32_t step, bool is_fusable) {
  const bool is_merged = is_fusable && follows_vector_function_;
  steps_.push_back(is_merged ? recording_.table.ContinuationOf(step) : step);
  follows_vector_function_ = is_fusable && recording_.vf_fusion;
}

void BlockRecorder::AddScalarAccess(const Instruction& instruction) {
  if (const Access* global = GlobalAccessOf(instruction)) {
    const uint32_t line_bytes = recording_.parameters.scalar.cache_line_bytes;
    const uint64_t line = global->address / line_bytes;
    if (!HitsDataCache(line)) {
      AddTransfer(recording_.table.CacheMissOf(instruction), line * line_bytes);
    }
  } else if (recording_.auto_sync && std::exchange(pipes_have_work_, false)) {
    steps_.push_back(recording_.table.DrainBefore(instruction));
  }
}

// A mutex is granted in program order, so each Unlock is a flag to the pipe that locks next.
void BlockRecorder::AddMutexCall(const Instruction& instruction, uint32_t step) {
  constexpr uint8_t kFirstMutexFlag = 128;
  const uint8_t mutex = instruction.flag.id;
  if (instruction.kind == InstructionKind::kUnlock) {
    unlocks_[mutex] = {instruction.pipe, steps_.size()};
  } else if (const auto unlock = unlocks_.extract(mutex)) {
    Instruction flag = instruction;
    flag.flag = {unlock.mapped().pipe, instruction.pipe,
                 static_cast<uint8_t>(kFirstMutexFlag + mutex)};
    flag.kind = InstructionKind::kSetFlag;
    steps_[unlock.mapped().position] = recording_.table.StepOf(flag);
    flag.kind = InstructionKind::kWaitFlag;
    step = recording_.table.StepOf(flag);
  }
  steps_.push_back(step);
}

void BlockRecorder::AddSignal(const Instruction& instruction, uint32_t step) {
  if (instruction.pipe == Pipe::kAll) steps_.push_back(recording_.table.DrainBefore(instruction));
  std::vector<Signal>& known = recording_.program.signals;
  const uint32_t serial = instruction.signal.serial;
  known.resize(std::max<size_t>(known.size(), serial + 1));
  known[serial] = instruction.signal;
  signals_.push_back(serial);
  steps_.push_back(step);
}

// Fixpipe follows the last Mmad fractal by fractal, so it starts with that and cannot end before
// it. The next Mmad on the same results starts once they are out. Flags stand for all three.
void BlockRecorder::AddWithUnitFlag(const Instruction& instruction, uint32_t step) {
  constexpr uint8_t kFirstUnitFlag = 16;
  const bool is_product = instruction.pipe == Pipe::kCube;
  const Access& results = is_product ? instruction.accesses.front() : instruction.accesses.back();
  const uint64_t end =
      results.address + (results.runs - 1) * results.run_stride + results.run_bytes;
  const auto add_flags = [&](std::span<const Flag> flags) {
    for (const Flag& flag : flags) steps_.push_back(recording_.table.UnitFlagOf(instruction, flag));
  };
  std::vector<Flag> awaited;
  std::erase_if(hand_overs_, [&](const HandOver& other) {
    const bool is_due =
        other.flag.to == instruction.pipe && other.begin < end && results.address < other.end;
    if (is_due) awaited.push_back(other.flag);
    return is_due;
  });
  std::vector<Flag> raised;
  if (instruction.unit_flag == kUnitFlagFlip) {
    raised.push_back({instruction.pipe, is_product ? Pipe::kFix : Pipe::kCube,
                      static_cast<uint8_t>(kFirstUnitFlag + results.address / 4096)});
    hand_overs_.push_back({results.address, end, raised[0]});
  }
  add_flags(awaited);
  if (is_product) add_flags(raised);
  AddStep(instruction, step);
  if (!is_product) add_flags(awaited);
  add_flags(raised);
}

void BlockRecorder::AddTransfer(uint32_t step, uint64_t address) {
  steps_.push_back(step);
  transfers_.push_back({address, step});
}

bool BlockRecorder::HitsDataCache(uint64_t line) {
  if (!cached_.insert(line).second) return true;
  cached_order_.push_back(line);
  if (cached_order_.size() > recording_.parameters.scalar.cache_lines) {
    cached_.erase(cached_order_.front());
    cached_order_.pop_front();
  }
  return false;
}

}  // namespace ascsim
