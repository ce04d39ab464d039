#include <fmt/core.h>

#include <stdexcept>

#include "ascsim/session.h"

namespace ascsim {

std::string_view Name(CacheState state) {
  switch (state) {
    case CacheState::kWarm:
      return "warm";
    case CacheState::kCold:
      return "cold";
    case CacheState::kReplay:
      return "replay";
  }
  __builtin_unreachable();
}

CacheState CacheStateNamed(std::string_view name) {
  for (const CacheState state : {CacheState::kWarm, CacheState::kCold, CacheState::kReplay}) {
    if (Name(state) == name) return state;
  }
  throw std::invalid_argument(
      fmt::format("ASCSIM_CACHE (--cache) must be warm, cold or replay, not '{}'", name));
}

}  // namespace ascsim
