#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace ascsim {

// Past either of these, a process is killed with its descendants. Zero: no limit.
struct Limits {
  double seconds = 0;         // By the clock.
  uint64_t memory_bytes = 0;  // Resident, so that reserved and untouched pages are free.
};

// A child process. No shell is involved, so arguments arrive as they are.
struct Command {
  enum class Capture { kNothing, kErrors, kEverything };

  std::vector<std::string> arguments;  // The first names the program, as a path or on PATH.
  std::vector<std::pair<std::string, std::string>> environment = {};  // Added to this process's.
  Capture capture = Capture::kNothing;
  Limits limits = {};
};

struct Outcome {
  int status = 0;  // As a shell gives it: 128 plus the number of a fatal signal.
  int signal = 0;
  bool timed_out = false;
  bool out_of_memory = false;
  std::string output;  // What was captured, up to 16 MiB.
};

// Throws std::invalid_argument if the program cannot be started.
Outcome Run(const Command& command);

// To follow a program's name: "was ended by signal 11 (Segmentation fault)".
std::string HowItEnded(const Outcome& outcome, const Limits& limits = {});

// The path of a program on PATH, or empty.
std::string FindOnPath(const std::string& name);

// Makes SIGINT, SIGTERM and SIGHUP end the running children first, so that the caller can report
// and remove its temporary files. For a program's main function.
void ForwardSignalsToChildren();

}  // namespace ascsim
