#include "dataflow/dataflow.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "dataflow/explain.h"
#include "dataflow/magnitudes.h"
#include "dataflow/patterns.h"
#include "dataflow/sampler.h"
#include "dataflow/shadow.h"
#include "dataflow/stored_errors.h"
#include "dataflow/taint.h"
#include "numerics/arithmetic.h"

namespace ascsim::dataflow {
namespace {

constexpr uint32_t kNodesForRanking = 1 << 20;
constexpr uint32_t kNodesForQuestion = 1 << 23;

struct LaunchState {
  DataflowOptions options;
  Reporter reporter;
  Escapes escapes{reporter};
  std::optional<Tape> tape{};
  std::optional<Sampler> sampler{};
  StoredErrors errors{};
};

// An instruction is shown before it takes effect, and only some calls then say what they computed.
// So what it writes is settled at the next event.
class CoreDataflow final : public CoreObserver, public ValueObserver {
 public:
  CoreDataflow(LaunchState& launch, uint32_t core) : launch_(launch), core_(core) {}

  // A cube core skips vector calls.
  ValueObserver* value_observer() override {
    return launch_.reporter.launch().IsCube(core_) ? nullptr : this;
  }

  void OnCoreStart(const std::byte* unified) override {
    unified_ = unified;
    unified_bytes_ = launch_.reporter.launch().chip->unified_bytes;
    if (launch_.options.checks) {
      all_tags_.push_back(&taint_.emplace(launch_.escapes, core_, unified, unified_bytes_).tags());
    }
    if (!launch_.tape) return;
    const bool is_sampled_whole = launch_.reporter.launch().cores() >= Sampler::kEnoughCores;
    may_pause_ = launch_.sampler && !is_sampled_whole;
    is_paused_ = launch_.sampler && !launch_.sampler->can_afford_more();
    if (is_paused_ && is_sampled_whole) return;
    std::optional<Type> type;
    if (const Question* question = launch_.options.question) type = question->output.type;
    all_tags_.push_back(
        &shadow_.emplace(*launch_.tape, core_, unified, unified_bytes_, type).tags());
  }

  void OnBuffer(const LocalBuffer& /*buffer*/) override {}

  void OnInstruction(const Instruction& instruction) override {
    Settle();
    const InstructionKind kind = instruction.kind;
    if (kind == InstructionKind::kAwaitSignal && launch_.reporter.launch().mix.cube > 0 && taint_)
      taint_->tags().Clear(0, unified_bytes_);  // A cube core may have written anywhere.
    if (kind == InstructionKind::kAwaitSignal || kind == InstructionKind::kVectorFunction)
      magnitudes_.Forget(0, unified_bytes_);
    if (kind == InstructionKind::kVectorFunction) {
      for (Tags* tags : all_tags_) tags->ForgetRegisters();
      return;
    }
    if (instruction.accesses.empty()) return;
    call_ = {instruction.name, instruction.where};
    is_atomic_ = instruction.copy.is_atomic;
    if (kind == InstructionKind::kScalarAccess) return OnScalarAccess(instruction.accesses[0]);
    if (taint_) taint_->LeaveScalarCode();
    for (const Access& access : instruction.accesses) {
      if (access.is_write && access.space == Space::kUnified &&
          !launch_.reporter.launch().IsCube(core_))
        writes_.push_back(access);
    }
    const VectorClass operation = instruction.vector.operation;
    if (kind == InstructionKind::kVector &&
        (operation == VectorClass::kShuffle || operation == VectorClass::kGather)) {
      shuffled_ = instruction.accesses;
      shuffled_size_ = instruction.vector.element_bytes;
      NoteShuffled();
    }
  }

  void OnCoreEnd() override {
    Settle();
    if (taint_) taint_->Finish();
  }

  void Before(Computation& computation) override {
    const LaneArray& dst = computation.dst;
    if (dst.home >= LaneArray::kRegister || computation.a.home >= LaneArray::kRegister) {
      if (!writes_.empty() || scalar_write_) Settle();
    }
    if (!dst.is_array() || dst.home == LaneArray::kTemporary) return;
    if (dst.home == LaneArray::kRegister) return KeepRegisters(computation);
    const ByteRange written = SpanOf(dst, 0, (computation.lanes - 1) / computation.group + 1);
    LaneArray* const sources[] = {&computation.a, &computation.b, &computation.c};
    uint64_t overwritten[3] = {};  // How much of each must be kept.
    for (int i = 0; i < (computation.formula == Formula::kReduce ? 1 : 3); ++i) {
      const LaneArray& source = *sources[i];
      if (source.home != dst.home || (computation.formula == Formula::kGather && i == 0)) continue;
      const uint64_t end = SpanOf(source, 0, computation.lanes).end;
      if (source.bytes < dst.bytes + written.end && dst.bytes < source.bytes + end)
        overwritten[i] = end;
    }
    const bool is_in_place = overwritten[0] + overwritten[1] + overwritten[2] > 0;
    bound_ = magnitudes_.Predict(computation, is_in_place);
    const bool is_shadowed = shadow_ && !is_paused_;
    if (!is_in_place || (!is_shadowed && (!taint_ || (bound_ && taint_->IsClean(computation)))))
      return;
    const std::byte* kept = nullptr;
    for (int i = 0; i < 3; ++i) {
      LaneArray& source = *sources[i];
      if (overwritten[i] == 0) continue;
      if (i == 1 && source.bytes == kept && overwritten[1] <= overwritten[0]) {
        source.bytes = computation.a.bytes;
        continue;
      }
      if (copies_[i].size() < overwritten[i]) copies_[i].resize(overwritten[i]);
      std::memcpy(copies_[i].data(), source.bytes, overwritten[i]);
      kept = std::exchange(source.bytes, copies_[i].data());
    }
  }

  void After(const Computation& computation) override {
    shuffled_size_ = 0;
    const std::optional<double> bound = std::exchange(bound_, std::nullopt);
    if (taint_) taint_->Read(computation, /*is_finite=*/bound.has_value());
    if (computation.dst.home == LaneArray::kUnified) NoteMagnitude(computation, bound);
    if (is_paused_) {
      Skip(computation);
    } else if (shadow_) {
      shadow_->Follow(computation);
    }
    // These write more than their results, and what that is has no history.
    if (computation.formula == Formula::kReduce || computation.formula == Formula::kCompare) {
      for (const Access& access : writes_) {
        if (taint_)
          ForEachRun(access, [&](ByteRange run) { taint_->tags().Clear(run.begin, run.end); });
      }
    } else if (taint_ && computation.dst.home == LaneArray::kUnified) {
      ClearResults(computation);
    }
    writes_.clear();
    if (taint_) taint_->Write(computation);
  }

  void OnLibraryCall() override {
    Settle();
    if (taint_) taint_->LeaveScalarCode();
    for (Tags* tags : all_tags_) tags->ForgetTemporaries();
  }

  void OnOverwrite(uint32_t offset, uint32_t bytes) override {
    if (!writes_.empty() || scalar_write_) Settle();
    if (taint_) taint_->tags().Clear(offset, offset + bytes);
    magnitudes_.Forget(offset, offset + bytes);
  }

  void OnCopyIn(uint32_t offset, uint64_t address, uint32_t bytes) override {
    Settle(/*is_followed=*/true);
    launch_.escapes.OnRead(address, bytes);
    if (shadow_) shadow_->Load(call_, offset, address, bytes);
  }

  void OnPadding(uint32_t offset, uint32_t bytes) override {
    if (taint_ && bytes > 0) taint_->Pad(call_, offset, bytes);
  }

  void OnCopyWithin(uint32_t to, uint32_t from, uint32_t bytes) override {
    writes_.clear();
    magnitudes_.Forget(to, to + bytes);
    for (Tags* tags : all_tags_) tags->Move(to, from, bytes);
  }

  void OnCopyOut(uint64_t address, uint32_t offset, uint32_t bytes) override {
    if (bytes == 0) return;
    const bool is_rounded_up = std::string_view(call_.name) != "DataCopyPad";
    if (taint_) taint_->Store({call_, core_, is_atomic_, is_rounded_up}, address, offset, bytes);
    if (is_paused_) return SkipStore(address, bytes);
    if (shadow_) NoteStored(shadow_->Store(call_, address, offset, bytes, is_atomic_));
  }

 private:
  struct Element {
    uint64_t bits;
    uint32_t tags[2];
  };

  // A register is small, so all of it is kept.
  void KeepRegisters(Computation& computation) {
    const std::byte* const written = computation.dst.bytes - computation.dst.first;
    bool is_kept = false;
    const auto keep = [&](LaneArray& source) {
      if (source.home != LaneArray::kRegister || source.bytes - source.first != written) return;
      if (source.size == 0) {
        std::memcpy(old_register_, written, sizeof old_register_ / 8);
      } else if (!std::exchange(is_kept, true)) {
        std::memcpy(old_register_, written, sizeof old_register_);
      }
      source.bytes = old_register_ + source.first;
    };
    keep(computation.a);
    keep(computation.b);
    keep(computation.c);
  }

  void NoteMagnitude(const Computation& computation, std::optional<double> bound) {
    const LaneArray& dst = computation.dst;
    if (bound) return magnitudes_.Note(dst, computation.lanes, *bound);
    const ByteRange span = SpanOf(dst, 0, (computation.lanes - 1) / computation.group + 1);
    magnitudes_.Forget(dst.first + span.begin, dst.first + span.end);
    for (const Access& access : writes_)
      ForEachRun(access, [&](ByteRange run) { magnitudes_.Forget(run.begin, run.end); });
  }

  void Skip(const Computation& computation) {
    launch_.sampler->Skip(computation.lanes);
    has_gaps_ = true;
    const LaneArray& dst = computation.dst;
    if (!shadow_ || dst.home != LaneArray::kUnified) return;
    const ByteRange span = SpanOf(dst, 0, (computation.lanes - 1) / computation.group + 1);
    shadow_->tags().Clear(dst.first + span.begin, dst.first + span.end);
  }

  // The shadow pauses and goes on at stores, where an iteration mostly ends.
  void SkipStore(uint64_t address, uint32_t bytes) {
    launch_.tape->stores().Assign(address, address + bytes, {});
    is_paused_ = !may_pause_ || !launch_.sampler->can_afford_stretch();
    has_counted_ = false;
  }

  void NoteStored(Batch batch) {
    if (!launch_.options.ranks_rounding) return;
    has_counted_ |= launch_.errors.Add(*launch_.tape, batch, has_gaps_ && !has_counted_);
    if (!may_pause_) return;
    is_paused_ =
        has_counted_ ? !launch_.sampler->can_afford_more() : launch_.sampler->is_far_over();
  }

  const std::byte* BytesOf(const Access& access) const {
    return access.space == Space::kUnified ? unified_ + access.address
                                           : reinterpret_cast<const std::byte*>(access.address);
  }

  void OnScalarAccess(const Access& access) {
    const bool is_unified = access.space == Space::kUnified;
    const auto size = static_cast<uint32_t>(access.run_bytes);
    const bool is_element =
        std::has_single_bit(size) && size <= sizeof(uint64_t) &&
        (is_unified ? access.address + size <= unified_bytes_
                    : launch_.reporter.GlobalIndex(access.address) >= 0 &&
                          launch_.reporter.GlobalIndex(access.address + size - 1) >= 0);
    if (access.is_write) {
      if (taint_) taint_->LeaveScalarCode();
      if (is_element) {
        scalar_write_ = access;
      } else if (is_unified) {
        writes_.push_back(access);
      }
    } else if (is_element) {
      const uint64_t bits = BitsAt(BytesOf(access), size);
      if (!is_unified) launch_.escapes.OnRead(access.address, size);
      if (taint_) {
        taint_->ReadScalar(
            call_, is_unified ? std::optional<uint32_t>(access.address) : std::nullopt, bits, size);
      }
      if (is_paused_) launch_.sampler->Skip(1);
      if (shadow_ && !is_paused_) shadow_->ReadScalar(call_, access, bits);
    }
  }

  void SettleScalarWrite(const Access& access) {
    const auto size = static_cast<uint32_t>(access.run_bytes);
    if (access.space == Space::kUnified) {
      magnitudes_.Forget(access.address, access.address + size);
      if (taint_) taint_->WriteScalar(call_, access.address, size);
      if (shadow_ && is_paused_) shadow_->tags().Clear(access.address, access.address + size);
      if (shadow_ && !is_paused_) shadow_->WriteScalar(call_, access.address, size);
      return;
    }
    if (taint_) taint_->StoreScalar(call_, access.address, {BytesOf(access), size});
    if (is_paused_) return SkipStore(access.address, size);
    if (shadow_)
      NoteStored(shadow_->StoreScalar(call_, access.address, BitsAt(BytesOf(access), size), size));
  }

  // A shuffle only moves elements, so each result can be told by its bits, unless two sources that
  // have them differ in their tags.
  void NoteShuffled() {
    elements_.clear();
    bool is_wanted = shadow_ && !is_paused_;
    for (const Access& access : shuffled_) {
      if (access.is_write || is_wanted || !taint_) continue;
      ForEachRun(access,
                 [&](ByteRange run) { is_wanted |= taint_->tags().Any(run.begin, run.end); });
    }
    const uint32_t size = shuffled_size_;
    if (!is_wanted || size > sizeof(uint64_t)) shuffled_size_ = 0;
    for (const Access& access : shuffled_) {
      if (access.is_write || shuffled_size_ == 0 ||
          !std::string_view(access.operand).starts_with("src"))
        continue;
      ForEachRun(access, [&](ByteRange run) {
        for (uint64_t at = run.begin; at + size <= run.end; at += size) {
          Element& element = elements_.emplace_back(Element{BitsAt(unified_ + at, size), {}});
          for (size_t i = 0; i < all_tags_.size(); ++i) element.tags[i] = (*all_tags_[i])[at];
        }
      });
    }
  }

  void SettleShuffle() {
    const uint32_t size = std::exchange(shuffled_size_, 0);
    // The taint needs only to know the bits of its own few elements.
    std::vector<uint64_t> tainted;
    if (!shadow_) {
      for (const Element& element : elements_) {
        if (element.tags[0] != 0 && (tainted.empty() || tainted.back() != element.bits))
          tainted.push_back(element.bits);
      }
      std::ranges::sort(tainted);
      std::erase_if(elements_, [&](const Element& element) {
        return !std::ranges::binary_search(tainted, element.bits);
      });
    }
    std::ranges::sort(elements_, {}, &Element::bits);
    std::vector<Element> merged;
    for (const Element& element : elements_) {
      if (merged.empty() || merged.back().bits != element.bits) merged.push_back(element);
      for (int i = 0; i < 2; ++i) {
        // Any origin will do for a value whose every copy is tainted.
        const bool is_taint = taint_ && i == 0;
        uint32_t& tag = merged.back().tags[i];
        if (tag != element.tags[i]) tag = is_taint ? std::min(tag, element.tags[i]) : 0;
      }
    }
    for (const Access& access : writes_) {
      ForEachRun(access, [&](ByteRange run) {
        for (uint64_t at = run.begin; at + size <= run.end; at += size) {
          const uint64_t bits = BitsAt(unified_ + at, size);
          const auto found = std::ranges::lower_bound(merged, bits, {}, &Element::bits);
          if (found == merged.end() || found->bits != bits) continue;
          for (size_t i = 0; i < all_tags_.size(); ++i) {
            if (found->tags[i] != 0) all_tags_[i]->Set(at, size, found->tags[i]);
          }
        }
      });
    }
  }

  void Settle(bool is_followed = false) {
    if (scalar_write_) SettleScalarWrite(*std::exchange(scalar_write_, std::nullopt));
    for (const Access& access : writes_) {
      ForEachRun(access, [&](ByteRange run) {
        run.end = std::min<uint64_t>(run.end, unified_bytes_);
        if (run.begin >= run.end) return;
        magnitudes_.Forget(run.begin, run.end);
        if (taint_) taint_->tags().Clear(run.begin, run.end);
        if (shadow_ && (is_followed || is_paused_)) {
          shadow_->tags().Clear(run.begin, run.end);
        } else if (shadow_) {
          shadow_->Restart(call_, run.begin, run.size());
        }
      });
    }
    if (shuffled_size_ != 0) SettleShuffle();
    writes_.clear();
  }

  void ClearResults(const Computation& computation) {
    const LaneArray& dst = computation.dst;
    Tags& tags = taint_->tags();
    const ByteRange span = SpanOf(dst, 0, computation.lanes);
    if (dst.is_linear() && dst.step == dst.size && computation.is_all_active())
      return tags.Clear(dst.first, dst.first + span.end);
    if (!tags.Any(dst.first + span.begin, dst.first + span.end)) return;
    ByteRange run;
    for (uint32_t lane = 0; lane < computation.lanes; ++lane) {
      if (!computation.IsActive(lane)) continue;
      const uint64_t at = dst.first + dst.OffsetOf(lane);
      if (at != run.end) tags.Clear(std::exchange(run.begin, at), run.end);
      run.end = at + dst.size;
    }
    tags.Clear(run.begin, run.end);
  }

  LaunchState& launch_;
  uint32_t core_;
  const std::byte* unified_ = nullptr;
  uint32_t unified_bytes_ = 0;
  std::optional<Taint> taint_;
  std::optional<Shadow> shadow_;
  std::vector<Tags*> all_tags_;
  Magnitudes magnitudes_;
  std::optional<double> bound_;  // Of the results of the computation that is under way.
  std::vector<std::byte> copies_[3];
  std::byte old_register_[Tags::kRegisterBytes];

  // See Sampler.
  bool may_pause_ = false;
  bool is_paused_ = false;
  bool has_gaps_ = false;
  bool has_counted_ = false;  // A store, since the latest pause.

  // Of the latest instruction.
  Call call_{};
  bool is_atomic_ = false;
  std::vector<Access> writes_;
  std::optional<Access> scalar_write_;
  std::span<const Access> shuffled_;
  uint32_t shuffled_size_ = 0;
  std::vector<Element> elements_;
};

class LaunchDataflow final : public LaunchObserver {
 public:
  LaunchDataflow(const Launch& launch, FindingSink& sink, Callers& callers,
                 const DataflowOptions& options)
      : state_{options, Reporter(launch, sink)} {
    if (options.question != nullptr || options.ranks_rounding)
      state_.tape.emplace(options.question != nullptr ? kNodesForQuestion : kNodesForRanking,
                          callers);
    if (options.question == nullptr && options.ranks_rounding) state_.sampler.emplace(*state_.tape);
  }

  std::unique_ptr<CoreObserver> ObserveCore(uint32_t core) override {
    return std::make_unique<CoreDataflow>(state_, core);
  }

  void OnGlobalBuffer(const GlobalBuffer& buffer) override { state_.reporter.Add(buffer); }

  void OnLaunchEnd() override {
    state_.escapes.ReportAll();
    if (state_.options.ranks_rounding) {
      state_.errors.Report(*state_.tape, state_.sampler ? state_.sampler->skipped() : 0,
                           state_.reporter);
    }
    Question* question = state_.options.question;
    if (question == nullptr) return;
    const int buffer = state_.reporter.GlobalIndex(question->address);
    const uint64_t bytes = CountOf(question->output) * SizeOf(question->output.type);
    if (buffer < 0 || state_.reporter.GlobalIndex(question->address + bytes - 1) != buffer) return;
    Explanation answer =
        Explain(*state_.tape, state_.reporter, question->address, question->output);
    // An earlier launch may have stored them.
    if (!question->answer || answer.cause != "unwritten") question->answer = std::move(answer);
  }

 private:
  LaunchState state_;
};

}  // namespace
}  // namespace ascsim::dataflow

namespace ascsim {

Question MakeQuestion(uint64_t address, WrongOutput output) {
  int64_t last = 0;
  bool is_valid = !output.samples.empty() && output.type != Type::kOther &&
                  std::ranges::all_of(output.shape, [](int64_t length) { return length > 0; });
  for (const auto& [begin, end] : output.runs)
    is_valid &= std::exchange(last, end) <= begin && begin < end;
  for (const WrongElement& sample : output.samples)
    is_valid &= dataflow::IsWrong(output, sample.index);
  if (!is_valid || last > dataflow::CountOf(output)) {
    throw std::invalid_argument(
        "wrong elements need a numeric type, runs that rise and lie within the shape, and at least "
        "one sample, each within a run");
  }
  return {address, std::move(output), std::nullopt};
}

std::unique_ptr<LaunchObserver> MakeDataflow(const Launch& launch, FindingSink& sink,
                                             Callers& callers, const DataflowOptions& options) {
  return std::make_unique<dataflow::LaunchDataflow>(launch, sink, callers, options);
}

}  // namespace ascsim
