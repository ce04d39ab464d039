// The speeds that Ogive's Ascend kernels are held to, on the model.
#pragma once

#include "floor.h"
#include "model.h"

namespace ogive::bench {

struct Bench {
  explicit Bench(Module module) : model(std::move(module)), floor(model) {}

  Model model;
  Floor floor;
};

// Prints each requirement with its worst case, then the cases that miss. Returns whether none does.
// A quick run tries fewer lengths against the same limits.
bool CheckRequirements(Bench& on_910b, Bench& on_950, bool quick);

}  // namespace ogive::bench
