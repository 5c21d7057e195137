# The kernels are compiled once for each instruction set, and the engine picks one at run time.
instruction_sets = {'baseline': []}
instruction_set_names = [{'x86_64': 'sse2', 'aarch64': 'neon'}.get(host_machine.cpu_family(), 'generic')]
has_avx = host_machine.cpu_family() == 'x86_64' and get_option('avx')
if has_avx
  instruction_set_names = ['avx512', 'avx2'] + instruction_set_names
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512dq', '-mavx512bw', '-mavx512vl', '-mfma', '-mprefer-vector-width=512'],
  }
endif
# These checks keep a butterfly's arrays out of the registers, and take minutes to compile.
fewer_checks = get_option('b_sanitize').contains('address') ? ['-fno-sanitize=undefined', '-fno-sanitize-address-use-after-scope'] : []
simd = []
foreach name, flags : instruction_sets
  simd += static_library(
    'crossfft-' + name, 'kernels/table.cpp',
    cpp_args: flags + ['-DCROSSFFT_ISA=' + name, '-ffp-contract=fast'] + fewer_checks,
    override_options: ['optimization=3', 'unity=off'],  # butterflies must be unrolled in any build
    kwargs: internal_code,
  )
endforeach

simd += static_library(
  'crossfft-simd',
  'blocks.cpp',
  'columns.cpp',
  'engine.cpp',
  'fuser.cpp',
  'instruction_sets.cpp',
  'radices.cpp',
  'twiddles.cpp',
  'rows/bluestein.cpp',
  'rows/four_step.cpp',
  'rows/planner.cpp',
  'rows/real_rows.cpp',
  'rows/short_rows.cpp',
  'rows/trigonometric.cpp',
  'sweeps/column_sweep.cpp',
  'sweeps/repack.cpp',
  'sweeps/row_sweep.cpp',
  'sweeps/sweeps.cpp',
  cpp_args: ['-DCROSSFFT_HAS_AVX=@0@'.format(has_avx.to_int()), '-DCROSSFFT_BASELINE="@0@"'.format(instruction_set_names[-1])],
  kwargs: internal_code,
)
