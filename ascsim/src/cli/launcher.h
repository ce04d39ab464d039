// `ascsim run` and `ascsim prof`: start a program with the model set up through its environment.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ascsim/finding.h"
#include "system/process.h"

namespace ascsim::cli {

struct ModelFlags {
  std::string chip;
  std::string cache;
  std::string numerics;
  double mhz = 0;
  double time_limit_s = 0;
  int vector_cores = 0;
  std::optional<int> warm_ups;
  bool no_check = false;
  bool no_values = false;
  bool shadow = false;
  std::string report;
  std::string profile_directory;
  std::string earlier_profile_directory;
  bool prints_json = false;
};

// Only what was asked for, so that variables which the user has set still count.
std::vector<std::pair<std::string, std::string>> ModelEnvironment(const ModelFlags& flags);

// Writes the report, if one is wanted, of a run that failed before the program started.
void ReportFailure(const ModelFlags& flags, const std::string& error,
                   const std::vector<Finding>& findings = {});

// Returns the exit status: that of the findings if one is an error, else the program's own.
// Messages call the program `title`. `run` starts it and waits for its end.
int RunProgram(const ModelFlags& flags, const std::vector<std::string>& command,
               const std::string& title, const std::function<Outcome(const Command&)>& run = Run);

}  // namespace ascsim::cli
