#include "timing/recorder.h"

#include <algorithm>
#include <utility>

namespace ascsim {
namespace {

// Where no host has memory.
constexpr uint64_t kArgumentsAddress = uint64_t{1} << 61;
constexpr uint64_t kTilingAddress = kArgumentsAddress + 65536;
constexpr uint64_t kStackAddress = uint64_t{3} << 60;

// Shorter scalar work is not worth a step, or a span in the timeline, of its own.
constexpr double kShortScalarCycles = 32;

thread_local BlockRecorder* running_recorder = nullptr;

// What the compiler looks past when it fuses vector work.
bool IsTransparentToFusion(const Instruction& instruction) {
  if (instruction.kind == InstructionKind::kBarrier) return instruction.pipe == Pipe::kVector;
  return instruction.kind == InstructionKind::kScalarWork &&
         instruction.scalar_work == ScalarWork::kSetState;
}

}  // namespace

Recording::Recording(const Launch& launch, const SessionOptions& options)
    : parameters(ParametersOf(*launch.chip, options.mhz, options.scales)),
      auto_sync(launch.auto_sync),
      vf_fusion(launch.vf_fusion),
      mix(launch.mix),
      launched_at(launch.where),
      blocks_at_once(std::min(launch.blocks, launch.BlocksAtOnce())),
      table(parameters, program) {
  program.blocks.resize(launch.cores(), {std::make_shared<const std::vector<Issue>>(), {}, {}});
}

uint32_t Recording::StepOf(const CodeBlock& code) {
  auto& [known, step] = recent_code[reinterpret_cast<uintptr_t>(&code) % recent_code.size()];
  if (known != &code) step = table.StepOf(*(known = &code));
  return step;
}

BlockRecorder::BlockRecorder(Recording& recording, uint32_t core)
    : recording_(recording),
      core_(core),
      fetched_bytes_(recording.parameters.code.fetch_bytes),
      data_cache_(recording.parameters.scalar.cache_lines) {
  running_recorder = this;
}

BlockRecorder::~BlockRecorder() {
  if (running_recorder == this) running_recorder = nullptr;
}

void BlockRecorder::OnCode(const CodeBlock& code) {
  const uint32_t step = recording_.StepOf(code);
  code_copies_ = code.copies;
  if (image_.EnterBlock(step)) {
    const SourceLine where =
        code.line > 0 ? SourceLine{code.file, code.line} : recording_.launched_at;
    const uint32_t line_bytes = recording_.parameters.scalar.cache_line_bytes;
    const uint32_t bytes = recording_.parameters.launch.brings_arguments ? 0 : code.argument_bytes;
    for (uint32_t offset = 0; offset < bytes; offset += line_bytes) {
      AddTransfer(recording_.table.FrameReadOf(InstructionNamed("arguments", where)),
                  kArgumentsAddress + offset);
    }
    AddCode(recording_.program.steps[step].code_bytes, where);
  }
  Add(step);
}

void BlockRecorder::OnBuffer(const LocalBuffer& buffer) {
  constexpr size_t kMostNamedBuffers = 256;
  if (core_ == recording_.mix.cube && buffer.space == Space::kUnified &&
      recording_.buffers.size() < kMostNamedBuffers) {
    recording_.buffers.push_back(buffer);
    recording_.unified_bytes_used =
        std::max(recording_.unified_bytes_used, buffer.address + buffer.bytes);
  }
}

void BlockRecorder::OnInstruction(const Instruction& instruction) {
  const bool has_registers = recording_.parameters.has_vector_registers;
  if (has_registers && !loop_steps_.empty() && IsTransparentToFusion(instruction)) return;

  const uint32_t step = recording_.table.StepOf(instruction);
  if (image_.EnterCall(instruction, step)) {
    AddCode(recording_.program.steps[step].code_bytes, instruction.where);
  }
  const StepKind kind = recording_.program.steps[step].kind;
  pipes_have_work_ |= kind == StepKind::kVector || kind == StepKind::kTransfer;
  // The compiler reads a pointer's target, such as the tiling, before the calls that it fuses.
  if (has_registers && instruction.scalar_path != ScalarPath::kPointer) {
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
  if (instruction.kind == InstructionKind::kScalarWork) AddScalarWork(instruction);
  AddStep(instruction, step);
}

void BlockRecorder::AddStep(const Instruction& instruction, uint32_t step) {
  if (recording_.program.steps[step].kind == StepKind::kTransfer) {
    if (core_ == recording_.mix.cube) NoteLocalAddress(instruction, step);
    return AddTransfer(step, GlobalAccessOf(instruction)->address);
  }
  Add(step);
}

void BlockRecorder::Add(uint32_t number) {
  Step& step = recording_.program.steps[number];
  ++step.runs;
  const auto cycles = static_cast<float>(step.scalar_cycles);
  if (step.kind == StepKind::kScalarWork) {
    scalar_cycles_ += cycles;
    if (cycles > longest_scalar_work_.scalar_cycles) longest_scalar_work_ = {number, cycles};
    return;
  }
  if (step.pipe == Pipe::kScalar || scalar_cycles_ > kShortScalarCycles) CloseScalarWork();
  steps_.push_back({number, cycles + static_cast<float>(std::exchange(scalar_cycles_, 0))});
  longest_scalar_work_ = {};
}

void BlockRecorder::CloseScalarWork() {
  if (scalar_cycles_ == 0) return;
  steps_.push_back({std::exchange(longest_scalar_work_, {}).step,
                    static_cast<float>(std::exchange(scalar_cycles_, 0))});
}

// The replay skips the fetches on a core that has the code.
void BlockRecorder::AddCode(double bytes, SourceLine where) {
  const CodeParameters& code = recording_.parameters.code;
  code_bytes_ += bytes * code_copies_;
  for (; fetched_bytes_ < code_bytes_; fetched_bytes_ += code.fetch_bytes) {
    AddTransfer(recording_.table.CodeFetchAt(where), kCodeAddress + fetched_bytes_);
  }
}

void BlockRecorder::NoteLocalAddress(const Instruction& copy, uint32_t step) {
  const uint32_t line = recording_.program.steps[step].line;
  for (const Access& access : copy.accesses) {
    if (access.space != Space::kUnified) continue;
    const auto first = recording_.first_local_addresses.try_emplace(line, access.address).first;
    recording_.program.lines[line].alternates_buffers |= first->second != access.address;
  }
}

void BlockRecorder::FindReadsInStep() {
  std::vector<TimedTransfer>& others =
      recording_.program.blocks[core_ - recording_.mix.size()].transfers;
  const auto bypasses_l2 = [&](const TimedTransfer& transfer) {
    return recording_.program.steps[transfer.step].bypasses_l2;
  };
  auto other = others.begin();
  for (TimedTransfer& own : transfers_) {
    if (!bypasses_l2(own)) continue;
    other = std::find_if(other, others.end(), bypasses_l2);
    if (other == others.end()) return;
    if (own.address == other->address) own.is_in_step = other->is_in_step = true;
    ++other;
  }
}

void BlockRecorder::OnCoreEnd() {
  CloseLoop();
  CloseScalarWork();
  std::vector<BlockProgram>& blocks = recording_.program.blocks;
  const uint32_t block_cores = recording_.mix.size();
  if (core_ >= block_cores) FindReadsInStep();
  if (core_ >= block_cores && *blocks[core_ - block_cores].steps == steps_) {
    blocks[core_].steps = blocks[core_ - block_cores].steps;
    steps_ = std::vector<Issue>();
  } else {
    steps_.shrink_to_fit();
    blocks[core_].steps = std::make_shared<const std::vector<Issue>>(std::move(steps_));
  }
  transfers_.shrink_to_fit();
  blocks[core_].transfers = std::move(transfers_);
  blocks[core_].signals = std::move(signals_);
  blocks[core_].code_bytes = code_bytes_;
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
  Add(is_merged ? recording_.table.ContinuationOf(step) : step);
  follows_vector_function_ = is_fusable && recording_.vf_fusion;
}

void BlockRecorder::AddScalarAccess(const Instruction& instruction) {
  if (const Access* global = GlobalAccessOf(instruction)) {
    const uint32_t line_bytes = recording_.parameters.scalar.cache_line_bytes;
    const uint64_t line = global->address / line_bytes;
    const bool is_uncached = instruction.scalar_path == ScalarPath::kUncached;
    if (is_uncached || !data_cache_.Touch(line)) {
      AddTransfer(recording_.table.ScalarTransferOf(instruction, is_uncached && global->is_write),
                  line * line_bytes);
    }
  } else if (recording_.auto_sync && instruction.scalar_path == ScalarPath::kTensor &&
             std::exchange(pipes_have_work_, false)) {
    Add(recording_.table.DrainBefore(instruction));
  }
}

void BlockRecorder::AddScalarWork(const Instruction& instruction) {
  const TimingParameters& parameters = recording_.parameters;
  if (instruction.scalar_work == ScalarWork::kCleanLine) {
    data_cache_.Drop(instruction.line_address / parameters.scalar.cache_line_bytes);
    AddTransfer(recording_.table.ScalarTransferOf(instruction, true), instruction.line_address);
  } else if (instruction.scalar_work == ScalarWork::kCleanCache) {
    data_cache_.DropAll();
    // [guess] The lines go out side by side, in the time of one.
    AddTransfer(recording_.table.ScalarTransferOf(instruction, true),
                kStackAddress - (core_ + 1) * uint64_t{kL2LineBytes});
  } else if (instruction.scalar_work == ScalarWork::kPipeSetUp &&
             !std::exchange(has_set_up_pipe_, true)) {
    const uint32_t misses = parameters.scalar.pipe_set_up_misses;
    const uint64_t place = core_ % (recording_.blocks_at_once * recording_.mix.size());
    for (uint64_t line = place * misses; line < (place + 1) * misses; ++line) {
      AddTransfer(recording_.table.FrameReadOf(instruction), kStackAddress + line * kL2LineBytes);
    }
  } else if (instruction.scalar_work == ScalarWork::kTilingLoad &&
             !std::exchange(has_read_tiling_, true)) {
    recording_.loads_tiling = true;
    AddTransfer(recording_.table.FrameReadOf(instruction), kTilingAddress);
    // The cores copy the tiling a few bytes at a time and are served in turn, so each waits for
    // all.
    if (core_ / recording_.mix.size() >= recording_.blocks_at_once) return;
    const uint32_t others = (recording_.blocks_at_once - 1) / parameters.launch.dispatch_blocks;
    Add(recording_.table.DelayOf(instruction,
                                 parameters.Cycles(others * parameters.launch.tiling_turn_ns)));
  }
}

// A mutex is granted in program order, so each Unlock is a flag to the pipe that locks next.
void BlockRecorder::AddMutexCall(const Instruction& instruction, uint32_t step) {
  constexpr uint8_t kFirstMutexFlag = 128;
  const uint8_t mutex = instruction.flag.id;
  if (instruction.kind == InstructionKind::kUnlock) {
    // A step of its own, for the next Lock to turn into a flag.
    CloseScalarWork();
    Add(step);
    CloseScalarWork();
    unlocks_[mutex] = {instruction.pipe, steps_.size() - 1};
    return;
  }
  if (const auto unlock = unlocks_.extract(mutex)) {
    Instruction flag = instruction;
    flag.flag = {unlock.mapped().pipe, instruction.pipe,
                 static_cast<uint8_t>(kFirstMutexFlag + mutex)};
    flag.kind = InstructionKind::kSetFlag;
    steps_[unlock.mapped().position].step = recording_.table.StepOf(flag);
    flag.kind = InstructionKind::kWaitFlag;
    step = recording_.table.StepOf(flag);
  }
  Add(step);
}

void BlockRecorder::AddSignal(const Instruction& instruction, uint32_t step) {
  if (instruction.pipe == Pipe::kAll) Add(recording_.table.DrainBefore(instruction));
  std::vector<Signal>& known = recording_.program.signals;
  const uint32_t serial = instruction.signal.serial;
  known.resize(std::max<size_t>(known.size(), serial + 1));
  known[serial] = instruction.signal;
  signals_.push_back(serial);
  Add(step);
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
    for (const Flag& flag : flags) Add(recording_.table.UnitFlagOf(instruction, flag));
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
  Add(step);
  transfers_.push_back({address, step});
}

}  // namespace ascsim

void AscsimRunCode(const ascsim::CodeBlock* block) {
  if (ascsim::running_recorder != nullptr) ascsim::running_recorder->OnCode(*block);
}
