#pragma once

#include <chrono>
#include <string>

#include "lab/progress.h"

namespace ogive::cli {

// Drawn on stderr if that is a terminal and the job takes more than a moment; erased at the end.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label) : label_(std::move(label)) {}
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  lab::Progress Callback();

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_drawn_ = start_;
};

}  // namespace ogive::cli
