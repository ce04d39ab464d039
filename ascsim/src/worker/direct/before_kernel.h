// What the contest's main.asc has in scope where it includes kernel.asc.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "acl/acl.h"
#include "entry.h"

// So that a main in kernel.asc is an error here too.
int main() { return 0; }  // NOLINT(misc-definitions-in-headers)
