// The checker: reads a launch's instructions and reports what would go wrong on a card.
#pragma once

#include <memory>

#include "model/observer.h"

namespace ascsim {

// Copies what it needs of `launch`. `sink` must outlive the checker, and the checker the core
// observers that it hands out.
std::unique_ptr<LaunchObserver> MakeChecker(const Launch& launch, FindingSink& sink);

}  // namespace ascsim
