// Takes a launch from the program to the device and into the trace: what-ifs, limits and the trace's budget.
#pragma once

#include "sim/runtime/command.h"

namespace gridlens::runtime {

class Runtime;
struct Refusal;

struct KernelCall {
    std::uint32_t kernel = 0;
    Dim3 grid, block;
    std::uint64_t shared_bytes = 0;
    std::uint32_t stream = 0;
    bool cooperative = false;
    bool is_bare = false; ///< No host code chose how to launch it, so it may wait for the whole grid.
    Bytes arguments;
    std::vector<Argument> chosen;                 ///< For a bare kernel, each argument's `spec` and `is_default`.
    std::map<std::uint64_t, std::uint64_t> bases; ///< As in LaunchRequest.
    std::optional<std::uint32_t> parent;          ///< The launch whose kernel made this one.
};

class Launcher {
public:
    explicit Launcher(Runtime& runtime);

    void register_kernel(const void* host_stub, std::string_view symbol);
    /// Fails for a function that is no kernel.
    std::uint32_t kernel_of(const void* host_stub) const;

    /// The dynamic shared memory that a block of the kernel may have.
    std::uint64_t dynamic_shared_limit(std::uint32_t kernel) const;
    void allow_dynamic_shared(std::uint32_t kernel, std::uint64_t bytes) { shared_opt_ins_[kernel] = bytes; }
    void reset_attributes() { shared_opt_ins_.clear(); }

    /// Fails if the launch is refused.
    void launch(KernelCall call);
    /// The part of a launch that a graph repeats.
    void run(const KernelCall& call, Effects& effects);
    std::uint32_t next_number() const { return launches_; }
    bool is_in_trace(std::uint32_t launch) const { return launch < most_launches; }
    /// Time spent in launches that a GPU's own kernel did not take, which event timings leave out.
    double overhead_seconds() const { return overhead_seconds_; }
    bool saw_invalid_access() const { return saw_invalid_access_; }

private:
    static constexpr std::uint32_t most_launches = 200'000;

    void apply(const LaunchChange& change, LaunchRequest& request);
    Keep keep_for(const LaunchRequest& request);
    [[noreturn]] void refuse(const LaunchRequest& request, const KernelCall& call, const Refusal& refusal);
    void note_element_types(const LaunchRequest& request, const Launch& launch);
    void record(Launch launch, const LaunchRequest& request, const KernelCall& call);

    Runtime& runtime_;
    std::map<const void*, std::uint32_t> kernels_;
    std::map<std::uint32_t, std::uint64_t> shared_opt_ins_;
    std::map<std::uint32_t, std::uint32_t> launches_of_kernel_;
    std::uint32_t launches_ = 0;
    std::uint64_t trace_bytes_ = 0;
    double overhead_seconds_ = 0;
    bool saw_invalid_access_ = false;
};

} // namespace gridlens::runtime
