// Which files and flags make up an operator project. CMake itself runs the project's CMake files,
// so what is built here is what the vendor's toolkit would build.
#pragma once

#include <string>
#include <vector>

#include "chips/chip.h"
#include "system/process.h"
#include "toolchain/op_repository.h"

namespace ascsim::toolchain {

// Sources with their flags for `ascsim cc`.
struct ProjectPart {
  std::vector<std::string> sources;
  std::vector<std::string> flags;
  std::vector<std::string> notes;  // For the user: each flag that is left out, and each guess.
};

class ProjectLayout {
 public:
  // `directory` is absolute. Throws std::invalid_argument for a CMake file that cannot be parsed,
  // and Unavailable if there are CMake files and no cmake.
  explicit ProjectLayout(std::string directory, const Limits& limits = {});

  // The definition, tiling and inference; with `op_name`, only the sources that name it. This and
  // Kernel throw std::invalid_argument if there is no such source, or if two could be meant.
  ProjectPart Host(const std::string& op_name,
                   Architecture architecture = Architecture::kDav2201) const;

  // In a repository, the host sources of the operators that this one depends on, and the common
  // ones. Few of them are needed.
  std::vector<std::string> SharedHostSources(Architecture architecture) const;

  // One source: the file that the project names, or else the one named after the operator.
  // `stem` is the name that the operator's definition gives it, if any.
  ProjectPart Kernel(const std::string& op_name, Architecture architecture,
                     const std::string& stem = "") const;

  const std::optional<OpRepository>& repository() const { return repository_; }

  // All that CMake has said of sources and flags, word by word.
  std::vector<std::string> Facts() const;

 private:
  using Record = std::vector<std::string>;

  bool Configure(const std::string& start);
  std::vector<Record> Records(const char* kind) const;
  std::string KernelFile(const std::string& op_name, Architecture architecture,
                         const std::string& stem, std::vector<std::string>& notes) const;
  std::vector<std::string> NamedHostSources(Architecture architecture) const;

  std::string directory_;
  Limits limits_;
  std::optional<OpRepository> repository_;
  std::vector<Record> records_;
  std::vector<std::string> notes_;
};

// The sources and headers below `folder`, outside hidden folders, the shallowest first.
std::vector<std::string> ListCode(const std::string& folder);

bool IsSourceFile(const std::string& path);

}  // namespace ascsim::toolchain
