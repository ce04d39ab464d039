// Divides a source's code between its two passes, as the vendor's compiler does. The device pass
// keeps the kernels and what they reach, as copies of its own, so that a function that depends on
// __NPU_ARCH__ is never merged with the host's. The host pass refers to the kernels by name.
#pragma once

#include <string>
#include <vector>

#include "frontend/options.h"

namespace ascsim::frontend {

// What the syntax tree tells the LLVM pass that follows it.
struct CodeSplit {
  struct Symbol {
    std::string name;
    bool is_local;  // A static kernel, which the other pass must find all the same.
    bool is_kernel;
  };

  bool keeps_only_device_code = false;
  Cores cores = Cores::kAny;
  std::vector<Symbol> entry_points;
  std::string suffix;  // For the local symbols.
};

// Clang gives its plug-ins and LLVM's no other way to meet.
CodeSplit& TheCodeSplit();

}  // namespace ascsim::frontend
