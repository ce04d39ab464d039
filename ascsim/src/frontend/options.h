// What `ascsim cc` tells the plug-in, as arguments of the form NAME=VALUE.
#pragma once

#include <cstdint>
#include <string>

#include "vendor/api_table.h"

namespace ascsim::frontend {

enum class Pass : uint8_t {
  kDevice,  // Checks device code, and emits only that.
  kHost,    // Skips the bodies of device functions, and emits the rest.
  kWhole,   // Checks device code, and emits everything.
  kScan,    // Prints the kernels' declarations.
};

// Device code that depends on the kind of core is built twice. The vector build has the symbols
// that others call, and sends a cube core on to the cube build.
enum class Cores : uint8_t { kAny, kVector, kCube };

struct Options {
  Pass pass = Pass::kWhole;
  Cores cores = Cores::kAny;
  vendor::Target target;
  bool only_warns = false;        // As under --run-mode=cpu.
  bool is_operator = false;       // A project's kernel, whose build supplies the core type.
  std::string include_directory;  // ascsim's own headers.
  std::string unit;               // Tells this source's static kernels from another's.
};

}  // namespace ascsim::frontend
