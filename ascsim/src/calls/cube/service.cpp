#include "calls/cube/service.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "calls/cube/on_chip.h"
#include "calls/cube/state.h"
#include "calls/sync/sync.h"
#include "core/block_scheduler.h"
#include "core/global_memory.h"

namespace ascsim {
namespace {

// Above the counters of the kernel's own cross-core flags.
constexpr uint32_t kFirstRequestCounter = 256;
constexpr uint32_t kFirstReplyCounter = kFirstRequestCounter + kMostCoresInBlock;
constexpr int32_t kPrivateFlag = 8;

// So that memory is lent again only long after its last use.
constexpr uint64_t kLoansInRing = 4;
constexpr uint64_t kLeastRingBytes = 64 << 10;
constexpr uint64_t kLoanAlignment = 512;

uint32_t CubeOf(const Core& core) { return core.index() - core.launch().CoreInBlock(core.index()); }

void Send(Core& core, Call call, Pipe pipe, uint32_t receiver, uint32_t counter) {
  Instruction instruction = InstructionOf(call, InstructionKind::kSignal, pipe);
  instruction.signal =
      core.signals().Send(core.index(), {{core.index()}, {receiver}, counter}, call.where);
  core.Issue(instruction);
}

void Take(Core& core, Call call, uint32_t counter) {
  Instruction instruction = InstructionOf(call, InstructionKind::kAwaitSignal, Pipe::kScalar);
  instruction.signal = core.signals().Take(core.index(), counter);
  core.Issue(instruction);
}

// Each client's queues count from zero, so the second one's are moved up.
uint32_t SecondClientsL1(const Core& core) { return core.chip().l1_bytes / 4; }

}  // namespace

void OrderPipes(Core& core, Call call, pipe_t from, pipe_t to) {
  for (const bool sets : {true, false}) {
    IssueFlag(core, call, EventBetween(from, to), kPrivateFlag, sets, true);
  }
}

CubeService& CubeService::Of(const Core& core) {
  std::shared_ptr<CubeService>& service = CubeStateOf(core).service;
  if (!service) service = std::make_shared<CubeService>();
  return *service;
}

void CubeService::Serve(Core& cube, Call call) {
  const std::span clients(clients_, cube.launch().mix.vector);
  // Waiting for the last client to start makes them take turns from their first request.
  const auto has_work = [&] {
    return cube.scheduler().HasStarted(cube.index() + clients.size()) &&
           std::ranges::any_of(clients, [](const Client& one) { return !one.requests.empty(); });
  };
  while (!std::ranges::all_of(clients, &Client::has_left)) {
    cube.Reach(call.where);
    if (!has_work() && !cube.scheduler().WaitUntil(cube.index(), has_work)) {
      Fail(FindingId::kDeadlock, call.where,
           "the cube core serves Matmul until each vector core of its block has finished with it, "
           "and one never does",
           "let every vector core reach REGIST_MATMUL_OBJ before it returns, and check that none "
           "waits for a flag from the cube core",
           {cube.name()});
    }
    for (uint32_t client = 0; client < clients.size(); ++client) {
      std::deque<Request>& requests = clients[client].requests;
      if (requests.empty()) continue;
      const Request request = std::move(requests.front());
      requests.pop_front();
      for (uint32_t i = 0; i < request.signals; ++i) {
        Take(cube, request.call, kFirstRequestCounter + client);
      }
      request.job(cube);
    }
  }
}

void CubeService::Reply(Core& cube, Call call, uint32_t client, uint32_t channel) {
  Send(cube, call, Pipe::kFix, cube.index() + 1 + client, kFirstReplyCounter + channel);
}

uint32_t CubeService::queued_l1_bytes() const {
  return std::max(clients_[0].l1_end, clients_[1].l1_end);
}

bool CubeService::IsConnected(const Core& core) const {
  return !core.is_cube() && clients_[ClientOf(core)].is_connected;
}

void CubeService::Disconnect(Core& core, Call call) {
  Client& client = clients_[ClientOf(core)];
  Post(core, call, [&client](Core& /*cube*/) { client.has_left = true; });
  client.is_connected = false;
  if (client.channels.empty()) return;
  // Replies to asynchronous calls that the kernel never waited for.
  core.scheduler().WaitUntil(core.index(), [&] { return client.has_left; });
  for (const uint32_t channel : client.channels) {
    while (core.signals().Count(core.index(), kFirstReplyCounter + channel) > 0) {
      Take(core, call, kFirstReplyCounter + channel);
    }
  }
}

void CubeService::Post(Core& core, Call call, Job job, bool follows_vector_work) {
  if (!IsConnected(core)) {
    Fail(FindingId::kDeadlock, call.where,
         fmt::format("{} asks the cube core, which is not serving this vector core", call.name),
         "put REGIST_MATMUL_OBJ in the kernel function, before the object's first use");
  }
  // On a card the request is itself a copy out, so it follows the earlier ones.
  const uint32_t counter = kFirstRequestCounter + ClientOf(core);
  Send(core, call, Pipe::kMte3, CubeOf(core), counter);
  if (follows_vector_work) Send(core, call, Pipe::kVector, CubeOf(core), counter);
  clients_[ClientOf(core)].requests.push_back(
      {call, std::move(job), follows_vector_work ? 2U : 1U});
}

void CubeService::AwaitReply(Core& core, Call call, uint32_t channel) {
  const uint32_t counter = kFirstReplyCounter + channel;
  const auto has_come = [&] { return core.signals().Count(core.index(), counter) > 0; };
  core.Reach(call.where);
  if (!has_come() && !core.scheduler().WaitUntil(core.index(), has_come)) {
    Fail(
        FindingId::kDeadlock, call.where,
        fmt::format("{} waits for ever for the cube core", call.name),
        "let the cube core reach REGIST_MATMUL_OBJ too, and wait once for each asynchronous result",
        {core.name()});
  }
  Take(core, call, counter);
}

LocalView CubeService::InL1(const Core& core, Call call, const LocalView& view) {
  const uint32_t shift = ClientOf(core) * SecondClientsL1(core);
  LocalView shared = view;
  shared.slot = -1;
  shared.address += shift;
  shared.limit = shared.address + view.bytes;
  uint32_t& end = clients_[ClientOf(core)].l1_end;
  end = std::max(end, shared.limit);
  if (clients_[1].l1_end > 0 && clients_[0].l1_end > SecondClientsL1(core)) {
    NotModelled({"TSCM queues of more than a quarter of L1 on both vector cores", call.where});
  }
  return shared;
}

void CubeService::Fill(Core& core, Call call, const LocalView& dst,
                       std::function<void(const LocalView&)> copy) {
  Post(core, call, [call, to = InL1(core, call, dst), copy = std::move(copy)](Core& cube) {
    OrderPipes(cube, call, PIPE_MTE1, PIPE_MTE2);
    copy(to);
    OrderPipes(cube, call, PIPE_MTE2, PIPE_MTE1);
  });
}

GlobalView CubeService::Borrow(Core& core, Call call, uint64_t bytes) {
  Client& client = clients_[ClientOf(core)];
  bytes = RoundUp(bytes, kLoanAlignment);
  if (bytes * kLoansInRing > client.ring_bytes) {
    GlobalMemory& memory = core.global_memory();
    client.ring_bytes = std::max(2 * bytes * kLoansInRing, kLeastRingBytes);
    void* ring = memory.Allocate({.bytes = client.ring_bytes, .poisons = core.computes_values()});
    if (ring == nullptr) throw std::bad_alloc();
    core.KeepForLaunch({ring, [&memory](void* start) { memory.Free(start); }});
    client.ring = {ring, reinterpret_cast<uintptr_t>(ring)};
    client.ring_used = 0;
  } else if (client.ring_used + bytes > client.ring_bytes) {
    OrderPipes(core, call, PIPE_MTE2, PIPE_MTE3);
    client.ring_used = 0;
  }
  return Advanced(client.ring, std::exchange(client.ring_used, client.ring_used + bytes));
}

GlobalView CubeService::Stage(Core& core, Call call, const LocalView& src) {
  const GlobalView staged = Borrow(core, call, src.bytes);
  OrderPipes(core, call, PIPE_V, PIPE_MTE3);
  const std::optional<Operation> atomic = std::exchange(core.registers().atomic, std::nullopt);
  CopyBytes(call, staged, src, {.run_bytes = RoundUp(src.bytes, kBlockBytes)});
  core.registers().atomic = atomic;
  OrderPipes(core, call, PIPE_MTE3, PIPE_V);
  return staged;
}

bool IsForService(const Core& core, const LocalView& dst) {
  return dst.position == AscendC::TPosition::TSCM && core.launch().mix.cube > 0 &&
         CubeService::Of(core).IsConnected(core);
}

void CopyThroughService(Core& core, Call call, const LocalView& dst, const GlobalView& src,
                        const CopyShape& shape, const AscendC::DataCopyPadParams& padding) {
  CubeService::Of(core).Fill(
      core, call, dst, [=](const LocalView& to) { CopyBytes(call, to, src, shape, padding); });
}

}  // namespace ascsim
