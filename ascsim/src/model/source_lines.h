#pragma once

#include <fstream>
#include <map>
#include <string>
#include <vector>

namespace ascsim {

// The text of the author's lines. Each file is read once.
class SourceLines {
 public:
  // Without its indentation. Empty if the file is gone.
  std::string Text(const std::string& file, int line) {
    const auto [entry, is_new] = files_.try_emplace(file);
    std::vector<std::string>& lines = entry->second;
    if (is_new) {
      std::ifstream stream(file);
      for (std::string each; std::getline(stream, each);) {
        each.erase(each.find_last_not_of(" \t\r") + 1);
        lines.push_back(each.erase(0, each.find_first_not_of(" \t")));
      }
    }
    return line > 0 && static_cast<size_t>(line) <= lines.size() ? lines[line - 1] : "";
  }

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace ascsim
