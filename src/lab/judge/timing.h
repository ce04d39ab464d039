// What a case's modelled time means: beside our kernel's, as a score, and beside another version's.
#pragma once

#include <optional>
#include <string>

#include "lab/judge/judge.h"

namespace ogive::lab {

// Our `fast` kernel, which is the tier of the contest's tolerance. None for a case on fewer cores.
std::optional<double> OurTaskMicroseconds(const JudgePlan& plan, const std::string& chip,
                                          const Case& tried);

// The contest's score for a case, were the faster of the two times the best that anyone has.
double ContestScore(double task_us, double rival_us);

enum class Standing : uint8_t { kFaster, kSlower, kTooClose };

// Of `mine` against `other`. A difference inside the model's error is too close to call.
Standing CompareTimes(const KernelTime& mine, const KernelTime& other);

}  // namespace ogive::lab
