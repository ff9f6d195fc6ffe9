#include "sim/compile/frontend/unsupported.h"

#include "sim/compile/frontend/toolchain.h"
#include "sim/text/words.h"

#include <algorithm>

namespace gridlens::ir {
namespace {

/// Its headers and names are lists of prefixes, separated by spaces.
struct Feature {
    const char* title;
    std::string_view headers, names;
    const char* advice;
};

constexpr const char* own_kernel =
    tr_later("gridlens runs the kernels that you write. Do this step with a kernel or a host "
             "loop of your own, or build the program with nvcc.");
constexpr const char* leave_out = tr_later("Leave out the code that uses it, or build the program with nvcc.");

constexpr Feature features[] = {
    {tr_later("this part of cuBLAS"), "cublas", "cublas CUBLAS_",
     tr_later("With cublas_v2.h included, it has gemm, gemv, geam, axpy, dot, scal, nrm2, asum, copy and amax, in "
              "float and double.")},
    {"cuFFT", "cufft", "cufft", own_kernel},
    {"cuSPARSE", "cusparse", "cusparse", own_kernel},
    {"cuSOLVER", "cusolver", "cusolver", own_kernel},
    {"cuDNN", "cudnn", "cudnn", own_kernel},
    {"NPP", "npp", "nppi npps", own_kernel},
    {"CUTLASS", "cutlass/ cute/", "", own_kernel},
    {tr_later("this part of cuRAND"), "curand", "curand CURAND_",
     tr_later("With curand.h or curand_kernel.h included, it has the default generator, and Philox in kernels, with "
              "uniform, normal and log-normal numbers.")},
    {"NCCL", "nccl", "nccl", leave_out},
    {tr_later("this part of NVTX"), "nvToolsExt nvtx3/", "nvtx",
     tr_later("It only labels a profile, so the program runs the same without those lines.")},
    {"NVML", "nvml", "nvml", leave_out},
    {"NVRTC", "nvrtc", "nvrtc", leave_out},
    {"MPI", "mpi.h", "MPI_", leave_out},
    {tr_later("OpenMP's threads"), "", "omp_",
     tr_later("Remove the omp_ calls; omp_get_wtime may stay. Lines with #pragma omp are ignored.")},
    {"OpenCV", "opencv", "", tr_later("Make up the image in main, or read it from a PPM file.")},
    {tr_later("PyTorch extensions"), "torch/ ATen/ c10/", "",
     tr_later("Put the kernel in a file of its own: it needs no main.")},
    {tr_later("tensor cores (WMMA)"), "mma.h", "nvcuda wmma", own_kernel},
    {tr_later("8-bit and smaller floats"), "cuda_fp8 cuda_fp6 cuda_fp4", "__nv_fp8", tr_later("Use __half or float.")},
    {tr_later("the C primitives for pipelines and barriers"), "cuda_pipeline cuda_awbarrier", "__pipeline_ __mbarrier_",
     tr_later("Use cooperative_groups::memcpy_async or cuda::memcpy_async.")},
    {tr_later("thread block clusters"), "",
     "this_cluster cluster_group __cluster_dims__ cudaLaunchAttributeCluster clusterDim", leave_out},
    {tr_later("OpenGL interop"), "cuda_gl_interop cudaGL GL/ GLFW/ GLUT/ glad/ helper_gl",
     "cudaGraphics cudaGL GLuint GLint GLfloat GLenum GLubyte GL_ glut glew glfw",
     tr_later("Copy the image back with cudaMemcpy and write it to a file.")},
    {tr_later("this part of CUDA graphs"), "",
     "cudaGraph cudaStreamBeginCaptureToGraph cudaStreamUpdateCapture cudaUserObject",
     tr_later("Capture the work from streams, or add kernel, copy, memset and host nodes.")},
    {tr_later("mipmaps, resource views and surface references"), "",
     "surface tex1DLod tex2DLod tex3DLod tex1DGrad tex2DGrad tex3DGrad cudaBindSurface cudaMipmapped "
     "cudaMallocMipmapped cudaResViewFormat",
     tr_later("Use a texture object or a surface object over a plain array.")},
    {tr_later("this part of memory pools"), "", "cudaMemPool cudaMallocFromPool cudaDeviceSetMemPool",
     tr_later("Use cudaMalloc or cudaMallocAsync.")},
    {tr_later("memory shared between processes"), "", "cudaIpc", leave_out},
    {tr_later("the driver API (cuInit, cuLaunchKernel, ...)"), "",
     "cuInit cuDevice cuCtx cuModule cuMem cuLaunch cuStream cuGetError CUresult CUdevice CUcontext CUmodule "
     "CUfunction",
     tr_later("Use the runtime API: cudaMalloc, cudaMemcpy and <<<grid, block>>>.")},
};

struct OlderName {
    std::string_view name, replacement;
    const char* advice = tr_later("Current code uses {}.");
};

constexpr const char* ask_attribute = tr_later("Current code uses cudaDeviceGetAttribute with {}.");
constexpr const char* give_mask = tr_later("Current code uses {}, with a mask of the threads that take part.");

constexpr OlderName older_names[] = {
    {"cudaThreadSynchronize", "cudaDeviceSynchronize"},
    {"cudaThreadExit", "cudaDeviceReset"},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit"},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit"},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
    {"clockRate", "cudaDevAttrClockRate", ask_attribute},
    {"memoryClockRate", "cudaDevAttrMemoryClockRate", ask_attribute},
    {"kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout", ask_attribute},
    {"computeMode", "cudaDevAttrComputeMode", ask_attribute},
    {"singleToDoublePrecisionPerfRatio", "cudaDevAttrSingleToDoublePrecisionPerfRatio", ask_attribute},
    {"deviceOverlap", "asyncEngineCount"},
    {"__shfl", "__shfl_sync", give_mask},
    {"__shfl_up", "__shfl_up_sync", give_mask},
    {"__shfl_down", "__shfl_down_sync", give_mask},
    {"__shfl_xor", "__shfl_xor_sync", give_mask},
    {"__all", "__all_sync", give_mask},
    {"__any", "__any_sync", give_mask},
    {"__ballot", "__ballot_sync", give_mask},
    {"cudaBindTexture", "cudaCreateTextureObject"},
    {"cudaBindTexture2D", "cudaCreateTextureObject"},
    {"cudaBindTextureToArray", "cudaCreateTextureObject"},
    {"cudaMemPrefetchAsync", "cudaMemLocation",
     tr_later("Current code uses a {} and flags in place of the device's number.")},
    {"cudaMemAdvise", "cudaMemLocation", tr_later("Current code uses a {} in place of the device's number.")},
};

bool starts_with_any(std::string_view text, std::string_view prefixes) {
    while (!prefixes.empty()) {
        const std::string_view prefix = prefixes.substr(0, prefixes.find(' '));
        // A plain word must match whole: `surface_area` is the program's own name.
        const bool is_word = prefix == "surface";
        if (is_word ? text == prefix : text.starts_with(prefix)) return true;
        prefixes.remove_prefix(std::min(prefix.size() + 1, prefixes.size()));
    }
    return false;
}

std::optional<Remark> find_feature(std::string_view text, std::string_view Feature::* list) {
    for (const Feature& feature : features)
        if (starts_with_any(text, feature.*list))
            return Remark{tr("gridlens does not support {}", tr(feature.title)), tr(feature.advice)};
    return std::nullopt;
}

} // namespace

std::optional<Remark> remark_on_missing_header(std::string_view header) {
    if (starts_with_any(header, "windows.h Windows.h conio.h tchar.h direct.h io.h process.h intrin.h stdafx.h"))
        return Remark{
            tr("{} exists only on Windows", header),
            tr("gridlens compiles for Linux. Remove the include and the calls that need it; <chrono> has timers.")};
    if (starts_with_any(header, "helper_cuda.h helper_functions.h helper_math.h helper_timer.h helper_string.h cutil"))
        return Remark{tr("{} belongs to NVIDIA's code samples, not to CUDA, and was not found", header),
                      tr("Copy it beside your file, or name the folder that has it with -I.")};
    if (starts_with_any(header, "thrust/ cub/ cuda/ nv/")) {
        if (find_cccl_headers().empty())
            return Remark{tr("this copy of gridlens has no Thrust, CUB or libcu++"),
                          tr("Its build could not download them. Run ./run again with a network, or install gridlens "
                             "from a package that was built with one.")};
        return Remark{tr("{} is not part of CCCL 3.0, the Thrust, CUB and libcu++ of CUDA 13", header),
                      tr("Check its name. If it is from an older CUDA, nvcc 13 refuses it too.")};
    }
    if (header.ends_with("intrin.h"))
        return Remark{tr("gridlens does not support the CPU's vector intrinsics after SSE2"),
                      tr("Write that host code as a plain loop.")};
    return find_feature(header, &Feature::headers);
}

std::optional<Remark> remark_on_unknown_name(std::string_view name) {
    return find_feature(name, &Feature::names);
}

std::optional<Remark> remark_on_older_name(std::string_view name) {
    for (const OlderName& older : older_names)
        if (older.name == name)
            return Remark{name.starts_with("cudaMem")
                              ? tr("this form of {} is from an older CUDA: it runs here, but nvcc 13 refuses it", name)
                              : tr("{} is from an older CUDA: it runs here, but nvcc 13 refuses it", name),
                          tr(older.advice, older.replacement)};
    return std::nullopt;
}

} // namespace gridlens::ir
