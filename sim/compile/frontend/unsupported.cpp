#include "sim/compile/frontend/unsupported.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridlens {
namespace {

/// Its headers and names are lists of prefixes, separated by spaces.
struct Feature {
    std::string_view title, headers, names, advice;
};

constexpr std::string_view own_kernel =
    "gridlens runs the kernels that you write. Do this step with a kernel or a host "
    "loop of your own, or build the program with nvcc.";
constexpr std::string_view leave_out = "Leave out the code that uses it, or build the program with nvcc.";

constexpr Feature features[] = {
    {"Thrust", "thrust/", "thrust", own_kernel},
    {"CUB", "cub/", "", own_kernel},
    {"cuBLAS", "cublas", "cublas CUBLAS_", own_kernel},
    {"cuFFT", "cufft", "cufft", own_kernel},
    {"cuSPARSE", "cusparse", "cusparse", own_kernel},
    {"cuSOLVER", "cusolver", "cusolver", own_kernel},
    {"cuDNN", "cudnn", "cudnn", own_kernel},
    {"NPP", "npp", "nppi npps", own_kernel},
    {"CUTLASS", "cutlass/ cute/", "", own_kernel},
    {"cuRAND", "curand", "curand", "Make the random numbers on the host, with rand() or <random>, and copy them over."},
    {"libcu++", "cuda/", "", "Use CUDA's own functions, such as atomicAdd and __syncthreads, in its place."},
    {"NCCL", "nccl", "nccl", leave_out},
    {"NVTX", "nvToolsExt nvtx3/", "nvtx",
     "It only labels a profile, so the program runs the same without those lines."},
    {"NVML", "nvml", "nvml", leave_out},
    {"NVRTC", "nvrtc", "nvrtc", leave_out},
    {"MPI", "mpi.h", "MPI_", leave_out},
    {"OpenMP's threads", "", "omp_",
     "Remove the omp_ calls; omp_get_wtime may stay. Lines with #pragma omp are ignored."},
    {"OpenCV", "opencv", "", "Make up the image in main, or read it from a PPM file."},
    {"PyTorch extensions", "torch/ ATen/ c10/", "", "Put the kernel in a file of its own: it needs no main."},
    {"tensor cores (WMMA)", "mma.h", "nvcuda wmma", own_kernel},
    {"8-bit and smaller floats", "cuda_fp8 cuda_fp6 cuda_fp4", "__nv_fp8", "Use __half or float."},
    {"asynchronous copies in kernels", "cuda_pipeline cuda_awbarrier cooperative_groups/memcpy_async",
     "__pipeline_ memcpy_async", "Copy with a plain assignment, then call __syncthreads()."},
    {"thread block clusters", "", "this_cluster cluster_group __cluster_dims__ cudaLaunchKernelEx cudaLaunchConfig_t",
     leave_out},
    {"OpenGL interop", "cuda_gl_interop cudaGL GL/ GLFW/ GLUT/ glad/ helper_gl", "cudaGraphics cudaGL",
     "Copy the image back with cudaMemcpy and write it to a file."},
    {"CUDA graphs", "", "cudaGraph cudaStreamBeginCapture cudaStreamEndCapture cudaStreamCapture cudaKernelNodeParams",
     "Launch the kernels directly, in the graph's order."},
    {"textures and surfaces", "texture_ cuda_texture_ surface_ cuda_surface_ channel_descriptor",
     "texture tex1D tex2D tex3D texCubemap surface surf1D surf2D surf3D cudaTexture cudaSurface cudaBindTexture "
     "cudaUnbindTexture cudaBindSurface cudaCreateTexture cudaDestroyTexture cudaCreateSurface cudaResourceDesc "
     "cudaCreateChannelDesc cudaChannelFormat cudaMallocArray cudaMalloc3DArray cudaFreeArray cudaMemcpyToArray "
     "cudaMemcpy2DToArray",
     "Read the data through a pointer from cudaMalloc in their place."},
    {"memory pools", "", "cudaMemPool cudaMallocFromPool cudaDeviceGetDefaultMemPool",
     "Use cudaMalloc or cudaMallocAsync."},
    {"memory shared between processes", "", "cudaIpc", leave_out},
    {"the driver API (cuInit, cuLaunchKernel, ...)", "",
     "cuInit cuDevice cuCtx cuModule cuMem cuLaunch cuStream cuGetError CUresult CUdevice CUcontext CUmodule "
     "CUfunction",
     "Use the runtime API: cudaMalloc, cudaMemcpy and <<<grid, block>>>."},
};

struct OlderName {
    std::string_view name, replacement;
};

constexpr OlderName older_names[] = {
    {"cudaThreadSynchronize", "cudaDeviceSynchronize"},
    {"cudaThreadExit", "cudaDeviceReset"},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit"},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit"},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
    {"clockRate", "cudaDeviceGetAttribute with cudaDevAttrClockRate"},
    {"memoryClockRate", "cudaDeviceGetAttribute with cudaDevAttrMemoryClockRate"},
    {"kernelExecTimeoutEnabled", "cudaDeviceGetAttribute with cudaDevAttrKernelExecTimeout"},
    {"computeMode", "cudaDeviceGetAttribute with cudaDevAttrComputeMode"},
    {"singleToDoublePrecisionPerfRatio", "cudaDeviceGetAttribute with cudaDevAttrSingleToDoublePrecisionPerfRatio"},
    {"deviceOverlap", "asyncEngineCount"},
    {"__shfl", "__shfl_sync, with a mask of the threads that take part"},
    {"__shfl_up", "__shfl_up_sync, with a mask of the threads that take part"},
    {"__shfl_down", "__shfl_down_sync, with a mask of the threads that take part"},
    {"__shfl_xor", "__shfl_xor_sync, with a mask of the threads that take part"},
    {"__all", "__all_sync, with a mask of the threads that take part"},
    {"__any", "__any_sync, with a mask of the threads that take part"},
    {"__ballot", "__ballot_sync, with a mask of the threads that take part"},
    {"cudaMemPrefetchAsync", "a cudaMemLocation and flags in place of the device's number"},
    {"cudaMemAdvise", "a cudaMemLocation in place of the device's number"},
};

bool starts_with_any(std::string_view text, std::string_view prefixes) {
    while (!prefixes.empty()) {
        const std::string_view prefix = prefixes.substr(0, prefixes.find(' '));
        // A plain word must match whole: `texture_width` is the program's own name.
        const bool is_word = prefix == "texture" || prefix == "surface" || prefix == "thrust";
        if (is_word ? text == prefix : text.starts_with(prefix)) return true;
        prefixes.remove_prefix(std::min(prefix.size() + 1, prefixes.size()));
    }
    return false;
}

std::optional<Remark> find_feature(std::string_view text, std::string_view Feature::* list) {
    for (const Feature& feature : features)
        if (starts_with_any(text, feature.*list))
            return Remark{fmt::format("gridlens does not support {}", feature.title), std::string(feature.advice)};
    return std::nullopt;
}

} // namespace

std::optional<Remark> remark_on_missing_header(std::string_view header) {
    if (starts_with_any(header, "windows.h Windows.h conio.h tchar.h direct.h io.h process.h intrin.h stdafx.h"))
        return Remark{
            fmt::format("{} exists only on Windows", header),
            "gridlens compiles for Linux. Remove the include and the calls that need it; <chrono> has timers."};
    if (starts_with_any(header, "helper_cuda.h helper_functions.h helper_math.h helper_timer.h helper_string.h cutil"))
        return Remark{fmt::format("{} belongs to NVIDIA's code samples, not to CUDA, and was not found", header),
                      "Copy it beside your file, or name the folder that has it with -I."};
    if (header.ends_with("intrin.h"))
        return Remark{"gridlens does not support the CPU's vector intrinsics", "Write that host code as a plain loop."};
    return find_feature(header, &Feature::headers);
}

std::optional<Remark> remark_on_unknown_name(std::string_view name) {
    return find_feature(name, &Feature::names);
}

std::optional<Remark> remark_on_older_name(std::string_view name) {
    for (const OlderName& older : older_names)
        if (older.name == name)
            return Remark{fmt::format("{}{} is from an older CUDA: it runs here, but nvcc 13 refuses it",
                                      name.starts_with("cudaMem") ? "this form of " : "", name),
                          fmt::format("Current code uses {}.", older.replacement)};
    return std::nullopt;
}

} // namespace gridlens
