#include "sim/describe/gpu_model.h"
#include "tests/support/report.h"

#include <doctest/doctest.h>

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#endif

namespace gridlens::testing {

#if __has_include(<cuda_occupancy.h>)
TEST_CASE("occupancy is what the toolkit's calculator gives") {
    int compared = 0;
    for (const GpuModel& model : gpu_models()) {
        cudaOccDeviceProp device;
        device.computeMajor = model.capability / 10;
        device.computeMinor = model.capability % 10;
        device.maxThreadsPerBlock = 1024;
        device.maxThreadsPerMultiprocessor = model.warps_an_sm * 32;
        device.regsPerBlock = device.regsPerMultiprocessor = registers_an_sm;
        device.warpSize = 32;
        device.sharedMemPerBlock = 48 << 10;
        device.sharedMemPerMultiprocessor = model.shared_an_sm;
        device.numSms = model.sms;
        device.sharedMemPerBlockOptin = model.most_shared_a_block();
        device.reservedSharedMemPerBlock = model.reserved_shared();
        for (const int threads : {1, 32, 33, 96, 100, 160, 256, 384, 700, 1024}) {
            for (const int registers : {8, 24, 32, 33, 41, 64, 65, 100, 168, 255}) {
                for (const int shared : {0, 100, 2049, 6400, 24576, 49152}) {
                    cudaOccFuncAttributes kernel;
                    kernel.maxThreadsPerBlock = 1024;
                    kernel.numRegs = registers;
                    const cudaOccDeviceState state;
                    cudaOccResult theirs{};
                    // An older toolkit does not know the newer GPUs.
                    if (cudaOccMaxActiveBlocksPerMultiprocessor(&theirs, &device, &kernel, &state, threads, shared) !=
                        CUDA_OCC_SUCCESS)
                        continue;
                    INFO(std::string(model.name), " ", threads, " ", registers, " ", shared);
                    const BlockNeeds needs{static_cast<std::uint64_t>(threads), static_cast<std::uint64_t>(shared),
                                           static_cast<std::uint32_t>(registers)};
                    REQUIRE(static_cast<int>(occupancy_of(model, needs).blocks) ==
                            theirs.activeBlocksPerMultiprocessor);
                    ++compared;
                }
            }
        }
    }
    CHECK(compared >= 3600);
}
#endif

TEST_CASE("each resource can be the limit") {
    const GpuModel& t4 = gpu_model_named("t4");
    const auto limited = [&](BlockNeeds needs) {
        return std::pair(occupancy_of(t4, needs).blocks, occupancy_of(t4, needs).limit);
    };
    CHECK(limited({256, 24576}) == std::pair(2U, SmResource::SharedMemory));
    CHECK(limited({256, 0, 128}) == std::pair(2U, SmResource::Registers));
    CHECK(limited({32}) == std::pair(16U, SmResource::Blocks));
    CHECK(limited({768}) == std::pair(1U, SmResource::Warps));
    CHECK(limited({1024, 0, 65}) == std::pair(0U, SmResource::Registers));
}

TEST_CASE("--gpu-model sets the properties, the limits, __CUDA_ARCH__ and the occupancy") {
    const Run run = run_source(R"(#include <cstdio>
__global__ void __launch_bounds__(256) tell() {
#ifdef __CUDA_ARCH__
  if (threadIdx.x == 0) printf("%d ", __CUDA_ARCH__);
#endif
}
int main() {
  tell<<<1, 256, 24576>>>();
  cudaDeviceSynchronize();
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  int by_shared, above_bounds;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&by_shared, tell, 256, 24576);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&above_bounds, tell, 512, 0);
  printf("%d.%d %d %zu %d %d", p.major, p.minor, p.multiProcessorCount, p.sharedMemPerBlockOptin, by_shared, above_bounds);
})",
                               {"--gpu-model", "T4", "--cost", "--registers", "72"});
    CHECK(run.out == "750 7.5 40 65536 2 1");
    CHECK(differences(R"({"gpu_model": "t4", "blocks": 2, "warps": 16, "most_warps": 32, "limit": "shared-memory",
                          "registers": 72, "registers_from": "given"})"_json,
                      run.launch().at("occupancy")) == "");
    const CommandResult unknown = run_gridlens({"run", "any.cu", "--gpu-model", "t5"});
    CHECK(unknown.exit_code == 2);
    CHECK(contains(unknown.err, "t4 (sm_75)"));
}

} // namespace gridlens::testing
