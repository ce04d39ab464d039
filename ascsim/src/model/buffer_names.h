// The author's names for on-chip buffers, read from the lines that make them.
#pragma once

#include <string>

#include "model/observer.h"
#include "model/source_lines.h"

namespace ascsim {

// "tmp", or "x_queue's buffer 1". Empty if its line gives it no name, as a macro or a `return` does
// not, or if the source is gone.
std::string NameOf(const LocalBuffer& buffer, SourceLines& sources);

// The same, or else "the buffer".
std::string TitleOf(const LocalBuffer& buffer);

// "tmp is 1024 bytes at Unified Buffer offset 0x400, allocated at gelu.asc:3"
std::string Describe(const LocalBuffer& buffer);

}  // namespace ascsim
