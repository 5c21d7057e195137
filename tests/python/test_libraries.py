"""Arrays of CuPy, PyTorch and JAX."""

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from support import assert_close, noise

import crossfft


@pytest.mark.parametrize(
    ("name", "dtype", "arguments"),
    [
        ("fft", "c8", {"axis": 0}),
        ("fft", "f2", {"n": 50}),
        ("ifftn", "i4", {}),
        ("rfft2", "f4", {"s": (5, 100)}),
        ("irfftn", "c16", {"axes": (2, 0)}),
        ("hfft", "c8", {}),
        ("ihfft2", "f8", {}),
        ("dctn", "c8", {"type": 3}),
        ("idst", "f4", {"orthogonalize": True}),
        ("fftshift", "f4", {"axes": 1}),
    ],
)
def test_transforms_return_their_kind_of_array(place, name, dtype, arguments):
    values = noise((6, 10, 64), dtype)
    for view in (lambda x: x, lambda x: x[1:, ::2].swapaxes(0, 2)):
        x = place.put(values)
        found = getattr(crossfft.fft, name)(view(x), **arguments)
        assert_close(place.get(found), getattr(scipy.fft, name)(view(values), **arguments))
        np.testing.assert_array_equal(place.get(x), values)


@pytest.mark.parametrize(
    ("name", "shapes", "arguments"),
    [
        ("welch", [(3000, 2)], {"axis": 0, "average": "median"}),
        ("welch", [(900,)], {"noverlap": -7, "return_onesided": False}),
        ("periodogram", [(2, 999)], {"window": "blackman"}),
        ("csd", [(1, 3000), (2, 3000)], {"detrend": lambda part: part / 2}),
        ("coherence", [(3000,), (3000,)], {}),
        ("spectrogram", [(2, 3000)], {"fs": 8}),
        ("spectrogram", [(3000,)], {"mode": "magnitude", "nperseg": 100}),
        ("stft", [(3000,)], {}),
        ("stft", [(2, 3000)], {"boundary": "odd", "detrend": lambda part: part / 2}),
        ("istft", [(33, 20)], {}),
        ("fftconvolve", [(40, 30), (25, 7)], {"mode": "same"}),
        ("oaconvolve", [(40000, 2), (99, 1)], {"axes": 0}),
        ("correlate", [(300,), (41,)], {}),
        ("correlate", [(9, 8), (2, 3)], {"method": "direct", "mode": "valid"}),
        ("hilbert", [(3, 500)], {"N": 600}),
        ("resample", [(500, 2)], {"num": 320, "window": "hann"}),
    ],
)
def test_analyses_return_their_kind_of_array(place, name, shapes, arguments):
    values = [noise(shape, "f4", seed) for seed, shape in enumerate(shapes)]
    found = getattr(crossfft.signal, name)(*map(place.put, values), **arguments)
    wanted = getattr(scipy.signal, name)(*values, **arguments)
    found, wanted = (r if isinstance(r, tuple) else (r,) for r in (found, wanted))
    for ours, theirs in zip(found, wanted, strict=True):
        assert_close(place.get(ours), theirs)


def test_a_list_joins_an_array_on_its_device(place):
    found = crossfft.signal.fftconvolve([1, 2], place.put(np.array([1.0, 0, 3])))
    assert_close(place.get(found), np.array([1.0, 2, 3, 6]))


@pytest.mark.parametrize("policy", ["cpu", "automatic"])
def test_out_and_in_place(place, policy):
    values = noise((8, 32), "c8")
    x, out = place.put(values), place.put(0 * values)
    if place.library == "jax":
        with pytest.raises(ValueError, match="cannot be written"):
            crossfft.fft.fft(x, out=out)
    else:
        assert crossfft.fft.fft(x, out=out, policy=policy) is out
        assert_close(place.get(out), scipy.fft.fft(values))
    found = crossfft.fft.fft(x, overwrite_x=True, policy=policy)
    assert (found is x) == (place.library != "jax")
    assert_close(place.get(found), scipy.fft.fft(values))


def test_gradients_are_refused(torch_place):
    torch, x = torch_place.module, torch_place.put(noise(300))
    with torch.autograd.forward_ad.dual_level():
        for tracked in (x.clone().requires_grad_(), torch.autograd.forward_ad.make_dual(x, x)):
            for function in (crossfft.fft.rfft, crossfft.signal.welch, crossfft.Plan(300)):
                with pytest.raises(ValueError, match="requires a gradient"):
                    function(tracked)


def test_gradients_of_windows_and_trends_are_refused(torch_place):
    x, tracked = torch_place.put(noise(300)), torch_place.put(noise(256)).requires_grad_()
    for function in (crossfft.signal.stft, crossfft.signal.welch):
        for arguments in ({"window": tracked}, {"detrend": lambda part: part * tracked}):
            with pytest.raises(ValueError, match="requires a gradient"):
                function(x, **arguments)


def test_as_scipys_backend_it_returns_numpys_arrays_for_host_memory(place):
    with scipy.fft.set_backend(crossfft.fft):
        found = scipy.fft.rfft(x=place.put(noise(8)))
    assert_close(place.get(found) if place.is_gpu else found, np.fft.rfft(noise(8)))
    assert isinstance(found, np.ndarray) != place.is_gpu


def test_large_integers_correlate_exactly(place):
    a, b = noise(300, "i8") << 24, (noise(50, "i8") << 24) + 1
    found = crossfft.signal.correlate(place.put(a), place.put(b), method="fft")
    assert_close(place.get(found), np.correlate(a, b, "full"))


def test_autograd_notices_an_overwritten_tensor(torch_place):
    x, weight = torch_place.put(noise(8)), torch_place.put(noise(8)).requires_grad_()
    loss = (x * weight).sum()
    crossfft.fft.dct(x, out=x)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_lazy_conjugates_and_short_floats(torch_place):
    values = noise(16, "c8")
    x = torch_place.put(values)
    assert_close(torch_place.get(crossfft.fft.fft(x.conj())), scipy.fft.fft(values.conj()))
    assert_close(torch_place.get(crossfft.fft.rfft(x.conj().imag)), scipy.fft.rfft(-values.imag))
    short = x.real.bfloat16()
    wanted = scipy.fft.rfft(torch_place.get(short.float()))
    assert_close(torch_place.get(crossfft.fft.rfft(short)), wanted)


def test_jax_is_refused_while_it_traces_and_followed_without_doubles(jax_place):
    jax, x = jax_place.module, jax_place.put(np.arange(8, dtype="i4"))
    with pytest.raises(TypeError, match="traced"):
        jax.jit(crossfft.fft.fft)(x)
    assert crossfft.fft.fft(x).dtype == "complex128"
    jax.config.update("jax_enable_x64", False)
    assert_close(np.asarray(crossfft.fft.fft(x)), scipy.fft.fft(np.arange(8, dtype="f4")))


def test_results_of_jax_do_not_share_memory(jax_place):
    results = [crossfft.fft.dct(jax_place.put(np.full(1, value))) for value in (1.0, 2.0)]
    assert [float(result[0]) for result in results] == [2, 4]


def test_jax_is_waited_for(jax_place):
    values = noise((2048, 2048), "f4")
    x = jax_place.put(values)
    for _ in range(20):
        x = x.T[::-1]
    assert_close(jax_place.get(crossfft.fft.rfft(x)), scipy.fft.rfft(values))


@pytest.mark.parametrize("is_default", [True, False])
@pytest.mark.parametrize("name", ["rfft", "welch"])
def test_work_is_queued_on_the_current_stream(stream_place, is_default, name):
    cuda, values = stream_place.module.cuda, noise((64, 1 << 16), "f4")
    if stream_place.library == "torch":
        stream = cuda.default_stream() if is_default else cuda.Stream()
        current, is_done = cuda.stream(stream), stream.query
    else:
        current = stream = cuda.Stream.null if is_default else cuda.Stream(non_blocking=True)
        is_done = lambda: stream.done

    def analyse(fft, signal, x):
        return fft.rfft(x) if name == "rfft" else signal.welch(x)[1]

    source, busy = stream_place.put(values), stream_place.put(np.ones(1 << 28, "f4"))
    with current:
        for _ in range(2):  # the first time plans and allocates, which may wait
            x = source * 0
            stream.synchronize()
            for _ in range(200):
                busy *= 1
            x += source
            found = analyse(crossfft.fft, crossfft.signal, x) * 2
            has_waited = is_done()
            x *= 0
        crossfft.clear_cache()  # while the plan is still needed
        stream.synchronize()
    assert not has_waited
    assert_close(stream_place.get(found), 2 * analyse(scipy.fft, scipy.signal, values))


def test_a_held_plan_is_captured_in_a_graph(stream_place):
    cuda, values = stream_place.module.cuda, noise((4, 1000), "c8")
    x, out = stream_place.put(0 * values), stream_place.put(0 * values)
    plan = crossfft.Plan(values.shape, "c8", axes=1, device=0)
    if stream_place.library == "torch":
        with cuda.graph(graph := cuda.CUDAGraph()):
            plan(x, out)
        replay = graph.replay
    else:
        with cuda.Stream(non_blocking=True) as stream:
            stream.begin_capture()
            plan(x, out)
            replay = stream.end_capture().launch
    x += stream_place.put(values)
    replay()
    assert_close(stream_place.get(out), scipy.fft.fft(values))
