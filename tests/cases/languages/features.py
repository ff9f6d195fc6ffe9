"""What a course does with Numba, each checked against NumPy."""
import math

import numpy as np
from numba import cuda, float32, int32


@cuda.jit
def number(volume):
    x, y, z = cuda.grid(3)
    if z < volume.shape[0] and y < volume.shape[1] and x < volume.shape[2]:
        volume[z, y, x] = 100 * z + 10 * y + x


@cuda.jit
def transpose(a, out):
    tile = cuda.shared.array((4, 5), dtype=float32)
    x, y = cuda.grid(2)
    tx, ty = cuda.threadIdx.x, cuda.threadIdx.y
    tile[ty, tx] = a[y, x]
    cuda.syncthreads()
    out[cuda.blockIdx.x * 4 + ty, cuda.blockIdx.y * 4 + tx] = tile[tx, ty]


@cuda.jit
def strided(a, n):
    for i in range(cuda.grid(1), n, cuda.gridsize(1)):
        a[i] += 1


@cuda.jit
def warp(out):
    t = cuda.threadIdx.x
    total = t
    step = 16
    while step > 0:
        total += cuda.shfl_down_sync(0xFFFFFFFF, total, step)
        step //= 2
    odd = cuda.ballot_sync(0xFFFFFFFF, t % 2 == 1)
    if cuda.all_sync(0xFFFFFFFF, t < 32) and cuda.laneid == 0:
        out[0] = total
        out[1] = cuda.popc(odd)
        print("sum", total)


@cuda.jit(device=True)
def reversed_sum(i, step):
    digits = cuda.local.array(4, int32)
    for k in range(3, -1, step):
        digits[k] = i + k
    return digits[0] + digits[-1]


@cuda.jit("void(float64[:], complex64[:], float32)")
def arithmetic(out, z, scale):
    i = cuda.grid(1)
    if 0 <= i < out.size:
        x = float(i + 1)
        out[i] = math.floor(math.sqrt(x)) + max(x, 3.0) + math.pow(x, 2) + reversed_sum(i, -1) + math.isnan(x)
        z[i] *= scale


@cuda.jit
def tally(values, counts, largest):
    i = cuda.grid(1)
    cuda.atomic.add(counts, i % 3, 1)
    cuda.atomic.max(largest, 0, values[i])


volume = cuda.device_array((3, 5, 6), np.int32)
number[(2, 2, 1), (4, 4, 4)](volume)
z, y, x = np.indices(volume.shape)
print("volume", np.array_equal(volume.copy_to_host(), 100 * z + 10 * y + x))

a = np.arange(96, dtype=np.float32).reshape(8, 12)
flipped = cuda.device_array((12, 8), np.float32)
transpose[(3, 2), (4, 4)](cuda.to_device(a), flipped)
print("transpose", np.array_equal(flipped.copy_to_host(), a.T))

stream, start, end = cuda.stream(), cuda.event(), cuda.event()
pinned = cuda.pinned_array(20, np.int64)
pinned[:] = 4
ones = cuda.to_device(pinned, stream=stream)
start.record(stream)
strided[2, 16, stream](ones, 20)
end.record(stream)
ones.copy_to_host(pinned, stream=stream)
end.synchronize()
stream.synchronize()
print("stream", (pinned == 5).all(), cuda.event_elapsed_time(start, end) >= 0)

managed = cuda.managed_array(2, np.int64)
warp[1, 32](managed)
cuda.synchronize()
print("warp", managed.tolist())

out, numbers = cuda.device_array(10), cuda.to_device(np.full(10, 1 + 2j, np.complex64))
arithmetic.forall(10)(out, numbers, 2)
x = np.arange(1.0, 11)
expected = np.floor(np.sqrt(x)) + np.maximum(x, 3) + x**2 + 2 * (x - 1) + 3
print("arithmetic", np.allclose(out.copy_to_host(), expected), (numbers.copy_to_host() == 2 + 4j).all())

counts, largest = cuda.to_device(np.zeros(3, np.int32)), cuda.to_device(np.zeros(1, np.float32))
tally[2, 6](cuda.to_device(a.ravel())[10:22], counts, largest)
print("tally", counts.copy_to_host().tolist(), largest[0])
