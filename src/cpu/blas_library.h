// Finds and loads the BLAS. That happens on first use, so that nothing else in the library needs
// one.
#pragma once

#include <cstdint>
#include <string>

namespace ogive::cpu {

// A BLAS has 32-bit or 64-bit integers, and neither its file name nor its symbols say which for
// sure. They need not: Linux's calling conventions give each integer a whole register or stack
// slot, and a 32-bit callee reads the low half. So all get the wide type, with values below 2^31.
using BlasInteger = intptr_t;

template <class T>
using Gemm = void (*)(int layout, int transpose_a, int transpose_b, BlasInteger m, BlasInteger n,
                      BlasInteger k, T alpha, const T* a, BlasInteger a_stride, const T* b,
                      BlasInteger b_stride, T beta, T* c, BlasInteger c_stride);

struct BlasLibrary {
  std::string maker;  // Empty if unknown.
  std::string path;
  Gemm<float> sgemm;
  Gemm<double> dgemm;
  // OpenBLAS has one count for the whole process, and MKL one for each thread.
  int (*get_threads)();
  void (*set_threads)(int);
  int (*swap_own_threads)(int);
};

// Throws Error if there is none.
const BlasLibrary& TheBlas();

// OpenBLAS maps a buffer for each thread that enters it, and tries for ever if that fails. This
// throws Error instead, if so many more buffers would not fit.
void RequireRoomForOpenBlas(int buffers);

}  // namespace ogive::cpu
