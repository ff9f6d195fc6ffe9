from layout import TileTensor
from layout.tile_layout import row_major
from layout.tile_tensor import stack_allocation
from max.gpu import block_dim, block_idx, thread_idx
from max.gpu.host import DeviceContext
from max.gpu.primitives.warp import shuffle_down
from max.gpu.sync import barrier

comptime shape = row_major[3, 5]()


def twice(x: Float32) -> Float32:
    return x * 2


def rows(
    a: Pointer[Float32, MutAnyOrigin],
    m: TileTensor[mut=True, DType.float32, type_of(shape), MutAnyOrigin],
    n: Int32,
):
    var tile = stack_allocation[dtype=DType.float32, address_space=AddressSpace.SHARED](row_major[8]())
    var x = thread_idx.x
    var y = thread_idx.y
    if y == 0:
        tile[x] = twice(a[unsafe_offset=x]) + Float32(x)
    barrier()
    if y < 3 and x < Int(n):
        m[y, x] = tile[7 - x] * Float32(y)


def total(result: Pointer[Float32, MutAnyOrigin]):
    var value = Float32(thread_idx.x)
    var step = 16
    while step > 0:
        value += shuffle_down(value, UInt32(step))
        step //= 2
    if thread_idx.x == 0:
        result[unsafe_offset=0] = value


def main() raises:
    var ctx = DeviceContext()
    var a = ctx.enqueue_create_buffer[DType.float32](8)
    var b = ctx.enqueue_create_buffer[DType.float32](15)
    a.enqueue_fill(2)
    ctx.enqueue_function[rows](a, TileTensor(b, shape), Int32(5), grid_dim=1, block_dim=(8, 4))
    with b.map_to_host() as host:
        print(host[5], host[14])
    ctx.enqueue_function[total](a, grid_dim=1, block_dim=32)
    with a.map_to_host() as host:
        print(host[0])
