#include "cuda/loaded_module.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace gridlens {
namespace {

constexpr int oldest_architecture = 60;

int architecture_of(const GpuContext& context) {
    return 10 * context.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR).value_or(0) +
           context.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR).value_or(0);
}

void replace_line(std::string& text, const std::string& start, const std::string& rest) {
    const std::size_t at = text.find("\n" + start) + 1;
    text.replace(at, text.find('\n', at) - at, start + rest);
}

/// The code was made before any GPU was known. Naming this one lets the user's inline PTX use what it has.
std::string retargeted(std::string ptx, int architecture) {
    int target = oldest_architecture;
    for (const int known : {70, 75, 80, 86, 89, 90}) target = known <= architecture ? known : target;
    replace_line(ptx, ".target ", fmt::format("sm_{}", target));
    if (target >= 89) replace_line(ptx, ".version ", "7.8");
    return ptx;
}

} // namespace

GpuContext::GpuContext(std::uint32_t number) {
    int count = 0;
    check(driver().cuDeviceGetCount(&count), "being counted");
    if (number >= static_cast<std::uint32_t>(count)) {
        throw GpuUnavailable(
            fmt::format("There is no GPU number {}: this machine has {}, numbered from 0.", number, count),
            "gridlens doctor lists them.");
    }
    check(driver().cuDeviceGet(&device_, static_cast<int>(number)), "being looked up");
    if (architecture_of(*this) < oldest_architecture) {
        throw GpuUnavailable(name() + " is too old: gridlens needs compute capability 6.0.",
                             "The simulator (--device cpu) needs no GPU.");
    }
    check(driver().cuDeviceTotalMem(&total_memory_, device_), "telling its size");
    check(driver().cuDevicePrimaryCtxRetain(&context_, device_), "starting");
    enter();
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
    const std::string ptx = retargeted(code.ptx, architecture_of(context));
    CUmodule module = nullptr;
    const CUresult result =
        driver().cuModuleLoadDataEx(&module, ptx.c_str(), options.size(), options.data(), values.data());
    if (result != CUDA_SUCCESS) {
        const std::string_view said = log.data();
        throw std::runtime_error(
            fmt::format("The driver could not compile the kernels for {}: {}. {}{}Check any inline PTX, "
                        "or run on the simulator (--device cpu).",
                        context.name(), describe(result), said.substr(0, said.find('\n')), said.empty() ? "" : ". "));
    }
    module_.reset(module);
    if (code.resolves) read_literals();
}

void LoadedModule::read_literals() {
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    check(driver().cuModuleGetGlobal(&address, &bytes, module_.get(), gpu_symbols::literals), "finding its literals");
    const auto words = download(reinterpret_cast<const std::uint64_t*>(address), bytes / sizeof(std::uint64_t));
    for (std::size_t at = 0; words.at(at) != 0; at += 2) literals_.push_back({words[at], words[at] + words[at + 1]});
}

CUfunction LoadedModule::function(std::uint32_t kernel, bool in_detail) const {
    CUfunction function = nullptr;
    check(driver().cuModuleGetFunction(&function, module_.get(), gpu_symbols::entry(kernel, in_detail).c_str()),
          "loading a kernel");
    return function;
}

std::uint64_t LoadedModule::address_of(const std::string& symbol) const {
    CUdeviceptr address = 0;
    check(driver().cuModuleGetGlobal(&address, nullptr, module_.get(), symbol.c_str()), "finding a variable");
    return address;
}

} // namespace gridlens
