"""Times a small launch on Numba's CUDA simulator, checks it, and prints the seconds for each thread."""

import sys
import time
from typing import Any

import numpy  # type: ignore[import-not-found, unused-ignore]
from numba import cuda, float32  # type: ignore[import-not-found, import-untyped, unused-ignore]


def add(a: Any, b: Any, out: Any, n: int) -> None:
    i = cuda.grid(1)
    if i < n:
        out[i] = a[i] + b[i]


def reduce(a: Any, _b: Any, out: Any, n: int) -> None:
    part = cuda.shared.array(256, float32)
    t, i = cuda.threadIdx.x, cuda.grid(1)
    part[t] = a[i] if i < n else 0
    cuda.syncthreads()
    half = cuda.blockDim.x // 2
    while half > 0:
        if t < half:
            part[t] += part[t + half]
        cuda.syncthreads()
        half //= 2
    if t == 0:
        out[cuda.blockIdx.x] = part[0]


def matmul(a: Any, b: Any, out: Any, n: int) -> None:
    left = cuda.shared.array((16, 16), float32)
    right = cuda.shared.array((16, 16), float32)
    tx, ty = cuda.threadIdx.x, cuda.threadIdx.y
    col, row = cuda.grid(2)
    total = 0.0
    for start in range(0, n, 16):
        left[ty, tx] = a[row * n + start + tx]
        right[ty, tx] = b[(start + ty) * n + col]
        cuda.syncthreads()
        for k in range(16):
            total += left[ty, k] * right[k, tx]
        cuda.syncthreads()
    out[row * n + col] = total


def main(name: str) -> None:
    count = 1024
    a = (numpy.arange(count) % 13).astype("float32")
    b = (numpy.arange(count) % 7).astype("float32")
    out = numpy.zeros(count, "float32")
    kernel, shape, n, expected = {
        "add": (add, (4, 256), count, a + b),
        "reduce": (reduce, (4, 256), count, a.reshape(4, 256).sum(axis=1)),
        "matmul": (matmul, ((2, 2), (16, 16)), 32, (a.reshape(32, 32) @ b.reshape(32, 32)).ravel()),
    }[name]
    start = time.perf_counter()
    cuda.jit(kernel)[shape](a, b, out, n)
    seconds = time.perf_counter() - start
    if not numpy.array_equal(out[: len(expected)], expected):
        sys.exit(f"Numba's {name} is wrong")
    print(seconds / count)


if __name__ == "__main__":
    main(sys.argv[1])
