#include "checker/pipe_clocks.h"

#include <limits>

namespace ascsim {
namespace {

// More than any chip runs at once, so only blocks that have long ended are taken as complete.
constexpr size_t kMostBlocks = 96;

auto PlaceOf(auto& blocks, uint32_t block) {
  return std::ranges::lower_bound(blocks, block, {}, &std::pair<uint32_t, Ticks>::first);
}

const Ticks* Find(const LaunchTicks& clock, uint32_t block) {
  const auto at = PlaceOf(clock.blocks, block);
  return at != clock.blocks.end() && at->first == block ? &at->second : nullptr;
}

bool Covers(const LaunchTicks& a, const LaunchTicks& b) {
  return a.complete_below >= b.complete_below && std::ranges::all_of(b.blocks, [&](const auto& of) {
           if (of.first < a.complete_below) return true;
           const Ticks* ticks = Find(a, of.first);
           return ticks != nullptr && std::ranges::equal(*ticks, of.second, std::greater_equal());
         });
}

void Add(LaunchTicks& clock, uint32_t block, const Ticks& ticks) {
  if (block < clock.complete_below) return;
  auto at = PlaceOf(clock.blocks, block);
  if (at == clock.blocks.end() || at->first != block) at = clock.blocks.insert(at, {block, {}});
  Join(at->second, ticks);
  if (clock.blocks.size() <= kMostBlocks) return;
  clock.complete_below = clock.blocks.front().first + 1;
  clock.blocks.erase(clock.blocks.begin());
}

}  // namespace

FarClock Joined(const FarClock& a, const FarClock& b) {
  if (!b || (a && Covers(*a, *b))) return a;
  if (!a || Covers(*b, *a)) return b;
  auto both = std::make_shared<LaunchTicks>(*a);
  both->complete_below = std::max(a->complete_below, b->complete_below);
  for (const auto& [block, ticks] : b->blocks) Add(*both, block, ticks);
  return both;
}

uint32_t TickOf(const FarClock& clock, uint32_t block, size_t index) {
  if (!clock) return 0;
  if (block < clock->complete_below) return std::numeric_limits<uint32_t>::max();
  const Ticks* ticks = Find(*clock, block);
  return ticks != nullptr ? (*ticks)[index] : 0;
}

FarClock Exported(const Clock& clock, uint32_t block) {
  auto far = std::make_shared<LaunchTicks>(clock.far ? *clock.far : LaunchTicks{});
  Add(*far, block, clock.ticks);
  return far;
}

Clock Imported(const FarClock& clock, uint32_t block) {
  const Ticks* own = clock ? Find(*clock, block) : nullptr;
  return {own != nullptr ? *own : Ticks{}, clock};
}

uint8_t PipeClocks::CoresMet(Pipe pipe) const {
  uint8_t met = 0;
  for (uint32_t core = 0; core < kMostCoresInBlock; ++core) {
    if (Known(pipe).ticks[Index(core, kScalarReads)] != 0) met |= 1U << core;
  }
  return met;
}

}  // namespace ascsim
