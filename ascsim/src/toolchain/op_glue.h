// The source that is generated around an operator's kernel.
#pragma once

#include <cstddef>
#include <string>

#include "host/ophost/description.h"
#include "toolchain/op_sources.h"

namespace ascsim::toolchain {

// The kernel's file with the macros that decide which kernels it has.
std::string UnitToScan(const op::Description& description, const std::string& path, size_t variant);

// A translation unit: the type macros and tiling structs, the kernel's file, and its KernelTable.
// Throws Unavailable for a parameter that is not modelled.
std::string KernelUnit(const op::Description& description, const KernelSource& kernel,
                       size_t variant);

}  // namespace ascsim::toolchain
