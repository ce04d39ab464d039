/* Ogive's C interface. ogive.hpp describes the operators and their rules, which are the same.
 * Every function may be called from many threads at once, and none lets an exception out. */
#pragma once

#include <stdint.h>

#include "ogive/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The same numbers as the exit statuses of the `ogive` command. */
typedef enum ogive_status {
  OGIVE_OK = 0,
  OGIVE_KERNEL_FAULT = 1,
  OGIVE_INVALID_ARGUMENT = 2,
  OGIVE_UNAVAILABLE = 3 /* The device is absent, lacks this operator, or is out of memory. */
} ogive_status;

enum { OGIVE_FLOAT32, OGIVE_FLOAT16, OGIVE_BFLOAT16, OGIVE_FLOAT64 };
enum { OGIVE_ACCURACY_STANDARD, OGIVE_ACCURACY_FAST, OGIVE_ACCURACY_PRECISE };
enum { OGIVE_APPROXIMATE_NONE, OGIVE_APPROXIMATE_TANH };
enum { OGIVE_MEMORY_HOST, OGIVE_MEMORY_DEVICE };

typedef struct ogive_view {
  const void* data; /* At any alignment. An output's memory is written through it. */
  int32_t dtype;
  int32_t rank; /* 0 is a tensor of one element. */
  const int64_t* shape;
  const int64_t* strides; /* In elements. NULL means dense and row-major. */
} ogive_view;

/* All zeros, or a NULL pointer to it, gives the defaults. */
typedef struct ogive_options {
  int32_t accuracy;
  int32_t approximate;
  int32_t memory;
  const char* device; /* NULL means "cpu". */
  void* stream;
  void* reserved[4]; /* Leave it zero. */
} ogive_options;

OGIVE_API ogive_status ogive_erf(const ogive_view* x, const ogive_view* y,
                                 const ogive_options* options);
OGIVE_API ogive_status ogive_gelu(const ogive_view* x, const ogive_view* y,
                                  const ogive_options* options);
OGIVE_API ogive_status ogive_gelu_tanh(const ogive_view* x, const ogive_view* y,
                                       const ogive_options* options);
OGIVE_API ogive_status ogive_gelu_quick(const ogive_view* x, const ogive_view* y,
                                        const ogive_options* options);
OGIVE_API ogive_status ogive_silu(const ogive_view* x, const ogive_view* y,
                                  const ogive_options* options);
OGIVE_API ogive_status ogive_erfc(const ogive_view* x, const ogive_view* y,
                                  const ogive_options* options);
OGIVE_API ogive_status ogive_ndtr(const ogive_view* x, const ogive_view* y,
                                  const ogive_options* options);

/* y = silu(gate) * up */
OGIVE_API ogive_status ogive_swiglu(const ogive_view* gate, const ogive_view* up,
                                    const ogive_view* y, const ogive_options* options);

/* y = gelu(x * weight^T + bias). `bias` may be NULL. */
OGIVE_API ogive_status ogive_linear_gelu(const ogive_view* x, const ogive_view* weight,
                                         const ogive_view* bias, const ogive_view* y,
                                         const ogive_options* options);

/* Any operator, by the name that the command line uses: "gelu-backward", "bias-gelu". */
OGIVE_API ogive_status ogive_run(const char* op, const ogive_view* inputs, int32_t input_count,
                                 const ogive_view* outputs, int32_t output_count,
                                 const ogive_options* options);

/* The most threads that a call on the CPU uses. 0 restores the default. */
OGIVE_API ogive_status ogive_set_num_threads(int32_t count);

/* The cause of this thread's last failure. It is valid until the thread's next failure. */
OGIVE_API const char* ogive_last_error(void);

OGIVE_API const char* ogive_version(void);

#ifdef __cplusplus
}
#endif
