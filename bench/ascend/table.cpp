#include "table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace ogive::bench {

void PrintTable(const std::vector<Row>& rows, std::FILE* stream) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) fmt::print(stream, "| {:{}} ", row[i], widths[i]);
    fmt::print(stream, "|\n");
    if (&row != &rows.front()) continue;
    for (const std::size_t width : widths) fmt::print(stream, "|{:-<{}}", "", width + 2);
    fmt::print(stream, "|\n");
  }
  fmt::print(stream, "\n");
  std::fflush(stdout);
}

std::string LengthText(uint64_t count) {
  return count % (1 << 20) == 0 ? fmt::format("{}M", count >> 20) : std::to_string(count);
}

}  // namespace ogive::bench
