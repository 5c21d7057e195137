! Recovers a periodic flow's velocity from its vorticity, as a spectral solver does at each step.
! gfortran $(pkg-config --variable=fortran_module crossfft) flow_in_fortran.f90 \
!   $(pkg-config --libs crossfft)
program flow_in_fortran
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use crossfft
  implicit none

  integer, parameter :: nx = 96, ny = 64
  real(dp), parameter :: pi = 4 * atan(1.0_dp)
  real(dp), allocatable :: vorticity(:, :), velocity(:, :, :), exact(:, :, :)
  complex(dp), allocatable :: vorticity_hat(:, :), velocity_hat(:, :, :)
  type(crossfft_plan) :: forward, back
  complex(dp) :: psi_hat
  real(dp) :: x, y, error
  integer :: i, j, kx, ky

  ! The first axis, which is contiguous, is the one that a real transform halves.
  allocate (vorticity(nx, ny), velocity(nx, ny, 2), exact(nx, ny, 2))
  allocate (vorticity_hat(nx / 2 + 1, ny), velocity_hat(nx / 2 + 1, ny, 2))
  call crossfft_plan_create(forward, CROSSFFT_REAL_F64, CROSSFFT_COMPLEX_F64, shape(vorticity))
  ! Both components in one call: the third axis is a batch.
  call crossfft_plan_create(back, CROSSFFT_COMPLEX_F64, CROSSFFT_REAL_F64, shape(velocity), &
    axes=[1, 2])

  ! The stream function is psi = sin(3x) cos(2y) + cos(x - 5y), and (u, v) = (dpsi/dy, -dpsi/dx).
  do j = 1, ny
    do i = 1, nx
      x = 2 * pi * (i - 1) / nx
      y = 2 * pi * (j - 1) / ny
      vorticity(i, j) = 13 * sin(3 * x) * cos(2 * y) + 26 * cos(x - 5 * y)
      exact(i, j, 1) = -2 * sin(3 * x) * sin(2 * y) + 5 * sin(x - 5 * y)
      exact(i, j, 2) = -3 * cos(3 * x) * cos(2 * y) + sin(x - 5 * y)
    end do
  end do

  call forward%execute(vorticity, vorticity_hat)
  do j = 1, ny
    ky = merge(j - 1, j - 1 - ny, j <= ny / 2)
    do i = 1, nx / 2 + 1
      kx = i - 1
      psi_hat = vorticity_hat(i, j) / max(kx**2 + ky**2, 1)
      velocity_hat(i, j, :) = cmplx(0, [ky, -kx], dp) * psi_hat
    end do
  end do
  call back%execute(velocity_hat, velocity)
  call forward%destroy()
  call back%destroy()

  error = maxval(abs(velocity - exact))
  print '("kinetic energy ", f0.4, ", which should be 8.1250")', sum(velocity**2) / (2 * nx * ny)
  print '("largest error of the velocity ", es7.1)', error
  if (.not. error < 1e-12_dp) error stop 1
end program
