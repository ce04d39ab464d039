#pragma once

#include <string>
#include <string_view>

#include "lab/accuracy/sweep.h"

namespace ogive::lab {

// An SVG picture of error against x, near zero and over the whole line, with the bound.
std::string PlotErrors(const ErrorProfile& profile, std::string_view title);

}  // namespace ogive::lab
