// The cube core of a mixed kernel as a server. After REGIST_MATMUL_OBJ it runs none of the kernel's
// own code: it does what the vector cores of its block ask for, until they have all returned.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <set>

#include "calls/copy/loops.h"
#include "core/core.h"

namespace ascsim {

// A flag that is set and awaited on the spot, with an id that no kernel can use.
void OrderPipes(Core& core, Call call, pipe_t from, pipe_t to);

class CubeService {
 public:
  using Job = std::function<void(Core& cube)>;

  static CubeService& Of(const Core& core);
  // Which of its block's vector cores this is.
  static uint32_t ClientOf(const Core& core) { return core.launch().CoreInBlock(core.index()) - 1; }

  void Serve(Core& cube, Call call);
  // Tells the client that Fixpipe has done all that was issued. Each channel counts by itself.
  static void Reply(Core& cube, Call call, uint32_t client, uint32_t channel);
  // What the clients' TSCM queues take, from the start of L1.
  uint32_t queued_l1_bytes() const;

  // The rest are for vector cores.
  void Connect(const Core& core) { clients_[ClientOf(core)].is_connected = true; }
  bool IsConnected(const Core& core) const;
  void Disconnect(Core& core, Call call);
  // The job starts once the core's copies out are done, and its vector work too if that is asked.
  void Post(Core& core, Call call, Job job, bool follows_vector_work = false);
  void AwaitReply(Core& core, Call call, uint32_t channel);
  void Expect(const Core& core, uint32_t channel) {
    clients_[ClientOf(core)].channels.insert(channel);
  }

  // Has the cube core run `copy` into a tensor of a TSCM queue.
  void Fill(Core& core, Call call, const LocalView& dst,
            std::function<void(const LocalView&)> copy);
  // Where such a tensor lies in L1, which the clients share.
  LocalView InL1(const Core& core, Call call, const LocalView& view);

  // Global memory through which data goes between the cores, in place of the system's workspace.
  GlobalView Borrow(Core& core, Call call, uint64_t bytes);
  // Copies a tensor of the Unified Buffer there.
  GlobalView Stage(Core& core, Call call, const LocalView& src);

 private:
  struct Request {
    Call call;
    Job job;
    uint32_t signals;
  };
  struct Client {
    bool is_connected = false;
    bool has_left = false;
    std::deque<Request> requests;
    std::set<uint32_t> channels;
    uint32_t l1_end = 0;
    GlobalView ring;
    uint64_t ring_bytes = 0;
    uint64_t ring_used = 0;
  };

  Client clients_[kMostCoresInBlock - 1];
};

}  // namespace ascsim
