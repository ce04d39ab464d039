#include "ascsim/library/tanh.h"
#include "library/common/run.h"

namespace ascsim::library {
namespace {

// 1 / (1 + exp(-x))
struct Logistic {
  static constexpr size_t kTemporaries = 1;

  template <class V, class N>
  void operator()(V& y, V& x, Temporaries<V, kTemporaries>& temporaries, N& n) const {
    auto& [one] = temporaries;
    Muls(y, x, -1.0F, n);
    Exp(y, y, n);
    Adds(y, y, 1.0F, n);
    Duplicate(one, 1.0F, n);
    Div(y, one, y, n);
  }
};

}  // namespace

void Sigmoid(const Arguments& arguments) { RunFloating(arguments, {}, Logistic{}); }

}  // namespace ascsim::library
