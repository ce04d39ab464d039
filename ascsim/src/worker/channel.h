#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "system/process.h"

namespace ascsim::worker {

// One end of the socket between a command and its worker.
class Channel {
 public:
  struct Broken : std::runtime_error {
    enum class Cause : uint8_t { kClosed, kTimedOut, kGarbled };
    explicit Broken(Cause why) : std::runtime_error("the channel broke"), cause(why) {}
    Cause cause;
  };

  static constexpr size_t kLongestText = 16 << 20;

  // Transfers throw Broken once `seconds` have passed, unless that is zero.
  explicit Channel(int descriptor, double seconds = 0)
      : descriptor_(descriptor), deadline_(seconds) {}

  void SendBytes(const void* data, size_t bytes);
  void ReceiveBytes(void* data, size_t bytes);

  // Its length comes first, as 64 bits.
  void SendText(std::string_view text);
  std::string ReceiveText();

 private:
  void Move(bool is_incoming, char* data, size_t bytes);

  int descriptor_;
  Deadline deadline_;
};

}  // namespace ascsim::worker
