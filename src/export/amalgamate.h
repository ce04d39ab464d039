#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ascend/kernel/tiling.h"

namespace ogive::exporter {

// What these headers of src/ascend/kernel declare, as one text for one architecture, without their
// includes and namespace. Formulas and fits that `user` does not lead to are left out.
std::string Amalgamate(const std::vector<std::string_view>& headers,
                       ascend::Architecture architecture, std::string_view user = {});

}  // namespace ogive::exporter
