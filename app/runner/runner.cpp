#include "app/runner/runner.h"

#include "app/runner/dispatcher.h"
#include "sim/text/words.h"

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <sys/eventfd.h>
#include <thread>

namespace gridlens::process {
namespace {

/// What the caller has asked for since the runner's thread last looked, to be done in this order.
struct Orders {
    std::optional<Request> request;
    std::string input;
    bool close_input = false, stop = false, quit = false;
};

/// The app's handlers then run on its own threads, and a closed pipe is an error here and not a signal.
void block_signals() {
    sigset_t signals;
    sigfillset(&signals);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&signals, fault);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

GpuStatus ask_worker_for_gpus() {
    constexpr int patience_ms = 30'000;
    WorkerProcess worker;
    send_message(worker.socket(), MessageKind::Probe);
    pollfd readable{worker.socket(), POLLIN, 0};
    while (poll(&readable, 1, patience_ms) > 0 && worker.receive()) {
        if (const std::optional<Message> message = worker.next()) {
            const auto texts = message->as<std::vector<std::string>>();
            return {{texts.begin() + GpuTextCount, texts.end()},
                    texts[GpuProblem],
                    texts[GpuNextStep],
                    !texts[GpuToolkit].empty(),
                    texts[GpuDriver],
                    texts[GpuLibdevice]};
        }
    }
    return {.problem = tr("The search for a GPU crashed or gave no answer."),
            .next_step = tr("Check the driver with nvidia-smi; restarting the machine often revives it.")};
}

} // namespace

struct Runner::State {
    void serve() {
        block_signals();
        Dispatcher dispatcher(options);
        while (pass_orders(dispatcher)) {
            dispatcher.step(wake.get());
            publish(dispatcher);
        }
    }

    bool pass_orders(Dispatcher& dispatcher) {
        Orders taken;
        {
            const std::lock_guard lock(mutex);
            eventfd_t count = 0;
            if (has_orders) eventfd_read(wake.get(), &count);
            has_orders = false;
            taken = std::exchange(orders, {});
        }
        if (taken.quit) return false;
        if (taken.request) dispatcher.submit(*taken.request);
        if (!taken.input.empty() || taken.close_input) dispatcher.send_input(taken.input, taken.close_input);
        if (taken.stop) dispatcher.stop();
        return true;
    }

    void publish(Dispatcher& dispatcher) {
        std::optional<RunStatus> new_status = dispatcher.take_status();
        std::shared_ptr<const Trace> new_trace;
        if (std::optional<Trace> ended = dispatcher.take_trace())
            new_trace = std::make_shared<Trace>(std::move(*ended));
        if (!new_status && !new_trace) return;
        {
            const std::lock_guard lock(mutex);
            if (!orders.request) status = new_trace ? RunStatus{} : std::move(*new_status);
            if (new_trace) trace.swap(new_trace);
        }
        changed.notify_all();
        if (options.on_change) options.on_change();
    }

    template <class Change>
    void order(Change change) {
        const std::lock_guard lock(mutex);
        change();
        has_orders = true;
        eventfd_write(wake.get(), 1);
    }

    RunnerOptions options;
    Descriptor wake{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    std::thread thread;

    std::mutex mutex; ///< Guards what follows.
    std::condition_variable changed;
    Orders orders;
    bool has_orders = false;
    RunStatus status;
    std::shared_ptr<const Trace> trace;
};

Runner::Runner(RunnerOptions options) : state_(std::make_unique<State>()) {
    if (!state_->wake) throw std::system_error(errno, std::generic_category(), "starting the runner");
    state_->options = std::move(options);
    state_->thread = std::thread(&State::serve, state_.get());
}

Runner::~Runner() {
    state_->order([this] { state_->orders.quit = true; });
    state_->thread.join();
}

void Runner::submit(Request request) {
    state_->order([&] {
        state_->orders = {.request = std::move(request)};
        state_->status = {.phase = Phase::Running};
    });
}

void Runner::stop() {
    state_->order([this] { state_->orders.stop = true; });
}

void Runner::send_input(const std::string& text) {
    state_->order([&] { state_->orders.input += text; });
}

void Runner::close_input() {
    state_->order([this] { state_->orders.close_input = true; });
}

RunStatus Runner::status() const {
    const std::lock_guard lock(state_->mutex);
    return state_->status;
}

std::shared_ptr<const Trace> Runner::take_trace() {
    const std::lock_guard lock(state_->mutex);
    return std::move(state_->trace);
}

std::shared_ptr<const Trace> Runner::wait(double seconds) {
    constexpr double longest = 1e7; // More would overflow the clock.
    std::unique_lock lock(state_->mutex);
    const auto has_newest = [this] { return state_->trace && state_->status.phase == Phase::Idle; };
    const std::chrono::duration<double> patience(std::min(seconds, longest));
    return state_->changed.wait_for(lock, patience, has_newest) ? std::move(state_->trace) : nullptr;
}

GpuStatus probe_gpus() {
    GpuStatus status;
    std::thread([&status] {
        block_signals();
        try {
            status = ask_worker_for_gpus();
        } catch (const std::system_error& error) {
            status.problem = tr("Cannot start {}: {}.", WorkerProcess::path().string(), error.what());
            status.next_step = tr("Build or install gridlens again.");
        }
    }).join();
    return status;
}

} // namespace gridlens::process
