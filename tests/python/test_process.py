"""The package as a guest in a process: threads, forks, exit, memory and CUDA."""

import os
import subprocess
import sys
import textwrap
import threading

import numpy as np
import pytest
from support import assert_close, noise

import crossfft


def run(program, **environment):
    """What a new interpreter prints. It must end well, and say nothing on stderr."""
    source = "import os, sys, numpy as np, crossfft\n" + textwrap.dedent(program)
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", source]
    options = {"capture_output": True, "text": True, "timeout": 120}
    done = subprocess.run(command, check=False, env=os.environ | environment, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_other_threads_run_during_a_transform():
    x, started, state = noise(1 << 20, "c16"), threading.Event(), []
    out = crossfft.fft.fft(x, workers=1)

    def transform():
        started.set()
        for _ in range(200):
            if not state:
                crossfft.fft.fft(x, workers=1, out=out)
        state.append("finished")

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that the GIL is only ever given up freely
    try:
        (thread := threading.Thread(target=transform)).start()
        started.wait()
        state.append("meanwhile")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert state == ["meanwhile", "finished"]


def test_the_cache_keeps_within_its_limits():
    limits = crossfft.cache_info()[2:]
    try:
        crossfft.set_cache_limit(plans=5)
        for n in range(10, 30):
            assert_close(crossfft.fft.rfft(noise(n)), np.fft.rfft(noise(n)))
        assert crossfft.cache_info().plans == 5
        crossfft.set_cache_limit(100, 1 << 20)
        for n in range(4000, 4030):
            crossfft.signal.welch(noise(n), window=np.ones(n))
        assert 0 < crossfft.cache_info().bytes <= 1 << 20
        crossfft.clear_cache()
        assert crossfft.cache_info()[:2] == (0, 0)
    finally:
        crossfft.set_cache_limit(*limits)


def test_children_of_a_busy_process_transform(policy):
    program = """
        import threading
        x = np.ones(1 << 18, "c8")
        def work():
            while True:
                crossfft.fft.fft(x, workers=2, policy=os.environ["POLICY"])
        crossfft.fft.fft(x, policy=os.environ["POLICY"])
        threading.Thread(target=work, daemon=True).start()
        for _ in range(5):
            if (child := os.fork()) == 0:
                sys.exit(int(crossfft.fft.fft(x, workers=2)[0] != x.size))
            print(os.waitpid(child, 0)[1], end="")
    """
    assert run(program, POLICY=policy) == "00000"


def test_a_child_refuses_a_stream_that_was_in_use():
    program = """
        import threading
        stream, x = crossfft.WelchStream(), np.ones(1 << 20)
        def work():
            while True:
                stream.push(x)
        threading.Thread(target=work, daemon=True).start()
        while child := os.fork():
            if os.waitpid(child, 0)[1]:
                sys.exit()
        try:
            stream.push(x)
        except RuntimeError as error:
            sys.exit(print(error) or 1)
    """
    assert "in use when this process forked" in run(program)


def test_exit_with_plans_and_daemons_alive(policy):
    program = """
        import atexit, threading, time
        plan = crossfft.Plan(4096)
        def work():
            while True:
                plan(crossfft.fft.ifft(np.ones(4096)))
        for _ in range(3):
            threading.Thread(target=work, daemon=True).start()
        atexit.register(lambda: print(plan(np.ones(4096))[0].real))
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.1)  # lets the daemons ask for the GIL while the interpreter ends
        slow = Slow()
        time.sleep(0.1)
    """
    assert run(program, CROSSFFT_POLICY=policy) == "4096.0\n"


def test_importing_and_a_few_calls_load_neither_cuda_nor_other_libraries():
    program = """
        for _ in range(3):
            crossfft.fft.fft(np.ones((64, 1 << 14), "c8"))
            crossfft.signal.spectrogram(np.ones(1 << 20))
        maps = open("/proc/self/maps").read()
        print("libcuda" in maps, {"scipy", "torch", "cupy", "jax"} & set(sys.modules))
    """
    assert run(program) == "False set()\n"


@pytest.mark.gpu
def test_repeated_calls_start_cuda_once_that_pays():
    program = """
        x, calls = np.ones((4, 1000003), "c16"), 0
        while "libcufft" not in open("/proc/self/maps").read() and calls < 200:
            assert abs(crossfft.fft.fft(x, workers=1)[0, 0] - 1000003) < 1e-6
            calls += 1
        print(1 < calls < 200)
    """
    assert run(program) == "True\n"


def test_info_and_a_missing_gpu():
    program = """
        info = crossfft.info()
        print(info.version == crossfft.__version__, info.gpus, info.cores > 0)
        try:
            crossfft.fft.fft([1, 2], policy="gpu")
        except RuntimeError as error:
            print(info.no_gpu_reason in str(error))
    """
    assert run(program, CUDA_VISIBLE_DEVICES="") == "True [] True\nTrue\n"


def test_tuning_reports_progress_and_can_be_stopped(tmp_path):
    def stop(done, what):
        assert 0 <= done <= 1
        raise KeyboardInterrupt(what)

    with pytest.raises(KeyboardInterrupt, match="."):
        crossfft.tune(stop, tmp_path / "profile.json")
    assert not list(tmp_path.iterdir())
