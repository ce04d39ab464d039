// Keeps what was built, so that the same sources are never compiled twice. It is safe to share
// between processes and to delete. Trouble with it costs a compile, and never a result.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge/sources.h"

namespace ascsim::judge {

class BuildCache {
 public:
  using Entry = std::vector<std::string>;

  // An entry is found only with the same sources in the same place, the same flags, and the same
  // compiler and ascsim.
  BuildCache(const Sources& sources, const std::vector<std::string>& flags);

  std::optional<Entry> Find(const std::string& part) const;
  void Store(const std::string& part, const Entry& entry) const;

 private:
  std::string PathOf(const std::string& part) const;

  const Sources& sources_;
  std::string folder_;  // Empty: it is off.
  std::string key_;
};

}  // namespace ascsim::judge
