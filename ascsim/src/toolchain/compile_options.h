#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chips/chip.h"
#include "vendor/api_table.h"

namespace ascsim::toolchain {

// A command line for bisheng or g++, sorted by the step that needs each part.
struct CompileOptions {
  enum class Goal : uint8_t { kProgram, kArchive, kObject, kAssembly, kSyntax, kText, kHeaders };
  enum class Language : uint8_t { kAscendC, kCpp, kC, kForLinker };

  // A source, or a file or flag for the linker. Their order matters to it.
  struct Input {
    std::string text;
    Language language;

    bool is_source() const { return language != Language::kForLinker; }
  };

  Goal goal = Goal::kProgram;
  std::optional<Architecture> architecture;
  vendor::Release release = vendor::kNewestRelease;
  std::string output;
  bool prints_output = false;
  std::vector<Input> inputs;
  std::vector<std::string> preprocessor_flags;
  std::vector<std::string> common_flags;
  std::string launch_header_directory;  // For ACLRT_LAUNCH_KERNEL.
  bool runs_on_cpu = false;             // --run-mode=cpu
  bool is_for_310b = false;     // It stands in as a dav-2201, whose rules need not be its own.
  bool is_device_only = false;  // --cce-aicore-only
  bool verbose = false;

  vendor::Target target() const {
    return {static_cast<int>(architecture.value_or(Architecture::kDav2201)), release};
  }
};

// Throws std::invalid_argument for bad usage, and Unavailable for what ascsim does not model.
CompileOptions ParseCompileOptions(const std::vector<std::string>& arguments);

bool HasFlag(const std::vector<std::string>& flags, std::string_view prefix);

// "dav-2201"
std::string ArchitectureName(Architecture architecture);

}  // namespace ascsim::toolchain
