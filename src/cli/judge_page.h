#pragma once

#include <string>

#include "cli/output.h"

namespace ogive::cli {

// One HTML page, with no script, from what `ogive judge --json` prints of the entry at `path`.
std::string JudgePage(const std::string& path, const Json& answer);

}  // namespace ogive::cli
