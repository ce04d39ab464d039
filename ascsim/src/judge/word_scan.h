#pragma once

#include <vector>

#include "judge/sources.h"

namespace ascsim::judge {

// The words for which the contest refuses an upload. Where the evidence is divided, a warning.
std::vector<Finding> ScanWords(const Sources& sources);

}  // namespace ascsim::judge
