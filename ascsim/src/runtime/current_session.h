// The calling thread's Session, or else the one that these variables set up:
//   ASCSIM_CHIP=name   ASCSIM_CHECK=0|1   ASCSIM_VALUES=0|1   ASCSIM_CACHE=warm|cold|replay
//   ASCSIM_NUMERICS=nominal|worst-case   ASCSIM_MHZ=M   ASCSIM_VECTOR_CORES=N
//   ASCSIM_TIME_LIMIT=seconds   ASCSIM_WARM_UPS=N
// `ascsim run` adds ASCSIM_JOURNAL=file, and `ascsim prof` ASCSIM_PROFILE=1 as well. That session
// prints findings on stderr, and after an error makes the process exit with 1, or with 3 if all
// errors are `not-modelled`. A bad value ends the process with 2.
#pragma once

#include "ascsim/session.h"
#include "chips/chip.h"

namespace ascsim {

const SessionOptions& CurrentOptions();

// The session's chip, or the default one of `architecture` if the session names none.
const Chip& CurrentChip(Architecture architecture);

// What platform queries answer.
uint32_t VisibleVectorCores(const Chip& chip);

// Times the session's launches from now on, for a program that asks for event times.
void RequestTiming();

// The sum of the modelled task times of the session's timed launches.
double ModelledMicroseconds();

}  // namespace ascsim
