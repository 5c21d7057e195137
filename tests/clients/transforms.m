% Runs Octave's own tests of what uses FFTW, and prints a line for each.

function report (name, passed, count)
  for i = 1:count
    printf ("%s %s %d\n", merge (i <= passed, "PASSED", "FAILED"), name, i);
  end
end

built_in = fullfile (__octave_config_info__ ("octtestsdir"), "libinterp");
for name = [glob(fullfile (built_in, "*", "fft*-tst"))', {"fftconv", "fftfilt"}]
  [passed, count] = test (name{1}, "quiet", stderr);
  report (name{1}, passed, count);
end

% Octave 7 has none for fftn, so it is compared with the sums that define it.
rand ("seed", 1);
for shape = {[4 6 5], [32 20 18], [3 2 4 5]}
  for imaginary = [0 1]
    x = rand (shape{1}) + imaginary * 1i * rand (shape{1});
    sums = x;
    for n = shape{1}
      sums = (exp (-2i * pi * mod ((0:n-1)' * (0:n-1), n) / n) * reshape (sums, n, [])).';
    end
    near = @(a, b, bound) norm (a(:) - b(:)) <= bound * norm (b(:));
    report (["fftn " mat2str([shape{1} imaginary])], near (fftn (x), sums, 1e-13) + ...
            near (fftn (single (x)), sums, 1e-6) + near (ifftn (fftn (x)), x, 1e-13), 3);
  end
end
