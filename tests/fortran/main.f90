! Runs the tests on the CPU, or with the argument `gpu` on the GPU. With `stop` it makes an error
! that nothing catches.
program main
  use checks
  use spectral_tests
  use transform_tests
  implicit none
  character(4) :: argument
  type(crossfft_plan) :: plan

  call get_command_argument(1, argument)
  if (argument == 'stop') then
    call crossfft_plan_create(plan, r64, c64, [8], axes=[2])
    stop
  end if
  chosen%policy = merge(CROSSFFT_POLICY_GPU, CROSSFFT_POLICY_CPU, argument == 'gpu')
  if (argument == 'gpu') then
    if (crossfft_gpu_count() == 0) then
      print '(a)', '1..0 # SKIP there is no GPU'
      stop
    end if
  end if

  call test_axes()
  call test_layouts()
  call test_filters()
  call test_device()
  call test_bad_plans()
  call test_bad_arrays()
  call test_welch()
  call test_stft()
  call test_convolution()
  call test_whole_signals()
  call test_streams()
  print '("1..", i0)', done
  if (failures > 0) error stop 1
end program
