#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace ogive::bench {

using Row = std::vector<std::string>;

// Prints Markdown whose columns line up. The first row is the heading.
void PrintTable(const std::vector<Row>& rows, std::FILE* stream = stdout);

// "4M" for 4 * 2^20, otherwise the number.
std::string LengthText(uint64_t count);

}  // namespace ogive::bench
