// Listens to the values of a launch. docs/ascsim-values.md says what comes of it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "ascsim/explanation.h"
#include "dataflow/callers.h"
#include "model/observer.h"

namespace ascsim {

// Wrong elements that are to be explained, and the answer.
struct Question {
  uint64_t address = 0;
  WrongOutput output;
  std::optional<Explanation> answer;
};

// Throws std::invalid_argument for elements that the shape does not have.
Question MakeQuestion(uint64_t address, WrongOutput output);

struct DataflowOptions {
  bool checks = true;           // For `non-finite`, and for unwritten bytes that steer.
  bool ranks_rounding = false;  // Ends in the finding `rounding-error`.
  Question* question = nullptr;
};

// Only for a launch that computes values.
std::unique_ptr<LaunchObserver> MakeDataflow(const Launch& launch, FindingSink& sink,
                                             Callers& callers, const DataflowOptions& options);

}  // namespace ascsim
