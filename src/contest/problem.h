// Our operators, as problems for ascsim's judge, and its answers in our terms.
#pragma once

#include <span>
#include <vector>

#include "ascsim/judge.h"
#include "core/operators.h"
#include "lab/accuracy/errors.h"
#include "lab/accuracy/sweep.h"

namespace ogive::contest {

namespace judge = ascsim::judge;

// Throws for an operator that the contest's rules do not cover.
judge::Problem ProblemFor(const OperatorInfo& info, Approximate approximate);

ge::DataType ToGraphType(DType dtype);  // Throws for float64.
DType ToDType(ge::DataType type);
std::vector<Finding> ToFindings(std::span<const judge::Finding> findings);

// Runs the user's kernel for a sweep. `check` sees each launch's findings.
lab::Evaluate EvaluatorFor(const judge::Judge& kernel, DType dtype,
                           void (*check)(const std::vector<Finding>&));

}  // namespace ogive::contest
