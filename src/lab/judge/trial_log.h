// What has been tried, as JSON Lines. Users keep these files, so docs/judge.md fixes the format:
// keys may be added, and any other change needs a new version and a reader for the old one.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "lab/judge/judge.h"

namespace ogive::lab {

inline constexpr int kTrialVersion = 1;

nlohmann::json MakeTrial(std::string_view command, const Submission& submission,
                         const JudgePlan& plan, const std::vector<std::string>& defines,
                         const Verdicts& verdicts, const std::string& note);

// Safe beside other writers, and after one that was killed in mid-line. Throws std::system_error.
void AppendTrial(const std::string& path, const nlohmann::json& trial);

struct TrialLog {
  struct Entry {
    int line;
    nlohmann::json trial;
  };

  std::vector<Entry> entries;
  std::vector<int> unreadable_lines;  // Torn, edited, or from a later version.

  // The line of the first entry with this source and these parameters, or 0.
  int FirstLineLike(const nlohmann::json& trial) const;
};

// An absent file is an empty log. Throws an Error for one that cannot be read.
TrialLog ReadTrials(const std::string& path);

}  // namespace ogive::lab
