#include "sim/cpu/general/grid_run.h"

#include "sim/cpu/engine/sequence.h"
#include "sim/cpu/general/block_run.h"
#include "sim/cpu/general/replay.h"
#include "sim/record/element_log.h"
#include "sim/record/story_budget.h"
#include "sim/text/words.h"

#include <algorithm>

namespace gridlens::cpu {
namespace {

constexpr std::uint64_t story_events = 1 << 18, focus_events = 1 << 21;
/// As many as an H100 runs at once.
constexpr std::uint64_t most_resident_threads = 132 * 2048, most_resident_blocks = 132 * 32;
constexpr std::uint64_t recursion_bytes = 512 << 10, shadow_budget = std::uint64_t{2} << 30, handover_budget = 1 << 23;
constexpr double worth_optimising = 0.05, deadlock_seconds = 2;

class GridRun {
public:
    GridRun(LaunchRun& run, FiberPool& fibers)
        : run_(run), fibers_(fibers), order_(run.options.block_order, run.launch.grid.count()),
          end_(run.options.only_block ? 1 : order_.size()) {
        run.tells_every_story = run.options.records && record::wants_every_story(run.setting);
        const KernelPlan& kernel = run.setting.kernel();
        fibers.reset(2 * kernel.frame_bytes + (kernel.has_calls ? recursion_bytes : 0));
        if (run.survey) replay_.emplace(run, [this](std::uint64_t rank) { return block_at(rank); });
    }

    void run() {
        while (!run_.is_cut_short() && (started_ < end_ || !residents_.empty())) {
            if (replay_ && run_bare_blocks()) continue;
            if (residents_.empty()) start_block();
            const bool progressed = advance_residents();
            if (progressed) stuck_since_.reset();
            if (!residents_.empty() && !progressed) unstick();
            if (!residents_.empty() || (run_.blocks_done & check_mask()) == 0) check_budgets();
        }
    }

private:
    /// Reading the clock costs as much as a few threads do.
    std::uint64_t check_mask() const { return run_.launch.block.count() >= 64 ? 0 : 15; }

    void check_budgets() {
        run_.may_continue(residents_.empty() ? Location{} : residents_.front()->spinning_at(), !residents_.empty());
        if (run_.machine.shadow_pool.used() > shadow_budget || run_.handovers.size() > handover_budget)
            run_.tracks_races = false;
    }

    bool is_in_focus(std::uint64_t block) const {
        const std::optional<Focus>& focus = run_.setting.request.focus;
        return focus && focus->launch == run_.setting.launch.number && focus->block == block;
    }

    std::uint32_t events_a_thread(std::uint64_t block) const {
        const Request& request = run_.setting.request;
        const std::uint64_t threads = run_.launch.block.count();
        if (!run_.options.records) return 0;
        if (request.detail) return ~std::uint32_t{0};
        if (is_in_focus(block) || record::logs_element(run_.setting))
            return static_cast<std::uint32_t>(focus_events / threads);
        return run_.tells_every_story ? static_cast<std::uint32_t>(story_events / threads) : 0;
    }

    bool needs_story_kernel(std::uint32_t events) const {
        return events != 0 || run_.setting.plan().has_function_pointers;
    }

    ThreadKernel kernel_for(std::uint32_t events) const {
        SimulatorCode& code = run_.machine.code;
        const std::uint32_t kernel = run_.setting.launch.kernel;
        if (needs_story_kernel(events)) return code.story_kernel(kernel);
        if (replay_) return code.replay_kernel(kernel);
        return code.has_optimised_kernel(kernel) || is_hot() ? code.optimised_kernel(kernel)
                                                             : code.story_kernel(kernel);
    }

    bool is_hot() const {
        return run_.setting.request.engine == Engine::Fast ||
               run_.machine.seconds_in_kernel[run_.launch.kernel] + run_.seconds() > worth_optimising;
    }

    BlockRun& spare() {
        if (spare_.empty()) {
            spare_.push_back(std::make_unique<BlockRun>(run_, fibers_));
            spare_.back()->block_of = [this](Stamp stamp) { return block_at(stamp.block - 1); };
        }
        return *spare_.back();
    }

    record::BlockStart start_at(std::uint64_t rank) const { return {block_at(rank), static_cast<std::uint32_t>(rank)}; }

    /// False if the next block is not one of them.
    bool run_bare_blocks() {
        const auto is_bare = [&](std::uint64_t rank) {
            const record::BlockStart start = start_at(rank);
            return replay_->is_bare(start) && !needs_story_kernel(events_a_thread(start.block));
        };
        if (!is_bare(started_)) return false;
        if (!bare_ && is_hot()) bare_.emplace(run_, order_, replay_->bare_shortcuts());
        if (!bare_ || !bare_->can_run()) return false;
        std::uint64_t end = started_ + 1;
        while (end < end_ && replay_->goes_on(end) && is_bare(end)) ++end;
        end = bare_->run({started_, end, replay_->is_independent(started_)}, spare().shared);
        for (; started_ < end; ++started_) {
            replay_->start_block(start_at(started_), false);
            replay_->end_block();
        }
        return true;
    }

    void start_block() {
        BlockRun& block = spare();
        const record::BlockStart start = start_at(started_++);
        const std::uint32_t events = events_a_thread(start.block);
        if (replay_) block.shortcuts = replay_->start_block(start, needs_story_kernel(events));
        block.start(start, kernel_for(events), events);
        residents_.push_back(std::move(spare_.back()));
        spare_.pop_back();
    }

    std::uint64_t block_at(std::uint64_t rank) const { return run_.options.only_block.value_or(order_[rank]); }

    bool advance_residents() {
        bool progressed = false;
        for (std::unique_ptr<BlockRun>& block : residents_) {
            const BlockRun::Stop stop = block->advance();
            if (stop == BlockRun::Stop::CutShort) break;
            progressed |= block->take_progress() && (stop == BlockRun::Stop::Done || block->spinning_at().line != 0);
            if (stop == BlockRun::Stop::Spinning) continue;
            if (auto story = block->finish()) keep(std::move(*story));
            if (replay_) replay_->end_block();
            ++run_.blocks_done;
            spare_.push_back(std::move(block));
        }
        std::erase(residents_, nullptr);
        return progressed;
    }

    void keep(BlockStory story) {
        if (record::logs_element(run_.setting)) record::log_element(run_.setting, story, run_.launch);
        if (!run_.tells_every_story && !is_in_focus(story.block)) return;
        events_kept_ += story.events.size();
        run_.launch.stories.push_back(std::move(story));
        const Request& request = run_.setting.request;
        if (!run_.tells_every_story || request.detail || events_kept_ <= story_events || run_.blocks_done + 1 == end_)
            return;
        // Stories for only some of the blocks would play back as if the others had done nothing.
        run_.tells_every_story = false;
        std::erase_if(run_.launch.stories, [&](const BlockStory& kept) { return !is_in_focus(kept.block); });
    }

    /// Every running block waits on a flag or a lock. A GPU would have more blocks running by now.
    void unstick() {
        const std::uint64_t room =
            std::min(most_resident_blocks, most_resident_threads / run_.launch.block.count()) - residents_.size();
        const std::uint64_t more = std::min({room, end_ - started_, residents_.size() / 4 + 1});
        for (std::uint64_t block = 0; block < more; ++block) start_block();
        const Location where = residents_.front()->spinning_at();
        if (more != 0 || where.line == 0) return;
        if (!stuck_since_) stuck_since_ = run_.seconds();
        if (run_.seconds() - *stuck_since_ < deadlock_seconds) return;
        const std::string& kernel = run_.setting.program.kernels[run_.launch.kernel].name;
        const std::string what =
            // TRANSLATORS: A kernel's name; a line.
            tr("Deadlock in {}: every running thread waits on line {} for a value that no thread will change.", kernel,
               where.line);
        const std::string advice = started_ < end_
                                       ? tr("The other blocks cannot start until these end. If the value is to come "
                                            "from one of them, split the work into two launches.")
                                       : tr("Check that the flag is set, or the lock released, on every path.");
        run_.ending = {EndKind::HitLimit, 0, where, sentences({what, advice})};
    }

    LaunchRun& run_;
    FiberPool& fibers_;
    Sequence order_;
    std::uint64_t started_ = 0, end_;
    std::uint64_t events_kept_ = 0;
    std::vector<std::unique_ptr<BlockRun>> residents_, spare_;
    std::optional<double> stuck_since_;
    std::optional<Replay> replay_; ///< Its kernels never spin, so it sees one block at a time.
    std::optional<BareBlocks> bare_;
};

} // namespace

void run_thread_by_thread(LaunchRun& run, FiberPool& fibers) {
    GridRun(run, fibers).run();
}

} // namespace gridlens::cpu
