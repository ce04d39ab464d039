// What `ogive` and `ascsim` share as programs: how they read a shape, and their standard streams.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tensorio {

// Takes 256,32 and 256x32, in brackets or not. Throws std::invalid_argument, showing a right one.
std::vector<int64_t> ParseShape(std::string_view text);

std::string_view Trimmed(std::string_view text);

// A Chinese keyboard gives the full-width comma.
std::string WithPlainCommas(std::string_view text);

// Whether this is a number such as 024: the tail of 1,024, or one that C would read as octal.
bool HasLeadingZero(std::string_view text);

// Why no flag could mean this value, or nothing. It has the form of a CLI11 validator.
std::string CheckNotEmpty(const std::string& value);
std::string CheckDecimal(const std::string& value);

// Call it first in main. No file then takes the number of a closed stream, and a file-size limit is
// an ordinary write error.
void PrepareStandardStreams();

// Call it last. Throws a FileError if anything that was written to stdout has been lost.
void FinishStandardOutput();

// Never fails: with stderr gone, there is nobody to tell.
void PrintToStderr(std::string_view text);

}  // namespace tensorio
