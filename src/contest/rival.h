// What a user's kernel is timed against, and how both are set up.
#pragma once

#include <optional>
#include <string>

#include "contest/problem.h"

namespace ogive::contest {

// What the ASCSIM_* variables ask for. The sim: devices obey them too, so both sides of a
// comparison get the same. For that it sets ASCSIM_CACHE, if unset, to the contest's state: call it
// before any thread starts.
judge::Settings SettingsFromEnvironment();

// Our `fast` kernel, which is the tier of the contest's tolerance. None for a case on fewer cores,
// or for an operator that we have no Ascend kernel for.
std::optional<double> OurTaskMicroseconds(const OperatorInfo& info, Approximate approximate,
                                          const std::string& chip, const judge::Case& tried);

}  // namespace ogive::contest
