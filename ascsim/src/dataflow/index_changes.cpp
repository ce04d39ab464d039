#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "dataflow/changes.h"
#include "numerics/arithmetic.h"

namespace ascsim::dataflow {
namespace {

constexpr int64_t kLongestShift = 1 << 14;

// Where a load reads, in elements.
struct Address {
  int buffer;
  int64_t index;
};
using Readdress = std::function<Address(Address, int64_t output_index)>;

double Loaded(const Visit& visit, const Reporter& buffers, const Readdress& readdress) {
  const Slice::Entry& entry = visit.entry;
  if (entry.step->formula != Formula::kLoad) return visit.AsRun();
  const auto size = static_cast<int64_t>(SizeOf(entry.step->type));
  const int buffer = buffers.GlobalIndex(entry.node.address());
  if (buffer < 0) return entry.node.value;
  const std::vector<GlobalBuffer>& all = buffers.launch().buffers;
  const Address now =
      readdress({buffer, static_cast<int64_t>(entry.node.address() - all[buffer].address) / size},
                visit.example.element.index);
  const GlobalBuffer& other = all[now.buffer];
  if (now.index < 0 || (now.index + 1) * size > static_cast<int64_t>(other.bytes)) return NAN;
  const auto* at = reinterpret_cast<const std::byte*>(other.address) + now.index * size;
  return Decode(entry.step->type, BitsAt(at, size));
}

}  // namespace

void TryOtherAddress(RepairSearch& search, const Target& target, const Reporter& buffers,
                     int64_t row_length) {
  const char* name = target.step().call.name;
  const auto try_address = [&](const std::string& text, const Readdress& readdress) {
    return search.Try(Change::kIndex, target, text,
                      [&](const Visit& visit) { return Loaded(visit, buffers, readdress); });
  };
  using Index = int64_t (*)(int64_t loaded, int64_t output, int64_t row_length);
  constexpr std::pair<const char*, Index> kOwnIndices[] = {
      {"the output's own index", [](int64_t, int64_t i, int64_t) { return i; }},
      {"the output's column", [](int64_t, int64_t i, int64_t row) { return i % row; }},
      {"the output's row", [](int64_t, int64_t i, int64_t row) { return i / row; }},
      {"the same column of the output's row",
       [](int64_t loaded, int64_t i, int64_t row) { return i - i % row + loaded % row; }}};
  const bool is_store = target.step().formula == Formula::kStore;
  for (const auto& own : kOwnIndices) {
    if (try_address(is_store ? fmt::format("if {} stores them where they were loaded from", name)
                             : fmt::format("if {} reads at {}", name, own.first),
                    [&](Address at, int64_t i) {
                      return Address{at.buffer, own.second(at.index, i, row_length)};
                    })) {
      return;
    }
  }
  if (is_store) return;
  for (int buffer = 0; buffer < std::ssize(buffers.launch().buffers); ++buffer) {
    try_address(fmt::format("if {} reads {}", name, buffers.GlobalName(buffer)),
                [&](Address at, int64_t) {
                  return Address{buffer, at.index};
                });
  }
  for (int64_t distance = 1; distance <= kLongestShift; distance *= 2) {
    for (const int64_t shift : {distance, -distance}) {
      try_address(fmt::format("if {} reads {:+} elements from where it does", name, shift),
                  [&](Address at, int64_t) {
                    return Address{at.buffer, at.index + shift};
                  });
    }
  }
}

// The target is a reduction's last node. The lanes after its last one follow that in their batch.
void TryLongerReduction(RepairSearch& search, const Target& target, int64_t row_length) {
  const Tape& tape = search.tape();
  const auto extended = [&](const Visit& visit, int64_t more) {
    const Slice::Entry& partial = visit.example.slice.entries()[visit.entry.operands[0]];
    double value = visit.Operand(0);
    if (Line(*partial.step) != Line(target.step())) return value;
    for (NodeId id = partial.node.operands[1] + 1; more > 0; --more) {
      if (!tape.Holds(id) || tape[id].step != tape[id - 1].step) break;
      value = Evaluate(*partial.step, value, tape[id++].shadow, 0);
    }
    return value;
  };
  for (int64_t more = 1; more <= row_length; more *= 2) {
    const int64_t tried = 2 * more > row_length ? row_length : more;
    if (search.Try(Change::kIndex, target,
                   fmt::format("if {} takes more elements", target.step().call.name),
                   [&](const Visit& visit) { return extended(visit, tried); })) {
      return;
    }
  }
}

}  // namespace ascsim::dataflow
