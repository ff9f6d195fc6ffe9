from layout import TileTensor
from layout.tile_layout import row_major
from layout.tile_tensor import stack_allocation
from max.gpu import block_dim, block_idx, grid_dim, thread_idx
from max.gpu.host import DeviceContext

comptime shape = row_major[3, 5]()
comptime Matrix = TileTensor[mut=True, DType.float32, type_of(shape), MutAnyOrigin]
comptime Floats = Pointer[Float32, MutAnyOrigin]


def strided(a: Floats, n: Int32):
    var first = block_idx.x * block_dim.x + thread_idx.x
    for i in range(first, Int(n), block_dim.x * grid_dim.x):
        a[unsafe_offset=i] = 1


def square(a: Floats, n: Int32):
    var x = thread_idx.x
    var y = thread_idx.y
    var size = Int(n)
    if x < size and y < size:
        a[unsafe_offset = y * size + x] = 2


def outside(a: Floats, n: Int32):
    var x = thread_idx.x
    var y = thread_idx.y
    var size = Int(n)
    if x >= size or y >= size:
        return
    a[unsafe_offset = y * size + x] = 3


def fixed(m: Matrix):
    var x = thread_idx.x
    var y = thread_idx.y
    if y < 3 and x < 5:
        m[y, x] = 4


def rows[width: Int](m: Matrix):
    var tile = stack_allocation[dtype=DType.float32, address_space=AddressSpace.SHARED](row_major[3, 2]())
    tile[thread_idx.x, 1] = 5
    for column in range(width):
        m[thread_idx.x, column] = tile[thread_idx.x, 1]


def main() raises:
    var ctx = DeviceContext()
    var a = ctx.enqueue_create_buffer[DType.float32](9)
    var b = ctx.enqueue_create_buffer[DType.float32](15)
    ctx.enqueue_function[strided](a, Int32(9), grid_dim=3, block_dim=4)
    ctx.enqueue_function[square](a, Int32(3), grid_dim=1, block_dim=(4, 4))
    ctx.enqueue_function[outside](a, Int32(3), grid_dim=1, block_dim=(4, 4))
    ctx.enqueue_function[fixed](TileTensor(b, shape), grid_dim=1, block_dim=(8, 4))
    ctx.enqueue_function[rows[5]](TileTensor(b, shape), grid_dim=1, block_dim=3)
    with a.map_to_host() as first, b.map_to_host() as second:
        print(first[8], second[14])
