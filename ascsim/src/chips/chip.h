// The chips that the model knows.
#pragma once

#include <span>
#include <string_view>

#include "model/chip.h"

namespace ascsim {

// FindChip knows this one too, for projects that declare only the 310B.
inline constexpr std::string_view kStandInName = "the stand-in for the 310B";

std::span<const Chip> AllChips();

// Takes a SoC name in any case, "910b" or "950". Throws std::invalid_argument, listing the names.
const Chip& FindChip(std::string_view name);

const Chip& DefaultChip(Architecture architecture);

}  // namespace ascsim
