! Reports in TAP, and gives results straight from their definitions.
module checks
  use, intrinsic :: iso_fortran_env, only: sp => real32, dp => real64, int16
  use crossfft
  implicit none

  real(dp), parameter :: pi = 4 * atan(1.0_dp)
  integer, parameter :: r32 = CROSSFFT_REAL_F32, c32 = CROSSFFT_COMPLEX_F32
  integer, parameter :: r64 = CROSSFFT_REAL_F64, c64 = CROSSFFT_COMPLEX_F64

  type(crossfft_options) :: chosen ! they name the backend of this run
  integer :: done = 0, failures = 0, status = 0
  character(300) :: message = ''

contains

  subroutine check(holds, name)
    logical, intent(in) :: holds
    character(*), intent(in) :: name
    done = done + 1
    if (.not. holds) failures = failures + 1
    print '(a, i0, 2a)', trim(merge('ok    ', 'not ok', holds)) // ' ', done, ' - ', name
  end subroutine

  ! After a call with `stat=status, errmsg=message`.
  subroutine refused(words)
    character(*), intent(in) :: words
    call check(status == CROSSFFT_INVALID_ARGUMENT .and. index(message, words) > 0, &
      'refused: ' // words)
    if (index(message, words) == 0) print '(2a)', '# the message was: ', trim(message)
    message = ''
  end subroutine

  elemental logical function tiny_gap(gap)
    real(dp), intent(in) :: gap
    tiny_gap = abs(gap) < 1e-11_dp
  end function

  ! Numbers from -1 to 1 without a pattern.
  function noise(count, seed)
    integer, intent(in) :: count, seed
    real(dp) :: noise(count)
    integer :: i
    noise = [(sin(real(seed + i, dp)**2), i=1, count)]
  end function

  ! The matrix of the first `bins` bins of a transform of `n` points.
  function fourier(bins, n)
    integer, intent(in) :: bins, n
    complex(dp) :: fourier(bins, n)
    integer :: j, k
    fourier = reshape([((exp(cmplx(0, -2 * pi * j * k / n, dp)), k=0, bins - 1), j=0, n - 1)], &
      [bins, n])
  end function

  function hann(n)
    integer, intent(in) :: n
    real(dp) :: hann(n)
    integer :: j
    hann = [(sin(pi * j / n)**2, j=0, n - 1)]
  end function

  ! The (5, segments) bins of a real signal's windowed segments of 8 samples.
  function segment_bins(signal, window, hop) result(bins)
    real(dp), intent(in) :: signal(:), window(8)
    integer, intent(in) :: hop
    complex(dp) :: bins(5, (size(signal) - 8) / hop + 1), matrix(5, 8), segment(8)
    integer :: i
    matrix = fourier(5, 8)
    do i = 1, size(bins, 2)
      segment = window * signal((i - 1) * hop + 1:(i - 1) * hop + 8)
      bins(:, i) = matmul(matrix, segment)
    end do
  end function

  ! conj(X) Y as a one-sided density, for Hann segments of 8 that overlap by half.
  function cross_density(x, y) result(density)
    real(dp), intent(in) :: x(:), y(:)
    complex(dp) :: density(5)
    density = sum(conjg(segment_bins(x, hann(8), 4)) * segment_bins(y, hann(8), 4), dim=2)
    density = density * [1, 2, 2, 2, 1] / (size(x) / 4 - 1) / sum(hann(8)**2)
  end function
end module
