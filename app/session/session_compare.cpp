// The second run of a comparison.
#include "app/session/session.h"

#include "sim/describe/summary.h"
#include "sim/text/words.h"
#include "sim/trace/format/trace_file.h"

namespace gridlens::view {
namespace {

std::string device_name(const Trace& trace) {
    return trace.request.device == DeviceKind::Cpu ? tr("simulator") : tr("GPU");
}

/// Its kernel's name, where that tells it from the other launch.
std::string launch_name(const Trace& trace, std::uint32_t launch, std::uint32_t other) {
    const std::vector<Launch>& launches = trace.launches;
    if (std::max(launch, other) < launches.size() && launches[launch].kernel != launches[other].kernel)
        return trace.program.kernels.at(launches[launch].kernel).name;
    return tr("launch {}", grouped(launch + 1));
}

} // namespace

void Session::compare(CompareWith what) {
    if (what == CompareWith::KeptRun) {
        return keep_for_comparison(is_stale() ? nullptr : latest_, tr("before"), tr("now"));
    }
    comparing_ = what;
    other_.reset();
    other_launch_.reset();
    if (other_is_running_) other_runner_->stop();
    other_is_running_ = false;
    name_sides();
    submit_other();
}

void Session::compare_with_launch(std::uint32_t launch) {
    compare(CompareWith::Nothing);
    comparing_ = CompareWith::OtherLaunch;
    other_launch_ = launch;
    name_sides();
}

void Session::turn_other_launch(int by) {
    const Trace* other = comparing_ == CompareWith::KeptRun ? other_.get() : scene.trace();
    if (other == nullptr || other->launches.empty()) return;
    const bool has_own_number = comparing_ == CompareWith::KeptRun || comparing_ == CompareWith::OtherLaunch;
    const std::int64_t from = other_launch_.value_or(scene.launch_number());
    const auto launch =
        static_cast<std::uint32_t>(std::clamp<std::int64_t>(from + by, 0, std::ssize(other->launches) - 1));
    if (!has_own_number && launch == from) return;
    if (!has_own_number) return compare_with_launch(launch);
    other_launch_ = launch;
    name_sides();
}

void Session::compare_with_before_edit() {
    keep_for_comparison(before_edit_, tr("before the edit"), tr("after the edit"));
}

void Session::compare_with_file(const std::filesystem::path& path) {
    auto trace = std::make_shared<const Trace>(load_trace(path));
    if (trace->launches.empty())
        throw std::runtime_error(tr("{} has no launch to compare with this one.", path.filename().string()));
    keep_for_comparison(std::move(trace), path.stem(),
                        can_run() ? tr("this run") : std::filesystem::path(title_).stem().string());
    if (scene.launch_number() >= other_->launches.size()) turn_other_launch(0);
}

void Session::keep_for_comparison(std::shared_ptr<const Trace> trace, std::string name, std::string own_name) {
    compare(CompareWith::Nothing);
    if (!trace) return;
    comparing_ = CompareWith::KeptRun;
    other_ = std::move(trace);
    kept_name_ = std::move(name);
    own_name_ = std::move(own_name);
    name_sides();
}

void Session::submit_other() {
    if (comparing_ != CompareWith::OtherOrder && comparing_ != CompareWith::OtherDevice) return;
    Request request = exercise_ ? exercise_->with_same_data(request_, documents[0].edit.text()) : request_;
    if (comparing_ == CompareWith::OtherOrder) {
        // Only this launch differs, so that both runs of it start from the same memory.
        const bool is_forward = order_of(request, scene.launch_number()).kind == OrderKind::Forward;
        command::change_of(request, scene.launch_number()).block_order =
            Order{is_forward ? OrderKind::Reverse : OrderKind::Forward};
    } else {
        request.device = request.device == DeviceKind::Cpu ? DeviceKind::Cuda : DeviceKind::Cpu;
        request.block_order = request.thread_order = {};
        for (LaunchChange& launch : request.changes) launch.block_order.reset();
    }
    if (!other_runner_) other_runner_ = std::make_unique<process::Runner>(process::RunnerOptions{.on_change = wake_});
    feed(*other_runner_, request);
    other_is_running_ = true;
    started_ = now();
}

void Session::name_sides() {
    const Trace* own = scene.trace();
    if (comparing_ == CompareWith::Reference && exercise_ && exercise_->expected() && own != nullptr)
        return scene.compare_with_reference(exercise_->expected(), tr("yours"), tr("expected"));
    if (comparing_ == CompareWith::OtherLaunch) other_ = scene.shared_trace();
    if (!other_ || own == nullptr) return scene.compare_with(nullptr, {}, {});
    // Two live runs are shown only as a pair that answers the same request.
    const bool is_live = comparing_ == CompareWith::OtherOrder || comparing_ == CompareWith::OtherDevice;
    if (is_live && (is_running_ || other_is_running_) && scene.side_count() == 2) return;
    const std::uint32_t launch = scene.launch_number();
    if (comparing_ == CompareWith::OtherOrder) {
        scene.compare_with(other_, order_name(order_of(own->request, launch)),
                           order_name(order_of(other_->request, launch)));
    } else if (comparing_ == CompareWith::OtherDevice) {
        scene.compare_with(other_, device_name(*own), device_name(*other_));
    } else if (comparing_ == CompareWith::OtherLaunch) {
        const std::uint32_t other = other_launch_.value_or(launch);
        scene.compare_with(other_, launch_name(*own, launch, other), launch_name(*own, other, launch), other);
    } else if (other_launch_) {
        scene.compare_with(other_, tr("{}, launch {}", own_name_, launch + 1),
                           tr("{}, launch {}", kept_name_, *other_launch_ + 1), other_launch_);
    } else {
        scene.compare_with(other_, own_name_, kept_name_);
    }
}

} // namespace gridlens::view
