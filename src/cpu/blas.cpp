#include "cpu/blas.h"

#include <mutex>
#include <optional>
#include <tuple>

#include "cpu/blas_library.h"
#include "ogive/threads.hpp"

namespace ogive::cpu {
namespace {

std::mutex users_mutex;
int users = 0;
int most_users = 0;
std::optional<int> threads_before;

}  // namespace

Blas::Blas() {
  const BlasLibrary& library = TheBlas();
  const std::lock_guard lock(users_mutex);
  // OpenBLAS keeps its callers' buffers for the next ones.
  if (users == most_users) {
    if (library.maker == "OpenBLAS") RequireRoomForOpenBlas(1);
    ++most_users;
  }
  ++users;
  if (library.get_threads == nullptr || library.set_threads == nullptr) return;
  const int present = library.get_threads();
  if (present <= NumThreads()) return;
  if (!threads_before) threads_before = present;
  library.set_threads(NumThreads());
}

Blas::~Blas() {
  const std::lock_guard lock(users_mutex);
  if (--users > 0 || !threads_before) return;
  TheBlas().set_threads(*threads_before);
  threads_before.reset();
}

template <class T>
void Blas::Multiply(const Matrix<T>& sums, const Matrix<const T>& x, const Matrix<const T>& weight,
                    bool adds) const {
  const BlasLibrary& library = TheBlas();
  const int before =
      library.swap_own_threads != nullptr ? library.swap_own_threads(NumThreads()) : 0;
  enum : int { kRowMajor = 101, kAsItIs = 111, kTransposed = 112 };  // The CBLAS standard's.
  const auto gemm = std::get<Gemm<T>>(std::tuple(library.sgemm, library.dgemm));
  gemm(kRowMajor, kAsItIs, kTransposed, sums.rows, sums.columns, x.columns, 1, x.data, x.stride,
       weight.data, weight.stride, adds ? 1 : 0, sums.data, sums.stride);
  if (library.swap_own_threads != nullptr) library.swap_own_threads(before);
}

template void Blas::Multiply(const Matrix<float>&, const Matrix<const float>&,
                             const Matrix<const float>&, bool) const;
template void Blas::Multiply(const Matrix<double>&, const Matrix<const double>&,
                             const Matrix<const double>&, bool) const;

}  // namespace ogive::cpu
