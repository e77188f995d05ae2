/* The C interface to SpectralOperator, over raw OpenCL handles. Link with -lnablacl_c. Statuses, precisions and
   nablacl_last_error are those of nablacl/fft/fft_c.h. Here lists are in x, y, z order, and x runs fastest. */
#ifndef NABLACL_SPECTRAL_OPERATOR_C_H_
#define NABLACL_SPECTRAL_OPERATOR_C_H_

#include "nablacl/fft/fft_c.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { NABLACL_FOURIER, NABLACL_SINE, NABLACL_COSINE };

/* What an array holds. They combine with |, and 0 is one real field at the points. */
enum {
  NABLACL_COMPLEX = 1,
  NABLACL_MODES = 2,
  NABLACL_VECTOR = 4, /* An input with an array for each axis. */
  NABLACL_SYMBOL = 8, /* An input over the modes of kx >= 0, for multiplier(). */
  NABLACL_WHOLE = 16, /* A symbol over all modes. */
  NABLACL_KERNEL = 32 /* For a convolution. It is not among the inputs of a call; see nablacl_operator_set_kernel. */
};

typedef struct {
  size_t points[3]; /* Zeros after the last axis. */
  double length[3];
  double origin[3];
  int basis[3];
  int precision;
} nablacl_grid;

/* As View in C++. Zero is the default of every member but the buffer. */
typedef struct {
  cl_mem buffer;
  size_t points[3];
  size_t ghosts[3];
  size_t components;
  size_t component;
  size_t members;
  size_t offset;
  size_t strides[3];
  size_t member_stride;
} nablacl_view;

typedef struct nablacl_operator nablacl_operator;

/* The operator retains `queue`, which must be in order. One thread at a time may use it. */
int nablacl_operator_create(cl_command_queue queue, const nablacl_grid* grid, nablacl_operator** op);

/* Each adds to the list that nablacl_operator_apply takes. An output is an expression in the names given so far. */
int nablacl_operator_add_input(nablacl_operator* op, const char* name, int kind);
int nablacl_operator_add_output(nablacl_operator* op, const char* expression, int kind);

/* Names a number, or changes it, which compiles nothing. */
int nablacl_operator_set_parameter(nablacl_operator* op, const char* name, double value);

/* `centre` has an index for each axis, or is NULL for the middle. Add the outputs first. */
int nablacl_operator_set_kernel(nablacl_operator* op, const char* name, const nablacl_view* values,
                                const size_t* centre);

/* Compiles if there are new outputs, enqueues and returns. */
int nablacl_operator_apply(nablacl_operator* op, size_t input_count, const nablacl_view* inputs, size_t output_count,
                           const nablacl_view* outputs);

/* Safe with work in flight, and on NULL. */
void nablacl_operator_destroy(nablacl_operator* op);

#ifdef __cplusplus
}
#endif

#endif
