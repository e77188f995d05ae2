/* The C interface to nablacl's FFT plans, over raw OpenCL handles. Link with -lnablacl_c. */
#ifndef NABLACL_FFT_FFT_C_H_
#define NABLACL_FFT_FFT_C_H_

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { NABLACL_SUCCESS, NABLACL_FAILURE, NABLACL_BAD_INPUT };

enum {
  NABLACL_FFT_COMPLEX,
  NABLACL_FFT_REAL,
  NABLACL_FFT_DCT1,
  NABLACL_FFT_DCT2,
  NABLACL_FFT_DCT3,
  NABLACL_FFT_DCT4,
  NABLACL_FFT_DST1,
  NABLACL_FFT_DST2,
  NABLACL_FFT_DST3,
  NABLACL_FFT_DST4
};
enum { NABLACL_FFT_DOUBLE, NABLACL_FFT_SINGLE, NABLACL_FFT_HALF };
enum { NABLACL_FFT_SCALE_BACKWARD, NABLACL_FFT_SCALE_NONE, NABLACL_FFT_SCALE_ORTHONORMAL, NABLACL_FFT_SCALE_FORWARD };
enum { NABLACL_FFT_AUTO, NABLACL_FFT_VKFFT, NABLACL_FFT_CLFFT, NABLACL_FFT_NATIVE };

/* In elements. Zeros ask for a dense row-major array. */
typedef struct {
  size_t strides[3];
  size_t batch_distance;
  int split;
} nablacl_fft_layout;

/* As VkfftSettings in C++. */
typedef struct {
  int coalesced_memory, shared_banks, aim_threads, warp_size, use_lut, use_lut_four_step, register_boost,
      bandwidth_boost, grouped_batch, max_rader_prime, local_memory, max_registers, half_length, skip_four_step_reorder;
} nablacl_vkfft_settings;

/* As FftSpec in C++. Zero is the default of every member, so only the shape has to be set. */
typedef struct {
  size_t shape[3]; /* The slowest axis first, and zeros after the last. */
  size_t batch;
  int kind;
  int precision;
  int scaling;
  int axes; /* Bit i is set to transform axis i. A real transform halves the last of them. */
  int in_place;
  int overwrite_input;
  int provider;
  int tune;
  double forward_factor;
  double inverse_factor;
  nablacl_fft_layout signal;
  nablacl_fft_layout spectrum;
  cl_mem workspace;
  nablacl_vkfft_settings vkfft;
} nablacl_fft_spec;

/* The rarer arguments of a transform. Zero is the default of every member. */
typedef struct {
  cl_command_queue queue;
  size_t input_offset; /* In bytes, as are the other three. */
  size_t output_offset;
  cl_mem input_imaginary; /* For split layouts. */
  cl_mem output_imaginary;
  size_t input_imaginary_offset;
  size_t output_imaginary_offset;
  size_t wait_count;
  const cl_event* wait_for;
  cl_event* done; /* Receives an event, which the caller releases. */
} nablacl_fft_call;

typedef struct {
  size_t signal_bytes;
  size_t spectrum_bytes;
  size_t workspace_bytes;
  int provider;
  const char* provider_version; /* Both live as long as the plan. */
  const char* provider_reason;
} nablacl_fft_info;

typedef struct nablacl_fft_plan nablacl_fft_plan;

/* A function that returns an int gives NABLACL_SUCCESS, or leaves the cause for nablacl_last_error. */

/* The plan retains `queue`, in order or not, and runs on it unless a call names another. */
int nablacl_fft_create(cl_command_queue queue, const nablacl_fft_spec* spec, nablacl_fft_plan** plan);

/* These enqueue and return. `call` may be NULL. */
int nablacl_fft_forward(const nablacl_fft_plan* plan, cl_mem signal, cl_mem spectrum, const nablacl_fft_call* call);
int nablacl_fft_inverse(const nablacl_fft_plan* plan, cl_mem spectrum, cl_mem signal, const nablacl_fft_call* call);

int nablacl_fft_get_info(const nablacl_fft_plan* plan, nablacl_fft_info* info);

/* Safe with work in flight, and on NULL. */
void nablacl_fft_destroy(nablacl_fft_plan* plan);

/* The least length from `length` up with no prime factor above 7, or 0 if `length` is above 2^48. */
size_t nablacl_fft_next_fast_size(size_t length);

/* As PrunedFftSpec in C++. Zero is the default of every member but the shape and the modes. */
typedef struct {
  size_t shape[3]; /* The slowest axis first, and zeros after the last. */
  size_t mode_count;
  const int* modes; /* For each mode in turn, one index for each axis of the shape. */
  size_t batch;
  size_t band_distance;
  int real;
  int precision;
  cl_mem workspace;
} nablacl_pruned_spec;

typedef struct nablacl_pruned_plan nablacl_pruned_plan;

/* As PrunedFftPlan in C++, and with the conventions of the functions above. */
int nablacl_pruned_create(cl_command_queue queue, const nablacl_pruned_spec* spec, nablacl_pruned_plan** plan);
int nablacl_pruned_to_points(const nablacl_pruned_plan* plan, cl_mem coefficients, cl_mem boxes, size_t bands,
                             const nablacl_fft_call* call);
int nablacl_pruned_to_modes(const nablacl_pruned_plan* plan, cl_mem boxes, cl_mem coefficients, size_t bands,
                            const nablacl_fft_call* call);
int nablacl_pruned_apply_potential(const nablacl_pruned_plan* plan, cl_mem potential, cl_mem input, cl_mem output,
                                   size_t bands, const nablacl_fft_call* call);
/* `weights` is on the host, and need not outlive the call. */
int nablacl_pruned_add_density(const nablacl_pruned_plan* plan, const double* weights, cl_mem coefficients,
                               cl_mem density, size_t bands, const nablacl_fft_call* call);
size_t nablacl_pruned_workspace_bytes(const nablacl_pruned_plan* plan);
void nablacl_pruned_destroy(nablacl_pruned_plan* plan);

/* The cause of this thread's latest failure, valid until its next one. */
const char* nablacl_last_error(void);

/* "0.1.0" */
const char* nablacl_version(void);

#ifdef __cplusplus
}
#endif

#endif
