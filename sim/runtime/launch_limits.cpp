#include "sim/runtime/launch_limits.h"

#include "sim/runtime/device_facts.h"
#include "sim/runtime/source_evidence.h"
#include "sim/text/words.h"

#include <array>

namespace gridlens::runtime {
namespace {

using Sides = std::array<std::uint64_t, 3>;

Sides sides_of(Dim3 size) {
    return {size.x, size.y, size.z};
}

bool is_flat(Dim3 size) {
    return size.y == 1 && size.z == 1;
}

std::string shape_of(Dim3 size) {
    if (is_flat(size)) return grouped(size.x);
    return fmt::format("{} x {}", size.x, size.y) + (size.z == 1 ? "" : fmt::format(" x {}", size.z));
}

class LimitCheck {
public:
    LimitCheck(const Program& program, const LaunchRequest& launch, const Device& device,
               const std::function<CallText()>& written)
        : program_(program), launch_(launch), device_(device), written_(written) {}

    std::optional<Refusal> emptiness() const {
        const auto is_empty = [](Dim3 size) { return size.x == 0 || size.y == 0 || size.z == 0; };
        const bool grid = is_empty(launch_.grid);
        if (!grid && !is_empty(launch_.block)) return std::nullopt;
        const Dim3 size = grid ? launch_.grid : launch_.block;
        std::string advice = tr("A side that is not used must be 1, not 0.");
        if (grid && (size.x == 0 || (size.y == 0 && launch_.block.y > 1))) {
            advice = rounds_down() ? tr("Integer division rounds down, so n / threads is 0 when n is the smaller. "
                                        "Round up: (n + threads - 1) / threads.")
                                   : tr("If there is no work, skip the launch.");
        } else if (size.x == 0) {
            advice = tr("Give it at least one thread; 256 is a usual choice.");
        }
        return Refusal{grid ? tr("a grid needs at least one block, and this one has {}", shape_of(size))
                            : tr("a block needs at least one thread, and this one has {}", shape_of(size)),
                       advice};
    }

    std::optional<Refusal> block_size(std::uint64_t launch_bound) const {
        const Dim3 block = launch_.block;
        const std::uint64_t most = limit_of(device_, cudaDevAttrMaxThreadsPerBlock);
        // Three 32-bit sides can overflow their product.
        const bool is_huge = std::uint64_t{block.x} * block.y > most;
        if (is_huge || block.count() > most) {
            const std::string threads =
                is_flat(block) ? grouped(block.x) : fmt::format("{} ({})", grouped(block.count()), shape_of(block));
            return Refusal{tr("a block may have at most {} threads, and this one has {}", grouped(most), threads),
                           oversize_advice(most)};
        }
        if (block.count() <= launch_bound) return std::nullopt;
        return Refusal{tr("its __launch_bounds__ allow at most {} threads a block, and this one has {}", launch_bound,
                          block.count()),
                       tr("Use smaller blocks, or raise the bound.")};
    }

    /// `limit` takes the axis, its limit and its size. It and `advice` are marked with tr_later.
    std::optional<Refusal> sides(const char* limit, Dim3 size, cudaDeviceAttr first, const char* advice) const {
        for (int axis = 0; axis < 3; ++axis) {
            const std::uint64_t most = limit_of(device_, static_cast<cudaDeviceAttr>(first + axis));
            const std::uint64_t side = sides_of(size).at(axis);
            if (side <= most) continue;
            const auto as_int = static_cast<std::int32_t>(side);
            return Refusal{tr(limit, "xyz"[axis], grouped(most), grouped(side)),
                           as_int < 0 ? tr("As an int that is {}: check the sum that gives it.", as_int) : tr(advice)};
        }
        return std::nullopt;
    }

    std::optional<Refusal> shared_memory(std::uint64_t allowed, std::uint64_t static_bytes) const {
        if (launch_.shared_bytes <= allowed) return std::nullopt;
        const std::uint64_t most = limit_of(device_, cudaDevAttrMaxSharedMemoryPerBlockOptin) - static_bytes;
        const std::uint64_t blocks = launch_.grid.count();
        std::string advice;
        if (blocks > 1 && launch_.shared_bytes % blocks == 0 && launch_.shared_bytes / blocks <= allowed &&
            launch_.shared_bytes / blocks % launch_.block.count() == 0) {
            advice = tr("The third value in <<<>>> is the bytes for one block, not for the whole grid.") + " ";
        }
        advice += launch_.shared_bytes <= most
                      ? tr("If a block does need so much, allow it first with cudaFuncSetAttribute(kernel, "
                           "cudaFuncAttributeMaxDynamicSharedMemorySize, bytes).")
                      : tr("Even cudaFuncSetAttribute can allow only {}.", grouped(most));
        return Refusal{tr("a block may have {} bytes of dynamic shared memory, and this one asks for {}",
                          grouped(allowed), grouped(launch_.shared_bytes)),
                       advice};
    }

    std::optional<Refusal> residency(const KernelSignature& kernel) const {
        const std::uint64_t most =
            limit_of(device_, cudaDevAttrMultiProcessorCount) *
            resident_blocks(device_, launch_.kernel, kernel, launch_.block.count(), launch_.shared_bytes);
        if (launch_.grid.count() <= most) return std::nullopt;
        return Refusal{
            tr("the blocks of a cooperative launch must all run at once; {} fit, and it has {}", grouped(most),
               grouped(launch_.grid.count())),
            tr("Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, and use a grid-stride loop."),
            cudaErrorCooperativeLaunchTooLarge};
    }

private:
    /// The grid comes from a division, and nothing is added first.
    bool rounds_down() const {
        const std::string grid = written_().argument(0);
        return is_computed_with(program_, grid, "/") && !is_computed_with(program_, grid, "+");
    }

    /// The grid would make a usual block, and its name does not say that it is meant as the grid.
    bool looks_swapped(std::uint64_t most_threads) const {
        const std::uint64_t blocks = launch_.grid.count();
        return blocks <= most_threads && blocks % warp_size == 0 && launch_.block.count() > blocks &&
               written_().argument(0).find("rid") == std::string::npos;
    }

    std::string oversize_advice(std::uint64_t most) const {
        const Dim3 grid = launch_.grid, block = launch_.block;
        if (looks_swapped(most)) {
            const CallText text = written_();
            const bool is_known = !text.argument(1).empty();
            return tr("The arguments look swapped: the number of blocks comes first, then the threads in each. "
                      "Write <<<{}, {}>>>.",
                      is_known ? text.argument(1) : shape_of(block), is_known ? text.argument(0) : shape_of(grid));
        }
        const auto blocks = [](std::uint64_t threads, std::uint64_t side) { return (threads + side - 1) / side; };
        const std::uint64_t width = std::uint64_t{grid.x} * block.x, height = std::uint64_t{grid.y} * block.y;
        if (is_flat(block)) {
            return tr("Spread the threads over more blocks: <<<{}, 256>>> covers {}, with the index "
                      "blockIdx.x * blockDim.x + threadIdx.x.",
                      blocks(width, 256), grouped(width));
        }
        if (block.z != 1)
            return tr("The limit is on x * y * z. Use a smaller block, such as 8 x 8 x 8, and more blocks.");
        return tr("The limit is on x * y, not on each side. Use a smaller block and more blocks: "
                  "{} x {} blocks of 16 x 16 cover {} x {}.",
                  blocks(width, 16), blocks(height, 16), width, height);
    }

    const Program& program_;
    const LaunchRequest& launch_;
    const Device& device_;
    const std::function<CallText()>& written_;
};

} // namespace

std::optional<Refusal> check_limits(const Program& program, const LaunchRequest& launch, const KernelSignature& kernel,
                                    const Device& device, std::uint64_t dynamic_shared_limit,
                                    const std::function<CallText()>& written) {
    const LimitCheck check(program, launch, device, written);
    std::optional<Refusal> refusal = check.emptiness();
    if (!refusal) refusal = check.block_size(kernel.max_threads);
    if (!refusal)
        refusal = check.sides(tr_later("a block's {} may be at most {}, and this one's is {}"), launch.block,
                              cudaDevAttrMaxBlockDimX, tr_later("Put the long side in x or y."));
    if (!refusal) {
        refusal = check.sides(
            tr_later("a grid's {} may be at most {}, and this one's is {}"), launch.grid, cudaDevAttrMaxGridDimX,
            tr_later("Put the long side in x, or give each thread several elements with a grid-stride loop."));
    }
    if (!refusal) refusal = check.shared_memory(dynamic_shared_limit, kernel.static_shared_bytes);
    if (!refusal && launch.cooperative) refusal = check.residency(kernel);
    return refusal;
}

} // namespace gridlens::runtime
