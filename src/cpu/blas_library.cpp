#include "cpu/blas_library.h"

#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "core/names.h"

namespace ogive::cpu {
namespace {

// As many as OpenBLAS starts when it is loaded, with the caller's.
int OpenBlasThreads() {
  cpu_set_t cpus;
  const int most = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
  for (const char* variable : {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS"}) {
    const char* const given = std::getenv(variable);
    const long count = given == nullptr ? 0 : std::strtol(given, nullptr, 10);
    if (count > 0) return static_cast<int>(std::min<long>(count, most));
  }
  return most;
}

void* Load(const std::string& path) {
  if (void* loaded = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD)) return loaded;
  // Any other name may be a link to OpenBLAS. One buffer more leaves room for its code.
  if (path.find("mkl") == path.npos && path.find("blis") == path.npos) {
    RequireRoomForOpenBlas(OpenBlasThreads() + 1);
  }
  return dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
}

std::optional<BlasLibrary> Open(const std::string& path) {
  void* const handle = Load(path);
  if (handle == nullptr) return std::nullopt;
  // Builds with 64-bit integers, and NumPy's and SciPy's own, may rename every function.
  for (const std::string prefix : {"", "scipy_"}) {
    for (const std::string suffix : {"", "64_", "_64"}) {
      const auto find = [&](const char* name) {
        return dlsym(handle, std::string(prefix).append(name).append(suffix).c_str());
      };
      Dl_info file{};
      if (find("cblas_dgemm") == nullptr || dladdr(find("cblas_sgemm"), &file) == 0) continue;
      return BlasLibrary{find("openblas_get_config") != nullptr        ? "OpenBLAS"
                         : find("MKL_Get_Version_String") != nullptr   ? "MKL"
                         : find("bli_info_get_version_str") != nullptr ? "BLIS"
                                                                       : "",
                         file.dli_fname,
                         reinterpret_cast<Gemm<float>>(find("cblas_sgemm")),
                         reinterpret_cast<Gemm<double>>(find("cblas_dgemm")),
                         reinterpret_cast<int (*)()>(find("openblas_get_num_threads")),
                         reinterpret_cast<void (*)(int)>(find("openblas_set_num_threads")),
                         reinterpret_cast<int (*)(int)>(find("MKL_Set_Num_Threads_Local"))};
    }
  }
  return std::nullopt;
}

// In the order of their loading. conda gives whichever BLAS it has the name libcblas.
std::vector<std::string> AlreadyLoaded() {
  std::vector<std::string> paths;
  const auto note = [](dl_phdr_info* loaded, std::size_t /*size*/, void* found) {
    const std::string_view path = loaded->dlpi_name;
    const std::string_view name = path.substr(path.rfind('/') + 1);
    for (const char* part : {"blas", "blis", "mkl_rt"}) {
      if (name.starts_with("lib") && name.find(part) != name.npos) {
        static_cast<std::vector<std::string>*>(found)->emplace_back(path);
      }
    }
    return 0;
  };
  dl_iterate_phdr(note, &paths);
  return paths;
}

BlasLibrary Find() {
  if (const char* chosen = std::getenv("OGIVE_BLAS"); chosen != nullptr && *chosen != '\0') {
    if (const std::optional<BlasLibrary> library = Open(chosen)) return *library;
    ThrowUnavailable("OGIVE_BLAS names '" + std::string(chosen) +
                     "', which cannot be loaded or has no cblas_sgemm");
  }
  // One of no known maker may be the reference implementation, which is many times slower.
  std::optional<BlasLibrary> unknown;
  std::vector<std::string> paths = AlreadyLoaded();
  paths.insert(paths.end(), {"libopenblas.so.0", "libmkl_rt.so", "libblis.so.4", "libcblas.so.3"});
  for (const std::string& path : paths) {
    const std::optional<BlasLibrary> library = Open(path);
    if (library && !library->maker.empty()) return *library;
    if (!unknown) unknown = library;
  }
  if (unknown) return *unknown;
  ThrowUnavailable(
      "linear-gelu on the cpu needs a BLAS; install OpenBLAS (libopenblas0 on Debian), or set "
      "OGIVE_BLAS to the path of another");
}

}  // namespace

const BlasLibrary& TheBlas() {
  static const BlasLibrary library = Find();
  return library;
}

void RequireRoomForOpenBlas(int buffers) {
  constexpr std::size_t kMebibytes = 128 + 8;  // A buffer and a thread's stack.
  // Mapped one by one, as OpenBLAS does: the kernel may refuse the sum and grant its parts.
  std::vector<void*> mapped;
  mapped.reserve(buffers);
  while (std::ssize(mapped) < buffers) {
    void* const buffer =
        mmap(nullptr, kMebibytes << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (buffer == MAP_FAILED) break;
    mapped.push_back(buffer);
  }
  for (void* buffer : mapped) munmap(buffer, kMebibytes << 20);
  if (std::ssize(mapped) == buffers) return;
  ThrowUnavailable("out of memory: the BLAS needs " + std::to_string(buffers * kMebibytes) +
                   " MiB of address space; raise `ulimit -v`, or lower OPENBLAS_NUM_THREADS");
}

}  // namespace ogive::cpu
