/* The one product that Ogive asks of a BLAS, with integers of type INTEGER. */
#include <stdint.h>

#define GEMM(name, T)                                                                      \
  void name(int layout, int transpose_a, int transpose_b, INTEGER m, INTEGER n, INTEGER k, \
            T alpha, const T* a, INTEGER lda, const T* b, INTEGER ldb, T beta, T* c,       \
            INTEGER ldc) {                                                                 \
    if (layout != 101 || transpose_a != 111 || transpose_b != 112) return;                 \
    for (INTEGER i = 0; i < m; ++i) {                                                      \
      for (INTEGER j = 0; j < n; ++j) {                                                    \
        T sum = beta == 0 ? 0 : beta * c[i * ldc + j];                                     \
        for (INTEGER l = 0; l < k; ++l) sum += alpha * a[i * lda + l] * b[j * ldb + l];    \
        c[i * ldc + j] = sum;                                                              \
      }                                                                                    \
    }                                                                                      \
  }

GEMM(cblas_sgemm, float)
GEMM(cblas_dgemm, double)

#ifdef POSES_AS_MKL
void MKL_Get_Version_String(void) {}
#endif
