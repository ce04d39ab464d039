#include "worker/scan.h"

#include <algorithm>
#include <cstring>
#include <ctime>
#include <map>
#include <set>

#include "runtime/launch_interceptor.h"
#include "worker/user_code.h"

namespace ascsim::worker {
namespace {

constexpr std::clock_t kMostTime = 2 * CLOCKS_PER_SEC;
constexpr size_t kMostPaths = 256;  // A tiling key may hold the length itself.
constexpr size_t kMostWords = 256;

// What the host code decided for one length.
struct Decision {
  uint64_t code = 0;
  int launches = 0;
  std::vector<uint32_t> words;

  void Add(uint64_t kernel, uint32_t blocks) {
    code = Mixed(code, kernel);
    ++launches;
    words.push_back(blocks);
  }

  void AddValue(const void* data, size_t bytes) {
    for (size_t at = 0; at < bytes && words.size() < kMostWords; at += sizeof(uint32_t)) {
      std::memcpy(&words.emplace_back(), static_cast<const char*>(data) + at,
                  std::min(sizeof(uint32_t), bytes - at));
    }
  }

  static uint64_t Mixed(uint64_t digest, uint64_t value) {
    return (digest ^ (value + 1)) * 0x9e3779b97f4a7c15;
  }
};

// The first lengths at which a word is at its least above zero, at zero, and at its greatest.
struct Extremes {
  uint32_t least = UINT32_MAX;
  uint32_t greatest = 0;
  int64_t at_least = 0;
  int64_t at_zero = 0;
  int64_t at_greatest = 0;

  void Add(uint32_t word, int64_t length) {
    if (word == 0 && at_zero == 0) at_zero = length;
    if (word > 0 && word < least) std::tie(least, at_least) = std::pair(word, length);
    if (word > greatest) std::tie(greatest, at_greatest) = std::pair(word, length);
  }
};

struct Tally {
  HostPath path;
  int64_t first = 0;
  int64_t last = 0;
  std::vector<Extremes> words;

  void Add(const Decision& decision, int64_t length) {
    if (first == 0) {
      first = length;
      path = {decision.code, decision.launches, 0, {}};
      for (const uint32_t word : decision.words) {
        path.arguments = Decision::Mixed(path.arguments, word);
      }
    }
    last = length;
    words.resize(std::max(words.size(), decision.words.size()));
    for (size_t at = 0; at < decision.words.size(); ++at) words[at].Add(decision.words[at], length);
  }

  HostPath Finished() {
    std::set<int64_t> lengths = {first, last};
    for (const Extremes& word : words)
      lengths.insert({word.at_least, word.at_zero, word.at_greatest});
    lengths.erase(0);
    path.lengths.assign(lengths.begin(), lengths.end());
    return path;
  }
};

}  // namespace

std::vector<HostPath> RunScan(const Request& request, Operands operands,
                              const std::vector<void*>& addresses, void* stream) {
  const Scan& scan = request.scan.value();
  std::vector<int64_t*> axes;
  for (auto* side : {&operands.inputs, &operands.outputs}) {
    for (op::Tensor* tensor : TensorsOf(*side)) {
      for (int64_t& axis : tensor->shape) axes.push_back(&axis);
    }
  }
  const auto grow = [&](int64_t steps) {
    for (size_t at = 0; at < scan.growth.size(); ++at) *axes.at(at) += steps * scan.growth[at];
  };
  grow(scan.first - scan.last);

  Decision decision;
  const LaunchInterceptor interceptor([&](const KernelCall& call) {
    // Each launch in the source has a body of its own, in each instance of a template.
    decision.Add(reinterpret_cast<uintptr_t>(call.body), call.blocks);
    for (int at = 0; call.variable_bytes != nullptr && at < call.argument_count; ++at) {
      if (call.arguments[at] == nullptr)
        decision.AddValue(call.variables[at], call.variable_bytes[at]);
    }
  });
  std::map<uint64_t, Tally> tallies;
  const std::clock_t start = std::clock();
  for (int64_t length = scan.first; length <= scan.last; ++length, grow(1)) {
    decision.code = decision.launches = 0;
    decision.words.clear();
    try {
      if (request.is_project) {
        const op::Tiling tiling = Tile(request, operands);
        decision.Add(tiling.key, tiling.blocks);
        decision.AddValue(tiling.data.data(), tiling.data.size());
      } else {
        Call(request, operands, addresses, stream);
      }
    } catch (const std::exception&) {
      decision = {};
    }
    if (tallies.size() < kMostPaths || tallies.contains(decision.code)) {
      tallies[decision.code].Add(decision, length);
    }
    if (length % 256 == 0 && std::clock() - start > kMostTime) break;
  }
  std::vector<HostPath> paths;
  for (auto& [code, tally] : tallies) paths.push_back(tally.Finished());
  std::ranges::sort(paths, {}, &HostPath::lengths);
  return paths;
}

}  // namespace ascsim::worker
