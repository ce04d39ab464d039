#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "chips/chip.h"
#include "toolchain/release.h"

namespace ascsim::toolchain {

// A command line for bisheng or g++, sorted by the step that needs each part.
struct CompileOptions {
  enum class Goal : uint8_t { kProgram, kArchive, kObject, kAssembly, kSyntax, kText, kHeaders };
  enum class Language : uint8_t { kAscendC, kCpp, kC, kForLinker };

  // A source, or a file or flag for the linker. Their order matters to it.
  struct Input {
    std::string text;
    Language language;
  };

  Goal goal = Goal::kProgram;
  std::optional<Architecture> architecture;
  Release release = kNewestRelease;
  std::string output;
  std::vector<Input> inputs;
  std::vector<std::string> preprocessor_flags;
  std::vector<std::string> common_flags;
  std::string launch_header_directory;  // For ACLRT_LAUNCH_KERNEL.
  bool verbose = false;
};

// Throws std::invalid_argument for bad usage, and Unavailable for what ascsim does not model.
CompileOptions ParseCompileOptions(const std::vector<std::string>& arguments);

// "dav-2201"
std::string ArchitectureName(Architecture architecture);

}  // namespace ascsim::toolchain
