#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>

#include "chips/timing_parameters.h"
#include "model/instruction.h"
#include "timing/program.h"
#include "timing/register_loop.h"

namespace ascsim {

// Gives instructions their step numbers, and costs each distinct one once.
class StepTable {
 public:
  StepTable(const TimingParameters& parameters, Program& program)
      : parameters_(parameters), program_(program) {}

  uint32_t StepOf(const Instruction& instruction);
  uint32_t StepOf(const CodeBlock& code);

  // Steps that the hardware or the compiler adds on an instruction's behalf.
  uint32_t ScalarTransferOf(const Instruction& instruction, bool is_write);
  uint32_t FrameReadOf(const Instruction& instruction);
  uint32_t CodeFetchAt(SourceLine where);
  uint32_t DelayOf(const Instruction& instruction, double cycles);  // Always the same for a call.
  uint32_t DrainBefore(const Instruction& instruction);
  // That end of `flag` which is on the instruction's pipe.
  uint32_t UnitFlagOf(const Instruction& instruction, const Flag& flag);

  // 3510: the LocalTensor call behind a kVector step, and the loop that some such steps make up.
  const TensorCall& CallOf(uint32_t step) const { return calls_.at(step); }
  uint32_t LoopOf(std::span<const uint32_t> steps);
  // 3510: a vector step once fusion has merged it into the vector function before it.
  uint32_t ContinuationOf(uint32_t step);

 private:
  template <typename Make>
  uint32_t Find(uint64_t key, Make make);
  Step MakeStep(const Instruction& instruction);
  Step ScalarTransfer(const Instruction& instruction, Cargo cargo, uint32_t bytes);
  uint32_t LineOf(const Instruction& instruction, Pipe pipe);
  uint32_t FlagOf(const Flag& flag);

  const TimingParameters& parameters_;
  Program& program_;
  std::unordered_map<uint64_t, uint32_t> by_key_;
  std::unordered_map<uint32_t, TensorCall> calls_;
  std::map<std::tuple<std::string, int, std::string, Pipe>, uint32_t> lines_;
  std::map<std::tuple<Pipe, Pipe, uint8_t>, uint32_t> flags_;
};

// Stands for code that is no call of the API.
Instruction InstructionNamed(const char* name, SourceLine where);

// The operand in global memory, or null.
const Access* GlobalAccessOf(const Instruction& instruction);

}  // namespace ascsim
