// No template says how its shapes depend on each other. Equal sizes in a listed case hint at it, so
// these propose readings, and the reference decides among them.
#pragma once

#include <vector>

#include "judge/problem/reference.h"
#include "judge/problem/statement.h"

namespace ascsim::judge {

// `listed` with the shapes, types and attributes of `tried`, and the rest changed to go with them:
// the likeliest reading first. Throws IllegalCase for an operand or attribute that it lacks.
std::vector<StatedCase> Readings(const StatedCase& listed, const Case& tried);

// The type of each operand, inputs first. One that is absent has DT_UNDEFINED.
std::vector<ge::DataType> TypesOf(const StatedCase& stated);

// Attributes that a hidden case could have in place of those of `listed`.
std::vector<NamedValues> OtherAttributes(const Statement& statement, const StatedCase& listed,
                                         const std::vector<Reference::Parameter>& parameters);

}  // namespace ascsim::judge
