// What the contest's main.asc has in scope where it includes kernel.asc.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "entry.h"

// So that a main in kernel.asc is an error here too.
int main() { return 0; }  // NOLINT(misc-definitions-in-headers)
