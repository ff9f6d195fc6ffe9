#include "cuda/loaded_module.h"

#include <algorithm>
#include <array>

namespace gridlens::gpu {
namespace {

constexpr int oldest_architecture = 60;

void replace_line(std::string& text, const std::string& start, const std::string& rest) {
    const std::size_t at = text.find("\n" + start) + 1;
    text.replace(at, text.find('\n', at) - at, start + rest);
}

/// LLVM writes PTX that suits any GPU. Naming this one, and as new a PTX as its driver reads, lets the user's
/// inline PTX use what they have. PTX 8.1 also lifts the limit on a kernel's parameters from 4 KB to 32 KB.
std::string retargeted(std::string ptx, int architecture) {
    constexpr std::pair<int, const char*> ptx_of_driver[] = {{11080, "7.8"}, {12010, "8.1"}, {12050, "8.5"}};
    for (const auto& [oldest_driver, version] : ptx_of_driver) {
        if (driver().version >= oldest_driver) replace_line(ptx, ".version ", version);
    }
    // Targets past sm_86 came with PTX 7.8. The driver compiles an older target's code for any newer GPU.
    if (driver().version < ptx_of_driver[0].first) architecture = std::min(architecture, 86);
    // Those past sm_90 came with PTX 8.7.
    if (driver().version < 12080) architecture = std::min(architecture, 90);
    if (architecture >= 100) replace_line(ptx, ".version ", "8.7");
    int target = oldest_architecture;
    for (const int known : {61, 70, 75, 80, 86, 89, 90, 100, 120}) target = known <= architecture ? known : target;
    replace_line(ptx, ".target ", fmt::format("sm_{}", target));
    return ptx;
}

std::string explain_refusal(const GpuContext& context, CUresult result, std::string_view log) {
    std::string advice = tr("Check any inline PTX, and that this GPU has the features that the kernels use.");
    if (result == CUDA_ERROR_JIT_COMPILER_NOT_FOUND) {
        advice = tr("The driver's compiler, libnvidia-ptxjitcompiler.so.1, is missing: install the whole driver.");
    } else if (result == CUDA_ERROR_JIT_COMPILATION_DISABLED) {
        advice = tr("Unset CUDA_DISABLE_PTX_JIT: gridlens has the driver compile every kernel.");
    } else if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        advice = tr("Make the __device__ arrays smaller, or close other programs that use the GPU.");
    }
    const std::string said(log.substr(0, log.find('\n')));
    return sentences({tr("The driver could not compile the kernels for {}: {}.", context.name(), describe(result)),
                      said.empty() ? "" : said + ".", or_use_simulator(advice)});
}

} // namespace

GpuContext::GpuContext(std::uint32_t number) {
    int count = 0;
    check(driver().cuDeviceGetCount(&count), failed_while::answering);
    if (number >= static_cast<std::uint32_t>(count)) {
        throw GpuUnavailable(tr("There is no GPU number {}: this machine has {}, numbered from 0.", number, count),
                             tr("gridlens doctor lists them."));
    }
    check(driver().cuDeviceGet(&device_, static_cast<int>(number)), failed_while::answering);
    if (architecture() < oldest_architecture) {
        throw GpuUnavailable(tr("{} is too old: gridlens needs compute capability 6.0.", name()), or_use_simulator(""));
    }
    check(driver().cuDeviceTotalMem(&total_memory_, device_), failed_while::answering);
    if (const CUresult result = driver().cuDevicePrimaryCtxRetain(&context_, device_); result != CUDA_SUCCESS) {
        throw GpuUnavailable(
            tr("{} could not be opened: {}.", name(), describe(result)),
            or_use_simulator(
                tr("Another program may have it to itself, or have filled its memory; nvidia-smi shows which.")));
    }
    enter();
}

int GpuContext::architecture() const {
    return architecture_of(device_);
}

std::optional<int> GpuContext::attribute(int number) const {
    if (number <= 0 || number >= CU_DEVICE_ATTRIBUTE_MAX) return std::nullopt;
    int value = 0;
    // The runtime's attributes have the driver's numbers.
    const CUresult result = driver().cuDeviceGetAttribute(&value, static_cast<CUdevice_attribute>(number), device_);
    return result == CUDA_SUCCESS ? std::optional(value) : std::nullopt;
}

LoadedModule::LoadedModule(const GpuContext& context, const GpuCode& code) {
    std::array<char, 1000> log{};
    std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
    const std::string ptx = retargeted(code.ptx, context.architecture());
    CUmodule module = nullptr;
    const CUresult result =
        driver().cuModuleLoadDataEx(&module, ptx.c_str(), options.size(), options.data(), values.data());
    if (result != CUDA_SUCCESS) throw std::runtime_error(explain_refusal(context, result, log.data()));
    module_.reset(module);
    if (code.resolves) read_literals();
}

void LoadedModule::read_literals() {
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    check(driver().cuModuleGetGlobal(&address, &bytes, module_.get(), gpu_symbols::literals), failed_while::loading);
    const auto words = download(reinterpret_cast<const std::uint64_t*>(address), bytes / sizeof(std::uint64_t));
    for (std::size_t at = 0; words.at(at) != 0; at += 2) literals_.push_back({words[at], words[at] + words[at + 1]});
}

CUfunction LoadedModule::function(std::uint32_t kernel, bool in_detail) const {
    CUfunction function = nullptr;
    check(driver().cuModuleGetFunction(&function, module_.get(), gpu_symbols::entry(kernel, in_detail).c_str()),
          failed_while::loading);
    return function;
}

std::uint64_t LoadedModule::address_of(const std::string& symbol) const {
    CUdeviceptr address = 0;
    check(driver().cuModuleGetGlobal(&address, nullptr, module_.get(), symbol.c_str()), failed_while::loading);
    return address;
}

} // namespace gridlens::gpu
