#include "checker/checker.h"

namespace ascsim {
namespace {

class CoreChecker final : public CoreObserver {
 public:
  void OnBuffer(const LocalBuffer& /*buffer*/) override {}
  void OnInstruction(const Instruction& /*instruction*/) override {}
  void OnCoreEnd() override {}
};

class LaunchChecker final : public LaunchObserver {
 public:
  std::unique_ptr<CoreObserver> ObserveCore(uint32_t /*block*/) override {
    return std::make_unique<CoreChecker>();
  }
  void OnLaunchEnd() override {}
};

}  // namespace

std::unique_ptr<LaunchObserver> MakeChecker(const Launch& /*launch*/, FindingSink& /*sink*/) {
  return std::make_unique<LaunchChecker>();
}

}  // namespace ascsim
