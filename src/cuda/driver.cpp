#include "cuda/driver.h"

#include <dlfcn.h>

#include <string>

#include "core/names.h"

namespace ogive::cuda {

void* FindInDriver(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) ThrowUnavailable(std::string("the NVIDIA driver lacks ") + name);
  return function;
}

}  // namespace ogive::cuda
