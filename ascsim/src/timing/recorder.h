#pragma once

#include <cstdint>
#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "model/observer.h"
#include "timing/program.h"
#include "timing/step_table.h"

namespace ascsim {

// What the recorders of one launch share.
struct Recording {
  Recording(const Launch& launch, double mhz);

  TimingParameters parameters;
  bool auto_sync;
  bool vf_fusion;
  CoreMix mix;
  Program program;
  StepTable table;
  std::vector<LocalBuffer> buffers;  // Of the first block, to name operands by.
};

// Turns one core's instructions into steps.
class BlockRecorder : public CoreObserver {
 public:
  BlockRecorder(Recording& recording, uint32_t core) : recording_(recording), core_(core) {}

  void OnBuffer(const LocalBuffer& buffer) override;
  void OnInstruction(const Instruction& instruction) override;
  void OnCoreEnd() override;

 private:
  void AddToLoop(uint32_t step);
  void CloseLoop();
  void AddVectorFunction(uint32_t step, bool is_fusable = true);
  void AddScalarAccess(const Instruction& instruction);
  void AddMutexCall(const Instruction& instruction, uint32_t step);
  void AddSignal(const Instruction& instruction, uint32_t step);
  void AddWithUnitFlag(const Instruction& instruction, uint32_t step);
  void AddStep(const Instruction& instruction, uint32_t step);
  void AddTransfer(uint32_t step, uint64_t address);
  bool HitsDataCache(uint64_t line);

  Recording& recording_;
  uint32_t core_;
  std::vector<uint32_t> steps_;
  std::vector<Transfer> transfers_;
  std::vector<uint32_t> signals_;
  bool pipes_have_work_ = false;  // Since the scalar unit last waited for them.

  // 3510: the register loop that is still open to fusion.
  std::vector<uint32_t> loop_steps_;
  std::vector<const TensorCall*> loop_calls_;
  bool follows_vector_function_ = false;

  // By mutex, the Unlock that no Lock has yet followed.
  struct Unlock {
    Pipe pipe;
    size_t position;
  };
  std::unordered_map<uint8_t, Unlock> unlocks_;

  // Ranges of L0C that Mmad has handed to Fixpipe, or back, and that the other has yet to take.
  struct HandOver {
    uint64_t begin;
    uint64_t end;
    Flag flag;
  };
  std::vector<HandOver> hand_overs_;

  // The scalar unit's data cache, oldest line first.
  std::deque<uint64_t> cached_order_;
  std::unordered_set<uint64_t> cached_;
};

}  // namespace ascsim
