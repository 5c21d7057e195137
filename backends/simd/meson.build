# The kernels are compiled once for each instruction set, and the engine picks one at run time.
instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512dq', '-mavx512bw', '-mavx512vl', '-mfma', '-mprefer-vector-width=512'],
  }
endif
simd_kernels = []
foreach name, flags : instruction_sets
  simd_kernels += static_library(
    'crossfft-' + name, 'kernels/table.cpp',
    cpp_args: flags + ['-DCROSSFFT_ISA=' + name, '-ffp-contract=fast'],
    override_options: ['optimization=3', 'unity=off'],  # butterflies must be unrolled in any build
    kwargs: internal_code,
  )
endforeach

simd_kernels += static_library(
  'crossfft-simd',
  'blocks.cpp',
  'bluestein.cpp',
  'column_sweep.cpp',
  'columns.cpp',
  'engine.cpp',
  'four_step.cpp',
  'fuser.cpp',
  'instruction_sets.cpp',
  'planner.cpp',
  'radices.cpp',
  'real_rows.cpp',
  'repack.cpp',
  'row_sweep.cpp',
  'short_rows.cpp',
  'sweeps.cpp',
  'trigonometric.cpp',
  'twiddles.cpp',
  override_options: ['unity=on'],
  kwargs: internal_code,
)
