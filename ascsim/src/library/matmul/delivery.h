// How work and operands get from the core that calls a Matmul object to the cube core, and how the
// results get back. A cube core does the work at once. A vector core hands it to its block's.
#pragma once

#include <functional>

#include "ascsim/membase/copy.h"
#include "library/matmul/state.h"

namespace ascsim::matmul {

using Job = std::function<void(Core& cube, Engine& engine)>;
using JobWithResults = std::function<void(Core& cube, Engine& engine, const Target& target)>;

// What of a result in the Unified Buffer is written: runs, `offset` bytes in.
struct Written {
  uint64_t offset;
  CopyShape runs;
};

// Has the cube core run the job, and then reply to a vector core that asks for it.
void Submit(Core& core, Call call, State& state, Job job, bool replies,
            bool follows_vector_work = false);
// The same, and sees its results to where `output` says.
void Deliver(Core& core, Call call, State& state, const Output& output, Reply reply,
             const Written& written, const JobWithResults& work);
// An operand in a vector core's own memory, as the cube core can reach it.
void Share(Core& core, Call call, Input input, const Problem& problem, Matrix& matrix);
void CopyToUnified(Core& core, Call call, const LocalView& dst, const GlobalView& src,
                   CopyShape shape);

uint32_t BytesOfC(const Problem& problem);
// From the first element of C to the last, for this many rows and columns.
uint64_t SpanOf(const Problem& problem, const Tile& shape, bool is_sequential);
Written WrittenBy(Call call, const Problem& problem, const Tile& tile, const Output& output);

}  // namespace ascsim::matmul
