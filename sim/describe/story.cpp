#include "sim/describe/story.h"

#include "sim/describe/expression.h"
#include "sim/text/words.h"

#include <algorithm>
#include <map>
#include <set>

namespace gridlens {
namespace {

constexpr std::uint32_t passes_shown = 2;
constexpr std::size_t most_lines = 2000;

class Narrator {
public:
    Narrator(const Program& program, const Launch& launch, ThreadId id, const BlockStory& story, bool every_step)
        : program_(program), launch_(launch), id_(id), story_(story), every_step_(every_step) {}

    std::vector<Chapter> tell() {
        for (const Event& event : story_.events) {
            if (event.thread == id_.thread) ++visits_[event.site].second;
        }
        for (const Event& event : story_.events) {
            const Site* site = site_of(program_, event);
            if (event.thread == id_.thread && site != nullptr) step(*site, event);
        }
        note_folded();
        if (barriers_ > 1 && !every_step_)
            note(trn("It passed {} barrier in all.", "It passed {} barriers in all.", barriers_, grouped(barriers_)));
        if (!story_.complete) note(tr("Any later steps were not recorded."));
        return std::move(chapters_);
    }

private:
    void step(const Site& site, const Event& event) {
        auto& [visit, visits] = visits_[event.site];
        ++visit;
        if (site.kind == SiteKind::Barrier) ++barriers_;
        const bool last_write = visit == visits && site.kind == SiteKind::Write;
        const bool last_stop = visit == visits && event.turned_away;
        const bool first_fault = event.faulted && faulted_sites_.insert(event.site).second;
        const bool matters = every_step_ || visit <= passes_shown || last_write || last_stop || first_fault;
        folding_ = !matters || lines_ >= most_lines;
        if (folding_) ++folded_;

        if (site.kind == SiteKind::Assign) return assign(site, event);
        if (site.kind == SiteKind::Compare) return compare(site, event, visit);
        if (const std::optional<Access> access = access_of(program_, launch_, id_.block, event)) {
            return say(title_of(*access), access_text(launch_, *access), site,
                       event.faulted ? Tone::Fault : Tone::Plain);
        }
        // TRANSLATORS: A heading in a thread's story, and the line under it. The barriers are numbered from 1.
        if (site.kind == SiteKind::Barrier) say(tr("Waits for its block"), tr("passes barrier {}", barriers_), site);
        if (site.kind == SiteKind::WarpSync) say(tr("Waits for its warp"), tr("on line {}", site.where.line), site);
        if (site.kind == SiteKind::Fence && every_step_)
            say(tr("Orders its writes"), tr("passes a memory fence"), site);
        if (site.kind == SiteKind::Assert) say(tr("Fails an assert"), site.text, site, Tone::Fault);
        if (site.kind == SiteKind::Print) print(site, event);
    }

    /// Only a thread that counts as working is said to do its work.
    std::string title_of(const Access& access) const {
        const ThreadState state = launch_.cell_of(id_).state;
        if ((state != ThreadState::Stopped && state != ThreadState::Idle) || access.buffer >= launch_.buffers.size())
            return tr("Does its work");
        return launch_.buffers[access.buffer].space == Space::Shared ? tr("Helps in shared memory")
                                                                     : tr("Uses a value");
    }

    Values& values_in(const std::string& function) {
        const auto [entry, is_new] = values_.try_emplace(function);
        if (!is_new) return entry->second;
        const bool is_kernel = launch_.kernel < program_.kernels.size() &&
                               plain_name(program_.kernels[launch_.kernel].name) == plain_name(function);
        entry->second = launch_values(program_, launch_, is_kernel);
        set_vector(entry->second, "threadIdx", launch_.block.unflatten(id_.thread));
        set_vector(entry->second, "blockIdx", launch_.grid.unflatten(id_.block));
        return entry->second;
    }

    /// An index comes from the thread's position by arithmetic, not from loaded data.
    bool is_index(const Site& site) const {
        if (site.text.find('[') != std::string::npos) return false;
        if (indices_.contains(site.name)) return true;
        return std::ranges::any_of(names_in(site.text), [&](const std::string& name) {
            return name.starts_with("threadIdx") || name.starts_with("blockIdx") || name.starts_with("gridDim") ||
                   indices_.contains(name) || name == "thread_rank";
        });
    }

    void assign(const Site& site, const Event& event) {
        Values& values = values_in(site.function);
        const std::string value = format_scalar(site.scalar, event.second);
        const bool index = is_index(site);
        if (index) indices_.insert(site.name);
        if (!folding_ && (index || every_step_)) {
            const std::string title = !index                                      ? tr("Works out a value")
                                      : values.contains(site.name) && has_worked_ ? tr("Moves to its next index")
                                                                                  : tr("Finds its index");
            const std::string source = on_one_line(site.text), filled = filled_in(source, values);
            if (filled != source) say(title, source, site, Tone::Source);
            say(title, joined({site.name, filled == value ? "" : filled, value}, " = "), site);
        }
        values[site.name] = value;
    }

    void compare(const Site& site, const Event& event, std::uint32_t visit) {
        const auto guard = std::ranges::find(launch_.guards, event.site, &Guard::site);
        const bool is_guard = guard != launch_.guards.end() && guard->is_guard;
        const std::string title = is_guard ? tr("Checks the guard") : tr("Tests a condition");
        // TRANSLATORS: Follows a comparison in a thread's story: "19 < 21, true".
        std::string outcome = event.outcome ? tr("true") : tr("false");
        bool turned_away = is_guard && event.turned_away;
        if (is_guard && guard->switched_off) {
            outcome = tr("switched off");
        } else if (is_guard && guard->is_first_half) {
            turned_away = false;
        } else if (is_guard && !event.turned_away) {
            // TRANSLATORS: Follows a guard in a thread's story: "19 < 21, passes".
            outcome = event.outcome ? tr("passes") : tr("is false, goes on");
        } else if (is_guard) {
            const bool stopped = launch_.cell_of(id_).state == ThreadState::Stopped;
            // TRANSLATORS: Follows a guard in a thread's story: "21 < 21, stopped".
            outcome = stopped ? tr("stopped") : guard->ends_loop && visit > 1 ? tr("loop ends") : tr("skips this work");
        }
        say(title, on_one_line(site.text), site, Tone::Source);
        say(title,
            fmt::format("{} {} {}, {}", format_scalar(site.scalar, static_cast<std::uint64_t>(event.first)), site.name,
                        format_scalar(site.scalar, event.second), outcome),
            site, turned_away ? Tone::Stopped : Tone::Plain);
    }

    void print(const Site& site, const Event& event) {
        const auto number = static_cast<std::uint64_t>(event.first);
        if (number >= story_.printed.size()) return say(tr("Prints"), tr("(text not recorded)"), site, Tone::Source);
        std::string text = story_.printed[number];
        if (text.ends_with('\n')) text.pop_back();
        say(tr("Prints"), std::move(text), site);
    }

    void say(const std::string& title, std::string text, const Site& site, Tone tone = Tone::Plain) {
        has_worked_ = has_worked_ || is_access(site.kind);
        if (folding_) return;
        note_folded();
        if (chapters_.empty() || chapters_.back().title != title) chapters_.push_back({title, {}});
        chapters_.back().lines.push_back({std::move(text), tone, site.where});
        ++lines_;
    }

    void note_folded() {
        if (folded_ > 0) note(trn("… {} more step in a loop", "… {} more steps in a loop", folded_, grouped(folded_)));
        folded_ = 0;
    }

    void note(std::string text) {
        if (chapters_.empty()) chapters_.push_back({tr("Runs"), {}});
        chapters_.back().lines.push_back({std::move(text), Tone::Note, {}});
    }

    const Program& program_;
    const Launch& launch_;
    ThreadId id_;
    const BlockStory& story_;
    bool every_step_;

    std::vector<Chapter> chapters_;
    std::map<std::uint32_t, std::pair<std::uint32_t, std::uint32_t>> visits_; ///< By site: so far, and in all.
    std::map<std::string, Values> values_;                                    ///< By function.
    std::set<std::string> indices_;
    std::set<std::uint32_t> faulted_sites_;
    std::uint64_t barriers_ = 0, folded_ = 0;
    std::size_t lines_ = 0;
    bool folding_ = false, has_worked_ = false;
};

std::vector<Chapter> outline(const Program& program, const Launch& launch, ThreadId id) {
    Chapter chapter{tr("Its first accesses"), {}};
    for (const Access& access : accesses_by(program, launch, id).first) {
        chapter.lines.push_back({access_text(launch, access), Tone::Plain, {}});
    }
    if (chapter.lines.empty()) return {};
    return {chapter};
}

} // namespace

std::vector<Chapter> thread_story(const Program& program, const Launch& launch, ThreadId id, bool every_step) {
    const BlockStory* story = launch.story_of(id.block);
    if (story == nullptr || launch.block.count() == 0 || launch.grid.count() == 0) return outline(program, launch, id);
    return Narrator(program, launch, id, *story, every_step).tell();
}

} // namespace gridlens
