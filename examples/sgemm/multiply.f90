! One product by the thunking call and by the resident one, each checked against matmul and timed:
!   multiply_fortran [cuda|opencl [SIZE [DEVICE]]]
program multiply
  use, intrinsic :: iso_c_binding, only: c_int, c_ptr
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, real64
  use twinkern
  implicit none

  integer, parameter :: calls = 5
  character(256) :: api = "cuda", word = "300", device = ""
  character(:), allocatable :: name
  real, allocatable :: a(:, :), b(:, :), c(:, :)
  real(real64), allocatable :: expected(:, :)
  type(c_ptr) :: context, device_a, device_b, device_c
  integer :: n, i, status
  real(real64) :: start

  if (command_argument_count() >= 1) call get_command_argument(1, api)
  if (command_argument_count() >= 2) call get_command_argument(2, word)
  if (command_argument_count() >= 3) call get_command_argument(3, device)
  read (word, *, iostat=status) n
  if (status /= 0) n = 0
  if (n < 1) call quit("the size must be a whole number from 1")

  allocate (a(n, n), b(n, n), c(n, n))
  call random_number(a)
  call random_number(b)
  a = 2 * a - 1
  b = 2 * b - 1
  expected = matmul(real(a, real64), real(b, real64))

  call check(twinkern_open(api, device, context))
  call check(twinkern_device_name(context, name))
  print '(a, ": ", a, ", size ", i0)', trim(api), name, n

  ! Call 0 compiles the kernels or allocates their scratch, and is not timed.
  start = 0
  do i = 0, calls
    if (i == 1) start = now()
    call check(twinkern_sgemm(context, 'N', 'N', n, n, n, 1.0, a, n, b, n, 0.0, c, n))
  end do
  call report("thunking", now() - start)

  call check(twinkern_matrix_create(context, n, n, device_a))
  call check(twinkern_matrix_create(context, n, n, device_b))
  call check(twinkern_matrix_create(context, n, n, device_c))
  call check(twinkern_matrix_set(device_a, a, n))
  call check(twinkern_matrix_set(device_b, b, n))
  do i = 0, calls
    if (i == 1) start = now()
    call check(twinkern_sgemm_resident('N', 'N', 1.0, device_a, device_b, 0.0, device_c))
    call check(twinkern_synchronize(context))
  end do
  start = now() - start
  c = 0
  call check(twinkern_matrix_get(device_c, c, n))
  call report("resident", start)
  call check(twinkern_close(context))

contains

  function now() result(seconds)
    real(real64) :: seconds
    integer(int64) :: ticks, rate
    call system_clock(ticks, rate)
    seconds = real(ticks, real64) / real(rate, real64)
  end function

  subroutine report(how, seconds)
    character(*), intent(in) :: how
    real(real64), intent(in) :: seconds
    if (.not. all(abs(c - expected) <= 4 * n * epsilon(1.0))) call quit(how // " gave a wrong product")
    print '(a, ": right, ", f10.3, " ms a call")', how, 1000 * seconds / calls
  end subroutine

  subroutine check(code)
    integer(c_int), intent(in) :: code
    if (code /= TWINKERN_OK) call quit(twinkern_last_error())
  end subroutine

  subroutine quit(message)
    character(*), intent(in) :: message
    write (error_unit, '("multiply: ", a)') message
    stop 1
  end subroutine

end program multiply
