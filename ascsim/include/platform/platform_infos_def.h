#pragma once

#include <map>
#include <string>
#include <vector>

#include "ascsim/op/platform_infos.h"

// NOLINTBEGIN(misc-unused-using-decls): projects count on the toolkit's header to do this.
using std::map;
using std::string;
using std::vector;
// NOLINTEND(misc-unused-using-decls)
