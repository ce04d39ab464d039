#include "cuda/cublas.h"

#include "core/names.h"

#if __has_include(<cublas_v2.h>)

#include <cublas_v2.h>
#include <dlfcn.h>

#include <map>
#include <mutex>
#include <string>
#include <type_traits>

namespace ogive::cuda {
namespace {

void* Find(const char* name) {
  static const std::string file = "libcublas.so." + std::to_string(CUBLAS_VER_MAJOR);
  static void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) ThrowUnavailable("linear-gelu on cuda needs " + file);
  return function;
}

template <class Function, class... Arguments>
void Invoke(const char* name, Arguments... arguments) {
  const cublasStatus_t status = reinterpret_cast<Function*>(Find(name))(arguments...);
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw Error(
      status == CUBLAS_STATUS_ALLOC_FAILED ? ErrorCode::kUnavailable : ErrorCode::kKernelFault,
      std::string(name) + " failed with status " + std::to_string(status));
}

}  // namespace

void Multiply(void* sums, const void* x, const void* weight, DType dtype, const LinearShape& shape,
              cudaStream_t stream) {
  // A handle is costly to make, and has one stream at a time.
  static std::mutex mutex;
  static std::map<int, cublasHandle_t> handles;
  int gpu = 0;
  if (cudaGetDevice(&gpu) != cudaSuccess) ThrowUnavailable("cuda has no current device");
  const std::lock_guard lock(mutex);
  cublasHandle_t& handle = handles[gpu];
  if (handle == nullptr) Invoke<decltype(cublasCreate_v2)>("cublasCreate_v2", &handle);
  Invoke<decltype(cublasSetStream_v2)>("cublasSetStream_v2", handle, stream);

  constexpr cudaDataType kTypes[] = {CUDA_R_32F, CUDA_R_16F, CUDA_R_16BF, CUDA_R_64F};
  constexpr float kFloats[] = {1, 0};
  constexpr double kDoubles[] = {1, 0};
  const cudaDataType type = kTypes[static_cast<int>(dtype)];
  const bool is_double = dtype == DType::kFloat64;
  const auto scalar = [&](int i) -> const void* {
    return is_double ? static_cast<const void*>(&kDoubles[i]) : &kFloats[i];
  };
  // The header has a second, older overload; the cast compiles only if ours is declared.
  using GemmEx =
      cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                     const void*, const void*, cudaDataType, int, const void*, cudaDataType, int,
                     const void*, void*, cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t);
  static_assert(std::is_same_v<decltype(static_cast<GemmEx*>(&cublasGemmEx)), GemmEx*>);
  // cuBLAS is column-major, so it sees each of our matrices transposed: sums^T = weight * x^T.
  Invoke<GemmEx>("cublasGemmEx", handle, CUBLAS_OP_T, CUBLAS_OP_N, shape.n, shape.m, shape.k,
                 scalar(0), weight, type, shape.k, x, type, shape.k, scalar(1), sums,
                 is_double ? CUDA_R_64F : CUDA_R_32F, shape.n,
                 is_double ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

}  // namespace ogive::cuda

#else

namespace ogive::cuda {

void Multiply(void*, const void*, const void*, DType, const LinearShape&, cudaStream_t) {
  ThrowUnavailable("linear-gelu on cuda needs a build with cuBLAS's headers installed");
}

}  // namespace ogive::cuda

#endif
