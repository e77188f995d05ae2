#include <math.h>
#include <stdio.h>
#include <string.h>

#include "nablacl/fft/fft_c.h"

static int failures = 0;

static void Check(int holds, const char* condition, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s does not hold; last error: %s\n", line, condition, nablacl_last_error());
  ++failures;
}

#define CHECK(condition) Check(condition, #condition, __LINE__)
#define CHECK_REFUSED(call, cause) CHECK((call) == NABLACL_BAD_INPUT && strstr(nablacl_last_error(), cause) != NULL)

static int Holds(cl_command_queue queue, cl_mem buffer, const double* expected, size_t count, cl_event after) {
  double found[8];
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof(double), found, 1, &after, NULL);
  clReleaseEvent(after);
  for (size_t i = 0; i < count; ++i) {
    if (!(fabs(found[i] - expected[i]) < 1e-14)) return 0;
  }
  return 1;
}

static void TestTransforms(cl_context context, cl_command_queue queue) {
  double values[] = {9, 1, 2, 3, 5};
  cl_mem signal = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  cl_mem spectrum = clCreateBuffer(context, 0, 6 * sizeof(double), NULL, NULL);
  const nablacl_fft_spec spec = {.shape = {4}, .kind = NABLACL_FFT_REAL, .provider = NABLACL_FFT_VKFFT};
  nablacl_fft_plan* plan = NULL;
  CHECK(nablacl_fft_create(queue, &spec, &plan) == NABLACL_SUCCESS);

  nablacl_fft_info info;
  CHECK(nablacl_fft_get_info(plan, &info) == NABLACL_SUCCESS);
  CHECK(info.signal_bytes == 32 && info.spectrum_bytes == 48 && info.workspace_bytes == 0);
  CHECK(info.provider == NABLACL_FFT_VKFFT && info.provider_version[0] == '1');

  cl_event gate = clCreateUserEvent(context, NULL);
  cl_event done = NULL;
  const nablacl_fft_call gated = {.input_offset = sizeof(double), .wait_count = 1, .wait_for = &gate, .done = &done};
  CHECK(nablacl_fft_forward(plan, signal, spectrum, &gated) == NABLACL_SUCCESS);
  clSetUserEventStatus(gate, CL_COMPLETE);
  CHECK(Holds(queue, spectrum, (double[]){11, 0, -2, 3, -3, 0}, 6, done));

  CHECK_REFUSED(nablacl_fft_forward(plan, spectrum, signal, NULL), "spectrum is too small");
  CHECK_REFUSED(nablacl_fft_forward(plan, NULL, spectrum, NULL), "null buffer");
  CHECK_REFUSED(nablacl_fft_forward(plan, signal, spectrum, &(nablacl_fft_call){.wait_count = 1}), "wait_for");

  CHECK(nablacl_fft_inverse(plan, spectrum, signal, &(nablacl_fft_call){.done = &done}) == NABLACL_SUCCESS);
  nablacl_fft_destroy(plan);
  CHECK(Holds(queue, signal, (double[]){1, 2, 3, 5, 5}, 5, done));
  clReleaseEvent(gate);
  clReleaseMemObject(signal);
  clReleaseMemObject(spectrum);
}

static void TestRefusals(cl_command_queue queue) {
  nablacl_fft_plan* plan = NULL;
  CHECK_REFUSED(nablacl_fft_create(queue, &(nablacl_fft_spec){.batch = 1}, &plan), "1 to 3 axes");
  CHECK_REFUSED(nablacl_fft_create(queue, &(nablacl_fft_spec){.shape = {4, 0, 4}}, &plan), "length of 0");
  CHECK_REFUSED(nablacl_fft_create(queue, &(nablacl_fft_spec){.shape = {4}, .kind = 10}, &plan), "`kind`");
  CHECK_REFUSED(nablacl_fft_create(queue, &(nablacl_fft_spec){.shape = {4}, .axes = 2}, &plan), "axis 1");
  CHECK_REFUSED(nablacl_fft_create(queue, &(nablacl_fft_spec){.shape = {4}, .vkfft.warp_size = 3}, &plan), "warp_size");
  CHECK_REFUSED(nablacl_fft_create(NULL, &(nablacl_fft_spec){.shape = {4}}, &plan), "`queue` is NULL");
  CHECK_REFUSED(nablacl_fft_create(queue, NULL, &plan), "`spec` is NULL");
  CHECK(plan == NULL);
  CHECK_REFUSED(nablacl_fft_inverse(plan, NULL, NULL, NULL), "`plan` is NULL");
  nablacl_fft_destroy(plan);
}

int main(void) {
  CHECK(strcmp(nablacl_version(), NABLACL_VERSION) == 0);
  CHECK(nablacl_fft_next_fast_size(1009) == 1024);

  cl_platform_id platforms[16];
  cl_uint count = 0;
  clGetPlatformIDs(16, platforms, &count);
  CHECK(count > 0);
  for (cl_uint i = 0; i < count && i < 16; ++i) {
    cl_device_id device = NULL;
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) continue;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    for (int out_of_order = 0; out_of_order < 2; ++out_of_order) {
      cl_command_queue queue =
          clCreateCommandQueue(context, device, out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, NULL);
      TestTransforms(context, queue);
      TestRefusals(queue);
      clReleaseCommandQueue(queue);
    }
    clReleaseContext(context);
  }
  return failures > 0;
}
