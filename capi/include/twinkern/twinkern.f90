! This module offers twinkern's tuned SGEMM to Fortran. twinkern/sgemm.h documents each function.
! Compile this file with your program, and link with -ltwinkern_sgemm. Handles are type(c_ptr).
module twinkern
  use, intrinsic :: iso_c_binding
  implicit none
  private

  public :: twinkern_open, twinkern_close, twinkern_device_name, twinkern_last_error
  public :: twinkern_sgemm, twinkern_sgemm_resident, twinkern_synchronize
  public :: twinkern_matrix_create, twinkern_matrix_destroy, twinkern_matrix_set, twinkern_matrix_get

  integer(c_int), parameter, public :: TWINKERN_OK = 0, TWINKERN_INVALID_ARGUMENT = 1, &
    TWINKERN_UNAVAILABLE = 2, TWINKERN_OUT_OF_MEMORY = 3, TWINKERN_FAILED = 4

  interface
    function twinkern_close(context) &
        bind(c, name="twinkern_close") result(status)
      import
      type(c_ptr), value :: context
      integer(c_int) :: status
    end function

    function twinkern_sgemm(context, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc) &
        bind(c, name="twinkern_sgemm") result(status)
      import
      type(c_ptr), value :: context
      character(kind=c_char), value :: transa, transb
      integer(c_int), value :: m, n, k, lda, ldb, ldc
      real(c_float), value :: alpha, beta
      real(c_float), intent(in) :: a(*), b(*)
      real(c_float), intent(inout) :: c(*)
      integer(c_int) :: status
    end function

    function twinkern_matrix_create(context, rows, columns, matrix) &
        bind(c, name="twinkern_matrix_create") result(status)
      import
      type(c_ptr), value :: context
      integer(c_int), value :: rows, columns
      type(c_ptr), intent(out) :: matrix
      integer(c_int) :: status
    end function

    function twinkern_matrix_destroy(matrix) &
        bind(c, name="twinkern_matrix_destroy") result(status)
      import
      type(c_ptr), value :: matrix
      integer(c_int) :: status
    end function

    function twinkern_matrix_set(matrix, values, ld) &
        bind(c, name="twinkern_matrix_set") result(status)
      import
      type(c_ptr), value :: matrix
      real(c_float), intent(in) :: values(*)
      integer(c_int), value :: ld
      integer(c_int) :: status
    end function

    function twinkern_matrix_get(matrix, values, ld) &
        bind(c, name="twinkern_matrix_get") result(status)
      import
      type(c_ptr), value :: matrix
      real(c_float), intent(inout) :: values(*)
      integer(c_int), value :: ld
      integer(c_int) :: status
    end function

    function twinkern_sgemm_resident(transa, transb, alpha, a, b, beta, c) &
        bind(c, name="twinkern_sgemm_resident") result(status)
      import
      character(kind=c_char), value :: transa, transb
      real(c_float), value :: alpha, beta
      type(c_ptr), value :: a, b, c
      integer(c_int) :: status
    end function

    function twinkern_synchronize(context) &
        bind(c, name="twinkern_synchronize") result(status)
      import
      type(c_ptr), value :: context
      integer(c_int) :: status
    end function

    function c_open(api, device, context) &
        bind(c, name="twinkern_open") result(status)
      import
      character(kind=c_char), intent(in) :: api(*), device(*)
      type(c_ptr), intent(out) :: context
      integer(c_int) :: status
    end function

    function c_device_name(context, name) &
        bind(c, name="twinkern_device_name") result(status)
      import
      type(c_ptr), value :: context
      type(c_ptr), intent(out) :: name
      integer(c_int) :: status
    end function

    function c_last_error() bind(c, name="twinkern_last_error") result(text)
      import
      type(c_ptr) :: text
    end function

    function c_length(text) bind(c, name="strlen") result(length)
      import
      type(c_ptr), value :: text
      integer(c_size_t) :: length
    end function
  end interface

contains

  ! A blank `device` selects a GPU, or the CPU where there is no GPU.
  function twinkern_open(api, device, context) result(status)
    character(*), intent(in) :: api, device
    type(c_ptr), intent(out) :: context
    integer(c_int) :: status
    status = c_open(trim(api) // c_null_char, trim(device) // c_null_char, context)
  end function

  function twinkern_device_name(context, name) result(status)
    type(c_ptr), intent(in) :: context
    character(:), allocatable, intent(out) :: name
    integer(c_int) :: status
    type(c_ptr) :: text
    name = ""
    status = c_device_name(context, text)
    if (status == TWINKERN_OK) name = from_c(text)
  end function

  function twinkern_last_error() result(message)
    character(:), allocatable :: message
    message = from_c(c_last_error())
  end function

  function from_c(text) result(copy)
    type(c_ptr), intent(in) :: text
    character(:), allocatable :: copy
    character(kind=c_char), pointer :: letters(:)
    integer :: i
    call c_f_pointer(text, letters, [c_length(text)])
    allocate (character(size(letters)) :: copy)
    do i = 1, size(letters)
      copy(i:i) = letters(i)
    end do
  end function

end module twinkern
