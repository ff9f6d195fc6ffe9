// A program's PTX, loaded on one GPU.
#pragma once

#include "cuda/driver.h"
#include "cuda/gpu_code.h"

namespace gridlens::gpu {

/// The GPU's primary context. Every thread that calls the driver must enter it first.
class GpuContext {
public:
    /// Throws GpuUnavailable.
    explicit GpuContext(std::uint32_t number);
    GpuContext(const GpuContext&) = delete;
    GpuContext& operator=(const GpuContext&) = delete;
    ~GpuContext() { driver().cuDevicePrimaryCtxRelease(device_); }

    void enter() const { driver().cuCtxSetCurrent(context_); }
    std::string name() const { return name_of(device_); }
    std::optional<int> attribute(int number) const;
    /// 90 for compute capability 9.0.
    int architecture() const;
    std::uint64_t total_memory() const { return total_memory_; }

private:
    CUdevice device_ = 0;
    CUcontext context_ = nullptr;
    std::size_t total_memory_ = 0;
};

class LoadedModule {
public:
    LoadedModule(const GpuContext& context, const GpuCode& code);

    CUfunction function(std::uint32_t kernel, bool in_detail) const;
    std::uint64_t address_of(const std::string& symbol) const;
    /// Where its literals are: strings, tables and the like.
    const std::vector<Range>& literals() const { return literals_; }

private:
    struct Unload {
        void operator()(CUmodule module) const { driver().cuModuleUnload(module); }
    };

    void read_literals();

    std::unique_ptr<CUmod_st, Unload> module_;
    std::vector<Range> literals_;
};

} // namespace gridlens::gpu
