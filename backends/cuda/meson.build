# Meson's CUDA language does not track headers, so nvcc runs as a custom target.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
has_cuda = false
if nvcc.found()
  nvcc_release = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
  # nvcc names its own toolkit, wherever a link to it lies. Debian's is in the system's folders.
  nvcc_steps = run_command(nvcc, '--dryrun', '-x', 'cu', '-E', '/dev/null', check: false).stderr()
  cuda_root = nvcc_steps.contains('#$ TOP=') ? nvcc_steps.split('#$ TOP=')[1].split('\n')[0] : '/usr'
  cuda_libdir = '/usr/lib'
  cuda_includes = []
  foreach folder : [cuda_root, cuda_root / 'targets' / host_machine.cpu_family() + '-linux']
    foreach lib : ['lib', 'lib64']
      if fs.is_file(folder / lib / 'libcudart_static.a')
        cuda_libdir = folder / lib
        cuda_includes = ['-isystem', folder / 'include']
      endif
    endforeach
  endforeach
  cudart = cpp.find_library('cudart_static', dirs: cuda_libdir, required: get_option('cuda'))
  has_cuda = get_option('cuda').require(
    nvcc_release.version_compare('>=12') and cudart.found() and cpp.has_header('cufftXt.h', args: cuda_includes),
    error_message: 'needs a CUDA toolkit of release 12 or later, with cuFFT',
  ).allowed()
endif

sources += files('cufft_habits.cpp', 'fused/steps.cpp')
if not has_cuda
  sources += files('absent.cpp')
  subdir_done()
endif

cuda_runtime = declare_dependency(
  compile_args: cuda_includes,
  dependencies: [cudart, dependency('dl'), cpp.find_library('rt')],
)
dependencies += cuda_runtime
defines += '-DCROSSFFT_CUDA_LIBDIR="@0@"'.format(cuda_libdir)
sources += files('context.cpp', 'device.cpp', 'fft.cpp', 'libraries.cpp', 'platform.cpp', 'status.cpp')

# CUDA 12.8 and 12.9 warn of the oldest GPUs that all-major names.
architectures = ['-arch=' + get_option('gpu_arch'), '-Wno-deprecated-gpu-targets']
if get_option('gpu_arch') == 'all-major'
  # A Jetson Orin cannot run the code for sm_80, and all-major has PTX only for the newest.
  oldest = run_command(nvcc, '--list-gpu-arch', check: true).stdout().split()[0]
  architectures += '-gencode=arch=@0@,code=@0@'.format(oldest)
endif

nvcc_command = [
  nvcc, '-std=c++20', '-O3', '--expt-relaxed-constexpr', architectures,
  '-Xcompiler=-fPIC,-fvisibility=hidden', get_option('werror') ? ['-Werror=all-warnings'] : [],
  '-I' + meson.project_source_root(), '-I' + meson.project_source_root() / 'api',
  '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
]
foreach name : ['frames', 'fused/launch', 'medians', 'remap', 'rows']
  sources += custom_target(input: name + '.cu', output: '@BASENAME@.o', depfile: '@BASENAME@.d', command: nvcc_command)
endforeach
