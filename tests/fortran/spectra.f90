! Spectral plans and streams, from Fortran.
module spectral_tests
  use checks
  implicit none
  private
  public :: test_welch, test_stft, test_convolution, test_whole_signals, test_streams

contains

  type(crossfft_welch_settings) function by_eights()
    by_eights = crossfft_welch_settings(segment=8, detrend=CROSSFFT_DETREND_NONE)
  end function

  subroutine test_welch()
    type(crossfft_plan) :: plan
    type(crossfft_welch_settings) :: settings
    type(crossfft_segmentation) :: cut
    real(dp) :: x(40, 2), power(5, 2), window(8), kaiser(2)
    complex(dp) :: response(5)
    x = reshape(noise(80, 2), [40, 2])

    call crossfft_welch_create(plan, r64, shape(x), by_eights(), options=chosen)
    call plan%execute(x, power)
    call plan%destroy()
    call check(all(tiny_gap(abs(power(:, 2) - cross_density(x(:, 2), x(:, 2))))), &
      'Welch''s method runs along the first axis')

    window = 2 + noise(8, 3)
    settings = crossfft_welch_settings(sample_rate=80, overlap=0, detrend=CROSSFFT_DETREND_NONE, &
      scaling=CROSSFFT_SCALING_NONE, average=CROSSFFT_AVERAGE_MAX)
    call settings%set_window(window)
    call crossfft_welch_create(plan, r64, shape(x), settings, in_strides=[2, 1], options=chosen)
    call plan%execute(transpose(x), power)
    cut = plan%segmentation()
    call plan%destroy()
    call check(all(tiny_gap(power(:, 2) - maxval(abs(segment_bins(x(:, 2), window, 8))**2, 2))), &
      'settings and strides have their meanings, and an overlap of 0 is none')
    call check(all(tiny_gap(cut%frequencies - [0, 10, 20, 30, 40])) .and. cut%segments == 5 .and. &
      tiny_gap(cut%time_step - 0.1_dp), 'a plan gives its frequencies and times')

    call crossfft_cross_create(plan, CROSSFFT_RESPONSE_H1, r64, [40], by_eights(), options=chosen)
    call plan%execute(x(:, 1), x(:, 2), response)
    call check(all(tiny_gap(abs(response - &
      cross_density(x(:, 1), x(:, 2)) / cross_density(x(:, 1), x(:, 1))))), &
      'two signals give their response')
    call plan%execute(x(:, 1), x(2:, 2), response, status, message)
    call refused('y holds 39 elements')
    call plan%execute(x(:, 1), response, status, message)
    call refused('y is missing')
    call plan%destroy()

    call crossfft_welch_create(plan, r64, [40], crossfft_welch_settings(segment=0), stat=status, &
      errmsg=message)
    call refused('segment must be at least 1')
    window = crossfft_window_values(CROSSFFT_WINDOW_HANN, 8)
    kaiser = crossfft_window_values(CROSSFFT_WINDOW_KAISER, 2, beta=2.0_dp)
    call check(all(tiny_gap(window - hann(8))) .and. &
      tiny_gap(1 / kaiser(1) - 2.2795853023360673_dp), 'windows have their values')
  end subroutine

  subroutine test_stft()
    type(crossfft_plan) :: plan
    type(crossfft_stft_settings) :: settings
    real(dp) :: x(40), back(40), levels(5, 17)
    complex(dp) :: bins(5, 17), expected(5, 17)
    x = noise(40, 4)
    expected = segment_bins(x, hann(8), 2) / 4
    settings = crossfft_stft_settings(segment=8, hop=2, edges=CROSSFFT_EDGES_NONE)

    call crossfft_stft_create(plan, r64, c64, [40], settings, options=chosen)
    call plan%execute(x, bins)
    call plan%destroy()
    call check(all(tiny_gap(abs(bins - expected))), 'an STFT is (bins, segments)')
    call crossfft_inverse_stft_create(plan, r64, [40], settings, options=chosen)
    call plan%execute(bins, back)
    call check(all(tiny_gap(back(2:) - x(2:))), 'its inverse gives the signal back')
    associate (lost => plan%lost_samples())
      call check(size(lost) == 1 .and. all(lost == 1), 'lost samples count from 1')
    end associate
    call plan%destroy()

    settings%output = CROSSFFT_OUTPUT_DECIBEL
    settings%scaling = CROSSFFT_SCALING_NONE
    settings%decibel_floor = 0
    call crossfft_stft_create(plan, r64, r64, [40], settings, options=chosen)
    call plan%execute(x, levels)
    call plan%destroy()
    call check(all(tiny_gap(levels - max(20 * log10(abs(4 * expected)), 0.0_dp))), &
      'a spectrogram has its floor')
  end subroutine

  subroutine test_convolution()
    type(crossfft_plan) :: plan
    real(dp) :: image(5, 4), kernel(3, 2), matches(3, 3), expected(3, 3), filtered(5, 2)
    integer :: i, j
    image = reshape(noise(20, 5), [5, 4])
    kernel = reshape([1, 2, 3, 0, 0, 10], [3, 2])
    expected = reshape([((sum(kernel * image(i:i + 2, j:j + 1)), i=1, 3), j=1, 3)], [3, 3])

    call crossfft_convolver_create(plan, r64, shape(image), kernel, mode=CROSSFFT_MODE_VALID, &
      correlate=.true., options=chosen)
    call plan%execute(image, matches)
    call plan%destroy()
    call check(all(tiny_gap(matches - expected)), 'a kernel''s shape says which axes it filters')

    call crossfft_convolver_create(plan, r64, [3, 2], kernel, per_channel=.true., options=chosen)
    call plan%execute(spread([1.0_dp, 1.0_dp, 0.0_dp], 2, 2), filtered)
    call plan%destroy()
    call check(all(tiny_gap(pack(filtered, .true.) - [1, 3, 5, 3, 0, 0, 0, 10, 10, 0])), &
      'each channel may have its own kernel')
  end subroutine

  subroutine test_whole_signals()
    type(crossfft_plan) :: plan
    real(dp) :: phase(80), x(40), envelope(40), faster(80)
    complex(dp) :: analytic(40)
    integer :: j
    phase = [(2 * pi * j / 80, j=0, 79)]
    x = cos(phase(::2)) + 3 * cos(9 * phase(::2))

    call crossfft_hilbert_create(plan, r64, [40], options=chosen)
    call plan%execute(x, analytic)
    call plan%destroy()
    call check(all(tiny_gap(aimag(analytic) - sin(phase(::2)) - 3 * sin(9 * phase(::2)))), &
      'cosines have sines as their Hilbert transform')
    call crossfft_envelope_create(plan, r64, [40], 400.0_dp, [60.0_dp, 120.0_dp], options=chosen)
    call plan%execute(x, envelope)
    call plan%destroy()
    call check(all(tiny_gap(envelope - 3)), 'a band''s envelope is that of its tone')
    call crossfft_resampler_create(plan, r64, [40], 80, options=chosen)
    call plan%execute(x, faster)
    call plan%destroy()
    call check(all(tiny_gap(faster - cos(phase) - 3 * cos(9 * phase))), 'tones are resampled')
  end subroutine

  subroutine test_streams()
    type(crossfft_stream) :: stream, inverse
    type(crossfft_spectrum) :: found
    type(crossfft_segmentation) :: cut
    real(dp) :: x(2, 40), out(2, 40), tail(2)
    complex(dp) :: bins(5, 2, 11)
    integer :: first, last, foretold
    x = reshape(noise(80, 6), [2, 40])

    call crossfft_welch_stream_create(stream, r64, 2, by_eights(), chosen)
    call stream%push(x + 1)
    call stream%finish()
    call stream%push(x(:, :13))
    call stream%push(x(:, 14:))
    found = stream%spectrum()
    call check(all(tiny_gap(abs(found%values(:, 2) - cross_density(x(2, :), x(2, :))))) .and. &
      found%segments == 9, 'a stream gives the spectra of the blocks since it finished')
    call stream%push(transpose(x), status, message)
    call refused('its first axis must be the 2 channels')
    call stream%push(real(x, sp), status, message)
    call refused('the block is real(real32)')
    call stream%push(x, out, stat=status, errmsg=message)
    call refused('writes no results')
    call stream%destroy()

    call crossfft_cross_stream_create(stream, r64, by_eights(), chosen)
    call stream%push(x)
    found = stream%relation(CROSSFFT_CSD)
    call stream%destroy()
    call check(all(tiny_gap(abs(found%complex_values(:, 1) - cross_density(x(1, :), x(2, :))))), &
      'a stream of two signals gives their cross-spectrum')

    call crossfft_stft_stream_create(stream, r64, c64, 2, crossfft_stft_settings(segment=8), chosen)
    call crossfft_inverse_stft_stream_create(inverse, r64, 2, crossfft_stft_settings(segment=8))
    foretold = stream%push_size(size(x))
    call stream%push(x, bins, first)
    cut = stream%segmentation()
    call stream%finish(bins(:, :, 11), last)
    call check(first == 100 .and. foretold == 100 .and. last == 10 .and. cut%hop == 4 .and. &
      all(tiny_gap(abs(bins(:, 2, 2:10) - segment_bins(x(2, :), hann(8), 4) / 4))), &
      'a streamed STFT is (bins, channels, segments)')
    call inverse%push(bins, out, first)
    call inverse%finish(out(:, first / 2 + 1:))
    call check(all(tiny_gap(out - x)), 'its inverse gives the blocks back')
    call stream%destroy()
    call inverse%destroy()

    call crossfft_convolver_stream_create(stream, r64, 2, [1.0_dp, -1.0_dp])
    call stream%prepare(40)
    call stream%push(x, out)
    foretold = stream%finish_size()
    call stream%finish(tail)
    call stream%destroy()
    call check(all(tiny_gap(out - x + eoshift(x, -1, dim=2))) .and. foretold == 2 .and. &
      all(tiny_gap(tail + x(:, 40))), 'a prepared stream filters each block at once')
  end subroutine
end module
