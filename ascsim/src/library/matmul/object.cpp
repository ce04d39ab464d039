// The Matmul class on the core that calls it. A cube core does the work at once. A vector core
// hands it to its block's cube core, with a copy of the problem as it then stands.
#include "ascsim/matmul/object.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <utility>

#include "calls/cube/fractals.h"
#include "calls/cube/service.h"
#include "calls/cube/state.h"
#include "library/matmul/engine.h"
#include "library/matmul/schedule.h"

namespace ascsim::matmul {

struct State {
  struct Product {
    Problem problem;
    Tile tile;
  };
  struct Result {
    GlobalView place;
    uint64_t bytes;
  };

  Problem problem;
  bool has_tiling = false;
  uint32_t channel = 0;
  std::optional<GlobalView> workspace;

  bool is_iterating = false;
  std::vector<Tile> tiles;
  size_t next_tile = 0;
  std::optional<Sums> sums;  // On a cube core: of the last Iterate.
  // On a vector core: the Iterates that the next GetTensorC adds up. The other vector core's work
  // would overwrite L0C between two requests, so they go to the cube with it.
  std::vector<Product> products;
  bool computes_on_demand = false;  // After an asynchronous Iterate with no workspace.
  std::deque<Result> coming;        // What an asynchronous call leaves in the workspace.
};

struct BlockState {
  Engine engine;
  std::deque<State> objects;
  uint64_t last_serial = 0;
  // Of objects whose operands both vector cores share: the requests that only one has made so far.
  std::deque<std::function<void()>> unpaired[2];
};

namespace {

using Job = std::function<void(Core& cube, Engine& engine)>;

BlockState& BlockOf(const Core& core) {
  std::shared_ptr<BlockState>& block = CubeStateOf(core).matmul;
  if (!block) block = std::make_shared<BlockState>();
  return *block;
}

Core& CoreOfMixedLaunch(SourceLine where) {
  Core& core = Core::Current();
  if (core.launch().mix.cube == 0) DeclareCores(1, 2, where);
  return core;
}

bool IsJoint(const Core& core, const State& state) {
  const Description& description = *state.problem.description;
  return description.a.is_shared && description.b.is_shared && core.launch().mix.vector == 2;
}

// Has the cube core run the job, and then reply to a vector core that asks for it.
void Submit(Core& core, Call call, State& state, Job job, bool replies,
            bool follows_vector_work = false) {
  if (core.is_cube()) return job(core, BlockOf(core).engine);
  const uint32_t client = CubeService::ClientOf(core);
  const uint32_t channel = state.channel;
  const bool is_joint = IsJoint(core, state);
  CubeService& service = CubeService::Of(core);
  service.Expect(core, channel);
  const auto run = [=, job = std::move(job)](Core& cube) {
    BlockState& block = BlockOf(cube);
    const auto finish = [=, &cube, &block] {
      // Of a pair of requests, the first vector core's says what to do.
      if (!is_joint || client == 0) job(cube, block.engine);
      if (replies) CubeService::Reply(cube, call, client, channel);
    };
    if (!is_joint) return finish();
    block.unpaired[client].emplace_back(finish);
    if (block.unpaired[1 - client].empty()) return;
    for (auto& requests : block.unpaired) {
      requests.front()();
      requests.pop_front();
    }
  };
  service.Post(core, call, run, follows_vector_work);
}

// The problem as it stands, checked, for a pass over its blocks.
const Problem& Begin(Core& core, Call call, State& state) {
  const auto refuse = [&](const std::string& what, const char* fix) {
    Fail(FindingId::kUnsupportedOnChip, call.where, fmt::format("{} {}", call.name, what), fix);
  };
  const TCubeTiling& tiling = state.problem.tiling;
  if (!state.has_tiling)
    refuse("uses a Matmul object that has no tiling",
           "pass it to REGIST_MATMUL_OBJ, or call its Init");
  if (std::min({tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK, tiling.baseM,
                tiling.baseN, tiling.baseK}) < 1) {
    refuse(fmt::format("has a shape of {} x {} x {}, in base blocks of {} x {} x {}",
                       tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK, tiling.baseM,
                       tiling.baseN, tiling.baseK),
           "check the result of GetTiling, and return early on a core that has no work");
  }
  if (!state.problem[Input::kA].is_set || !state.problem[Input::kB].is_set) {
    refuse("lacks an operand", "call SetTensorA and SetTensorB first");
  }
  state.problem.serial = ++BlockOf(core).last_serial;
  return state.problem;
}

void MultiplyAll(Core& cube, Call call, Engine& engine, const Problem& problem,
                 const Target& target) {
  for (const Tile& tile : TilesOf(problem)) {
    engine.Move(cube, call, problem,
                engine.Multiply(cube, call, problem, tile, {.moves_at_once = true}), target);
  }
}

uint32_t BytesOfC(const Problem& problem) { return problem.description->c.element.bits / 8; }

// From the first element of C to the last, for this many rows and columns.
uint64_t SpanOf(const Problem& problem, const Tile& shape, bool is_sequential) {
  const CubeFormat format = problem.description->c.format;
  const uint64_t width = PitchOfC(problem, shape, true);
  const uint64_t height = is_sequential ? shape.rows : problem.tiling.M;
  return BytesOfC(problem) *
         (format == CubeFormat::ND || format == CubeFormat::ND_ALIGN
              ? (shape.rows - 1) * PitchOfC(problem, shape, is_sequential) + width
              : height * RoundUp(width, kFractalRows));
}

Tile WholeOf(const Problem& problem) {
  return {0,
          0,
          0,
          0,
          static_cast<uint32_t>(problem.tiling.singleCoreM),
          static_cast<uint32_t>(problem.tiling.singleCoreN)};
}

void CopyToUnified(Core& core, Call call, const LocalView& dst, const GlobalView& src,
                   CopyShape shape) {
  shape.is_padded = true;
  CopyBytes(call, dst, src, shape);
  OrderPipes(core, call, PIPE_MTE2, PIPE_V);
}

// What of a result in the Unified Buffer is written: runs, `offset` bytes in.
struct Written {
  uint64_t offset;
  CopyShape runs;
};

// Runs work(cube, engine, target), and sees its results to where `output` says.
template <class Work>
void Deliver(Core& core, Call call, State& state, const Output& output, Reply reply,
             const Written& written, const Work& work) {
  Target target{output, std::nullopt};
  const bool is_unified =
      output.place.is_local && SpaceOf(output.place.local.position) == Space::kUnified;
  const bool is_staged = is_unified && !core.features().has_paths_to_unified;
  if (is_staged && core.is_cube()) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} runs on the cube core, which cannot write the Unified Buffer on {}",
                     call.name, core.chip().name),
         "write to global memory, or call it from a vector core, without ASCENDC_CUBE_ONLY");
  }
  const CopyShape& runs = written.runs;
  if (is_staged) {
    target.place.is_local = false;
    target.place.global = CubeService::Of(core).Borrow(
        core, call, written.offset + runs.runs * (runs.run_bytes + runs.source_gap));
    reply = Reply::kAwaited;
  } else if (is_unified) {
    target.client = core.is_cube() ? 0 : CubeService::ClientOf(core);
    target.place.local.slot = -1;
  } else if (output.place.is_local && !core.is_cube()) {
    target.place.local = CubeService::Of(core).InL1(core, call, output.place.local);
  }
  const bool is_in_l1 = output.place.is_local && !is_unified;
  const auto job = [=](Core& cube, Engine& engine) {
    if (is_in_l1) OrderPipes(cube, call, PIPE_MTE1, PIPE_FIX);
    work(cube, engine, target);
    if (is_in_l1) OrderPipes(cube, call, PIPE_FIX, PIPE_MTE1);
  };
  Submit(core, call, state, job, reply != Reply::kNone, is_unified && !is_staged);
  if (!core.is_cube() && reply == Reply::kAwaited)
    CubeService::Of(core).AwaitReply(core, call, state.channel);
  if (is_staged) {
    CopyToUnified(core, call, output.place.local.Advanced(written.offset),
                  Advanced(target.place.global, written.offset), runs);
  }
}

Written WrittenBy(Call call, const Problem& problem, const Tile& tile, const Output& output) {
  const uint64_t pitch = PitchOfC(problem, tile, output.is_sequential) * BytesOfC(problem);
  const uint64_t row_bytes = PitchOfC(problem, tile, true) * BytesOfC(problem);
  const CubeFormat format = problem.description->c.format;
  const bool is_by_rows = format == CubeFormat::ND || format == CubeFormat::ND_ALIGN;
  if (is_by_rows && !output.is_sequential && pitch % kBlockBytes == 0 &&
      row_bytes % kBlockBytes == 0) {
    const auto gap = static_cast<int64_t>(pitch - row_bytes);
    return {tile.m * pitch * problem.tiling.baseM +
                uint64_t{tile.n} * problem.tiling.baseN * BytesOfC(problem),
            {1, tile.rows, row_bytes, gap, gap}};
  }
  if (output.place.is_local && !output.is_sequential && tile.m + tile.n > 0) {
    NotModelled(
        {"GetTensorC to its place in a C in the Unified Buffer whose rows are not whole blocks",
         call.where});
  }
  return {0, {1, 1, SpanOf(problem, tile, output.is_sequential)}};
}

void StartAsynchronously(Core& core, Call call, State& state) {
  const Problem problem = state.problem;
  const uint64_t tile_bytes =
      uint64_t{BytesOfC(problem)} * problem.tiling.baseM * problem.tiling.baseN;
  for (size_t i = 0; i < state.tiles.size(); ++i) {
    const Tile tile = state.tiles[i];
    Target target{{{}, 0, true}, std::nullopt};
    target.place.global = Advanced(*state.workspace, i * tile_bytes);
    state.coming.push_back({target.place.global, SpanOf(problem, tile, true)});
    Submit(
        core, call, state,
        [=](Core& cube, Engine& engine) {
          engine.Move(cube, call, problem,
                      engine.Multiply(cube, call, problem, tile, {.moves_at_once = true}), target);
        },
        true);
  }
}

State::Result TakeComing(Core& core, Call call, State& state) {
  if (state.coming.empty()) {
    Fail(FindingId::kDeadlock, call.where,
         fmt::format("{} waits for a result that is not coming", call.name),
         "call it once for each result of an asynchronous Iterate or IterateNBatch, after "
         "SetWorkspace");
  }
  CubeService::Of(core).AwaitReply(core, call, state.channel);
  const State::Result result = state.coming.front();
  state.coming.pop_front();
  return result;
}

// An operand in a vector core's own memory, as the cube core can reach it.
void Share(Core& core, Call call, Input input, const Problem& problem, Matrix& matrix) {
  CubeService& service = CubeService::Of(core);
  if (SpaceOf(matrix.local.position) == Space::kL1) {
    matrix.local = service.InL1(core, call, matrix.local);
    return;
  }
  matrix.global = service.Stage(core, call, matrix.local);
  matrix.is_local = false;
  if (input != Input::kA && input != Input::kB) return;
  // It holds just this core's part, whatever the whole shape is.
  const bool is_left = input == Input::kA;
  matrix.rows = is_left ? problem.tiling.singleCoreM : problem.tiling.singleCoreK;
  matrix.columns = is_left ? problem.tiling.singleCoreK : problem.tiling.singleCoreN;
  if (matrix.is_transposed) std::swap(matrix.rows, matrix.columns);
  if (core.features().has_paths_to_unified) {
    const MatrixType& type = is_left ? problem.description->a : problem.description->b;
    matrix.columns = RoundUp(matrix.columns, ColumnsOfFractal(type.element.bits));
  }
}

}  // namespace

State* Object::StateFor(Call call) {
  Core& core = CoreOfMixedLaunch(call.where);
  const bool is_for_vector = description_->is_client && core.launch().mix.vector > 0;
  if (is_for_vector == core.is_cube()) return nullptr;
  if (state_ == nullptr) {
    std::deque<State>& objects = BlockOf(core).objects;
    state_ = &objects.emplace_back();
    state_->problem.description = description_;
    state_->channel = objects.size();
  }
  core.IssueScalarWork(call, ScalarWork::kSetState);
  return state_;
}

void Object::Init(Call call, const TCubeTiling* tiling) {
  State* state = StateFor(call);
  if (state == nullptr) return;
  const MatmulApiStaticTiling& fixed = description_->fixed;
  if (description_->a.element.bits != description_->b.element.bits || fixed.cfg.intraBlockPartSum ||
      (fixed.cfg.enableMixDualMaster && !Core::Current().is_cube())) {
    NotModelled({"Matmul with antiquantisation, intraBlockPartSum or two masters", call.where});
  }
  for (const MatrixType& type : {description_->a, description_->b}) {
    if (type.format == CubeFormat::SCALAR) NotModelled({"Matmul by a scalar", call.where});
  }
  TCubeTiling& own = state->problem.tiling;
  own = tiling != nullptr ? *tiling : TCubeTiling{};
#define ASCSIM_FIELD(name) own.name = fixed.name != -1 ? fixed.name : own.name;
  ASCSIM_CUBE_TILING_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD
  state->has_tiling = true;
  state->is_iterating = false;
  Core::Current().IssueScalarWork(call, ScalarWork::kPipeSetUp);
}

void Object::SetWhole(Call call, int m, int n, int ka, int kb, int c_columns) {
  State* state = StateFor(call);
  if (state == nullptr) return;
  TCubeTiling& tiling = state->problem.tiling;
  std::tie(tiling.M, tiling.N, tiling.Ka, tiling.Kb) = std::tuple(m, n, ka, kb);
  state->problem.c_columns = c_columns;
}

void Object::SetPart(Call call, int m, int n, int k) {
  State* state = StateFor(call);
  if (state == nullptr) return;
  TCubeTiling& tiling = state->problem.tiling;
  if (m != -1) tiling.singleCoreM = m;
  if (n != -1) tiling.singleCoreN = n;
  if (k != -1) tiling.singleCoreK = k;
  state->is_iterating = false;
}

void Object::Set(Call call, Input input, const Place& place, bool is_transposed) {
  State* state = StateFor(call);
  if (state == nullptr) return;
  Core& core = Core::Current();
  if (is_transposed && ((input == Input::kA && !description_->a.may_transpose) ||
                        (input == Input::kB && !description_->b.may_transpose))) {
    core.Report(
        FindingId::kUnsupportedOnChip, Severity::kError, call.where,
        fmt::format("{} transposes a matrix whose MatmulType does not allow it, which gives "
                    "wrong results on a card",
                    call.name),
        "make the MatmulType's fourth argument true");
  }
  Matrix matrix{place, is_transposed};
  if (place.is_local && !core.is_cube()) {
    Share(core, call, input, state->problem, matrix);
  } else if (place.is_local && SpaceOf(place.local.position) != Space::kL1) {
    NotModelled({"Matmul on the cube core with an operand in the Unified Buffer", call.where});
  }
  state->problem[input] = matrix;
  if (input == Input::kScales) state->problem.scale.reset();
  if (input == Input::kA || input == Input::kB) state->is_iterating = false;
}

void Object::Set(Call call, Word word, uint64_t value) {
  State* state = StateFor(call);
  if (state == nullptr) return;
  Problem& problem = state->problem;
  switch (word) {
    case Word::kScale:
      problem.scale = value;
      problem[Input::kScales] = {};
      break;
    case Word::kInfo:
      problem.info = value;
      break;
    case Word::kData:
      problem.data = value;
      break;
    case Word::kHf32:
      problem.hf32 = value != 0;
      break;
    case Word::kHf32TiesGoToZero:
      problem.hf32_ties_go_to_zero = value != 0;
      break;
  }
}

void Object::SetWorkspace(Call call, const GlobalView& workspace) {
  if (State* state = StateFor(call)) state->workspace = workspace;
}

bool Object::Iterate(Call call, bool is_synchronous, bool accumulates, const LocalView* results) {
  State* state = StateFor(call);
  if (state == nullptr) return false;
  Core& core = Core::Current();
  const bool is_ahead = !is_synchronous && !core.is_cube();
  if (!std::exchange(state->is_iterating, true)) {
    state->tiles = TilesOf(Begin(core, call, *state));
    state->next_tile = 0;
    state->computes_on_demand = is_ahead && !state->workspace;
    if (state->computes_on_demand && !core.features().has_paths_to_unified) {
      Fail(FindingId::kUnsupportedOnChip, call.where,
           fmt::format("an asynchronous {} has nowhere to keep its results", call.name),
           "call SetWorkspace first, with room for this core's part of C");
    }
    if (is_ahead && state->workspace) StartAsynchronously(core, call, *state);
    if (is_ahead || !accumulates) state->products.clear();
    for (size_t i = 0; i < state->tiles.size() && state->computes_on_demand; ++i) {
      state->products.push_back({state->problem, state->tiles[i]});
    }
  }
  if (state->next_tile == state->tiles.size()) return false;
  const Tile& tile = state->tiles[state->next_tile++];
  if (core.is_cube()) {
    const Sums* onto = accumulates && state->sums ? &*state->sums : nullptr;
    state->sums = BlockOf(core).engine.Multiply(core, call, state->problem, tile,
                                                {onto, results, accumulates});
  } else if (results != nullptr) {
    NotModelled({"Iterate into the kernel's own L0C from a vector core", call.where});
  } else if (!is_ahead) {
    if (!accumulates) state->products.clear();
    state->products.push_back({state->problem, tile});
  }
  return true;
}

void Object::GetResult(Call call, const Output& output, bool is_synchronous) {
  State* state = StateFor(call);
  if (state == nullptr) return;
  Core& core = Core::Current();
  if (!state->coming.empty()) {
    if (!output.place.is_local)
      NotModelled({"GetTensorC to global memory after an asynchronous Iterate", call.where});
    const State::Result result = TakeComing(core, call, *state);
    return CopyToUnified(core, call, output.place.local, result.place, {1, 1, result.bytes});
  }
  if (core.is_cube() ? !state->sums : state->products.empty()) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} has no result to get", call.name),
         "call it once after each Iterate that gives true");
  }
  std::vector<State::Product> products = state->products;
  Output own = output;
  if (state->computes_on_demand) {
    products.resize(1);
    state->products.erase(state->products.begin());
    own.is_sequential = true;
  }
  const std::optional<Sums> ready = state->sums;
  const Problem problem = ready ? state->problem : products.back().problem;
  const Tile tile = ready ? ready->tile : products.back().tile;
  Deliver(core, call, *state, own,
          is_synchronous || own.place.is_local ? Reply::kAwaited : Reply::kNone,
          WrittenBy(call, problem, tile, own),
          [=](Core& cube, Engine& engine, const Target& target) {
            std::optional<Sums> sums = ready;
            for (const State::Product& product : products) {
              sums = engine.Multiply(
                  cube, call, product.problem, product.tile,
                  {sums ? &*sums : nullptr, nullptr, sums.has_value(), products.size() == 1});
            }
            engine.Move(cube, call, problem, *sums, target);
          });
}

GlobalView Object::NextResult(Call call) {
  State* state = StateFor(call);
  return state == nullptr ? GlobalView{} : TakeComing(Core::Current(), call, *state).place;
}

void Object::IterateAll(Call call, const Output& output, Reply reply, bool is_only_for_pairing) {
  State* state = StateFor(call);
  if (state == nullptr) return;
  Core& core = Core::Current();
  if (is_only_for_pairing) {
    Submit(
        core, call, *state, [](Core& /*cube*/, Engine& /*engine*/) {}, reply != Reply::kNone);
    if (reply == Reply::kAwaited) AwaitReply(call);
    return;
  }
  const Problem problem = Begin(core, call, *state);
  state->is_iterating = false;
  Deliver(core, call, *state, output, reply, WrittenBy(call, problem, WholeOf(problem), output),
          [=](Core& cube, Engine& engine, const Target& target) {
            MultiplyAll(cube, call, engine, problem, target);
          });
}

void Object::IterateBatch(Call call, Output output, const Batch& given, Reply reply) {
  State* state = StateFor(call);
  if (state == nullptr) return;
  Core& core = Core::Current();
  const Problem problem = Begin(core, call, *state);
  Batch batch = given;
  if (core.is_cube() && batch.a == 0) batch.a = batch.b = problem.tiling.BatchNum;
  const bool is_for_workspace = !output.place.is_set;
  if (is_for_workspace && !state->workspace) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} has nowhere to put its results", call.name), "call SetWorkspace first");
  }
  if (is_for_workspace) output.place.global = *state->workspace;
  output.is_sequential = false;  // A batch's layout says where each matrix goes.
  const bool is_fetched = is_for_workspace && reply == Reply::kNone;
  for (uint32_t loop = 0; loop < batch.loops; ++loop) {
    std::vector<BatchMember> members = MembersOf(call, problem, batch, loop);
    for (BatchMember& member : members) member.problem.serial = ++BlockOf(core).last_serial;
    const BatchMember& last = members.back();
    const uint64_t first = members.front().c_offset;
    const uint64_t end = last.c_offset + SpanOf(last.problem, WholeOf(problem), false);
    if (is_fetched) state->coming.push_back({Advanced(output.place.global, first), end - first});
    Deliver(core, call, *state, output,
            is_fetched                ? Reply::kLater
            : loop + 1 == batch.loops ? reply
                                      : Reply::kNone,
            {0, {1, 1, end}}, [=](Core& cube, Engine& engine, const Target& target) {
              for (const BatchMember& member : members) {
                Target own = target;
                own.place.global = Advanced(own.place.global, member.c_offset);
                own.place.local = own.place.local.Advanced(member.c_offset);
                MultiplyAll(cube, call, engine, member.problem, own);
              }
            });
  }
}

void Object::AwaitReply(Call call) {
  const State* state = StateFor(call);
  Core& core = Core::Current();
  if (state != nullptr && !core.is_cube())
    CubeService::Of(core).AwaitReply(core, call, state->channel);
}

void Object::End(Call call) {
  State* state = StateFor(call);
  if (state == nullptr) return;
  state->is_iterating = false;
  if (Core& core = Core::Current(); core.is_cube()) BlockOf(core).engine.Settle(core, call);
}

Registration::Registration(bool is_cube_only, SourceLine where)
    : is_cube_only_(is_cube_only), where_(where) {
  const Core& core = CoreOfMixedLaunch(where);
  if (!is_cube_only && !core.is_cube()) CubeService::Of(core).Connect(core);
}

Registration::~Registration() noexcept(false) {
  if (std::uncaught_exceptions() > 0) return;
  Core& core = Core::Current();
  CubeService& service = CubeService::Of(core);
  if (service.IsConnected(core)) service.Disconnect(core, {"REGIST_MATMUL_OBJ", where_});
}

bool Registration::GoesOn() {
  Core& core = Core::Current();
  if (is_cube_only_ || core.launch().mix.vector == 0) return core.is_cube();
  if (!core.is_cube()) return true;
  CubeService::Of(core).Serve(core, {"REGIST_MATMUL_OBJ", where_});
  return false;
}

}  // namespace ascsim::matmul
