#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "model/observer.h"
#include "timing/code_image.h"
#include "timing/data_cache.h"
#include "timing/program.h"
#include "timing/step_table.h"

namespace ascsim {

// What the recorders of one launch share.
struct Recording {
  Recording(const Launch& launch, const SessionOptions& options);

  uint32_t StepOf(const CodeBlock& code);

  TimingParameters parameters;
  bool auto_sync;
  bool vf_fusion;
  CoreMix mix;
  SourceLine launched_at;
  uint32_t blocks_at_once;
  Program program;
  StepTable table;
  std::vector<LocalBuffer> buffers;  // Of the first block, to name operands by.
  uint32_t unified_bytes_used = 0;
  bool loads_tiling = false;
  std::unordered_map<uint32_t, uint64_t> first_local_addresses;  // Of each copy, by line.
  // A scalar loop asks for the same few blocks many million times.
  std::array<std::pair<const CodeBlock*, uint32_t>, 251> recent_code{};
};

// Turns one core's instructions into steps.
class BlockRecorder : public CoreObserver {
 public:
  BlockRecorder(Recording& recording, uint32_t core);
  ~BlockRecorder() override;
  BlockRecorder(const BlockRecorder&) = delete;
  BlockRecorder& operator=(const BlockRecorder&) = delete;

  void OnBuffer(const LocalBuffer& buffer) override;
  void OnInstruction(const Instruction& instruction) override;
  void OnCoreEnd() override;
  // The kernel's own code, which makes no record.
  void OnCode(const CodeBlock& code);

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
  void AddScalarWork(const Instruction& instruction);
  void AddCode(double bytes, SourceLine where);
  void Add(uint32_t number);
  void CloseScalarWork();
  void NoteLocalAddress(const Instruction& copy, uint32_t step);
  void FindReadsInStep();

  Recording& recording_;
  uint32_t core_;
  std::vector<Issue> steps_;
  std::vector<TimedTransfer> transfers_;
  std::vector<uint32_t> signals_;
  bool pipes_have_work_ = false;  // Since the scalar unit last waited for them.
  bool has_set_up_pipe_ = false;
  bool has_read_tiling_ = false;

  // Scalar work that is not yet in `steps_`, and the longest step of it.
  double scalar_cycles_ = 0;
  Issue longest_scalar_work_{};

  CodeImage image_;
  uint32_t code_copies_ = 1;  // Of the block that is running.
  double code_bytes_ = 0;
  uint64_t fetched_bytes_;
  CachedLines data_cache_;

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
};

}  // namespace ascsim
