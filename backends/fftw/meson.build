has_fftw = get_option('fftw') != 'disabled'
if not has_fftw
  sources += files('absent.cpp')
  fftw_system = []
  fftw_summary = 'no FFTW'
  subdir_done()
endif

fftw_system = [dependency('fftw3', version: '>=3.3.9'), dependency('fftw3f', version: '>=3.3.9')]
fftw_libdir = fftw_system[0].get_variable(pkgconfig: 'libdir')
fftw_headers = fftw_system[0].partial_dependency(compile_args: true)
foreach name : ['fftw3_threads', 'fftw3f_threads']
  fftw_system += cpp.find_library(name, dirs: fftw_libdir)
endforeach

# A private copy shares no planner, threads or settings with the host program.
fftw_archives = []
foreach name : ['fftw3_threads', 'fftw3f_threads', 'fftw3', 'fftw3f']
  fftw_archives += fftw_libdir / 'lib' + name + '.a'
endforeach
fftw_is_private = get_option('fftw') != 'shared' and cpp.links(
  '''#include <fftw3.h>
     int start() { return fftw_init_threads() + fftwf_init_threads(); }''',
  args: ['-shared', '-fPIC', '-Wl,--exclude-libs,ALL'] + fftw_archives,
  dependencies: fftw_headers,
  name: 'FFTW\'s archives in a shared library',
)
if get_option('fftw') == 'private' and not fftw_is_private
  error('-Dfftw=private needs position-independent static FFTW archives in ' + fftw_libdir)
endif

if fftw_is_private
  dependencies += fftw_headers
  fftw_wraps = []
  foreach name : ['kernel_malloc', 'rader_tl_find']
    fftw_wraps += '-Wl,--wrap=fftw_@0@,--wrap=fftwf_@0@'.format(name)
  endforeach
  dependencies += declare_dependency(link_args: fftw_archives + fftw_wraps)
else
  dependencies += fftw_system
endif
fftw_summary = fftw_is_private ? 'a private copy of FFTW' : 'FFTW, shared with the program'
defines += '-DCROSSFFT_SHARED_FFTW=@0@'.format(fftw_is_private ? 0 : 1)
sources += files('engine.cpp', 'habits.cpp', 'planner.cpp', 'wisdom.cpp')
