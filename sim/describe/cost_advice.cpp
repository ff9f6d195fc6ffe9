#include "sim/describe/cost_advice.h"

#include "sim/text/words.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace gridlens {
namespace {

/// An element that is read this often on average is worth keeping close.
constexpr std::uint64_t many_reads = 8;

using ThreadOffsets = std::map<std::uint32_t, std::int64_t>;

void add_threads(ThreadOffsets& offsets, const WarpRequest& request) {
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
        if (const auto offset = offset_of_lane(request, lane))
            offsets.emplace(request.warp * warp_size + lane, *offset);
    }
}

/// The bytes from a thread's address to that of the next along x, if that is the same throughout.
std::optional<std::int64_t> step_along_x(const WarpRequest& request, Dim3 block) {
    ThreadOffsets offsets;
    add_threads(offsets, request);
    std::set<std::int64_t> steps;
    for (auto one = offsets.begin(), next = std::next(one); next != offsets.end(); one = next++) {
        if (one->first / block.x != next->first / block.x) continue;
        const std::int64_t threads = next->first - one->first, bytes = next->second - one->second;
        if (bytes % threads != 0) return {};
        steps.insert(bytes / threads);
    }
    return steps.size() == 1 ? std::optional(*steps.begin()) : std::nullopt;
}

/// Likewise along y. A warp may hold only one row, so it looks at all the warps of a block whose requests are kept.
std::optional<std::int64_t> step_along_y(const Launch& launch, const WarpRequest& worst) {
    ThreadOffsets offsets;
    const std::vector<WarpRequest>& kept = launch.cost->requests;
    const auto of_site = std::ranges::equal_range(kept, worst.site, {}, &WarpRequest::site);
    for (const WarpRequest& request : of_site) {
        if (request.block != 0) break;
        if (request.iteration == of_site.front().iteration) add_threads(offsets, request);
    }
    if (offsets.empty()) add_threads(offsets, worst);
    std::set<std::int64_t> steps;
    for (const auto& [thread, offset] : offsets) {
        const auto below = offsets.find(thread + launch.block.x);
        if (below != offsets.end() && launch.block.unflatten(thread).y + 1 < launch.block.y)
            steps.insert(below->second - offset);
    }
    return steps.size() == 1 ? std::optional(*steps.begin()) : std::nullopt;
}

bool has_gaps(std::uint32_t lanes) {
    return lanes != 0 && std::popcount(lanes) != static_cast<int>(std::bit_width(lanes)) - std::countr_zero(lanes);
}

/// The passes that a request would take if each row of its array had `padding` more bytes.
std::uint32_t passes_when_padded(const WarpRequest& request, std::int64_t row_bytes, std::int64_t padding) {
    const std::int64_t width = std::max(request.size, 4U), banks = 128 / width;
    std::map<std::uint32_t, std::map<std::int64_t, std::set<std::int64_t>>> words_by_part_and_bank;
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
        const auto offset = offset_of_lane(request, lane);
        if (!offset) continue;
        const std::int64_t word = (*offset + *offset / row_bytes * padding) / width;
        words_by_part_and_bank[lane / request.lanes_together][word % banks].insert(word);
    }
    std::size_t passes = 0;
    for (const auto& [part, by_bank] : words_by_part_and_bank)
        passes +=
            std::ranges::max_element(by_bank, {}, [](const auto& bank) { return bank.second.size(); })->second.size();
    return static_cast<std::uint32_t>(passes);
}

class Adviser {
public:
    Adviser(const Program& program, const Launch& launch, const SiteCost& site)
        : launch_(launch), site_(site), worst_(site.worst), access_(access_text(program, launch, site.worst)),
          buffer_(worst_.buffer < launch.buffers.size() ? &launch.buffers[worst_.buffer] : nullptr), size_(worst_.size),
          element_(buffer_ != nullptr ? buffer_->type.size : worst_.size), x_(step_along_x(worst_, launch.block)),
          y_(step_along_y(launch, worst_)) {}

    CostAdvice on_waste() const {
        if (!is_wasteful(site_.totals)) return {};
        switch (unit_of(worst_.kind)) {
        case CostUnit::Sectors:
            return on_sectors();
        case CostUnit::Passes:
            return on_passes();
        case CostUnit::Turns:
            return on_turns();
        default:
            return say("constant-addresses",
                       tr("{} reads up to {} addresses in one warp, and constant memory serves one at a time: keep a "
                          "table that threads index differently in shared or global memory.",
                          access_, worst_.cost));
        }
    }

    CostAdvice on_rereading() const {
        const BufferCost* read = reads_of_buffer();
        if (read == nullptr || read->reads / many_reads < read->elements_read) return {};
        return say("rereads", tr("Each element of {} is read from global memory {} times on average: where a block's "
                                 "threads need the same elements, load them into shared memory once.",
                                 buffer_->name, mean_text(read->reads, read->elements_read)));
    }

    CostAdvice on_idle_lanes() const {
        const bool is_sparse =
            site_.totals.lanes / std::max<std::uint64_t>(site_.totals.requests, 1) < warp_size * 3 / 4;
        // The edge of a matrix leaves gaps between rows, which is no fault.
        if (!is_sparse || !has_gaps(worst_.lanes) || (launch_.block.y > 1 && launch_.block.x < warp_size)) return {};
        return say("divergence",
                   tr("{} runs with {} of a warp's 32 lanes on average, as idle threads lie between those "
                      "that work: give the work to neighbouring threads, so that whole warps rest.",
                      access_, mean_text(site_.totals.lanes, site_.totals.requests)));
    }

private:
    CostAdvice say(std::string_view cause, std::string text) const { return {cause, &site_, std::move(text)}; }

    /// Null unless the access reads a buffer in global memory, and the launch reads more than a few of its elements.
    const BufferCost* reads_of_buffer() const {
        const std::vector<BufferCost>& buffers = launch_.cost->buffers;
        const auto read = std::ranges::find(buffers, worst_.buffer, &BufferCost::buffer);
        return worst_.kind == CostKind::GlobalRead && read != buffers.end() && read->elements_read > warp_size
                   ? &*read
                   : nullptr;
    }

    CostAdvice on_sectors() const {
        if (x_ && std::abs(*x_) > size_) return on_stride(std::abs(*x_));
        if (CostAdvice idle = on_idle_lanes(); x_ && !idle.text.empty()) return idle;
        if (x_ && *x_ != 0) return on_neighbours();
        if (CostAdvice rereading = on_rereading(); x_ && !rereading.text.empty()) return rereading;
        if (x_ || (y_ && launch_.block.x == 1)) return on_narrow_rows();
        return say("scattered",
                   tr("{} touches up to {} sectors in one warp, where {} would do, as its addresses are "
                      "scattered: arrange the data so that neighbouring threads use neighbouring elements.",
                      access_, worst_.cost, worst_.ideal));
    }

    CostAdvice on_stride(std::int64_t bytes) const {
        if (buffer_ != nullptr && buffer_->type.fields.size() > 1 && bytes == element_) {
            return say("array-of-structs",
                       tr("{} moves {} bytes of each {}-byte {} at a time, so most of each sector is wasted: keep each "
                          "field in an array of its own.",
                          access_, size_, element_, buffer_->type.name));
        }
        const std::string apart =
            bytes % element_ == 0 ? tr("{} elements", grouped(bytes / element_)) : tr("{} bytes", grouped(bytes));
        if (!y_ || std::abs(*y_) != element_) {
            return say("stride", tr("In {}, neighbouring threads are {} apart, so a warp touches {} sectors where {} "
                                    "would do: let neighbouring threads take neighbouring elements.",
                                    access_, apart, worst_.cost, worst_.ideal));
        }
        if (std::ranges::any_of(launch_.cost->sites, [&](const SiteCost& other) { return runs_along_rows(other); })) {
            return say("transpose",
                       tr("In {}, threadIdx.x goes down a column, {} a step, while another access goes along a row: "
                          "pass the data through a tile in shared memory, so that both go along rows.",
                          access_, apart));
        }
        return say("swapped-axes", tr("In {}, threadIdx.x goes down a column, {} a step, and threadIdx.y along a row: "
                                      "swap x and y, as a warp is made of neighbours in x.",
                                      access_, apart));
    }

    /// Swapping x and y would spoil such an access.
    bool runs_along_rows(const SiteCost& other) const {
        if (unit_of(other.worst.kind) != CostUnit::Sectors) return false;
        const std::int64_t size = other.worst.size;
        return step_along_x(other.worst, launch_.block) == size &&
               std::abs(step_along_y(launch_, other.worst).value_or(0)) > size;
    }

    CostAdvice on_narrow_rows() const {
        return say("narrow-block", tr("In {}, a warp spans several rows of the block, which is {} wide, and each row "
                                      "needs its own sectors: make the block 32 threads wide.",
                                      access_, launch_.block.x));
    }

    CostAdvice on_neighbours() const {
        const Dim3 block = launch_.block;
        if (block.count() % warp_size != 0 && block.x * size_ % 32 != 0) {
            return say("block-size",
                       tr("A block of {} threads is no multiple of 32, so its warps have idle lanes and {} "
                          "starts part way into a sector: use a multiple of 32.",
                          block.count(), access_));
        }
        if (block.y > 1 && block.x * size_ < 32) return on_narrow_rows();
        if (y_ && *y_ % 32 != 0 && std::abs(*y_) >= 32) {
            return say("row-pitch", tr("In {}, rows are {} bytes apart, which is no multiple of 32, so most start "
                                       "part way into a sector: pad them, as cudaMallocPitch does.",
                                       access_, grouped(std::abs(*y_))));
        }
        const std::int64_t into_sector = (worst_.start + std::ranges::min(worst_.offsets)) & 31;
        if (into_sector == 0) return on_narrow_rows();
        // A window that slides over its neighbours cannot be aligned.
        if (const BufferCost* read = reads_of_buffer(); read != nullptr && read->reads / 2 > read->elements_read) {
            return say("halo",
                       tr("{} starts part way into a sector, as threads read their neighbours' elements, each {} times "
                          "on average: load a block's elements and their halo into shared memory once.",
                          access_, mean_text(read->reads, read->elements_read)));
        }
        return say("misaligned", tr("{} starts {} bytes into a sector, so a warp touches {} sectors where {} would do: "
                                    "start at a multiple of 32 bytes, if the algorithm allows.",
                                    access_, into_sector, worst_.cost, worst_.ideal));
    }

    CostAdvice on_passes() const {
        constexpr std::uint64_t longest_row = 1 << 20;
        std::int64_t row_bytes = buffer_ != nullptr && buffer_->row_length < longest_row
                                     ? static_cast<std::int64_t>(buffer_->row_length) * element_
                                     : 0;
        if (row_bytes == 0 && x_ && y_ == element_ && *x_ % element_ == 0) row_bytes = std::abs(*x_);
        constexpr std::int64_t most_padding = 16;
        std::int64_t padding = 0;
        std::uint32_t passes = worst_.cost;
        for (std::int64_t more = 1; row_bytes > 0 && more <= most_padding; ++more) {
            const std::uint32_t padded = passes_when_padded(worst_, row_bytes, more * element_);
            if (padded >= passes || more * element_ % size_ != 0) continue;
            passes = padded;
            padding = more;
        }
        if (padding != 0) {
            return say("needs-padding",
                       tr("{} takes {} passes, as its rows of {} elements put lanes in the same banks: "
                          "pad each row to {}, and it takes {}.",
                          access_, worst_.cost, row_bytes / element_, row_bytes / element_ + padding, passes));
        }
        if (x_ && std::abs(*x_) > size_) {
            return say("bank-stride", tr("In {}, neighbouring threads are {} bytes apart, so they share banks and take "
                                         "up to {} passes: let neighbouring threads use neighbouring elements.",
                                         access_, grouped(std::abs(*x_)), worst_.cost));
        }
        return say("bank-conflict", tr("{} takes up to {} passes, as lanes need different words of one bank: let "
                                       "neighbouring threads use neighbouring elements.",
                                       access_, worst_.cost));
    }

    CostAdvice on_turns() const {
        if (worst_.kind == CostKind::SharedAtomic) {
            return say("contention",
                       tr("In {}, up to {} lanes of a warp take turns at one address: combine their values "
                          "first, or keep several copies.",
                          access_, worst_.cost));
        }
        return say("contention", tr("In {}, up to {} lanes of a warp take turns at one address in global memory: "
                                    "gather each block's updates in shared memory first.",
                                    access_, worst_.cost));
    }

    const Launch& launch_;
    const SiteCost& site_;
    const WarpRequest& worst_;
    std::string access_;
    const Buffer* buffer_;
    std::int64_t size_, element_;
    std::optional<std::int64_t> x_, y_;
};

} // namespace

CostAdvice advise_on_site(const Program& program, const Launch& launch, const SiteCost& site) {
    const Adviser adviser(program, launch, site);
    for (const auto look : {&Adviser::on_waste, &Adviser::on_idle_lanes, &Adviser::on_rereading}) {
        if (CostAdvice advice = (adviser.*look)(); !advice.text.empty()) return advice;
    }
    return {};
}

CostAdvice advise_on_launch(const Program& program, const Launch& launch) {
    std::vector<const SiteCost*> sites = all_sites(*launch.cost).sites;
    std::ranges::sort(sites, std::greater(), [](const SiteCost* site) {
        return std::tuple(site->totals.cost - site->totals.ideal, site->totals.cost, -std::int64_t{site->worst.site});
    });
    std::uint64_t whole = 0;
    for (const SiteCost* site : sites) whole += site->totals.cost;
    for (const auto look : {&Adviser::on_waste, &Adviser::on_idle_lanes, &Adviser::on_rereading}) {
        for (const SiteCost* site : sites) {
            // What is under a hundredth of the launch's cost is not worth a cure.
            if (site->totals.cost < whole / 100) continue;
            if (CostAdvice advice = (Adviser(program, launch, *site).*look)(); !advice.text.empty()) return advice;
        }
    }
    const std::uint64_t threads = launch.block.count();
    if (threads % warp_size != 0) {
        return {
            "block-size", nullptr,
            tr("A block of {} threads is no multiple of 32, so {} lanes of its last warp never work: use a multiple "
               "of 32.",
               threads, warp_size - threads % warp_size)};
    }
    return {.text = sites.empty() ? tr("This launch makes no request of global, shared or constant memory.")
                                  : tr("This launch's accesses cost little or nothing more than their ideal.")};
}

} // namespace gridlens
