#pragma once

namespace ogive::cuda {

// A function of NVIDIA's driver, which is not linked, so that the library loads without one.
// Throws Error.
void* FindInDriver(const char* name);

}  // namespace ogive::cuda
