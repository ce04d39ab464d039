#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace ascsim {

// Zero: no limit.
struct Limits {
  double seconds = 0;         // Then the process is killed, with its descendants. See Deadline.
  uint64_t memory_bytes = 0;  // For each process: what it may allocate.
  uint64_t file_bytes = 0;    // For each file that it writes, and for what is captured.
};

// A child process. No shell is involved, so arguments arrive as they are.
struct Command {
  // With kNothing the child is the user's program, and shares the terminal. Otherwise it is a tool,
  // which has no input and a process group of its own.
  enum class Capture : uint8_t { kNothing, kErrors, kEverything };
  static constexpr int kSocketDescriptor = 3;

  std::vector<std::string> arguments;  // The first names the program, as a path or on PATH.
  std::vector<std::pair<std::string, std::string>> environment = {};  // Added to this process's.
  Capture capture = Capture::kNothing;
  Limits limits = {};
  std::string directory = {};  // Empty: this process's.
  int socket = -1;             // The child gets it as kSocketDescriptor.
};

struct Outcome {
  int status = 0;  // As a shell gives it: 128 plus the number of a fatal signal.
  int signal = 0;
  bool timed_out = false;
  bool out_of_memory = false;  // By its Limits.
  std::string output;          // What was captured, up to 16 MiB.
};

// A time limit by the clock that leaves out the time for which this process was suspended.
class Deadline {
 public:
  static constexpr int kCheckEveryMs = 100;  // At least. A longer gap counts as a suspension.

  explicit Deadline(double seconds = 0) : limit_s_(seconds) {}  // Zero: never.
  bool HasPassed();

 private:
  double limit_s_;
  double spent_s_ = 0;
  std::chrono::steady_clock::time_point checked_ = std::chrono::steady_clock::now();
};

// Owns an open file descriptor.
class Descriptor {
 public:
  // Throws Unavailable for a negative one, with errno as the cause.
  explicit Descriptor(int number);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

// A running child. It is killed when this object goes, or when the thread that made it ends.
class Child {
 public:
  // If the program cannot be started, throws Unavailable for a tool, else std::invalid_argument.
  explicit Child(const Command& command);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // Waits for its end, and kills it after `seconds`, unless that is zero. Call it once.
  Outcome Wait(double seconds);

  // The start of what has been captured since the last call.
  std::string TakeOutput(size_t most_bytes) const;

 private:
  int Reap(bool kills);

  Descriptor output_;
  bool is_tool_;
  bool has_socket_;
  pid_t id_ = 0;
};

// Starts a child and waits. Throws as Child does, and Unavailable if a tool failed because the
// machine is short of something, so that the failure is never laid on the user's code.
Outcome Run(const Command& command);

// Throws Unavailable if something outside ended the child, or if its output names a shortage.
void RequireNoShortage(const std::string& name, Outcome& outcome, const Limits& limits);

// To follow a program's name: "was ended by signal 11 (Segmentation fault)".
std::string HowItEnded(const Outcome& outcome, const Limits& limits = {});

// The path of a program on PATH, or empty.
std::string FindOnPath(const std::string& name);

}  // namespace ascsim
