// What the operator repositories keep in their common folders, for an operator that has been copied
// out of one. Inside a repository, its own headers come first.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ascsim/op/common/tiling_helpers.h"
#include "ascsim/op/common/tiling_steps.h"

namespace ascsim::op::repository {

using Ops::Base::AiCoreParams;
using Ops::Base::CompileInfoCommon;
using Ops::Base::EnsureNotScalar;
using Ops::Base::IsRegbaseSocVersion;
using Ops::Base::TilingBaseClass;

// Each operator's tiling classes. They are tried from the lowest number up.
class __attribute__((visibility("hidden"))) TilingRegistry {
 public:
  static TilingRegistry& GetInstance() {
    static TilingRegistry registry;
    return registry;
  }

  template <class Tiling>
  bool Add(const std::string& op, int32_t priority) {
    const Attempt attempt = [](gert::TilingContext* context) {
      return std::make_unique<Tiling>(context)->DoTiling();
    };
    return attempts_[op].emplace(priority, attempt).second;
  }

  ge::graphStatus DoTilingImpl(gert::TilingContext* context) {
    std::vector<int32_t> all;
    for (const auto& each : attempts_[context->GetNodeType()]) all.push_back(each.first);
    return DoTilingImpl(context, all);
  }

  ge::graphStatus DoTilingImpl(gert::TilingContext* context,
                               const std::vector<int32_t>& priorities) {
    const std::map<int32_t, Attempt>& attempts = attempts_[context->GetNodeType()];
    for (const int32_t priority : priorities) {
      const auto found = attempts.find(priority);
      if (found == attempts.end()) continue;
      const ge::graphStatus status = found->second(context);
      if (status != ge::GRAPH_PARAM_INVALID) return status;
    }
    LogError("none of the tiling classes of %s takes this call", context->GetNodeType());
    return ge::GRAPH_FAILED;
  }

 private:
  using Attempt = ge::graphStatus (*)(gert::TilingContext*);
  std::map<std::string, std::map<int32_t, Attempt>> attempts_;
};

}  // namespace ascsim::op::repository

// ops-nn spells it both ways.
namespace Ops::NN::Optiling {
using namespace ascsim::op::repository;
}
namespace Ops::NN::OpTiling {
using namespace ascsim::op::repository;
}
namespace Ops::Math::OpTiling {
using namespace ascsim::op::repository;
}

#define REGISTER_TILING_TEMPLATE(name, Class, priority) \
  ASCSIM_AT_LOAD =                                      \
      ::ascsim::op::repository::TilingRegistry::GetInstance().Add<Class>(name, priority)
#define REGISTER_OPS_TILING_TEMPLATE(Op, Class, priority) \
  REGISTER_TILING_TEMPLATE(#Op, Class, priority)
