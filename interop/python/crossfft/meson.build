python_sources = files(
  '__init__.py',
  '_arrays.py',
  '_convolution.py',
  '_core.pyi',
  '_correlation.py',
  '_libraries.py',
  '_options.py',
  '_plans.py',
  '_problems.py',
  '_resampling.py',
  '_segments.py',
  '_spectra.py',
  '_stft.py',
  '_streams.py',
  '_system.py',
  '_transforms.py',
  'fft.py',
  'py.typed',
  'signal.py',
)
python_package = [python.extension_module(
  '_core',
  link_with: [internals, nanobind],
  subdir: 'crossfft',
  install: get_option('wheel'),
  install_tag: 'python-runtime',
  kwargs: extension,
)]
if get_option('wheel')
  python.install_sources(python_sources, subdir: 'crossfft')
endif

# So that the package can be imported from the build's folder.
foreach source : python_sources
  python_package += fs.copyfile(source)
endforeach
