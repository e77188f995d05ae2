! Transforms a plane wave from Fortran, on an OpenCL queue and buffer of the program's own.
program plane_wave
  use nablacl_fft
  implicit none

  interface
    integer(c_int) function clGetPlatformIDs(most, platform, count) bind(c, name="clGetPlatformIDs")
      import
      integer(c_int), value :: most
      type(c_ptr), intent(out) :: platform
      integer(c_int), intent(out) :: count
    end function
    integer(c_int) function clGetDeviceIDs(platform, types, most, device, count) bind(c, name="clGetDeviceIDs")
      import
      type(c_ptr), value :: platform
      integer(c_int64_t), value :: types
      integer(c_int), value :: most
      type(c_ptr), intent(out) :: device
      integer(c_int), intent(out) :: count
    end function
    type(c_ptr) function clCreateContext(properties, count, device, notify, user, status) bind(c, name="clCreateContext")
      import
      type(c_ptr), value :: properties, notify, user
      integer(c_int), value :: count
      type(c_ptr), intent(in) :: device
      integer(c_int), intent(out) :: status
    end function
    type(c_ptr) function clCreateCommandQueue(context, device, properties, status) bind(c, name="clCreateCommandQueue")
      import
      type(c_ptr), value :: context, device
      integer(c_int64_t), value :: properties
      integer(c_int), intent(out) :: status
    end function
    type(c_ptr) function clCreateBuffer(context, flags, bytes, host, status) bind(c, name="clCreateBuffer")
      import
      type(c_ptr), value :: context, host
      integer(c_int64_t), value :: flags
      integer(c_size_t), value :: bytes
      integer(c_int), intent(out) :: status
    end function
    integer(c_int) function clEnqueueReadBuffer(queue, buffer, blocking, offset, bytes, host, count, wait_for, event) &
        bind(c, name="clEnqueueReadBuffer")
      import
      type(c_ptr), value :: queue, buffer, host, wait_for, event
      integer(c_int), value :: blocking, count
      integer(c_size_t), value :: offset, bytes
    end function
  end interface

  integer, parameter :: nx = 8, ny = 6
  integer(c_int64_t), parameter :: CL_DEVICE_TYPE_DEFAULT = 1, CL_MEM_COPY_HOST_PTR = 32
  real(c_double), parameter :: pi = acos(-1.0_c_double)
  complex(c_double_complex), target :: wave(0:nx - 1, 0:ny - 1), found(0:nx - 1, 0:ny - 1)
  type(c_ptr) :: platform, device, context, queue, buffer, box, plan
  integer(c_int), target :: modes(2, 2) = reshape([-1, 0, 2, 3], [2, 2])
  type(nablacl_fft_spec) :: spec
  integer(c_int) :: status, count
  integer :: x, y

  do concurrent (x = 0:nx - 1, y = 0:ny - 1)
    wave(x, y) = exp(cmplx(0, 2 * pi * (3.0d0 * x / nx + 2.0d0 * y / ny), c_double))
  end do

  if (clGetPlatformIDs(1, platform, count) /= 0) error stop "no OpenCL platform"
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, device, count) /= 0) error stop "no OpenCL device"
  context = clCreateContext(c_null_ptr, 1, device, c_null_ptr, c_null_ptr, status)
  queue = clCreateCommandQueue(context, device, 0_c_int64_t, status)
  buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, c_sizeof(wave), c_loc(wave), status)

  spec%shape = [ny, nx, 0]
  call check(nablacl_fft_create(queue, spec, plan))
  call check(nablacl_fft_forward(plan, buffer, buffer))
  call download()
  print "(3a, 2i2, a, f5.1)", "nablacl ", nablacl_text(nablacl_version()), ": mode", maxloc(abs(found)) - 1, &
    " has amplitude", maxval(abs(found))

  call check(nablacl_fft_inverse(plan, buffer, buffer))
  call download()
  if (.not. maxval(abs(found - wave)) < 1d-14) error stop "the inverse does not give the wave back"
  call nablacl_fft_destroy(plan)

  ! A pruned plan gives only the modes of a list, here in the first two elements of another buffer.
  call check(nablacl_pruned_create(queue, nablacl_pruned_spec([ny, nx, 0], 2, c_loc(modes)), plan))
  box = buffer
  buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, c_sizeof(wave), c_loc(wave), status)
  call check(nablacl_pruned_to_modes(plan, box, buffer, 1_c_size_t))
  call download()
  if (.not. maxval(abs(found(0:1, 0) - [0, 1])) < 1d-14) error stop "the pruned plan gives other coefficients"
  call nablacl_pruned_destroy(plan)

contains

  subroutine check(result)
    integer(c_int), intent(in) :: result
    if (result /= NABLACL_SUCCESS) error stop nablacl_text(nablacl_last_error())
  end subroutine

  subroutine download()
    status = clEnqueueReadBuffer(queue, buffer, 1, 0_c_size_t, c_sizeof(found), c_loc(found), 0, c_null_ptr, c_null_ptr)
  end subroutine

end program
