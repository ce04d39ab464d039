// The 3510 vector unit. Instructions are renamed in program order and issue, oldest first, once
// their sources and a port are ready. Renaming stops when the physical registers run out, and
// that is what keeps a long dependent chain from overlapping with enough later iterations of its
// loop.
#include <algorithm>
#include <functional>
#include <queue>
#include <vector>

#include "chips/timing_parameters.h"
#include "timing/vector_cost.h"

namespace ascsim {
namespace {

using Cycle = uint32_t;

// Bits of the reservation table. The second lane's are the first lane's, shifted by one.
enum Resource : uint8_t { kLane = 1, kSlowUnit = 4, kLoadPort = 16, kStorePort = 32 };

class Ports {
 public:
  // Books the first cycle from `ready` on that has what the instruction needs.
  Cycle Book(const RegisterOpCost& cost, Cycle ready) {
    const Cycle held = std::max(cost.port_cycles, cost.slow_cycles);
    for (Cycle cycle = ready;; ++cycle) {
      if (table_.size() < size_t{cycle} + held) table_.resize(2 * (size_t{cycle} + held));
      if (TryBook(cost, cycle)) return cycle;
    }
  }

 private:
  bool TryBook(const RegisterOpCost& cost, Cycle cycle) {
    switch (cost.port) {
      case RegisterPort::kLoad:
        return Take(kLoadPort, 0, cost, cycle);
      case RegisterPort::kStore:
        return Take(kStorePort, 0, cost, cycle);
      case RegisterPort::kEitherLane:
        if (Take(kLane << 1, kSlowUnit << 1, cost, cycle)) return true;
        break;
      case RegisterPort::kFirstLane:
        break;
    }
    return Take(kLane, kSlowUnit, cost, cycle);
  }

  bool Take(uint8_t port, uint8_t slow_unit, const RegisterOpCost& cost, Cycle first) {
    const Cycle held = std::max(cost.port_cycles, cost.slow_cycles);
    const auto needs = [&](Cycle offset) {
      return (offset < cost.port_cycles ? port : 0) | (offset < cost.slow_cycles ? slow_unit : 0);
    };
    for (Cycle offset = 0; offset < held; ++offset) {
      if ((table_[first + offset] & needs(offset)) != 0) return false;
    }
    for (Cycle offset = 0; offset < held; ++offset) table_[first + offset] |= needs(offset);
    return true;
  }

  std::vector<uint8_t> table_;
};

// Entries that are taken in program order and given back at known cycles.
class Pool {
 public:
  explicit Pool(uint32_t size) : unused_(size) {}

  // The first cycle at which one is free.
  Cycle Take() {
    if (unused_ > 0) {
      --unused_;
      return 0;
    }
    const Cycle cycle = returns_.top();
    returns_.pop();
    return cycle;
  }

  void GiveBack(Cycle cycle) { returns_.push(cycle); }

 private:
  uint32_t unused_;
  std::priority_queue<Cycle, std::vector<Cycle>, std::greater<>> returns_;
};

class Scheduler {
 public:
  explicit Scheduler(std::span<const RegisterOp> trace) {
    uint32_t highest = 0;
    for (const RegisterOp& op : trace) {
      for (const uint32_t result : op.results) highest = std::max(highest, result);
      for (const uint32_t source : op.sources) highest = std::max(highest, source);
    }
    values_.resize(highest + 1);
    for (const RegisterOp& op : trace) {
      for (const uint32_t source : op.sources) ++values_[source].readers_left;
    }
    for (const RegisterOp& op : trace) Schedule(op);
  }

  Cycle cycles() const { return end_; }
  uint32_t loads() const { return loads_; }
  uint32_t stores() const { return stores_; }

  double SlowUnitCycles() const { return slow_cycles_ / 2.0; }

  // The time that the busiest port would need with no dependences.
  double PortBound() const {
    return std::max(
        {lane_cycles_ / 2.0, SlowUnitCycles(), 1.0 * load_cycles_, 1.0 * store_cycles_});
  }

 private:
  enum class Home : uint8_t { kMaskRegister, kRegister, kSpilled };

  struct Value {
    Cycle ready = 0;
    Cycle last_read = 0;
    uint32_t readers_left = 0;
    Home home = Home::kMaskRegister;
  };

  static bool UsesMemory(const RegisterOpCost& cost) {
    return cost.port == RegisterPort::kLoad || cost.port == RegisterPort::kStore;
  }

  void Schedule(const RegisterOp& op) {
    if (op.operation == VectorClass::kMemoryBarrier) {
      fence_ = memory_end_;
      return;
    }
    const RegisterOpCost cost = RegisterCost(op);
    Pool& window = UsesMemory(cost) ? memory_window_ : window_;
    const Cycle renamed = Rename(op, window.Take());
    Cycle ready = renamed;
    for (const uint32_t source : op.sources) {
      if (source == 0) continue;
      const Value& value = values_[source];
      ready = std::max(ready, value.home == Home::kSpilled
                                  ? Move(VectorClass::kLoad, std::max(renamed, value.ready))
                                  : value.ready);
    }
    const Cycle issued = Issue(cost, ready);
    window.GiveBack(issued + 1);
    for (const uint32_t source : op.sources) {
      if (source == 0) continue;
      Value& value = values_[source];
      value.last_read = std::max(value.last_read, issued);
      if (--value.readers_left == 0) Release(value);
    }
    for (const uint32_t result : op.results) {
      if (result == 0) continue;
      Value& value = values_[result];
      value.ready = value.last_read = issued + cost.latency;
      if (value.readers_left == 0) {
        Release(value);
      } else if (value.home == Home::kRegister && live_ > RegisterUnit().named_registers) {
        Release(value);
        value.home = Home::kSpilled;
        value.ready = Move(VectorClass::kStore, value.ready);
      }
    }
  }

  Cycle Rename(const RegisterOp& op, Cycle earliest) {
    const bool makes_mask =
        op.operation == VectorClass::kMask || op.operation == VectorClass::kCompare;
    for (const uint32_t result : op.results) {
      if (result == 0 || makes_mask) continue;
      values_[result].home = Home::kRegister;
      ++live_;
      earliest = std::max(earliest, registers_.Take());
    }
    const uint32_t width = RegisterUnit().dispatch_width;
    rename_slot_ = std::max(rename_slot_, uint64_t{earliest} * width);
    return static_cast<Cycle>(rename_slot_++ / width);
  }

  Cycle Issue(const RegisterOpCost& cost, Cycle ready) {
    const bool uses_memory = UsesMemory(cost);
    const Cycle issued = ports_.Book(cost, uses_memory ? std::max(ready, fence_) : ready);
    end_ = std::max(end_, issued + cost.latency);
    if (uses_memory) {
      memory_end_ = std::max(memory_end_, issued + cost.latency);
      ++(cost.port == RegisterPort::kLoad ? loads_ : stores_);
      (cost.port == RegisterPort::kLoad ? load_cycles_ : store_cycles_) += cost.port_cycles;
    } else {
      lane_cycles_ += cost.port_cycles;
      slow_cycles_ += cost.slow_cycles;
    }
    return issued;
  }

  // A spill or a reload. Returns when it is done.
  Cycle Move(VectorClass direction, Cycle ready) {
    const RegisterOpCost cost = RegisterCost({direction, 4});
    return Issue(cost, ready) + cost.latency;
  }

  void Release(const Value& value) {
    if (value.home != Home::kRegister) return;
    --live_;
    registers_.GiveBack(value.last_read + RegisterUnit().release_cycles);
  }

  std::vector<Value> values_;
  Ports ports_;
  Pool window_{RegisterUnit().window};
  Pool memory_window_{RegisterUnit().window};
  Pool registers_{RegisterUnit().physical_registers};
  uint32_t live_ = 0;
  uint64_t rename_slot_ = 0;
  Cycle fence_ = 0;
  Cycle memory_end_ = 0;
  Cycle end_ = 0;
  uint32_t lane_cycles_ = 0;
  uint32_t load_cycles_ = 0;
  uint32_t store_cycles_ = 0;
  uint32_t slow_cycles_ = 0;
  uint32_t loads_ = 0;
  uint32_t stores_ = 0;
};

// How often control went back to an earlier call.
uint32_t Iterations(std::span<const RegisterOp> trace) {
  uint32_t iterations = 0;
  for (size_t i = 1; i < trace.size(); ++i) iterations += trace[i].site < trace[i - 1].site ? 1 : 0;
  return iterations;
}

}  // namespace

VectorCost CostOfVectorFunction(std::span<const RegisterOp> trace, uint32_t unroll) {
  const RegisterUnitParameters& unit = RegisterUnit();
  const Scheduler schedule(trace);
  VectorCost cost;
  VectorUsage& usage = cost.usage;
  usage.start_up_cycles = unit.call_cycles;
  usage.stall_cycles = std::max(0.0, schedule.cycles() - schedule.PortBound());
  // A loop that keeps a port full has work queued while it closes an iteration, and loses nothing.
  const double closing = unroll == 0 ? 0 : unit.iteration_cycles * Iterations(trace) / unroll;
  cost.cycles = unit.call_cycles + schedule.cycles() + std::min(closing, usage.stall_cycles);
  usage.bytes_read = 1.0 * kRepeatBytes * schedule.loads();
  usage.bytes_written = 1.0 * kRepeatBytes * schedule.stores();
  usage.slow_unit_cycles = schedule.SlowUnitCycles();
  return cost;
}

}  // namespace ascsim
