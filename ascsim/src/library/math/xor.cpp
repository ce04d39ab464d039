#include "ascsim/library/xor.h"

#include "library/common/run.h"

namespace ascsim::library {
namespace {

struct EitherButNotBoth {
  static constexpr size_t kTemporaries = 1;
  using Tensor = LocalTensor<uint16_t>;
  using Register = Reg::RegTensor<uint16_t>;

  void operator()(Tensor& y, Tensor& a, Tensor& b, Temporaries<Tensor, 1>& temporaries,
                  uint32_t n) const {
    auto& [either] = temporaries;
    And(y, a, b, n);
    Or(either, a, b, n);
    Not(y, y, n);
    And(y, either, y, n);
  }

  void operator()(Register& y, Register& a, Register& b, Temporaries<Register, 1>& /*temporaries*/,
                  Reg::MaskReg& n) const {
    Reg::Xor(y, a, b, n);
  }
};

}  // namespace

void Xor(const Arguments& arguments) {
  RequireTypes(arguments, kIntegers16);
  Run<uint16_t, uint16_t, 2>(arguments, {InPlace::kRefused}, EitherButNotBoth{});
}

}  // namespace ascsim::library
