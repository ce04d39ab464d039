// The timing model. It notes each block's instructions as they pass, and when the launch ends it
// replays all the cores together against one memory system. See docs/ascsim-timing.md.
#pragma once

#include <memory>

#include "ascsim/session.h"
#include "model/observer.h"
#include "timing/launch_profile.h"

namespace ascsim {

class LaunchTimer : public LaunchObserver {
 public:
  // Both are for after OnLaunchEnd. The second reads the author's sources, and is called once.
  virtual ModelledTime time() const = 0;
  virtual LaunchProfile TakeProfile() = 0;
};

// Of the options, only the clock, the cache state and the scales matter here.
std::unique_ptr<LaunchTimer> MakeLaunchTimer(const Launch& launch, const SessionOptions& options);

}  // namespace ascsim
