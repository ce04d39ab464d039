// With the vendor's toolkit this header makes `<<<>>>` work on a CPU. Here it always does.
#pragma once

#include "acl/acl.h"
#include "ascsim/host/launch.h"
