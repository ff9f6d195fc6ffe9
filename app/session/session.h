// What is open, what is asked of it, and the runs that answer. It knows nothing of the window's controls.
#pragma once

#include "app/lessons/lessons.h"
#include "app/options/missing_parts.h"
#include "app/options/options.h"
#include "app/runner/runner.h"
#include "app/scene/scene.h"
#include "app/session/document.h"
#include "app/session/exercise.h"
#include "app/session/program_setup.h"

#include <future>
#include <utility>

namespace gridlens::view {

enum class CompareWith : std::uint8_t { Nothing, OtherOrder, OtherDevice, KeptRun, OtherLaunch, Reference };

/// Seconds on a steady clock.
double now();

class Session {
public:
    /// `wake` is called from other threads, when `poll` has news.
    explicit Session(std::function<void()> wake);

    Scene scene;
    /// The files that were named, then those that they have included. Empty for a saved trace.
    std::vector<Document> documents;
    std::optional<command::Lesson> lesson;

    /// These throw std::runtime_error, and then leave open what was open.
    void open(const command::Options& options);
    void open(const std::filesystem::path& path, const std::vector<std::string>& other_sources = {});
    void compare_with_file(const std::filesystem::path& path);
    void save_document_as(std::size_t document, const std::filesystem::path& path);
    /// Runs with it, and remembers it for the file.
    void set_up(const ProgramSetup& wanted);
    void supply_missing_parts();

    ProgramSetup setup() const;
    /// What the latest run lacked, and could be given from nearby.
    const std::vector<command::MissingPart>& missing_parts() const { return missing_parts_; }

    /// The named files, and those that the latest run included.
    std::size_t file_count() const;
    /// Null for a file of a saved trace.
    const Document* document_of(std::size_t file) const;

    const std::string& title() const { return title_; }
    /// Goes up whenever another file is opened.
    std::uint64_t opened_count() const { return opened_count_; }
    bool can_run() const { return !documents.empty(); }
    /// Of the last run that ended, or of a long one so far. If it could not start, the scene keeps the one before.
    const Trace* latest() const { return latest_.get(); }
    const std::shared_ptr<const Trace>& latest_shared() const { return latest_; }
    bool is_stale() const { return latest_.get() != scene.trace() && scene.side_count() > 0; }
    const Request& request() const { return request_; }
    /// Null until the answer is known.
    const process::GpuStatus* gpus() const { return gpus_ ? &*gpus_ : nullptr; }

    /// Runs again, with whatever the caller then changes in the request.
    Request& change();
    LaunchChange& change_launch() { return command::change_of(change(), scene.launch_number()); }
    void set_order(Order order);
    void set_device(DeviceKind device);
    /// Runs the blocks on the simulator in the order that the trace on view took. For a saved trace, this runs its
    /// source.
    void replay_on_simulator();
    void run_afresh();
    /// Words everything anew, in the language that has just been chosen. Findings take a new run.
    void reword();
    void show_launch(std::uint32_t launch);
    /// Also turns to the launch of a finding.
    void pin(const Selection& selection);

    /// What a new run could record that this one lacks, for the launch on view and the pinned thread.
    std::optional<Focus> missing_detail() const;
    void record_missing_detail();

    CompareWith comparing() const { return comparing_; }
    const Trace* other_run() const { return other_.get(); }
    void compare(CompareWith what);
    /// Sets another launch of this run beside the one on view.
    void compare_with_launch(std::uint32_t launch);
    /// Steps the second side through its run's launches.
    void turn_other_launch(int by);
    /// Sets the run from before the latest edits beside this one.
    void compare_with_before_edit();
    bool has_run_before_edit() const { return before_edit_ != nullptr; }

    /// Null unless the open program has a reference.
    const Exercise* exercise() const { return exercise_.get(); }
    /// Also turns to the launch whose result differs.
    void compare_with_reference();

    bool is_busy() const { return is_running_ || other_is_running_ || due_ || reference_is_running(); }
    double busy_seconds() const {
        return is_running_ || other_is_running_ || reference_is_running() ? now() - started_ : 0;
    }
    process::RunStatus status() const {
        process::RunStatus status = (!is_running_ && other_is_running_ ? *other_runner_ : runner_).status();
        if (!is_running_ && reference_is_running()) status = exercise_->status();
        status.waits_for_input = status.waits_for_input && !input_closed_; // The runner reports that a moment later.
        return status;
    }
    void stop();
    void send_input(const std::string& line);
    void close_input();
    const std::string& typed_input() const { return typed_; }

    /// Starts what is due and takes in what has ended, waiting a little for a run that it started. True if any did.
    bool poll(double patience = 0);
    /// When `poll` should be called at the latest.
    double next_poll() const;

private:
    void begin(std::string title, Request request);
    void open_sources(const command::Options& options);
    void open_exercise(const command::Options& options);
    bool poll_exercise();
    bool reference_is_running() const { return exercise_ && exercise_->is_busy(); }
    void submit();
    void submit_other();
    void feed(process::Runner& runner, const Request& request) const;
    void open_sources_of(const Trace& recorded, Sources& sources);
    void open_included_files();
    void take(std::shared_ptr<const Trace> trace);
    bool take_launches_so_far();
    void keep_for_comparison(std::shared_ptr<const Trace> trace, std::string name, std::string own_name);
    void name_sides();
    bool check_sources();
    void forget_what_ifs();

    std::function<void()> wake_;
    process::Runner runner_;
    std::unique_ptr<process::Runner> other_runner_;
    std::unique_ptr<Exercise> exercise_;
    std::optional<process::GpuStatus> gpus_;
    std::promise<process::GpuStatus> probed_;
    std::future<process::GpuStatus> probe_answer_ = probed_.get_future();
    std::future<void> probe_;

    std::string title_;
    Request request_;
    Limits limits_;
    std::uint64_t opened_count_ = 0;
    std::optional<std::uint32_t> wanted_launch_;
    bool follows_run_ = false; ///< The launch on view is only the first to have arrived, and nobody's choice.
    std::vector<command::MissingPart> missing_parts_;
    std::shared_ptr<const Trace> latest_, other_, before_edit_;
    std::size_t named_count_ = 0;

    CompareWith comparing_ = CompareWith::Nothing;
    std::optional<std::uint32_t> other_launch_; ///< Empty for the one with the number of that on view.
    std::string kept_name_, own_name_;
    std::string typed_;
    bool input_closed_ = false;

    std::optional<double> due_; ///< When the changed request is to be submitted.
    bool is_running_ = false, other_is_running_ = false, was_quick_ = false;
    double started_ = 0, compiling_seen_ = 0, disk_checked_ = 0, edited_ = -1e9;
};

} // namespace gridlens::view
