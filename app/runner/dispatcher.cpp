#include "app/runner/dispatcher.h"

#include <algorithm>

namespace gridlens::process {
namespace {

constexpr int watch_interval_ms = 20;
constexpr double report_interval = 0.1;
constexpr double most_compile_seconds = 120;

std::uint64_t most_compile_memory() {
    static const std::uint64_t bytes = std::min(std::uint64_t{4} << 30, machine_memory() / 4 * 3);
    return bytes;
}

} // namespace

void Dispatcher::submit(const Request& request) {
    drop_run();
    last_watch_ = last_report_ = Clock::now();
    try {
        run_.emplace(request, options_);
    } catch (const std::system_error& error) {
        trace_ = Trace{.request = request, .ending = worker_not_started(WorkerProcess::path(), error.what())};
    }
    start_if_free();
}

void Dispatcher::stop() {
    if (run_) run_->stop();
}

void Dispatcher::send_input(const std::string& text, bool then_close) {
    if (!run_) return;
    run_->streams().send(text, then_close);
    run_->pump();
}

void Dispatcher::step(int wake) {
    std::vector<pollfd> sources{{worker_ ? worker_->socket() : -1, POLLIN, 0}, {wake, POLLIN, 0}};
    if (run_) run_->add_sources(sources);
    const bool is_done = trace_ || (run_ && run_->has_ended());
    poll(sources.data(), sources.size(), is_done ? 0 : run_ ? watch_interval_ms : -1);

    if (sources.front().revents != 0) hear_worker();
    if (run_) {
        run_->pump();
        if (seconds_since(last_watch_) * 1000 >= watch_interval_ms) watch();
        if (seconds_since(last_report_) >= report_interval) report();
        start_if_free();
        if (run_->has_ended()) {
            trace_ = run_->take_trace();
            drop_run();
        }
    }
    // A compile that no request needs any more cannot be interrupted, and may never end.
    if (worker_ && worker_->is_compiling() && !run_) worker_.reset();
}

void Dispatcher::start_if_free() {
    if (!run_ || run_->has_started() || run_->has_ended()) return;
    if (worker_ && worker_->is_compiling() && !worker_->works_on(run_->request().sources)) worker_.reset();
    if (worker_ && worker_->language() != current_language()) worker_.reset();
    try {
        if (!worker_) worker_.emplace();
    } catch (const std::system_error& error) {
        return run_->end(worker_not_started(WorkerProcess::path(), error.what()));
    }
    if (!worker_->is_busy()) run_->start(*worker_);
}

void Dispatcher::hear_worker() {
    const bool is_current = run_ && run_->has_started();
    if (!worker_->receive()) {
        const bool was_compiling = worker_->is_preparing();
        const int status = worker_->end();
        if (is_current) run_->end(worker_died(status, was_compiling));
        worker_.reset();
        return;
    }
    while (const std::optional<Message> message = worker_->next()) {
        if (is_current) run_->on_worker_message(*message);
        if (run_ && message->kind == MessageKind::Compiling) report();
    }
}

void Dispatcher::watch() {
    last_watch_ = Clock::now();
    run_->check_limits();
    if (!worker_ || !worker_->is_preparing()) return;
    if (worker_->seconds_busy() > most_compile_seconds) {
        replace_worker(compile_too_long(most_compile_seconds));
    } else if (memory_in_use(worker_->pid()) > most_compile_memory()) {
        replace_worker(compile_too_large(most_compile_memory()));
    }
}

void Dispatcher::report() {
    last_report_ = Clock::now();
    if (options_.reports_launches) run_->copy_launches_so_far();
    status_ = run_->status();
}

void Dispatcher::replace_worker(const Ending& ending) {
    run_->end(ending);
    worker_.reset();
}

void Dispatcher::drop_run() {
    if (run_ && run_->has_started() && worker_ && worker_->is_busy()) worker_->interrupt(Interruption::Kill);
    run_.reset();
    status_.reset();
}

} // namespace gridlens::process
