#include <math.h>
#include <nablacl/spectral/operator_c.h>
#include <stdio.h>
#include <string.h>

#define CHECK(condition)                                              \
  if (!(condition)) {                                                 \
    fprintf(stderr, "line %d: %s\n", __LINE__, nablacl_last_error()); \
    return 1;                                                         \
  }

enum { kPoints = 16, kWidth = kPoints + 2 };

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  CHECK(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);

  /* A density and its potential alternate, inside one layer of ghost cells. */
  static double cells[kWidth][kWidth][2];
  const double length = 2 * acos(-1), spacing = length / kPoints;
  for (int y = 0; y < kWidth; ++y) {
    for (int x = 0; x < kWidth; ++x) cells[y][x][0] = cos((x - 1 + 2 * (y - 1)) * spacing);
  }
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof cells, cells, NULL);
  const nablacl_view rho = {.buffer = buffer, .ghosts = {1, 1}, .components = 2};
  const nablacl_view phi = {.buffer = buffer, .ghosts = {1, 1}, .components = 2, .component = 1};

  nablacl_operator* op;
  CHECK(nablacl_operator_create(queue, &(nablacl_grid){.points = {kPoints, kPoints}, .length = {length, length}},
                                &op) == 0);
  CHECK(nablacl_operator_add_input(op, "rho", 0) == 0);
  CHECK(nablacl_operator_add_input(op, "g", NABLACL_KERNEL) == 0);
  CHECK(nablacl_operator_set_parameter(op, "G", 1) == 0);
  CHECK(nablacl_operator_add_output(op, "inv_lap(rh)", 0) == NABLACL_BAD_INPUT &&
        strstr(nablacl_last_error(), "'rho'"));
  CHECK(nablacl_operator_add_output(op, "G*inv_lap(rho) + periodic_convolve(g, rho)", 0) == 0);
  CHECK(nablacl_operator_set_parameter(op, "G", 10) == 0);
  /* The kernel is one number: the first ghost cell. */
  CHECK(nablacl_operator_set_kernel(op, "g", &(nablacl_view){.buffer = buffer, .points = {1, 1}}, NULL) == 0);
  CHECK(nablacl_operator_apply(op, 1, &rho, 0, NULL) == NABLACL_BAD_INPUT);
  CHECK(nablacl_operator_apply(op, 1, &rho, 1, &phi) == 0);
  nablacl_operator_destroy(op);

  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof cells, cells, 0, NULL, NULL) == CL_SUCCESS);
  for (int y = 0; y < kWidth; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      const int is_inside = x > 0 && x <= kPoints && y > 0 && y <= kPoints;
      CHECK(fabs(cells[y][x][1] - is_inside * (cells[0][0][0] * spacing * spacing - 2) * cells[y][x][0]) < 1e-13);
    }
  }
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
