#include "sim/cpu/order_check.h"

#include "sim/record/wording.h"

namespace gridlens::cpu {
namespace {

struct BothOrders {
    Snapshot::Result forward, reverse;
};

std::optional<BothOrders> run_both_orders(LaunchRun& run, const Rerun& rerun) {
    if (run.any_order_will_do) return BothOrders{};
    // Running again would repeat the kernel's malloc and free.
    if (run.setting.kernel().uses_heap) return {};
    Snapshot& snapshot = *run.options.snapshot;
    const Snapshot::Result asked = snapshot.capture();
    const auto result_of = [&](OrderKind kind) -> std::optional<Snapshot::Result> {
        const OrderKind ran = run.options.block_order.kind;
        if (kind == (ran == OrderKind::Parallel ? OrderKind::Forward : ran)) return asked;
        snapshot.restore();
        if (!rerun({kind})) return {};
        return snapshot.capture();
    };
    const auto forward = result_of(OrderKind::Forward);
    const auto reverse = forward ? result_of(OrderKind::Reverse) : std::nullopt;
    snapshot.restore(asked);
    if (!reverse) return {};
    return BothOrders{*forward, *reverse};
}

/// The name under which the kernel wrote to an allocation.
const record::Region* written_region(LaunchRun& run, const Allocation* allocation) {
    const record::Region* found = nullptr;
    for (std::uint32_t origin = 0; origin < run.target_count(); ++origin) {
        const Target& target = run.target(origin);
        if (target.allocation != allocation || target.buffer == no_buffer) continue;
        if (target.was_written) return target.region;
        if (found == nullptr) found = target.region;
    }
    return found;
}

struct Witness {
    std::string clause;
    bool differs = false;
};

Witness values_at(LaunchRun& run, const BothOrders& orders, const record::Region& region, std::int64_t element) {
    const Buffer buffer = record::buffer_of(run.launch, region);
    const auto value_in = [&](const Snapshot::Result& result) {
        Bytes bytes(buffer.type.size);
        run.options.snapshot->read(result, *region.allocation,
                                   region.address - region.begin + element * region.element_size, bytes);
        return format_value(buffer.type, bytes);
    };
    const std::string forward = value_in(orders.forward), reverse = value_in(orders.reverse);
    const std::string place = record::place_name(buffer, region, element);
    // TRANSLATORS: A value; an element, such as a[4]. More of the sentence follows.
    if (forward == reverse) return {tr("Forward and reverse order both leave {} in {}", forward, place), false};
    // TRANSLATORS: A value; an element, such as a[4]; another value. More of the sentence follows.
    return {tr("Forward order leaves {} in {} and reverse order {}", forward, place, reverse), true};
}

std::string compare_orders(LaunchRun& run, const BothOrders& orders) {
    std::uint64_t count = 0;
    std::string example;
    for (const auto& [allocation, bytes] : run.options.snapshot->differences(orders.forward, orders.reverse)) {
        const record::Region* region = written_region(run, allocation);
        if (region == nullptr) continue;
        for (const Range elements : record::elements_in(bytes, *region)) {
            if (count == 0) example = values_at(run, orders, *region, static_cast<std::int64_t>(elements.begin)).clause;
            count += elements.end - elements.begin;
        }
    }
    run.launch.order.reverse_differs = count;

    if (const std::optional<Race>& race = run.races.between_blocks(); race && race->region->buffer != no_buffer) {
        const auto [witness, differs] = values_at(run, orders, *race->region, race->region->element_at(race->offset));
        // TRANSLATORS: Ends the sentence "Forward and reverse order both leave 5 in a[4]".
        if (count == 0 && race->severity() == Severity::Warning) return tr("{}.", witness);
        // TRANSLATORS: Opens with "Forward and reverse order both leave 5 in a[4]".
        if (count == 0) return tr("{}, but a GPU, which runs many blocks at once, may not.", witness);
        if (differs) example = witness;
    }
    if (count == 0) return tr("Forward and reverse order gave the same result.");
    if (count == 1) return tr("{}.", example);
    // TRANSLATORS: Opens with "Forward order leaves 5 in a[4] and reverse order 6".
    return trn("{}; {} element differs.", "{}; {} elements differ.", count, example, grouped(count));
}

} // namespace

std::string check_order(LaunchRun& run, const Rerun& rerun) {
    OrderCheck& order = run.launch.order;
    const std::optional<Race>& race = run.races.between_blocks();
    if (run.options.checks != Checks::All) {
        order.explanation = tr("Block order is checked only with --checks all.");
        return "";
    }
    if (!race && (run.is_cut_short() || !run.tracks_races || run.error != DeviceError::None)) {
        order.explanation = run.tracks_races ? tr("The launch did not run to its end.")
                                             : tr("The launch touches more memory than the order check can follow.");
        return "";
    }
    if (!race && !run.invalid_accesses.empty()) {
        order.explanation = tr("Some accesses were invalid and were left out; on a GPU they could touch anything.");
        return "";
    }
    if (!race && !run.blocks_signal) {
        order = {Verdict::Independent, 0,
                 run.races.has_error() ? tr("But threads within a block race, so the result can still be wrong.") : ""};
        return "";
    }

    order.verdict = race ? Verdict::Conflict : Verdict::Atomics;
    const auto orders = run.is_cut_short() ? std::nullopt : run_both_orders(run, rerun);
    std::string sentence = orders ? compare_orders(run, *orders) : tr("Another order was not tried to its end.");
    if (race) {
        order.explanation = sentences({run.races.witness_sentence(run.launch, *race), sentence});
    } else if (order.reverse_differs.value_or(0) != 0) {
        order.explanation = sentences({sentence, tr("Atomics lose no update, but they come in any order: a float sum "
                                                    "rounds differently, and returned values go to other threads.")});
    } else {
        order.explanation = sentence;
    }
    return sentence;
}

} // namespace gridlens::cpu
