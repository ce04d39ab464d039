// What the vendor's compiler has built in. `ascsim cc` includes it ahead of every source.
#pragma once

#include "ascsim/host/launch.h"
#include "ascsim/keywords.h"
