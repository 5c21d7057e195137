"""Answers oracle.cpp with NumPy and SciPy.

A question is a line that holds the tuple (expression, shape of x, x, h). Its answer is a line with
the result's shape, and one with the real and imaginary part of each element.
"""

import ast
import sys
import warnings

import numpy
from scipy import fft, signal


def answer(question: str) -> None:
    expression, shape, x, h = ast.literal_eval(question)
    arrays = {"x": numpy.reshape(x, shape), "h": numpy.array(h)}
    result = eval(expression, {"numpy": numpy, "fft": fft, "signal": signal}, arrays)
    print(*numpy.shape(result))
    print(*numpy.array(result, dtype=complex).ravel().view(float).tolist(), flush=True)


if __name__ == "__main__":
    # SciPy remarks on each short or complex signal.
    warnings.simplefilter("ignore", UserWarning)
    for line in sys.stdin:
        answer(line)
