// Reductions and scans over tiles and coalesced groups, partitions, and a barrier across the whole grid.
#include <assert.h>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

__global__ void collectives()
{
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    auto tile = cg::tiled_partition<8>(warp);
    int lane = warp.thread_rank(), rank = tile.thread_rank();
    assert(cg::reduce(warp, lane, cg::plus<int>()) == 496);
    assert(cg::reduce(tile, float(lane), cg::greater<float>()) == (lane | 7));
    assert(cg::inclusive_scan(tile, 2) == 2 * rank + 2 && cg::exclusive_scan(warp, 1) == lane);
    assert(tile.shfl_up(make_int3(0, 0, rank), 1).z == max(rank - 1, 0));
    assert(tile.match_any(rank % 2) == (rank % 2 ? 0xaau : 0x55u));

    cg::coalesced_group third = cg::labeled_partition(warp, lane % 3);
    assert(third.thread_rank() == lane / 3 && third.size() == (lane % 3 == 2 ? 10 : 11));
    assert(third.shfl(lane, 1) == 3 + lane % 3 && third.ballot(lane < 6) == 3);
    assert(cg::reduce(third, 1, cg::plus<int>()) == third.size());
    assert(__reduce_add_sync(~0u, lane) == 496 && __reduce_min_sync(~0u, lane - 5) == -5);
}

__global__ void rotate(int *values)
{
    cg::grid_group grid = cg::this_grid();
    int i = grid.thread_rank(), n = grid.size();
    values[i] = i;
    for (int round = 0; round < 2; round++) {
        grid.sync();
        int next = values[(i + 40) % n];
        grid.sync();
        values[i] = next;
    }
    assert(values[i] == (i + 80) % n);
}

int main()
{
    int *values;
    cudaMalloc(&values, 4 * 32 * sizeof(int));
    collectives<<<2, 64>>>();
    void *arguments[] = {&values};
    cudaLaunchCooperativeKernel((void *)rotate, 4, 32, arguments);
    return cudaDeviceSynchronize() != cudaSuccess;
}
