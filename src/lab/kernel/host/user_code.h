// The two forms of a user's kernel, loaded into this process, behind one call.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "lab/kernel/protocol.h"

namespace ogive::lab {

struct UserCode {
  int operands = 0;
  // Returns the tiling key as text, if the form has one. Throws if the host code refuses the call.
  std::function<std::string(const LaunchRequest&, std::span<void* const> memory, void* stream)>
      call;
};

// "direct LIBRARY", or "DTYPE LIBRARY" for each type of a project. Throws if one cannot be loaded.
UserCode LoadUserCode(std::span<const std::string> words);

}  // namespace ogive::lab
