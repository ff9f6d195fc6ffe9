// __half and __nv_bfloat16: rounding modes, atomics and shuffles.
#include <assert.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void count(__half *total, float third)
{
    assert(__half_as_ushort(__float2half_rd(third)) == 0x3555 && __half_as_ushort(__float2half_ru(third)) == 0x3556);
    assert(__hisinf(__float2half(third * 1e6f)) == 1 && __half2float(__float2half_rz(third * 1e6f)) == 65504);
    assert(__bfloat16_as_ushort(__float2bfloat16(third)) == 0x3eab);
    assert(__bfloat162float(__float2bfloat16(256) + __float2bfloat16(1)) == 256);

    __half lane = __int2half_rn(threadIdx.x);
    assert(__half2int_rz(__shfl_xor_sync(~0u, lane, 1)) == (threadIdx.x ^ 1));
    assert(__high2float(h2sqrt(__floats2half2_rn(4, 9))) == 3);
    atomicAdd(total, lane);
}

int main()
{
    __half *total;
    cudaMallocManaged(&total, 4);
    *total = __float2half(0);
    count<<<2, 32>>>(total, 1 / 3.0f);
    return cudaDeviceSynchronize() != cudaSuccess || __half2float(*total) != 992;
}
