// Scans, a broadcast, votes and a barrier in tiles of two warps, within tiles of four.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
namespace cg = cooperative_groups;

__global__ void check(int* wrong) {
    __shared__ int ranks[256];
    auto half = cg::tiled_partition<128>(cg::this_thread_block());
    auto tile = cg::tiled_partition<64>(half);
    int t = threadIdx.x, rank = tile.thread_rank();
    ranks[t] = t;
    tile.sync();
    int mistakes = ranks[t ^ 63] != (t ^ 63);
    mistakes += cg::inclusive_scan(half, 2) != 2 * (t % 128 + 1);
    mistakes += cg::exclusive_scan(tile, rank) != rank * (rank - 1) / 2;
    mistakes += cg::reduce(half, t, cg::greater<int>()) != (t | 127);
    mistakes += tile.shfl(t, 40) != t - rank + 40;
    mistakes += bool(tile.any(t == 100)) != (t / 64 == 1);
    mistakes += bool(tile.all(t != 100)) == (t / 64 == 1);
    mistakes += tile.meta_group_rank() != t / 64 % 2;
    atomicAdd(wrong, mistakes);
}

int main() {
    int* wrong;
    cudaMallocManaged(&wrong, sizeof(int));
    *wrong = 0;
    check<<<2, 256>>>(wrong);
    cudaDeviceSynchronize();
    printf("%d wrong\n", *wrong);
    cudaFree(wrong);
}
