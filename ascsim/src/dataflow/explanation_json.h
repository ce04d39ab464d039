#pragma once

#include <nlohmann/json.hpp>

#include "ascsim/explanation.h"

namespace ascsim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Remark, file, line, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, index, core, iteration, stored_by, computed_by, inputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Explanation, cause, summary, suspects, in_common, history)

}  // namespace ascsim
