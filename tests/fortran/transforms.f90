! Transforms, filters and memory, from Fortran.
module transform_tests
  use, intrinsic :: iso_c_binding, only: c_loc, c_f_pointer, c_null_ptr
  use checks
  implicit none
  private
  public :: test_axes, test_layouts, test_filters, test_device, test_bad_plans, test_bad_arrays

contains

  function sample() result(u)
    real(dp) :: u(6, 4)
    u = reshape(noise(24, 1), [6, 4])
  end function

  ! The first bins along each axis.
  function spectrum_of(u, rows, columns) result(bins)
    real(dp), intent(in) :: u(:, :)
    integer, intent(in) :: rows, columns
    complex(dp) :: bins(rows, columns), down(rows, size(u, 1)), across(columns, size(u, 2))
    down = fourier(rows, size(u, 1))
    across = fourier(columns, size(u, 2))
    bins = matmul(matmul(down, cmplx(u, kind=dp)), transpose(across))
  end function

  subroutine test_axes()
    type(crossfft_plan) :: plan, inverse
    type(crossfft_decision) :: decision
    real(dp) :: u(6, 4), back(6, 4), cosines(3)
    complex(dp) :: bins(4, 4), across(6, 3), down(6, 4)
    complex(sp) :: cube(6, 1, 4), few(3)
    u = sample()

    call crossfft_plan_create(plan, r64, c64, shape(u), options=chosen)
    call plan%execute(u, bins)
    call check(all(tiny_gap(abs(bins - spectrum_of(u, 4, 4)))), 'the first axis is halved')
    call check(all(plan%output_shape() == [4, 4]) .and. all(plan%input_shape() == [6, 4]) .and. &
      plan%input_size() == 24 .and. plan%output_size() == 16, 'shapes are in Fortran''s order')
    decision = plan%decision()
    call check((decision%backend == CROSSFFT_GPU .eqv. chosen%policy == CROSSFFT_POLICY_GPU) .and. &
      index(decision%reason, 'policy') > 0, 'the options choose the backend')
    call crossfft_plan_inverse(plan, inverse)
    call plan%destroy()
    call inverse%execute(bins, back)
    call inverse%destroy()
    call check(all(tiny_gap(back - u)), 'the inverse gives the signal back')

    call crossfft_plan_create(plan, r64, c64, shape(u), axes=[2, 1], options=chosen)
    call plan%execute(u, across)
    call plan%destroy()
    call check(all(tiny_gap(abs(across - spectrum_of(u, 6, 3)))), 'the first listed axis is halved')

    call crossfft_plan_create(plan, c32, c32, shape(cube), axes=[1], direction=CROSSFFT_INVERSE, &
      norm=CROSSFFT_NORM_NONE, in_place=.true., options=chosen)
    cube(:, 1, :) = cmplx(u, kind=sp)
    call plan%execute(cube)
    call plan%destroy()
    down = matmul(conjg(fourier(6, 6)), cmplx(u, kind=dp))
    call check(all(abs(cube(:, 1, :) - down) < 1e-5), 'a batch of floats is transformed in place')

    call crossfft_plan_create(plan, CROSSFFT_REAL_I16, c32, [4], in_shape=[2], options=chosen)
    call plan%execute([3_int16, 1_int16], few)
    call plan%destroy()
    call check(all(abs(few - [(4, 0), (3, -1), (2, 0)]) < 1e-6), 'int16 samples are zero-padded')

    call crossfft_plan_create(plan, r64, r64, [3], kind=CROSSFFT_DCT1, options=chosen)
    call plan%execute([1.0_dp, 2.0_dp, 4.0_dp], cosines)
    call plan%destroy()
    call check(all(tiny_gap(cosines - [9, -3, 1])), 'a kind makes a DCT')
    call check(crossfft_next_fast_length(997) == 1000, 'the next fast length is found')
  end subroutine

  subroutine test_layouts()
    type(crossfft_plan) :: plan
    real(dp), target :: padded(8, 4), haloed(0:7, 0:5)
    complex(dp) :: wide(8, 4), bins(4, 4), flat(16), expected(4, 4)
    complex(dp), pointer :: in_place(:, :)
    expected = spectrum_of(sample(), 4, 4)
    haloed = 99
    haloed(1:6, 1:4) = sample()

    call crossfft_plan_create(plan, r64, c64, [6, 4], options=chosen)
    wide = 7
    call plan%execute(haloed(1:6, 1:4), wide(8:1:-2, :))
    call check(all(tiny_gap(abs(wide(8:1:-2, :) - expected))) .and. &
      all(tiny_gap(abs(wide(1::2, :) - 7))), 'sections with gaps are read and written')
    call plan%execute(pack(sample(), .true.), flat)
    call check(all(tiny_gap(abs(flat - pack(expected, .true.)))), 'flat arrays serve any shape')
    associate (interior => haloed(1:6, 1:4))
      call plan%execute(interior, bins, stat=status, errmsg=message)
    end associate
    call check(merge(all(tiny_gap(abs(bins - expected))), index(message, 'has gaps') > 0, &
      status == CROSSFFT_OK), 'a section that associate names is read rightly, or refused')
    call plan%execute(reshape(sample(), [2, 12, 1]), bins, stat=status, errmsg=message)
    call refused('has shape [2, 12, 1], but the plan needs [6, 4]')
    call plan%destroy()

    call crossfft_plan_create(plan, r64, c64, [6, 4], in_strides=[1, 8], out_strides=[4, 1], &
      options=chosen)
    padded(:6, :) = sample()
    call plan%execute(padded, bins)
    call plan%destroy()
    call check(all(tiny_gap(abs(transpose(bins) - expected))), 'strides skip rows, and transpose')

    call crossfft_plan_create(plan, r64, c64, [6, 4], in_place=.true., options=chosen)
    call plan%execute(padded)
    call c_f_pointer(c_loc(padded), in_place, [4, 4])
    call check(all(tiny_gap(abs(in_place - expected))), 'in place, the first axis is padded')
    padded(:6, :) = -sample()
    call plan%execute(in_place)
    call check(all(tiny_gap(abs(in_place + expected))), 'that array may have the output''s type')
    call plan%execute(padded(:6, :), stat=status, errmsg=message)
    call refused('the array has shape [6, 4], but the plan needs [8, 4]')
    call plan%destroy()
  end subroutine

  subroutine test_filters()
    type(crossfft_plan) :: plan
    real(dp) :: u(6, 4), out(6, 4)
    real(sp) :: only_the_mean(4, 4)
    complex(dp) :: bins(4, 4), across(4, 4), delay(4, 4), narrow(4, 2)
    u = sample()
    across = fourier(4, 4)
    delay = spread(across(:, 2), 1, 4) ! by one sample along the second axis

    call crossfft_filter_create(plan, r64, shape(u), delay, options=chosen)
    call plan%execute(u, out)
    call check(all(tiny_gap(out - cshift(u, -1, dim=2))), 'a response is in Fortran''s order')
    only_the_mean = 0
    only_the_mean(1, 1) = 1
    call plan%set_response(only_the_mean)
    call plan%execute(u, out)
    call check(all(tiny_gap(out - sum(u) / 24)), 'a filter takes a new response')
    call plan%set_response(reshape(delay, [2, 8]), status, message)
    call refused('the response has shape [2, 8], but the plan needs [4, 4]')
    call plan%destroy()

    narrow = 1
    call crossfft_filter_create(plan, r64, [6, 2], narrow)
    call check(all(plan%response_shape() == [4, 2]), 'a response has the shape of the bins')
    call plan%destroy()
    call crossfft_filter_create(plan, r64, [6, 2], transpose(narrow), stat=status, errmsg=message)
    call refused('the response has shape [2, 4], but the plan needs [4, 2]')

    call crossfft_plan_create(plan, r64, c64, shape(u), in_weights=crossfft_weights(u + 2), &
      out_weights=crossfft_weights(delay), options=chosen)
    call plan%execute(u, bins)
    call plan%destroy()
    call check(all(tiny_gap(abs(bins - delay * spectrum_of(u * (u + 2), 4, 4)))), &
      'weights multiply each side')
    call crossfft_plan_create(plan, r64, c64, [4, 6], in_weights=crossfft_weights(u), &
      stat=status, errmsg=message)
    call refused('in_weights has shape [6, 4], but the plan needs [4, 6]')
  end subroutine

  ! Without a GPU, the buffers are in host memory.
  subroutine test_device()
    type(crossfft_plan) :: plan
    type(crossfft_buffer) :: signal, spectrum
    type(crossfft_view) :: same
    complex(dp), target :: bins(4, 4), queued(4, 4)
    real(sp) :: wrong(32)
    integer :: memory
    memory = merge(CROSSFFT_DEVICE, CROSSFFT_HOST, chosen%policy == CROSSFFT_POLICY_GPU)
    call crossfft_buffer_create(signal, r64, [6, 4], memory)
    call crossfft_buffer_create(spectrum, c64, [4, 4], memory)
    call crossfft_plan_create(plan, r64, c64, [6, 4], &
      options=crossfft_options(policy=chosen%policy, memory=memory))
    call crossfft_copy(sample(), signal)
    if (memory == CROSSFFT_DEVICE) then
      same = crossfft_on_device(signal%address, r64, [6, 4])
      call plan%execute(same, spectrum, stream=c_null_ptr)
      call crossfft_copy(spectrum, crossfft_on_host(c_loc(queued), c64, [4, 4]), c_null_ptr)
    else
      call plan%execute(signal, spectrum)
      call plan%execute(signal, crossfft_on_host(c_loc(queued), c64, [4, 4]))
    end if
    call crossfft_copy(spectrum, bins)
    call plan%check()
    call check(all(tiny_gap(abs(bins - spectrum_of(sample(), 4, 4)))) .and. &
      all(tiny_gap(abs(queued - bins))), 'buffers and addresses are transformed where they lie')

    call plan%execute(spectrum, spectrum, stat=status, errmsg=message)
    call refused('the input is complex(real64), but must be real(real64)')
    call crossfft_copy(signal, wrong, status, message)
    call refused('the destination is real(real32), but must be real(real64)')
    call plan%destroy()
    call signal%destroy()
    call spectrum%destroy()
    call crossfft_buffer_create(signal, r64, [6, -4], CROSSFFT_HOST, stat=status, errmsg=message)
    call refused('shape is [6, -4]')
    call crossfft_buffer_create(signal, r64, [6], CROSSFFT_DEVICE, device=99, stat=status)
    call check(status == CROSSFFT_NO_DEVICE, 'stat is the library''s status')
  end subroutine

  subroutine test_bad_plans()
    type(crossfft_plan) :: plan
    real(dp) :: u(6, 4)
    call crossfft_plan_create(plan, r64, c64, [6, 4], axes=[0], stat=status, errmsg=message)
    call refused('axes is [0], but must list axes from 1 to 2')
    call crossfft_plan_create(plan, r64, c64, [6, 4], axes=[2, 2], stat=status, errmsg=message)
    call refused('each at most once')
    call crossfft_plan_create(plan, r64, c64, [6, 0], stat=status, errmsg=message)
    call refused('in C''s order')
    call crossfft_plan_create(plan, r32, c64, [6, 4], stat=status, errmsg=message)
    call refused('differ in precision')
    call plan%execute(u, stat=status, errmsg=message)
    call refused('the plan has not been made')
  end subroutine

  subroutine test_bad_arrays()
    type(crossfft_plan) :: plan
    real(dp) :: u(6, 4)
    complex(dp) :: bins(4, 4), whole(6, 4), flat(15)
    complex(sp) :: single(4, 4)
    u = sample()
    call crossfft_plan_create(plan, r64, c64, [6, 4], options=chosen)
    call plan%execute(transpose(u), bins, status, message)
    call refused('the input has shape [4, 6], but the plan needs [6, 4]')
    call plan%execute(u, whole, status, message)
    call refused('the output has shape [6, 4], but the plan needs [4, 4]')
    call plan%execute(u, flat, status, message)
    call refused('the output holds 15 elements, but the plan needs 16')
    call plan%execute(real(u, sp), single, status, message)
    call refused('the input is real(real32), but must be real(real64)')
    call plan%execute(u, u + 1, bins, status, message)
    call refused('no pair of signals')
    message = 'untouched'
    call plan%execute(u, bins, status, message)
    call check(status == CROSSFFT_OK .and. message == 'untouched', 'success leaves errmsg alone')
    call plan%destroy()
  end subroutine
end module
