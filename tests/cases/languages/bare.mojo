from max.gpu import block_dim, block_idx, thread_idx


def add_kernel(
    a: Pointer[Float32, MutAnyOrigin],
    b: Pointer[Float32, MutAnyOrigin],
    result: Pointer[Float32, MutAnyOrigin],
    n: Int32,
):
    var i = block_idx.x * block_dim.x + thread_idx.x
    if i < Int(n):
        result[unsafe_offset=i] = a[unsafe_offset=i] + b[unsafe_offset=i]
