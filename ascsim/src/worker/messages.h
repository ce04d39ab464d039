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
};

void Send(Channel& channel, const Request& request);
void Send(Channel& channel, const Reply& reply);
Request ReceiveRequest(Channel& channel);
Reply ReceiveReply(Channel& channel);

}  // namespace ascsim::worker
