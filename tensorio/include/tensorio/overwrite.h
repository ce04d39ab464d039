// The one rule for every file that a command writes: it is none of the command's other files, and
// it replaces only a file of its own kind. A slip in a flag then costs an error, not a file.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tensorio {

enum class FileKind : uint8_t {
  kTensor,        // In the format that the path's extension names.
  kReport,        // Findings, as JSON.
  kPlot,          // SVG.
  kPage,          // HTML of our own.
  kTrialLog,      // JSON Lines.
  kProgram,       // Or an object or a library.
  kCompilerText,  // Preprocessed source, assembly or dependencies.
};

// Whether two paths lead to one file, through any links, or will once it exists.
bool IsSameFile(const std::string& first, const std::string& second);

// Whether this is a device, a pipe or a standard stream, which is written to and never replaced.
bool IsStream(const std::string& path);

// Throws a FileError if `path` is one of `others`, which are the command's inputs and its other
// outputs, or if it holds something that is not of this kind. A stream passes.
void RequireSafeOutput(const std::string& path, FileKind kind,
                       const std::vector<std::string>& others = {});

}  // namespace tensorio
