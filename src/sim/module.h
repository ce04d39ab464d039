// A module holds the Ascend kernels of one architecture, with a private copy of the model. Their
// inline code differs between architectures and their ACL names are also the vendor's, so a module
// shows nothing but this one function.
#pragma once

#include "core/call.h"
#include "ogive/export.h"

// `chip` is a SoC name, "910b" or "950". Throws ogive::Error.
extern "C" OGIVE_API void OgiveSimRun(const ogive::Call& call, const char* chip);
