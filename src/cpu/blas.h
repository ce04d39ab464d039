// The matrix product, which comes from a BLAS.
#pragma once

#include <cstdint>

namespace ogive::cpu {

// Rows `stride` elements apart. Every extent and stride is below 2^31.
template <class T>
struct Matrix {
  T* data;
  int64_t rows;
  int64_t columns;
  int64_t stride;
};

// The BLAS brings its own threads, which share the packing of the operands. While one of these
// lives, OpenBLAS and MKL use no more of them than NumThreads().
class Blas {
 public:
  Blas();  // Throws Error if there is no BLAS.
  ~Blas();
  Blas(const Blas&) = delete;
  Blas& operator=(const Blas&) = delete;

  // sums = x * weight^T, or with `adds`, sums += that. T is float or double.
  template <class T>
  void Multiply(const Matrix<T>& sums, const Matrix<const T>& x, const Matrix<const T>& weight,
                bool adds) const;
};

}  // namespace ogive::cpu
