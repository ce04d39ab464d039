// A project's own aclnn interface, in op_api or op_host/op_api.
#pragma once

#include <string>
#include <vector>

namespace ascsim::package {

class WrittenApi {
 public:
  // `project` is absolute. It need have no such folder.
  explicit WrittenApi(std::string project);

  const std::vector<std::string>& sources() const { return sources_; }
  const std::vector<std::string>& public_headers() const { return public_headers_; }
  // Whether its code has this word.
  bool Mentions(const std::string& word) const;

  // They find its own headers, and those of the repository that the project lies in.
  std::vector<std::string> IncludeFlags() const;

  // Whether a header of this name would be the toolkit's.
  static bool IsToolkits(const std::string& header);

 private:
  std::string project_;
  std::vector<std::string> sources_;
  std::vector<std::string> public_headers_;
};

}  // namespace ascsim::package
