! The Fortran face of nablacl/fft/fft_c.h. Shapes and strides list the slowest axis first, so a(nx, ny) has the shape
! [ny, nx, 0].
module nablacl_fft
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int), parameter :: NABLACL_SUCCESS = 0, NABLACL_FAILURE = 1, NABLACL_BAD_INPUT = 2
  enum, bind(c)
    enumerator :: NABLACL_FFT_COMPLEX, NABLACL_FFT_REAL
    enumerator :: NABLACL_FFT_DCT1, NABLACL_FFT_DCT2, NABLACL_FFT_DCT3, NABLACL_FFT_DCT4
    enumerator :: NABLACL_FFT_DST1, NABLACL_FFT_DST2, NABLACL_FFT_DST3, NABLACL_FFT_DST4
    enumerator :: NABLACL_FFT_DOUBLE = 0, NABLACL_FFT_SINGLE, NABLACL_FFT_HALF
    enumerator :: NABLACL_FFT_SCALE_BACKWARD = 0, NABLACL_FFT_SCALE_NONE
    enumerator :: NABLACL_FFT_SCALE_ORTHONORMAL, NABLACL_FFT_SCALE_FORWARD
    enumerator :: NABLACL_FFT_AUTO = 0, NABLACL_FFT_VKFFT, NABLACL_FFT_CLFFT, NABLACL_FFT_NATIVE
  end enum

  type, bind(c) :: nablacl_fft_layout
    integer(c_size_t) :: strides(3) = 0, batch_distance = 0
    integer(c_int) :: split = 0
  end type

  type, bind(c) :: nablacl_fft_spec
    integer(c_size_t) :: shape(3) = 0, batch = 0
    integer(c_int) :: kind = 0, precision = 0, scaling = 0, axes = 0
    integer(c_int) :: in_place = 0, overwrite_input = 0, provider = 0, tune = 0
    real(c_double) :: forward_factor = 0, inverse_factor = 0
    type(nablacl_fft_layout) :: signal, spectrum
    type(c_ptr) :: workspace = c_null_ptr
    integer(c_int) :: vkfft(14) = 0
  end type

  type, bind(c) :: nablacl_fft_call
    type(c_ptr) :: queue = c_null_ptr
    integer(c_size_t) :: input_offset = 0, output_offset = 0
    type(c_ptr) :: input_imaginary = c_null_ptr, output_imaginary = c_null_ptr
    integer(c_size_t) :: input_imaginary_offset = 0, output_imaginary_offset = 0, wait_count = 0
    type(c_ptr) :: wait_for = c_null_ptr, done = c_null_ptr
  end type

  ! `modes` points to an array (axes, mode_count), which also lists the slowest axis first.
  type, bind(c) :: nablacl_pruned_spec
    integer(c_size_t) :: shape(3) = 0, mode_count = 0
    type(c_ptr) :: modes = c_null_ptr
    integer(c_size_t) :: batch = 0, band_distance = 0
    integer(c_int) :: real = 0, precision = 0
    type(c_ptr) :: workspace = c_null_ptr
  end type

  abstract interface
    integer(c_int) function pruned_direction(plan, input, output, bands, options) bind(c)
      import
      type(c_ptr), value :: plan, input, output
      integer(c_size_t), value :: bands
      type(nablacl_fft_call), intent(in), optional :: options
    end function
    integer(c_int) function direction(plan, input, output, options) bind(c)
      import
      type(c_ptr), value :: plan, input, output
      type(nablacl_fft_call), intent(in), optional :: options
    end function
  end interface
  procedure(direction), bind(c, name="nablacl_fft_forward") :: nablacl_fft_forward
  procedure(direction), bind(c, name="nablacl_fft_inverse") :: nablacl_fft_inverse
  procedure(pruned_direction), bind(c, name="nablacl_pruned_to_points") :: nablacl_pruned_to_points
  procedure(pruned_direction), bind(c, name="nablacl_pruned_to_modes") :: nablacl_pruned_to_modes

  interface
    integer(c_int) function nablacl_pruned_create(queue, spec, plan) bind(c)
      import
      type(c_ptr), value :: queue
      type(nablacl_pruned_spec), intent(in) :: spec
      type(c_ptr), intent(out) :: plan
    end function
    integer(c_int) function nablacl_pruned_apply_potential(plan, potential, input, output, bands, options) bind(c)
      import
      type(c_ptr), value :: plan, potential, input, output
      integer(c_size_t), value :: bands
      type(nablacl_fft_call), intent(in), optional :: options
    end function
    integer(c_int) function nablacl_pruned_add_density(plan, weights, coefficients, density, bands, options) bind(c)
      import
      type(c_ptr), value :: plan, coefficients, density
      real(c_double), intent(in) :: weights(*)
      integer(c_size_t), value :: bands
      type(nablacl_fft_call), intent(in), optional :: options
    end function
    subroutine nablacl_pruned_destroy(plan) bind(c)
      import
      type(c_ptr), value :: plan
    end subroutine
    integer(c_int) function nablacl_fft_create(queue, spec, plan) bind(c)
      import
      type(c_ptr), value :: queue
      type(nablacl_fft_spec), intent(in) :: spec
      type(c_ptr), intent(out) :: plan
    end function
    subroutine nablacl_fft_destroy(plan) bind(c)
      import
      type(c_ptr), value :: plan
    end subroutine
    type(c_ptr) function nablacl_last_error() bind(c)
      import
    end function
    type(c_ptr) function nablacl_version() bind(c)
      import
    end function
  end interface

contains

  ! The text of a C string, such as nablacl_last_error().
  function nablacl_text(pointer) result(text)
    type(c_ptr), intent(in) :: pointer
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(pointer, letters, [huge(1)])
    text = ""
    do while (letters(len(text) + 1) /= c_null_char)
      text = text // letters(len(text) + 1)
    end do
  end function

end module
