// What the benchmark asks of a peer. Each peer is a module of its own, so that their flags and
// their bundled libraries stay apart, and so that one built elsewhere can join a run.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "ogive/ogive.hpp"

namespace ogive::bench {

// Dense, aligned operands. The second is dy, up or bias, and unused by the forward operators.
struct Problem {
  Op op;
  DType dtype = DType::kFloat32;
  int64_t count = 65536;
  int64_t columns = 4096;  // The length of bias.
  int threads = 1;
  void* x = nullptr;
  void* second = nullptr;
  void* y = nullptr;
  void* scratch = nullptr;  // As large as y, for what passes between separate operators.
};

struct Contender {
  std::string name;
  std::function<void()> run;  // Anything that can be set up beforehand has been.
};

}  // namespace ogive::bench

// Adds the peer's ways to solve the problem, if it has any.
extern "C" OGIVE_API void AddContenders(const ogive::bench::Problem& problem,
                                        std::vector<ogive::bench::Contender>& contenders);
