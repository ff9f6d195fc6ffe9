# Lesson: Add and multiply, in Mojo
# Look: Four blocks of 256 make 1,024
#   threads for 1,000 elements. In both
#   kernels the guard stops the last 24.
# Try: Change n to 1025, and count again.
from max.gpu import (
    block_dim, block_idx, thread_idx)
from max.gpu.host import DeviceContext

comptime Floats = Pointer[
    Float32, MutAnyOrigin]


def add(
    a: Floats, b: Floats, c: Floats, n: Int32
):
    var i = (block_idx.x * block_dim.x
             + thread_idx.x)
    if i < Int(n):
        c[unsafe_offset=i] = (
            a[unsafe_offset=i]
            + b[unsafe_offset=i])


def multiply(
    a: Floats, b: Floats, c: Floats, n: Int32
):
    var i = (block_idx.x * block_dim.x
             + thread_idx.x)
    if i < Int(n):
        c[unsafe_offset=i] = (
            a[unsafe_offset=i]
            * b[unsafe_offset=i])


def main() raises:
    comptime f32 = DType.float32
    var n = 1000
    var ctx = DeviceContext()
    var a = ctx.enqueue_create_buffer[f32](n)
    var b = ctx.enqueue_create_buffer[f32](n)
    var c = ctx.enqueue_create_buffer[f32](n)
    with a.map_to_host() as host:
        for i in range(n):
            host[i] = Float32(i)
    b.enqueue_fill(2)

    var blocks = (n + 255) // 256
    ctx.enqueue_function[add](
        a, b, c, Int32(n),
        grid_dim=blocks, block_dim=256)
    with c.map_to_host() as host:
        print("sum:", host[n - 1])
    ctx.enqueue_function[multiply](
        a, b, c, Int32(n),
        grid_dim=blocks, block_dim=256)
    with c.map_to_host() as host:
        print("product:", host[n - 1])
