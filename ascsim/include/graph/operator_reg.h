// An operator's prototype for the graph engine. A single call goes by the OpDef, so a prototype is
// read and has no effect.
#pragma once

#include "graph/operator.h"

namespace ascsim::op {

// Each entry of a prototype is a member call on the one before.
struct Prototype {
  constexpr Prototype Entry() const { return {}; }
};

}  // namespace ascsim::op

#define REG_OP(name) \
  [[maybe_unused]] constexpr auto ascsim_prototype_##name = ::ascsim::op::Prototype()
#define INPUT(name, ...) Entry()
#define OPTIONAL_INPUT(name, ...) Entry()
#define DYNAMIC_INPUT(name, ...) Entry()
#define OUTPUT(name, ...) Entry()
#define DYNAMIC_OUTPUT(name, ...) Entry()
#define ATTR(name, ...) Entry()
#define REQUIRED_ATTR(name, ...) Entry()
#define DATATYPE(name, ...) Entry()
#define OP_END_FACTORY_REG(name) Entry();
