#include "package/written_api.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "system/files.h"
#include "toolchain/project_layout.h"
#include "toolchain/tokens.h"

namespace ascsim::package {
namespace {

// The nearest folder above that has the common headers of an operator repository, or nothing.
std::string RepositoryOf(const std::string& project) {
  for (std::filesystem::path above = project; above.has_relative_path();) {
    above = above.parent_path();
    if (IsDirectory(above / "common/inc/op_api")) return above;
  }
  return {};
}

}  // namespace

WrittenApi::WrittenApi(std::string project) : project_(std::move(project)) {
  for (const char* folder : {"/op_api", "/op_host/op_api"}) {
    if (!IsDirectory(project_ + folder)) continue;
    for (const std::string& path : toolchain::ListCode(project_ + folder)) {
      // A package may have been put here.
      if (fs::path(path).parent_path() != project_ + folder) continue;
      if (toolchain::IsSourceFile(path)) {
        sources_.push_back(path);
      } else if (fs::path(path).filename().string().starts_with("aclnn_")) {
        public_headers_.push_back(path);
      }
    }
  }
}

bool WrittenApi::Mentions(const std::string& word) const {
  return std::ranges::any_of(sources_, [&](const std::string& path) {
    const std::string text = ReadSource(path);
    return std::ranges::count(toolchain::Tokenize(text), word, &toolchain::Token::text) > 0;
  });
}

std::vector<std::string> WrittenApi::IncludeFlags() const {
  std::vector<std::string> flags;
  for (const char* own : {"", "/op_api", "/op_host", "/op_host/op_api"}) {
    flags.insert(flags.end(), {"-idirafter", project_ + own});
  }
  if (const std::string root = RepositoryOf(project_); !root.empty()) {
    // Its own copies of the toolkit's headers have more in them.
    flags.insert(flags.end(), {"-I", root + "/common/inc", "-I", root + "/common/inc/op_api"});
    for (const char* shared :
         {"", "/common/inc/external", "/common/stub/op_api", "/experimental"}) {
      flags.insert(flags.end(), {"-idirafter", root + shared});
    }
  }
  return flags;
}

bool WrittenApi::IsToolkits(const std::string& header) {
  return header.starts_with("opdev/") || header.starts_with("aclnn_kernels/") ||
         header.starts_with("level0/");
}

}  // namespace ascsim::package
