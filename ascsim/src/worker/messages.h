// What a command and its worker say to each other: JSON, and then the raw bytes of any tensors.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/operands.h"
#include "ascsim/session.h"
#include "host/ophost/description.h"
#include "worker/channel.h"

namespace ascsim::worker {

// Runs the host code alone, with no launch, at each length of a range. The request's operands are
// those of `last`.
struct Scan {
  int64_t first = 1;
  int64_t last = 1;
  std::vector<int64_t> growth;  // Of each axis of each tensor, from one length to the next.
};

// The lengths at which the host code chose the same kernels, or the same tiling key.
struct HostPath {
  uint64_t code = 0;       // A digest of that choice, good within one worker.
  int launches = 0;        // None if the host code refused.
  uint64_t arguments = 0;  // A digest of the block count and the values, at the first length.
  // The first, the last, and those where some word of the values is at its least or greatest.
  std::vector<int64_t> lengths;
};

// If values are computed, a launch's inputs follow it.
struct Request {
  std::string library;
  bool is_project = false;  // Else a kernel.asc, between the two wrappers of direct/.
  bool launches = false;    // Else it asks what the library holds.
  std::string op_name = {};
  int architecture = 0;       // For which a project is described.
  unsigned host_limit_s = 0;  // As in op::Call.

  Operands operands = {};
  bool infers_shapes = false;                  // Of the outputs, by the project's own function.
  std::optional<SessionOptions> session = {};  // None: the environment's.
  bool watches_inputs = false;
  // Buffers have their exact size, as in the contest. This puts watched bytes after each output.
  bool watches_past_outputs = false;
  std::optional<Scan> scan = {};

  std::optional<WrongOutput> wrong = {};  // Of an earlier launch, to be explained.
  size_t wrong_output = 0;                // Counts tensors.

  bool has_values() const { return !session || session->compute_values; }
};

// If values are computed and the launch finished, its outputs follow it.
struct Reply {
  enum class Refusal : uint8_t { kNone, kBadUsage, kByHostCode, kOutOfMemory };
  Refusal refusal = Refusal::kNone;
  std::string message;  // Why.

  op::Description description;  // Of a project.
  int operand_count = 0;        // Of run_kernel.

  bool finished = false;  // The call ran to its end, so the outputs mean something.
  bool hung = false;
  std::vector<Operand> outputs;
  std::string chip;
  uint64_t tiling_key = 0;
  int blocks = 0;
  int64_t bytes_past_output = 0;
  bool changed_input = false;

  // These need a session of the request's own.
  std::vector<Finding> findings;
  int launches = 0;
  std::string path;  // Which kernel ran, with its tiling key or the place of its launch.
  uint64_t lines_reached = 0;
  std::optional<ModelledTime> time;
  std::optional<Explanation> explanation;

  std::vector<HostPath> paths;  // Of a scan.
};

// The decoders throw Channel::Broken for any text that is not such a message.
std::string Encode(const Request& request);
std::string Encode(const Reply& reply);
Request DecodeRequest(const std::string& text);
Reply DecodeReply(const std::string& text);

void Send(Channel& channel, const Request& request);
void Send(Channel& channel, const Reply& reply);
Request ReceiveRequest(Channel& channel);
Reply ReceiveReply(Channel& channel);

}  // namespace ascsim::worker
