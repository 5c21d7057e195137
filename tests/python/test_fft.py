"""`crossfft.fft` against `scipy.fft`."""

import inspect

import numpy as np
import pytest
import scipy.fft
from support import CASES, assert_close, noise, one_of, outcome, randoms

import crossfft

FOURIER = [f"{i}{form}fft{n}" for i in ("", "i") for form in ("", "r", "h") for n in ("", "2", "n")]
TRIGONOMETRIC = [f"{i}{name}{n}" for i in ("", "i") for name in ("dct", "dst") for n in ("", "n")]
DTYPES = ["f4", "f8", "c8", "c16", "f2", ">f4", ">c16", "i2", "i8", "u1", "bool"]


def random_view(random, seed):
    """An array as NumPy's users come to hold them."""
    shape = tuple(random.integers(2, 9, one_of(random, 1, 1, 2, 2, 3, 4)))
    x = noise(tuple(2 * n for n in shape), one_of(random, *DTYPES), seed)
    x = x[tuple(one_of(random, slice(n), slice(None, None, 2), slice(n, 0, -1)) for n in shape)]
    record = np.zeros(shape, [("flag", "u1"), ("value", x.dtype)])
    record["value"] = x
    views = (x, x.copy(), x.T, np.broadcast_to(x[:1], shape), record["value"], x.tolist())
    return one_of(random, *views)


def random_arguments(random, name, x):
    rank = np.ndim(x)
    arguments = {"norm": one_of(random, None, "backward", "ortho", "forward")}
    if name[-1] in "2n":
        axes = [int(a) - one_of(random, 0, rank) for a in random.permutation(rank)]
        axes = axes[: random.integers(rank + 1)]
        lengths = [one_of(random, -1, int(random.integers(2, 12))) for _ in axes]
        arguments |= one_of(random, {}, {"axes": axes}, {"s": lengths, "axes": axes})
    else:
        arguments["n"] = one_of(random, None, int(random.integers(2, 20)))
        arguments["axis"] = int(random.integers(-rank, rank))
    if name in TRIGONOMETRIC:
        arguments["type"] = int(random.integers(1, 5))
        # SciPy ignores it for complex arrays.
        arguments["orthogonalize"] = (
            None if np.iscomplexobj(x) else one_of(random, None, True, False)
        )
    return arguments


def test_random_transforms_give_scipys_values_types_and_exceptions(policy):
    for seed, random in randoms(8 * CASES if policy == "cpu" else CASES):
        name, x = one_of(random, *FOURIER, *TRIGONOMETRIC), random_view(random, seed)
        arguments, before = random_arguments(random, name, x), np.array(x)
        wanted, _ = outcome(getattr(scipy.fft, name), np.asarray(x), **arguments)
        found, _ = outcome(getattr(crossfft.fft, name), x, **arguments, policy=policy)
        note = (seed, name, arguments, found)
        if isinstance(wanted, Exception):
            assert isinstance(found, type(wanted)), note
        else:
            assert_close(found, wanted, note, abs(before).max() / 10)
        np.testing.assert_array_equal(x, before)


@pytest.mark.parametrize("name", FOURIER + TRIGONOMETRIC)
def test_signature_is_scipys_with_out_and_policy(name):
    def parameters(module):
        listed = inspect.signature(getattr(module, name)).parameters.values()
        return [(p.name, p.kind, p.default) for p in listed]

    extra = [(added, inspect.Parameter.KEYWORD_ONLY, None) for added in ("out", "policy")]
    assert parameters(crossfft.fft) == parameters(scipy.fft) + extra
    assert getattr(crossfft.fft, name).__doc__


@pytest.mark.parametrize(
    ("name", "shape", "dtype", "arguments"),
    [
        ("fft", (1 << 20,), "c8", {}),
        ("fft", (3, 50001), "f4", {"norm": "ortho"}),
        ("fftn", (30, 7, 101), "f8", {"s": (32, 90), "axes": (2, 0)}),
        ("fft2", (300, 200), "i2", {}),
        ("rfftn", (8, 300, 200), "f4", {"axes": (1, 2)}),
        ("irfftn", (64, 64, 33), "c16", {}),
        ("dctn", (512, 384), "f4", {"norm": "ortho"}),
    ],
)
def test_large_arrays(name, shape, dtype, arguments, policy):
    x = noise(shape, dtype)
    found = getattr(crossfft.fft, name)(x, **arguments, workers=4, policy=policy)
    assert_close(found, getattr(scipy.fft, name)(x, **arguments))


@pytest.mark.parametrize("name", ["fftn", "rfftn", "irfftn", "hfftn", "dctn"])
def test_more_axes_than_a_plan_has(name):
    x = noise((2, 3, 2, 1, 2, 2, 3, 2, 2, 3), "f8" if name == "rfftn" else "c16")
    axes = (9, 0, 1, 6)
    assert_close(getattr(crossfft.fft, name)(x, axes=axes), getattr(scipy.fft, name)(x, axes=axes))


def test_no_axes_transform_nothing():
    x = noise((3, 4), "i4")
    assert crossfft.fft.fftn(x, axes=()) is x
    assert crossfft.fft.dctn(x, axes=[]) is x
    with pytest.raises(ValueError, match="at least 1 axis"):
        crossfft.fft.rfftn(x, axes=())


@pytest.mark.parametrize(("shape", "n"), [((0, 8), None), ((3, 0), 4), ((1,), None)])
def test_arrays_with_little_or_nothing(shape, n):
    x = np.ones(shape, "f4")
    assert_close(crossfft.fft.rfft(x, n), scipy.fft.rfft(x, n))


@pytest.mark.parametrize(
    ("name", "x", "arguments", "error", "words"),
    [
        ("fft", [], {}, ValueError, r"data points \(0\)"),
        ("fft", [1], {"n": -1}, ValueError, r"data points \(-1\)"),
        ("fft", [1], {"n": 2.0}, TypeError, "float"),
        ("fft", 3, {}, IndexError, "axis -1"),
        ("fft", [1], {"norm": "unit"}, ValueError, "unit"),
        ("fft", [1], {"workers": 0}, ValueError, "zero"),
        ("fft", [1], {"policy": "fast"}, ValueError, "policy is 'fast'"),
        ("fft", [1], {"plan": "kept"}, NotImplementedError, "crossfft.Plan"),
        ("fft", np.ones(4, np.longdouble), {}, NotImplementedError, "extended precision"),
        ("fft", ["one"], {}, ValueError, "string"),
        ("fft", [1], {"n": 1 << 45}, MemoryError, "allocate"),
        ("fftn", [[1]], {"axes": (1, -1)}, ValueError, "unique"),
        ("fftn", [[1]], {"s": (2.0, 2.0)}, ValueError, "integers"),
        ("fftn", [[1]], {"s": (2,), "axes": ()}, ValueError, "same length"),
        ("rfft", [1j], {}, TypeError, "real"),
        ("irfft", [1j], {}, ValueError, "data points"),
        ("dct", [1, 2], {"type": 5}, ValueError, "DCT type 5"),
        ("fft", [1, 2], {"out": [0, 0]}, TypeError, "out is a list"),
        ("fft", [1, 2], {"out": np.zeros(2, "c8")}, TypeError, "complex64, but .* complex128"),
        ("fft", [1, 2], {"out": np.zeros(3, "c16")}, ValueError, r"\(3,\), but .* \(2,\)"),
        ("fft", [1, 2], {"out": np.broadcast_to(0j, 2)}, ValueError, "written"),
    ],
)
def test_bad_arguments_are_named(name, x, arguments, error, words):
    with pytest.raises(error, match=words):
        getattr(crossfft.fft, name)(x, **arguments)


@pytest.mark.parametrize("name", ["fft", "ifft2", "dct", "hfft", "ihfft", "irfft", "rfft"])
def test_out_of_any_layout_gets_the_result(name, policy):
    x = noise((6, 10), "f4" if name in ("rfft", "ihfft") else "c8")
    wanted = getattr(scipy.fft, name)(x)
    room = np.zeros((2 * wanted.shape[1], 2 * wanted.shape[0]), wanted.dtype).T
    swapped = np.zeros(wanted.shape, wanted.dtype.newbyteorder())
    for out in (np.zeros_like(wanted), room[::2, ::2], room[::-2, ::-2], swapped):
        assert getattr(crossfft.fft, name)(x, out=out, policy=policy) is out
        assert_close(out.astype(wanted.dtype), wanted)
    assert not room[::2, 1::2].any()


def test_out_may_be_the_input_or_overlap_it(policy):
    data = noise(200, "c16")
    for x, out in [(data[::2],) * 2, (data[:150], data[50:]), (data, data[:]), (data, data[::-1])]:
        wanted = scipy.fft.fft(x)
        assert_close(crossfft.fft.fft(x, out=out, policy=policy), wanted)


def test_only_a_writable_input_is_overwritten():
    x = noise((4, 64), "c8")
    wanted, frozen = scipy.fft.fft(x), x.copy()
    frozen.flags.writeable = False
    assert_close(crossfft.fft.fft(frozen, overwrite_x=True), wanted)
    np.testing.assert_array_equal(frozen, x)
    assert crossfft.fft.fft(x, overwrite_x=True) is x
    assert_close(x, wanted)


def test_as_scipys_backend_it_leaves_what_it_lacks():
    x = noise(48)
    wanted = (np.fft.rfft(x), scipy.fft.fht(x, 0.1, 1), scipy.fft.fft(x.astype(np.longdouble)))
    crossfft.clear_cache()
    with scipy.fft.set_backend(crossfft.fft, only=True):
        assert_close(scipy.fft.rfft(x=x), wanted[0])
        assert crossfft.cache_info().plans == 1
        with pytest.raises(NotImplementedError):
            scipy.fft.fht(x, 0.1, 1)
    scipy.fft.set_global_backend(crossfft.fft)
    try:
        assert_close(scipy.fft.fht(x, 0.1, 1), wanted[1])
        assert_close(scipy.fft.fft(x.astype(np.longdouble)), wanted[2])
    finally:
        scipy.fft.set_global_backend("scipy", try_last=True)


def test_fast_lengths():
    assert [crossfft.fft.next_fast_len(n) for n in (0, 1, 11, 1021, 3375)] == [0, 1, 12, 1024, 3375]
    assert crossfft.fft.next_fast_len(3375, real=True) == 3402
