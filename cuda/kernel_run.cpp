#include "cuda/kernel_run.h"

#include "sim/os/descriptor.h"
#include "sim/os/stopwatch.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

namespace gridlens::gpu {
namespace {

/// The driver prints a kernel's text on this process's standard output, and offers no other way to get it.
class CaughtOutput {
public:
    CaughtOutput() : real_(dup(STDOUT_FILENO)), file_(memfd_create("printf", 0)) {
        if (!real_ || !file_)
            throw std::runtime_error(tr("The kernel's output could not be caught: too many files are open."));
        std::fflush(stdout);
        dup2(file_.get(), STDOUT_FILENO);
    }
    CaughtOutput(const CaughtOutput&) = delete;
    CaughtOutput& operator=(const CaughtOutput&) = delete;
    ~CaughtOutput() {
        std::fflush(stdout);
        dup2(real_.get(), STDOUT_FILENO);
    }

    std::string text() const {
        std::fflush(stdout);
        std::string text(static_cast<std::size_t>(lseek(file_.get(), 0, SEEK_CUR)), '\0');
        text.resize(static_cast<std::size_t>(std::max<ssize_t>(0, pread(file_.get(), text.data(), text.size(), 0))));
        return text;
    }

private:
    Descriptor real_, file_;
};

class GpuEvent {
public:
    GpuEvent() { check(driver().cuEventCreate(&event_, CU_EVENT_DEFAULT), failed_while::preparing); }
    GpuEvent(const GpuEvent&) = delete;
    GpuEvent& operator=(const GpuEvent&) = delete;
    ~GpuEvent() { driver().cuEventDestroy(event_); }

    void record() const { driver().cuEventRecord(event_, nullptr); }
    double seconds_since(const GpuEvent& start) const {
        float milliseconds = 0;
        driver().elapsed_time(&milliseconds, start.event_, event_);
        return milliseconds / 1000.0;
    }

private:
    CUevent event_ = nullptr;
};

CUresult start(CUfunction function, const LaunchRequest& request, std::vector<void*>& parameters) {
    const Dim3 grid = request.grid, block = request.block;
    const auto shared = static_cast<unsigned>(request.shared_bytes);
    if (request.cooperative) {
        return driver().cuLaunchCooperativeKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared,
                                                  nullptr, parameters.data());
    }
    return driver().cuLaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared, nullptr,
                                   parameters.data(), nullptr);
}

/// Polls, because nothing interrupts the driver's own wait. False if the user stopped the run.
bool wait_for_kernel(const LaunchRequest& request, RunControl& control) {
    const Stopwatch watch;
    double next_report = 0.25;
    while (driver().cuStreamQuery(nullptr) == CUDA_ERROR_NOT_READY) {
        if (control.stop) return false;
        const double seconds = watch.seconds();
        // Before the first report, a sleep here would be taken for the program's own.
        if (seconds > 0.3) std::this_thread::sleep_for(std::chrono::microseconds(500));
        if (seconds < next_report || !control.report) continue;
        next_report = seconds + 0.25;
        control.report({.launch = request.number, .seconds = seconds}); // The GPU does not say how far it is.
    }
    return true;
}

} // namespace

void allow_shared_memory(CUfunction function, std::uint64_t bytes) {
    // Where this fails, so does the launch, with the better error.
    if (bytes != 0)
        driver().cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(bytes));
}

KernelResult run_kernel(CUfunction function, const LaunchRequest& request, std::span<const Range> places, bool prints,
                        RunControl& control) {
    Bytes arguments = request.arguments;
    arguments.push_back(0); // A kernel with no arguments is still given one byte.
    std::vector<void*> parameters;
    parameters.reserve(places.size());
    for (const Range place : places) parameters.push_back(&arguments[place.begin]);
    allow_shared_memory(function, request.shared_bytes);

    std::optional<CaughtOutput> output;
    if (prints) output.emplace();
    const GpuEvent began, ended;
    began.record();
    KernelResult result{.status = start(function, request, parameters)};
    if (result.status != CUDA_SUCCESS) return result;
    ended.record();
    result.stopped = !wait_for_kernel(request, control);
    if (result.stopped) return result;
    result.status = driver().cuCtxSynchronize();
    if (result.status == CUDA_SUCCESS) result.seconds = ended.seconds_since(began);
    if (output) result.printed = output->text();
    return result;
}

} // namespace gridlens::gpu
