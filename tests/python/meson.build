if not has_python
  test('python', find_program('sh'), args: ['-c', 'echo "1..0 # SKIP the package is not built"'], protocol: 'tap', suite: 'python')
  subdir_done()
endif

with_package = settings + {
  'PYTHONPATH': meson.project_build_root() / 'interop/python',
  'PYTHONDONTWRITEBYTECODE': '1',
}
in_python = {'depends': python_package, 'env': with_package, 'timeout': 900}
pytest = ['-m', 'pytest', '-p', 'no:terminal', '-p', 'no:cacheprovider', '-s', meson.current_source_dir()]

test('python', python, args: pytest + ['-m', 'not gpu'], protocol: 'tap', suite: 'python', kwargs: in_python)
test(
  'python-gpu', python, args: pytest + ['-m', 'gpu'],
  protocol: 'tap', suite: ['python', 'gpu'], is_parallel: false, kwargs: in_python,
)
# Some of SciPy's tests hang on the last bit, so they get the one arithmetic that every machine has.
alike = in_python + {'env': with_package + {'CROSSFFT_ENGINE': 'simd', 'CROSSFFT_ISA': instruction_set_names[-1]}}
foreach module : ['fft', 'signal']
  test('scipy-' + module + '-suite', python, args: [files('scipy_suite.py'), module], suite: ['python', 'slow'], kwargs: alike)
endforeach
