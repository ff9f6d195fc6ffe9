#include "app/session/session.h"

#include "app/options/derived_changes.h"
#include "app/session/user_state.h"
#include "sim/describe/summary.h"
#include "sim/text/file_kind.h"
#include "sim/text/words.h"
#include "sim/trace/format/trace_file.h"

#include <chrono>

namespace gridlens::view {
namespace {

namespace fs = std::filesystem;

constexpr double disk_interval = 0.4, typing_pause = 0.5, quick_run = 1.5;
/// A run is left this long to end before a newer request replaces it, so that a dragged slider shows results.
constexpr double grace = 0.15;

std::optional<CostPage> cost_page_of(command::LessonView view) {
    using enum command::LessonView;
    if (view == Cost) return CostPage::Warp;
    if (view == Reads) return CostPage::TimesRead;
    if (view == Launches) return CostPage::Launches;
    if (view == Occupancy) return CostPage::Occupancy;
    return {};
}

} // namespace

double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Session::Session(std::function<void()> wake)
    : wake_(std::move(wake)), runner_({.reports_launches = true, .on_change = wake_}) {
    probe_ = std::async(std::launch::async, [this] {
        probed_.set_value(process::probe_gpus());
        wake_();
    });
}

void Session::begin(std::string title, Request request) {
    stop();
    exercise_.reset();
    title_ = std::move(title);
    request_ = std::move(request);
    ++opened_count_;
    latest_ = before_edit_ = nullptr;
    documents.clear();
    named_count_ = 0;
    typed_.clear();
    input_closed_ = is_running_ = false;
    compare(CompareWith::Nothing);
    scene.show(nullptr, 0);
    scene.state = {.result_hidden = scene.state.result_hidden};
    lesson.reset();
    missing_parts_.clear();
    follows_run_ = true;
    wanted_launch_.reset();
}

void Session::open(const command::Options& options) {
    limits_ = options.request.limits;
    if (!options.trace_file.empty()) {
        auto trace = std::make_shared<const Trace>(load_trace(options.trace_file));
        begin(fs::path(options.trace_file).filename(), trace->request);
        wanted_launch_ = options.view.launch;
        if (!trace->program.files.empty()) lesson = command::parse_lesson(trace->program.files[0].text);
        take(std::move(trace));
        add_recent_file(fs::absolute(options.trace_file));
    } else {
        open_sources(options);
        wanted_launch_ = options.view.launch;
        if (lesson && lesson->order && !options.order_given && request_.device == DeviceKind::Cpu) {
            request_.block_order = *lesson->order;
        }
        if (lesson) scene.state.cost.page = cost_page_of(lesson->view);
        request_.cost = request_.cost || scene.state.cost.page;
        open_exercise(options);
        submit();
    }
    if (lesson && lesson->barrier) scene.state.phase = *lesson->barrier - 1;
    scene.state.colour = colour_named(options.view.colour.empty() && lesson ? lesson->colour : options.view.colour);
    scene.state.moment.by_warp = options.view.by_warp;
    if (options.view.cost) scene.state.cost.page = CostPage::Warp;
    if (options.view.cost_line != 0) scene.state.pinned = Selection::of_line({0, options.view.cost_line});
}

void Session::open(const fs::path& path, const std::vector<std::string>& other_sources) {
    command::Options options;
    options.request.limits = limits_;
    if (can_run()) options.request.device = request_.device;
    if (can_run()) options.request.device_number = request_.device_number;
    if (file_kind(path) == FileKind::Trace)
        options.trace_file = path;
    else
        options.request.sources.files = {{path}};
    for (const std::string& other : other_sources) options.request.sources.files.push_back({other});
    open(options);
}

void Session::save_document_as(std::size_t document, const fs::path& path) {
    documents.at(document).save_as(path);
    title_ = documents[0].path().filename();
    add_recent_file(documents[0].path());
    write_setup(documents[0].path(), setup());
    change();
}

std::size_t Session::file_count() const {
    return std::max(named_count_, latest_ == nullptr ? 0 : latest_->program.files.size());
}

const Document* Session::document_of(std::size_t file) const {
    if (file < named_count_) return &documents[file];
    const auto found = std::ranges::find(documents, full_path(latest_->program.files.at(file).path), &Document::path);
    return found == documents.end() ? nullptr : &*found;
}

Request& Session::change() {
    follows_run_ = follows_run_ && scene.side_count() == 0;
    if (can_run()) due_ = is_running_ ? started_ + grace : 0;
    request_.focus.reset();
    return request_;
}

void Session::set_order(Order order) {
    for (LaunchChange& launch : change().changes) launch.block_order.reset();
    request_.block_order = std::move(order);
}

void Session::set_device(DeviceKind device) {
    set_order({});
    request_.thread_order = {};
    request_.device = device;
    if (device == DeviceKind::Cuda && comparing_ == CompareWith::OtherOrder) comparing_ = CompareWith::OtherDevice;
}

/// The paths are another person's, so the files move to the current folder, and keep their places to one another.
void Session::open_sources_of(const Trace& recorded, Sources& sources) {
    const std::vector<SourceFile>& files = recorded.program.files;
    if (files.empty()) return;
    const fs::path home = full_path(files.front().path).parent_path();
    const auto moved = [&](const std::string& path) { return full_path(full_path(path).lexically_relative(home)); };
    for (const SourceFile& file : files) documents.emplace_back(moved(file.path), file.text);
    named_count_ = std::clamp<std::size_t>(sources.files.size(), 1, files.size());
    for (std::string& folder : sources.include_folders) folder = moved(folder);
}

void Session::replay_on_simulator() {
    const std::shared_ptr<const Trace> recorded = latest_;
    Request request = request_;
    command::follow_block_order(*recorded, request);
    if (!can_run()) {
        open_sources_of(*recorded, request.sources);
        request.limits = limits_; // A file must not lift the sandbox.
    }
    request.device = DeviceKind::Cpu;
    request.block_order = {};
    change() = std::move(request);
    keep_for_comparison(recorded, run_name(*recorded, scene.launch_number()), tr("replayed"));
}

void Session::run_afresh() {
    typed_.clear();
    input_closed_ = false;
    if (exercise_) exercise_->forget();
    change();
}

void Session::show_launch(std::uint32_t launch) {
    if (launch == scene.launch_number() || scene.trace() == nullptr || launch >= scene.trace()->launches.size()) return;
    scene.turn_to(launch);
    follows_run_ = false;
    if (other_launch_) name_sides();
    if (comparing_ == CompareWith::OtherOrder) compare(comparing_);
    if (was_quick_) record_missing_detail();
}

void Session::pin(const Selection& selection) {
    if (selection.kind == Selection::Kind::Finding) {
        show_launch(scene.trace()->findings.at(selection.finding).launch.value_or(scene.launch_number()));
    }
    follows_run_ = false;
    scene.state.pinned = selection;
    scene.state.strip_starts.clear();
    if (was_quick_) record_missing_detail();
}

std::optional<Focus> Session::missing_detail() const {
    if (!can_run() || is_stale() || scene.side_count() == 0 || !scene.view().has_grid()) return {};
    const EndKind ending = latest_->ending.kind;
    if (const CostViewState& view = scene.state.cost;
        view.page && ending != EndKind::Stopped && ending != EndKind::Running) {
        const LaunchCost* cost = counted_cost(scene.view().launch());
        const Focus focus{scene.launch_number(), view.request ? view.request->block : 0};
        const bool lacks = cost != nullptr && (view.request ? std::ranges::count(cost->whole_blocks, focus.block) == 0
                                                            : cost->idle_share.empty());
        return lacks && request_.focus != focus ? std::optional(focus) : std::nullopt;
    }
    if (request_.checks == Checks::None || ending == EndKind::Stopped || ending == EndKind::Running) return {};
    const Launch& launch = scene.view().launch();
    const bool can_tell = request_.device == DeviceKind::Cpu && request_.block_order.kind != OrderKind::Parallel;
    const std::vector<ThreadId>& threads = scene.highlight(0, true).threads;
    const bool has_shared = std::ranges::count(launch.buffers, Space::Shared, &Buffer::space) > 0;
    const std::uint64_t block = threads.empty() ? scene.shared_block(0) : threads.front().block;
    const bool wants_story = can_tell && launch.story_of(block) == nullptr &&
                             (threads.empty() ? has_shared && launch.stories.empty() : scene.state.pinned.side == 0);
    Focus focus{scene.launch_number(), wants_story ? block : 0};
    const bool wants_values =
        colour_rule(scene.state.colour).scale == ColourScale::Values &&
        std::ranges::any_of(launch.buffers,
                            [](const Buffer& buffer) {
                                return buffer.allocation != 0 && buffer.after.size() < buffer.length * buffer.type.size;
                            }) &&
        (!request_.focus || request_.focus->launch != focus.launch);
    if ((!wants_story && !wants_values && !launch.blocks.empty()) || request_.focus == focus) return {};
    // The run that lists an element's readers is not undone for the sake of the first of them.
    const Selection& pinned = scene.state.pinned;
    if (request_.focus && pinned.kind == Selection::Kind::Element && request_.focus->buffer == pinned.buffer &&
        request_.focus->element == pinned.element && request_.focus->launch == focus.launch) {
        return {};
    }
    return focus;
}

void Session::record_missing_detail() {
    if (const std::optional<Focus> focus = missing_detail()) change().focus = focus;
}

void Session::stop() {
    due_.reset();
    runner_.stop();
    if (other_runner_) other_runner_->stop();
    if (reference_is_running()) exercise_->forget();
}

void Session::send_input(const std::string& line) {
    typed_ += line;
    runner_.send_input(line);
    if (other_is_running_) other_runner_->send_input(line);
    if (reference_is_running()) exercise_->runner().send_input(line);
}

void Session::close_input() {
    input_closed_ = true;
    runner_.close_input();
    if (other_is_running_) other_runner_->close_input();
    if (reference_is_running()) exercise_->runner().close_input();
}

/// A what-if gets the input that was typed for the run before it.
void Session::feed(process::Runner& runner, const Request& request) const {
    runner.submit(request);
    if (!typed_.empty()) runner.send_input(typed_);
    if (input_closed_) runner.close_input();
}

void Session::submit() {
    due_.reset();
    request_.sources.files.clear();
    request_.sources.included.clear();
    for (const Document& document : documents) {
        const bool gives_text = document.overrides_file();
        const SourceInput input{document.path(), gives_text ? std::optional(document.edit.text()) : std::nullopt};
        if (request_.sources.files.size() < named_count_) {
            request_.sources.files.push_back(input);
        } else if (gives_text) {
            request_.sources.included.push_back(input);
        }
    }
    feed(runner_, exercise_ ? exercise_->prepare(request_, documents[0].edit.text()) : request_);
    is_running_ = true;
    started_ = now();
    submit_other();
}

void Session::open_included_files() {
    for (std::size_t number = named_count_; number < file_count(); ++number) {
        if (document_of(number) != nullptr) continue;
        const SourceFile& file = latest_->program.files[number];
        try {
            documents.emplace_back(file.path, EncodingName{request_.sources.encoding});
        } catch (const TextError&) {
            documents.emplace_back(full_path(file.path), file.text); // It has gone since the compile.
        }
        if (documents.back().edit.text() != file.text) change(); // A draft, or a save during the run.
    }
}

void Session::take(std::shared_ptr<const Trace> trace) {
    latest_ = exercise_ ? exercise_->marked(std::move(trace)) : std::move(trace);
    const bool has_ended = latest_->ending.kind != EndKind::Running;
    if (can_run()) open_included_files();
    missing_parts_ = can_run() && has_ended ? command::find_missing_parts(*latest_) : decltype(missing_parts_){};
    const bool never_ran = latest_->ending.kind == EndKind::CouldNotStart || latest_->program.files.empty();
    if (never_ran && scene.side_count() > 0) return;
    const std::uint32_t usual =
        scene.side_count() > 0 && !follows_run_ ? scene.launch_number() : launch_to_show(*latest_);
    follows_run_ = follows_run_ && !wanted_launch_ && (!has_ended || latest_->launches.empty());
    const std::uint32_t launch = wanted_launch_.value_or(usual);
    wanted_launch_.reset();
    scene.show(latest_, launch < latest_->launches.size() ? launch : launch_to_show(*latest_));
    name_sides();
}

/// The picture on view stays until the new run has reached its launch, and a comparison until both runs have ended.
bool Session::take_launches_so_far() {
    if (!is_running_ || due_ || comparing_ != CompareWith::Nothing) return false;
    std::shared_ptr<const Trace> so_far = runner_.status().so_far;
    if (!so_far || so_far == latest_ || so_far->launches.size() <= wanted_launch_.value_or(scene.launch_number()))
        return false;
    take(std::move(so_far));
    return true;
}

/// After an edit the file speaks for itself, and its sites have new numbers.
void Session::forget_what_ifs() {
    request_.changes.clear();
    request_.sources.macro_changes.clear();
}

bool Session::check_sources() {
    bool news = false, edited = false;
    if (now() - disk_checked_ >= disk_interval) {
        disk_checked_ = now();
        for (Document& document : documents) news = document.check_disk() || news;
        if (exercise_ && exercise_->has_changed_on_disk()) change();
    }
    for (Document& document : documents) edited = document.take_change() || edited;
    if (!edited) return news;

    // Keystrokes that follow one another closely are one edit.
    constexpr double same_edit = 8;
    if (!is_stale() && scene.side_count() > 0 && (news || now() - edited_ > same_edit)) before_edit_ = latest_;
    edited_ = now();
    forget_what_ifs();
    change();
    if (!news) due_ = now() + typing_pause;
    return true;
}

bool Session::poll(double patience) {
    bool news = check_sources();
    if (!gpus_ && probe_answer_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        gpus_ = probe_answer_.get();
        news = true;
    }
    const bool needs_costs = scene.state.cost.page || colour_rule(scene.state.colour).needs_costs;
    if (needs_costs && !request_.cost && can_run()) change().cost = true;
    const bool is_due = due_ && now() >= *due_;
    if (is_due) submit();
    news = poll_exercise() || news;
    if (is_running_ && runner_.status().phase == process::Phase::Compiling) compiling_seen_ = now();
    news = take_launches_so_far() || news;
    std::shared_ptr<const Trace> trace = is_running_ ? runner_.wait(is_due ? patience : 0) : nullptr;
    if (trace) {
        is_running_ = false;
        was_quick_ = now() - std::max(started_, compiling_seen_) < quick_run;
        take(std::move(trace));
        if (due_ && now() - edited_ > typing_pause) due_ = 0;
        if (was_quick_ && !due_) record_missing_detail();
        news = true;
    }
    if (std::shared_ptr<const Trace> other = other_is_running_ ? other_runner_->wait(0) : nullptr) {
        other_is_running_ = false;
        other_ = std::move(other);
        name_sides();
        news = true;
    }
    return news || is_due;
}

double Session::next_poll() const {
    return std::min(due_.value_or(1e300), disk_checked_ + disk_interval);
}

} // namespace gridlens::view
