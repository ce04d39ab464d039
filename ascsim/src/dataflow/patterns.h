// What the wrong elements of an output have in common.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ascsim/explanation.h"
#include "dataflow/tape.h"
#include "model/observer.h"

namespace ascsim::dataflow {

int64_t CountOf(const WrongOutput& output);
int64_t RowLengthOf(const WrongOutput& output);
bool IsWrong(const WrongOutput& output, int64_t index);

// Each is a sentence about "them". The output lies at `address`.
std::vector<std::string> FindPatterns(const Tape& tape, const Launch& launch, uint64_t address,
                                      const WrongOutput& output);

}  // namespace ascsim::dataflow
