// One device for a program whose kernels arrive in several modules.
//
// A Device is made for one module's code. So each module gets its own, and the first also holds all the memory.
#pragma once

#include "sim/device/device.h"

#include <memory>

namespace gridlens::process {

class ModuleDevices final : public Device {
public:
    /// It runs the kernels that no earlier one does, up to this count.
    void add(std::unique_ptr<Device> device, std::size_t kernels) {
        by_kernel_.resize(kernels, device.get());
        devices_.push_back(std::move(device));
    }

    std::string name() const override { return first().name(); }
    std::optional<int> attribute(int number) const override { return first().attribute(number); }
    std::uint64_t total_memory() const override { return first().total_memory(); }
    std::optional<std::uint64_t> free_memory() const override { return first().free_memory(); }
    std::optional<KernelResources> resources(std::uint32_t kernel) const override {
        return by_kernel_.at(kernel)->resources(kernel);
    }
    std::optional<int> occupancy(std::uint32_t kernel, int threads, std::uint64_t dynamic_shared) const override {
        return by_kernel_.at(kernel)->occupancy(kernel, threads, dynamic_shared);
    }

    DeviceError allocate(Allocation& allocation) override { return first().allocate(allocation); }
    void release(Allocation& allocation) override {
        for (std::size_t later = 1; later < devices_.size(); ++later) devices_[later]->forget(allocation);
        first().release(allocation);
    }
    void place_variable(std::uint32_t variable, void* host_address, Allocation& allocation) override {
        first().place_variable(variable, host_address, allocation);
    }

    void write(Allocation& to, std::uint64_t offset, const void* from, std::uint64_t bytes) override {
        first().write(to, offset, from, bytes);
    }
    void read(const Allocation& from, std::uint64_t offset, void* to, std::uint64_t bytes) override {
        first().read(from, offset, to, bytes);
    }
    void copy(Allocation& to, std::uint64_t to_offset, const Allocation& from, std::uint64_t from_offset,
              std::uint64_t bytes) override {
        first().copy(to, to_offset, from, from_offset, bytes);
    }
    void fill(Allocation& to, std::uint64_t offset, std::uint8_t value, std::uint64_t bytes) override {
        first().fill(to, offset, value, bytes);
    }

    void set_limit(int number, std::uint64_t value) override {
        for (const auto& device : devices_) device->set_limit(number, value);
    }
    LaunchOutcome launch(const LaunchRequest& request, AllocationTable& allocations) override {
        return by_kernel_.at(request.kernel)->launch(request, allocations);
    }
    std::vector<Finding> finish(const AllocationTable& allocations) override {
        std::vector<Finding> findings;
        for (const auto& device : devices_) {
            for (Finding& finding : device->finish(allocations)) findings.push_back(std::move(finding));
        }
        return findings;
    }

private:
    Device& first() const { return *devices_.front(); }

    std::vector<std::unique_ptr<Device>> devices_;
    std::vector<Device*> by_kernel_;
};

} // namespace gridlens::process
