#pragma once

#include <functional>

#include "ascsim/judge.h"

namespace ascsim::judge {

// Fewer elements, or as many in a plainer case.
bool IsSmaller(const Case& one, const Case& other);

// Offers `fails` ever smaller cases, each made from the last for which it returned true.
void ShrinkCase(Case failed, const std::function<bool(const Case&)>& fails);

}  // namespace ascsim::judge
