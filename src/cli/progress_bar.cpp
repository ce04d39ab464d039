#include "cli/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include "tensorio/command_line.h"

namespace ogive::cli {

ProgressBar::~ProgressBar() {
  if (last_drawn_ != start_) std::fputs("\r\033[K", stderr);
}

lab::Progress ProgressBar::Callback() {
  if (isatty(STDERR_FILENO) == 0) return [](uint64_t, uint64_t) {};
  return [this](uint64_t done, uint64_t total) {
    const Clock::time_point now = Clock::now();
    if (done == 0 || now - last_drawn_ < std::chrono::milliseconds(100)) return;
    last_drawn_ = now;
    constexpr int kCells = 30;
    const double share = static_cast<double>(done) / static_cast<double>(total);
    const double seconds = std::chrono::duration<double>(now - start_).count();
    tensorio::PrintToStderr(fmt::format("\r{} [{:<{}}] {:3.0f}%  {:.0f} s left\033[K", label_,
                                        std::string(static_cast<int>(share * kCells), '#'), kCells,
                                        100 * share, seconds * (1 - share) / share));
  };
}

}  // namespace ogive::cli
