#include "checker/read_back_checker.h"

#include <algorithm>
#include <utility>

namespace ascsim {

void ReadBackChecker::Hold(uint64_t address, uint64_t bytes, Finding finding) {
  by_address_.insert_or_assign(address, Held{address + bytes, std::move(finding)});
}

void ReadBackChecker::OnHostCall(const HostRecord& record, FindingSink& findings) {
  const auto first = by_address_.lower_bound(record.allocation.address);
  const auto last = by_address_.lower_bound(record.allocation.address + record.allocation.bytes);
  if (record.call == HostCall::kFree) by_address_.erase(first, last);
  if (record.call != HostCall::kReadBack) return;
  for (auto held = first; held != last; ++held) {
    // Something else may have written the bytes since, which the first few of them show.
    const uint64_t begin = std::max(record.address, held->first);
    const uint64_t end = std::min({record.address + record.bytes, held->second.end, begin + 8});
    const auto* const data = reinterpret_cast<const std::byte*>(begin);
    if (begin < end &&
        std::all_of(data, data + (end - begin), [](std::byte byte) { return byte == kPoison; })) {
      findings.Report(held->second.finding);
    }
  }
}

}  // namespace ascsim
