#include "app/page/page_content.h"

#include "app/lessons/lessons.h"
#include "app/page/page_views.h"
#include "app/scene/cost_view.h"
#include "sim/describe/library_launches.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"

#include <set>

namespace gridlens::view {
namespace {

/// The first is in the units of FrameStore::spent, and the rest are in bytes.
constexpr double picture_allowance = 4e6, source_allowance = 200e3, findings_allowance = 60e3, output_allowance = 40e3;
constexpr std::size_t most_page_launches = 12;
/// Threads and elements with details: in a launch's first view, and in those with the second run.
constexpr std::size_t most_told = 4096, most_told_again = 512;

/// The first on view, those with findings, the first from each line and of each kernel, and then the rest in order.
std::vector<std::uint32_t> launches_to_hold(const Trace& trace, std::uint32_t first, std::size_t most) {
    std::vector<std::uint32_t> held;
    const auto hold = [&](std::uint32_t launch) {
        if (held.size() < most && launch < trace.launches.size() && std::ranges::count(held, launch) == 0)
            held.push_back(launch);
    };
    hold(first);
    for (const Finding& finding : trace.findings) hold(finding.launch.value_or(first));
    std::set<std::pair<Location, std::uint32_t>> seen;
    for (std::uint32_t number = 0; number < trace.launches.size(); ++number) {
        const Launch& launch = trace.launches[number];
        if (!is_library_launch(trace.program, launch) && seen.emplace(launch.where, launch.kernel).second) hold(number);
    }
    hold(trace.launches.size() - 1);
    for (std::uint32_t number = 0; number < trace.launches.size() && held.size() < most; ++number) hold(number);
    return held;
}

/// As far as the two recorded it. Shared and local memory start afresh.
bool start_alike(const Launch& one, const Launch& other) {
    const auto is_alike = [](const Buffer& buffer, const Buffer& twin) {
        const auto start_of = [](const Buffer& of) -> const Bytes& { return of.before.empty() ? of.after : of.before; };
        const bool is_input = buffer.is_read && (buffer.space == Space::Global || buffer.space == Space::Constant);
        const std::size_t length = std::min(start_of(buffer).size(), start_of(twin).size());
        return !is_input ||
               std::equal(start_of(buffer).begin(), start_of(buffer).begin() + static_cast<std::ptrdiff_t>(length),
                          start_of(twin).begin());
    };
    return one.kernel == other.kernel && one.grid == other.grid && one.block == other.block &&
           std::ranges::equal(one.arguments, other.arguments, {}, &Argument::text, &Argument::text) &&
           (one.buffers.size() != other.buffers.size() || std::ranges::equal(one.buffers, other.buffers, is_alike));
}

/// The label of a run's button.
std::string order_label(const Trace& trace, std::uint32_t launch) {
    return std::array{tr("Forward"), tr("Reverse"), tr("Shuffle"), tr("By hand"), tr("Grid")}.at(
        static_cast<std::size_t>(order_of(trace.request, launch).kind));
}

Json message_view(const std::string& headline, const std::string& reason) {
    return {{"heading", Json::array({paragraph_of("headline", &Theme::text, headline),
                                     paragraph_of("words", &Theme::muted, reason)})}};
}

class PageComposer {
public:
    PageComposer(const Trace& trace, const SecondRun& second, const PageOptions& options, double share)
        : trace_(std::shared_ptr<void>(), &trace), second_(second), options_(options), share_(share),
          first_(options.launch.value_or(launch_to_show(trace))) {
        if (!trace.program.files.empty()) lesson_ = command::parse_lesson(trace.program.files[0].text);
    }

    Json compose() {
        const Trace& trace = *trace_;
        const std::vector<SourceInput>& named = trace.request.sources.files;
        const std::string name = named.empty() ? "gridlens" : std::filesystem::path(named[0].path).filename().string();
        Json page{{"title", visible_text(name)}, {"words", words()},
                  {"themes", theme_colours()},   {"theme", options_.theme},
                  {"lesson", introduction()},    {"files", source_listing(trace, text_allowance(source_allowance))},
                  {"notes", Json::array()},      {"opening", {{"launch", first_}, {"view", opening_view()}}}};
        for (const Trace* run : {trace_.get(), second_.trace.get()}) {
            if (run == nullptr) continue;
            const bool is_named = second_.trace != nullptr;
            page["runs"].push_back(
                {{"findings", findings_listing(*run, first_, text_allowance(findings_allowance))},
                 {"name", !is_named ? "" : visible_text(run == trace_.get() ? second_.own_name : second_.name)},
                 {"output", output_listing(*run, text_allowance(output_allowance))}});
        }
        if (trace.marking && second_.trace && !second_.trace->marking) {
            page["runs"][1]["findings"]["notes"].push_back(
                paragraph_of("words", &Theme::warning, tr("This run was not compared with the reference.")));
        }
        const auto most = static_cast<std::size_t>(std::ceil(most_page_launches * share_));
        const std::vector<std::uint32_t> held = launches_to_hold(trace, first_, most);
        if (!held.empty()) timeline_ = timeline_view(store_, trace);
        std::map<std::uint32_t, Json> launches;
        for (std::size_t at = 0; at < held.size(); ++at) {
            const double left = std::max(picture_allowance * share_ - static_cast<double>(store_.spent()), 0.0);
            if (at > 0 && left == 0) break;
            const auto sharing = static_cast<double>(held.size() - at);
            launches[held[at]] = launch_content(held[at], at == 0 ? left * std::max(0.4, 1 / sharing) : left / sharing);
        }
        for (auto& [number, launch] : launches) page["launches"].push_back(std::move(launch));
        if (launches.empty()) page["launches"].push_back(no_launch());
        if (launches.size() < trace.launches.size()) {
            page["notes"].push_back(paragraph_of(
                "small", &Theme::muted,
                tr("This page holds {} of the {} launches. Choose another with --launch, or in the gridlens window.",
                   launches.size(), grouped(trace.launches.size()))));
        }
        page["pictures"] = store_.json();
        return page;
    }

private:
    std::size_t text_allowance(double whole) const { return static_cast<std::size_t>(whole * std::max(share_, 0.1)); }

    static Json words() {
        return {{"source", tr("Source")},
                {"output", tr("Output")},
                {"back", tr("Back")},
                {"play", tr("Play")},
                {"pause", tr("Pause")},
                {"step", tr("Step")},
                {"launch", tr("Launch")},
                {"playback", tr("Playback")},
                {"previous", tr("Previous thread")},
                {"next", tr("Next thread")},
                {"close", tr("Close")},
                {"theme", tr("Light or dark")},
                {"picture", tr("The picture. The arrow keys move among its threads and elements.")}};
    }

    Json lesson_paragraphs() const {
        Json text = Json::array();
        if (!lesson_) return text;
        text.push_back(paragraph_of("title", &Theme::text, lesson_->title));
        text.push_back(paragraph_of("words", &Theme::text, lesson_->look));
        if (lesson_->try_this.empty()) return text;
        text.push_back(paragraph_of("chapter", &Theme::accent, tr("Try this")));
        text.push_back(paragraph_of("plain", &Theme::text, lesson_->try_this));
        text.push_back(
            paragraph_of("small aside", &Theme::muted,
                         tr("This page is a record. Changing the program or its launch takes gridlens itself.")));
        return text;
    }

    /// The lesson, and then the mark.
    Json introduction() const {
        constexpr std::size_t most_remarks = 16;
        Json text = lesson_paragraphs();
        const std::optional<Marking>& marking = trace_->marking;
        if (!marking) return text;
        text.push_back(
            paragraph_of(text.empty() ? "title" : "chapter", ink_of(marking->grade), grade_title(marking->grade)));
        text.push_back(paragraph_of("plain", &Theme::text, marking->summary));
        for (std::size_t at = 0; at < std::min(marking->remarks.size(), most_remarks); ++at)
            text.push_back(paragraph_of("small", &Theme::muted, marking->remarks[at]));
        return text;
    }

    static std::string cost_id(CostPage page) { return fmt::format("cost {}", static_cast<int>(page)); }

    std::string opening_view() const {
        using enum command::LessonView;
        if (options_.cost_page) return cost_id(*options_.cost_page);
        if (options_.compares && second_.trace) return "both";
        const command::LessonView view = lesson_ ? lesson_->view : Grid;
        if (view == Timeline) return "timeline";
        if (view != Grid) {
            return cost_id(view == Cost       ? CostPage::Warp
                           : view == Reads    ? CostPage::TimesRead
                           : view == Launches ? CostPage::Launches
                                              : CostPage::Occupancy);
        }
        const bool wants_second = lesson_ && lesson_->order && second_.differs_only_in_order &&
                                  *lesson_->order == second_.trace->request.block_order;
        return wants_second ? "second" : "first";
    }

    Json no_launch() const {
        const Trace& trace = *trace_;
        Json view = message_view(!trace.launches.empty() ? tr("The picture is too large for a page.")
                                 : trace.ending.kind == EndKind::CouldNotStart
                                     ? tr("The program could not start.")
                                     : tr("There is no picture, because no kernel was launched."),
                                 "");
        return {{"number", first_}, {"views", Json::array({std::move(view)})}};
    }

    Scene scene_of(const std::shared_ptr<const Trace>& trace, std::uint32_t number) const {
        Scene scene;
        scene.show(trace, number);
        scene.state.colour = options_.colour.value_or(colour_named(lesson_ ? lesson_->colour : ""));
        if (lesson_ && lesson_->barrier) scene.state.phase = *lesson_->barrier - 1;
        // By block, one block would have nothing to play.
        scene.play_by_warp(options_.by_warp || scene.view().playback().block_count() == 1);
        return scene;
    }

    Json launch_content(std::uint32_t number, double room) {
        const Launch& launch = trace_->launches[number];
        const Launch* twin =
            second_.trace && number < second_.trace->launches.size() ? &second_.trace->launches[number] : nullptr;
        const bool is_alike = twin != nullptr && second_.differs_only_in_order && start_alike(launch, *twin);
        const bool has_pair = twin != nullptr && !(is_alike && launch.grid.count() == 1);
        const auto ceiling = [room, start = store_.spent()](double part) {
            return start + static_cast<std::size_t>(room * part);
        };
        Json views = Json::array();
        const auto add = [&](Json view, const std::string& id, const std::string& tab, const std::string& page = {}) {
            view.update({{"id", id}, {"tab", visible_text(tab)}, {"page", page}});
            views.push_back(std::move(view));
        };

        // The second run counted the costs, and they hold for the first if it did the same work.
        Scene costs = scene_of(counted_cost(launch) == nullptr && is_alike ? second_.trace : trace_, number);
        if (options_.cost_line != 0 && number == first_)
            costs.state.pinned = select_cost_line(trace_->program, costs.view().launch(), options_.cost_line);
        std::vector<std::pair<CostPage, Json>> cost_views;
        for (const CostPage page : cost_pages) {
            const bool says_more =
                counted_cost(costs.view().launch()) != nullptr || page == CostPage::Warp || page == CostPage::Occupancy;
            if (says_more) cost_views.emplace_back(page, cost_view(store_, costs, page, ceiling(0.15)));
        }

        Scene scene = scene_of(trace_, number);
        Json first = stage_view(store_, scene, ceiling(has_pair ? 0.72 : 1), most_told);
        if (scene.view().has_grid()) {
            first["idle"] = Json::array({paragraph_of("strong", &Theme::text, tr("Look closer")),
                                         paragraph_of("plain", &Theme::muted,
                                                      tr("Click a thread for its story, an element for the threads "
                                                         "that touched it, or a line for the threads that ran it."))});
        }
        const Json idle = first.value("idle", Json::array());
        const bool has_orders = has_pair && second_.differs_only_in_order;
        add(std::move(first), "first", has_orders ? order_label(*trace_, number) : tr("Grid"));
        const auto with_runs = [&](Json view, Json runs) {
            view.update({{"idle", idle}, {"runs", std::move(runs)}});
            if (has_orders && !is_alike) {
                view["heading"].push_back(paragraph_of("words", &Theme::warning,
                                                       tr("In the second run this launch began with other values, so a "
                                                          "difference need not come from the order of its blocks.")));
            }
            return view;
        };
        if (has_orders) {
            Scene other = scene_of(second_.trace, number);
            add(with_runs(stage_view(store_, other, ceiling(0.86), most_told_again), Json::array({1})), "second",
                order_label(*second_.trace, number));
        }
        if (has_pair) {
            scene.compare_with(second_.trace, second_.own_name, second_.name);
            add(with_runs(stage_view(store_, scene, ceiling(1), most_told_again), Json::array({0, 1})), "both",
                tr("Compare"));
        } else {
            add(message_view(tr("This page cannot show forward beside reverse."),
                             !second_.trace    ? second_.why_not
                             : twin == nullptr ? tr("The second run did not make this launch.")
                                               : tr("A launch of one block has only one order.")),
                "both", tr("Compare"));
        }
        for (auto& [page, view] : cost_views) add(std::move(view), cost_id(page), tr("Costs"), cost_page_name(page));
        if (!timeline_.is_null()) add(timeline_, "timeline", tr("Timeline"));
        return {
            {"number", number},
            {"name", paragraph_of("", &Theme::text,
                                  fmt::format("{}  {}", grouped(number + 1), launch_text(trace_->program, launch)))[2]},
            {"line", line_key(trace_->program.kernels.at(launch.kernel).where)},
            {"views", std::move(views)}};
    }

    std::shared_ptr<const Trace> trace_;
    const SecondRun& second_;
    const PageOptions& options_;
    double share_;
    std::uint32_t first_;
    std::optional<command::Lesson> lesson_;
    FrameStore store_;
    Json timeline_;
};

} // namespace

Json page_content(const Trace& trace, const SecondRun& second, const PageOptions& options, double share) {
    return PageComposer(trace, second, options, share).compose();
}

} // namespace gridlens::view
