// What `ogive` and its kernel-host child say to each other over a socket.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "ogive/ogive.hpp"

namespace ogive::lab {

// The child's first message.
struct KernelInterface {
  std::string failure;  // Why the code could not be loaded.
  int operands = 0;     // Inputs and outputs.
};

// The inputs' bytes follow it, if values are computed.
struct LaunchRequest {
  DType dtype = DType::kFloat32;
  std::vector<std::vector<int64_t>> shapes;  // The inputs', then the output's.
  int cores = 0;                             // Zero: all that the chip has.
  bool values = true;
  bool check = true;
  bool time = false;
  bool worst_case = false;
  // Buffers have their exact size, as in the contest. This puts watched bytes after the output.
  bool watch_past_output = false;
  double time_limit_s = 0;
};

struct KernelTime {
  double task_us = 0;
  double vec_us = 0;
  double error_us = 0;
};

// The output's bytes follow it, if values are computed.
struct LaunchReply {
  std::vector<Finding> findings;
  bool finished = false;  // The call ran to its end, so the output means something.
  bool hung = false;
  int launches = 0;
  int blocks = 0;
  std::string path;  // Which kernel ran, with its tiling key or the place of its launch.
  uint64_t lines_reached = 0;
  std::optional<KernelTime> time;
  int64_t bytes_past_output = 0;
  bool changed_input = false;
};

inline auto Fields(KernelInterface& m) { return std::tie(m.failure, m.operands); }
inline auto Fields(Finding& m) { return std::tie(m.id, m.severity, m.file, m.line, m.message); }
inline auto Fields(LaunchRequest& m) {
  return std::tie(m.dtype, m.shapes, m.cores, m.values, m.check, m.time, m.worst_case,
                  m.watch_past_output, m.time_limit_s);
}
inline auto Fields(LaunchReply& m) {
  return std::tie(m.findings, m.finished, m.hung, m.launches, m.blocks, m.path, m.lines_reached,
                  m.time, m.bytes_past_output, m.changed_input);
}

class Channel {
 public:
  static constexpr int kChildDescriptor = 3;

  struct Broken : std::runtime_error {
    explicit Broken(bool late) : std::runtime_error("the channel broke"), timed_out(late) {}
    bool timed_out;
  };

  explicit Channel(int descriptor) : descriptor_(descriptor) {}

  // Transfers throw Broken once this time has passed, or when the other side has gone.
  void SetTimeLimit(double seconds);

  void SendBytes(const void* data, std::size_t bytes) {
    Move(Direction::kOut, const_cast<void*>(data), bytes);
  }
  void ReceiveBytes(void* data, std::size_t bytes) { Move(Direction::kIn, data, bytes); }

  template <class Message>
  void Send(Message message) {
    Transfer(Direction::kOut, message);
  }

  template <class Message>
  Message Receive() {
    Message message;
    Transfer(Direction::kIn, message);
    return message;
  }

 private:
  enum class Direction : uint8_t { kIn, kOut };

  void Move(Direction direction, void* data, std::size_t bytes);

  template <class T>
  void Transfer(Direction direction, T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      Move(direction, &value, sizeof value);
    } else if constexpr (requires { value.resize(0); }) {
      constexpr std::size_t kLongest = 1 << 20;  // The user's code could scribble on the socket.
      std::size_t length = std::min(value.size(), kLongest);
      Transfer(direction, length);
      if (length > kLongest) throw Broken(false);
      value.resize(length);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        Move(direction, value.data(), length * sizeof value[0]);
      } else {
        for (auto& element : value) Transfer(direction, element);
      }
    } else {
      std::apply([&](auto&... field) { (Transfer(direction, field), ...); }, Fields(value));
    }
  }

  int descriptor_;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
};

}  // namespace ogive::lab
