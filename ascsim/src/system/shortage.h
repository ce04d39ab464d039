// Tells a machine that has run short of something from a fault in the user's code.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ascsim {

// Whether this errno is for want of memory, disk, descriptors or processes.
bool IsShortage(int error_number);

// The line of a tool's messages that blames the machine, such as for a missing assembler, or empty.
std::string FindShortage(std::string_view messages);

bool MentionsMemory(std::string_view shortage);

// Whether `ulimit` leaves this process and its children less memory than `bytes`.
bool HasLessMemoryThan(uint64_t bytes);

}  // namespace ascsim
