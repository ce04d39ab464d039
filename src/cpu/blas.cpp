#include "cpu/blas.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/names.h"
#include "ogive/threads.hpp"

namespace ogive::cpu {
namespace {

struct Library {
  void* sgemm;
  void* dgemm;
  bool has_wide_integers;
  // OpenBLAS has one count for the whole process, and MKL one for each thread.
  int (*get_threads)();
  void (*set_threads)(int);
  int (*swap_own_threads)(int);
};

std::optional<Library> Open(const std::string& path) {
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) return std::nullopt;
  // NumPy's and SciPy's own copies of OpenBLAS rename every function.
  for (const std::string prefix : {"", "scipy_"}) {
    for (const std::string suffix : {"", "64_"}) {
      const auto find = [&](const char* name) {
        return dlsym(handle, std::string(prefix).append(name).append(suffix).c_str());
      };
      if (find("cblas_sgemm") == nullptr || find("cblas_dgemm") == nullptr) continue;
      return Library{find("cblas_sgemm"),
                     find("cblas_dgemm"),
                     !suffix.empty(),
                     reinterpret_cast<int (*)()>(find("openblas_get_num_threads")),
                     reinterpret_cast<void (*)(int)>(find("openblas_set_num_threads")),
                     reinterpret_cast<int (*)(int)>(find("MKL_Set_Num_Threads_Local"))};
    }
  }
  return std::nullopt;
}

// What the process has already loaded comes first.
std::vector<std::string> Candidates() {
  std::vector<std::string> paths;
  const auto note = [](dl_phdr_info* loaded, std::size_t /*size*/, void* found) {
    const std::string_view path = loaded->dlpi_name;
    const std::string_view name = path.substr(path.rfind('/') + 1);
    if (name.find("openblas") != name.npos || name.starts_with("libmkl_rt")) {
      static_cast<std::vector<std::string>*>(found)->emplace_back(path);
    }
    return 0;
  };
  dl_iterate_phdr(note, &paths);
  paths.insert(paths.end(), {"libopenblas.so.0", "libmkl_rt.so", "libblis.so.4"});
  return paths;
}

Library Find() {
  if (const char* chosen = std::getenv("OGIVE_BLAS"); chosen != nullptr && *chosen != '\0') {
    if (const std::optional<Library> library = Open(chosen)) return *library;
    ThrowUnavailable("OGIVE_BLAS names '" + std::string(chosen) +
                     "', which cannot be loaded or has no cblas_sgemm");
  }
  for (const std::string& path : Candidates()) {
    if (const std::optional<Library> library = Open(path)) return *library;
  }
  ThrowUnavailable(
      "linear-gelu on the cpu needs a BLAS; install OpenBLAS (libopenblas0 on Debian), or set "
      "OGIVE_BLAS to the path of another");
}

const Library& TheLibrary() {
  static const Library library = Find();
  return library;
}

std::mutex users_mutex;
int users = 0;
std::optional<int> threads_before;

template <class Integer, class T>
void Gemm(void* function, const Matrix<T>& sums, const Matrix<const T>& x,
          const Matrix<const T>& weight, bool adds) {
  enum : int { kRowMajor = 101, kAsItIs = 111, kTransposed = 112 };  // The CBLAS standard's.
  using Function = void (*)(int, int, int, Integer, Integer, Integer, T, const T*, Integer,
                            const T*, Integer, T, T*, Integer);
  reinterpret_cast<Function>(function)(kRowMajor, kAsItIs, kTransposed, sums.rows, sums.columns,
                                       x.columns, 1, x.data, x.stride, weight.data, weight.stride,
                                       adds ? 1 : 0, sums.data, sums.stride);
}

}  // namespace

Blas::Blas() {
  const Library& library = TheLibrary();
  const std::lock_guard lock(users_mutex);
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
  TheLibrary().set_threads(*threads_before);
  threads_before.reset();
}

template <class T>
void Blas::Multiply(const Matrix<T>& sums, const Matrix<const T>& x, const Matrix<const T>& weight,
                    bool adds) const {
  const Library& library = TheLibrary();
  const int before =
      library.swap_own_threads != nullptr ? library.swap_own_threads(NumThreads()) : 0;
  const auto gemm = library.has_wide_integers ? Gemm<int64_t, T> : Gemm<int32_t, T>;
  gemm(sizeof(T) == 4 ? library.sgemm : library.dgemm, sums, x, weight, adds);
  if (library.swap_own_threads != nullptr) library.swap_own_threads(before);
}

template void Blas::Multiply(const Matrix<float>&, const Matrix<const float>&,
                             const Matrix<const float>&, bool) const;
template void Blas::Multiply(const Matrix<double>&, const Matrix<const double>&,
                             const Matrix<const double>&, bool) const;

}  // namespace ogive::cpu
