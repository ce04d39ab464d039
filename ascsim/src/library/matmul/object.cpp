// The calls of the Matmul class. Work goes to the cube core with a copy of the problem as it then
// stands.
#include "ascsim/matmul/object.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "calls/cube/service.h"
#include "library/matmul/delivery.h"
#include "library/matmul/schedule.h"

namespace ascsim::matmul {
namespace {

Core& CoreOfMixedLaunch(SourceLine where) {
  Core& core = Core::Current();
  if (core.launch().mix.cube == 0) DeclareCores(1, 2, where);
  return core;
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

Tile WholeOf(const Problem& problem) {
  return {0,
          0,
          0,
          0,
          static_cast<uint32_t>(problem.tiling.singleCoreM),
          static_cast<uint32_t>(problem.tiling.singleCoreN)};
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
