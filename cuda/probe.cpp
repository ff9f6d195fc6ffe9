#include "cuda/probe.h"

#include "cuda/driver.h"
#include "cuda/toolkit.h"

namespace gridlens::gpu {

GpuProbe probe_cuda() {
    GpuProbe probe{.built_with_toolkit = true, .libdevice = find_libdevice()};
    try {
        probe.driver = version_text(driver().version);
        int count = 0;
        check(driver().cuDeviceGetCount(&count), failed_while::answering);
        for (int number = 0; number < count; ++number) {
            CUdevice device = 0;
            check(driver().cuDeviceGet(&device, number), failed_while::answering);
            probe.names.push_back(name_of(device));
        }
    } catch (const GpuUnavailable& error) {
        probe.problem = error.problem();
        probe.next_step = error.next_step();
        if (error.driver_version != 0) probe.driver = version_text(error.driver_version);
    } catch (const std::runtime_error& error) {
        probe.names.clear();
        probe.problem = error.what();
        probe.next_step = tr("Check that nvidia-smi works.");
    }
    return probe;
}

int probe_architecture(std::uint32_t gpu_number) {
    try {
        CUdevice device = 0;
        check(driver().cuDeviceGet(&device, static_cast<int>(gpu_number)), failed_while::answering);
        return architecture_of(device);
    } catch (const std::runtime_error&) {
        return 0;
    }
}

} // namespace gridlens::gpu
