#include "sim/record/overrun_causes.h"

#include "sim/record/causes.h"
#include "sim/record/chosen_sizes.h"
#include "sim/record/wording.h"

#include <algorithm>

namespace gridlens::record {
namespace {

std::string the_allocation(const Allocation& allocation) {
    const std::uint32_t line = allocation.where.line;
    return line == 0 ? tr("the allocation") : tr("the allocation on line {}", line);
}

class Overrun {
public:
    Overrun(const LaunchSetting& setting, const Launch& launch, const InvalidAccessLog::Entry& entry,
            const Buffer& buffer, Finding& finding)
        : setting_(setting), launch_(launch), entry_(entry), buffer_(buffer), finding_(finding),
          access_(facts_of_access(setting, entry.first.site)), length_(static_cast<std::int64_t>(buffer.length)),
          index_(index_as_written(setting.program, entry.where, buffer.name)) {}

    std::string cause() const {
        for (const auto candidate :
             {&Overrun::guard_switched_off, &Overrun::negative_index, &Overrun::chosen_sizes, &Overrun::half_guard,
              &Overrun::inclusive_guard, &Overrun::dynamic_shared_size, &Overrun::static_shared_size,
              &Overrun::allocation_size, &Overrun::missing_guard}) {
            if (std::string found = (this->*candidate)(); !found.empty()) return found;
        }
        return facts_alone();
    }

private:
    /// The first guard among these slots that `test` accepts.
    const Site* guard_among(std::uint64_t slots, auto test) const {
        const std::vector<GuardPlan>& plans = setting_.kernel().guards;
        for (const Guard& guard : launch_.guards) {
            const auto slot = std::ranges::find(plans, guard.site, &GuardPlan::site) - plans.begin();
            if ((slots >> slot & 1) != 0 && test(guard, static_cast<std::size_t>(slot)))
                return &setting_.program.sites[guard.site];
        }
        return nullptr;
    }

    const Site* any_guard(std::uint64_t slots) const {
        return guard_among(slots, [](const Guard& guard, std::size_t) { return guard.is_guard; });
    }

    std::string size_in_code(const std::string& count) const {
        return fmt::format("{} * sizeof({})", count, buffer_.type.name);
    }

    bool has_sizeof(Location where) const {
        return line_at(setting_.program, where).find("sizeof") != std::string_view::npos;
    }

    std::string guard_switched_off() const {
        const Site* off =
            guard_among(access_.guards, [](const Guard& guard, std::size_t) { return guard.switched_off; });
        return off != nullptr ? tr("The guard {} is switched off; it is there to prevent this.", off->text) : "";
    }

    std::string negative_index() const {
        constexpr std::int64_t wrap = std::int64_t{1} << 32, near = 1 << 24, far = 1 << 30;
        if (entry_.lowest >= wrap - near && entry_.highest < wrap)
            return tr(
                "An unsigned index went below zero and wrapped round. Test it before subtracting, or make it an int.");
        if (entry_.lowest >= 0) return "";
        if (entry_.lowest < -far && entry_.lowest >= -wrap / 2 && !access_.by_data) {
            return tr("An int that passes 2,147,483,647 wraps round to a value this far below zero. Compute the index "
                      "in size_t, from its first factor on.");
        }
        if (entry_.highest >= 0 || access_.by_data) return "";
        if (index_.empty()) return tr("An index must not be negative.");
        // TRANSLATORS: Code, such as i - 1.
        return tr("An index must not be negative: test it first, as in if ({} >= 0).", index_);
    }

    std::string chosen_sizes() const {
        if (entry_.first.region.allocation == nullptr || entry_.highest < 0) return "";
        return cause_in_chosen_sizes(setting_, launch_, buffer_, entry_.highest);
    }

    /// The first half of `if (a && b) return` counts where the second half guards the access.
    std::string half_guard() const {
        const Site* half = guard_among(~std::uint64_t{0}, [&](const Guard& guard, std::size_t slot) {
            const auto second = setting_.kernel().guards[slot].second_half;
            return guard.is_guard && guard.is_first_half && second && (access_.guards >> *second & 1) != 0;
        });
        if (half == nullptr || entry_.first.region.allocation == nullptr) return "";
        finding_.related.push_back({half->where, tr("the guard")});
        return tr("The guard {} stops a thread only if the comparison after it does too, but either should be enough. "
                  "Join the tests with || where they lead to a return, and with && where they lead to the work.",
                  half->text);
    }

    /// The accesses go one element, or one row, too far, under a guard that lets its own limit through.
    std::string inclusive_guard() const {
        const auto row = static_cast<std::int64_t>(std::max<std::uint64_t>(buffer_.row_length, 1));
        if (entry_.lowest != length_ || entry_.highest > length_ + (row > 1 ? row : 0)) return "";
        const Site* found = guard_among(access_.index_guards, [&](const Guard& guard, std::size_t slot) {
            return guard.is_guard && setting_.kernel().guards[slot].is_upper_bound &&
                   facts_of_kernel(setting_).guards[slot].passes_at_limit;
        });
        if (found == nullptr) return "";
        finding_.related.push_back({found->where, tr("the guard")});
        const std::string stricter = found->name.size() == 2 ? found->name.substr(0, 1) : found->name + "=";
        // TRANSLATORS: "i <= n"; a number; an operator, such as <.
        return tr("The guard {} lets one index too many through: the last element is {}. Use {} there.", found->text,
                  length_ - 1, stricter);
    }

    bool is_dynamic_shared() const {
        return buffer_.space == Space::Shared &&
               std::ranges::any_of(setting_.kernel().origins, [&](const OriginUse& use) {
                   const Origin& origin = setting_.plan().origins[use.origin];
                   return origin.kind == OriginKind::DynamicShared && origin.name == buffer_.name;
               });
    }

    std::string dynamic_shared_size() const {
        if (!is_dynamic_shared() || entry_.highest < 0) return "";
        const std::int64_t needed = entry_.highest + 1;
        if (setting_.launch.is_bare) {
            // TRANSLATORS: "64 bytes"; a number.
            return tr("An extern __shared__ array gets its size from the launch, which gives it {}. Ask for more with "
                      "--shared {}.",
                      bytes_text(launch_.shared_bytes), needed * buffer_.type.size);
        }
        finding_.related.push_back(launched_here(launch_.where));
        const std::string fix = size_in_code(std::to_string(needed));
        if (launch_.shared_bytes == 0) {
            // TRANSLATORS: The last placeholder is code, such as 8 * sizeof(int).
            return tr("An extern __shared__ array gets its size from the third value in <<<...>>>, and the launch on "
                      "line {} gives none. Pass {} there.",
                      launch_.where.line, fix);
        }
        if (static_cast<std::uint64_t>(needed) == launch_.shared_bytes && !has_sizeof(launch_.where)) {
            // TRANSLATORS: A line; "8 bytes"; code, such as 8 * sizeof(int).
            return tr("The launch on line {} gives it {}: the third value in <<<...>>> counts bytes, not elements. "
                      "Pass {} there.",
                      launch_.where.line, bytes_text(launch_.shared_bytes), fix);
        }
        // TRANSLATORS: A line; "32 bytes".
        return tr("Its size comes from the launch on line {}, which gives it {}.", launch_.where.line,
                  bytes_text(launch_.shared_bytes));
    }

    std::string static_shared_size() const {
        const auto threads = static_cast<std::int64_t>(launch_.block.count());
        if (buffer_.space != Space::Shared || !access_.by_position || entry_.highest + 1 != threads) return "";
        // TRANSLATORS: "256 threads"; an array's name.
        return tr("A block has {}: make {} that large, or launch smaller blocks.", threads_text(threads), buffer_.name);
    }

    std::string allocation_size() const {
        const Allocation* allocation = entry_.first.region.allocation;
        if (allocation == nullptr || allocation->kind == MemoryKind::Variable ||
            !setting_.parameter_equal_to(length_).empty()) {
            return "";
        }
        const auto bytes = static_cast<std::int64_t>(allocation->size);
        const std::string count = setting_.parameter_equal_to(bytes);
        if (allocation->where.line != 0 && buffer_.type.size > 1 && !has_sizeof(allocation->where) &&
            (entry_.highest + 1 == bytes || (!count.empty() && entry_.highest + 1 >= 2 * length_))) {
            finding_.related.push_back(allocated_here(allocation->where));
            // TRANSLATORS: A line; "21 bytes"; code, such as n * sizeof(int).
            return tr("The allocation on line {} asked for {}: its size counts bytes, not elements. Allocate {}.",
                      allocation->where.line, bytes_text(allocation->size),
                      size_in_code(count.empty() ? std::to_string(bytes) : count));
        }
        const std::string wanted = setting_.parameter_equal_to(entry_.highest + 1);
        if (wanted.empty() || entry_.lowest != length_) return "";
        finding_.related.push_back(allocated_here(allocation->where));
        // TRANSLATORS: "n = 21 elements, but the allocation on line 9 has only 64 bytes. Allocate n * sizeof(int)."
        return trn("The kernel works on {} = {} element, but {} has only {}. Allocate {}.",
                   "The kernel works on {} = {} elements, but {} has only {}. Allocate {}.", entry_.highest + 1, wanted,
                   entry_.highest + 1, the_allocation(*allocation), bytes_text(allocation->size), size_in_code(wanted));
    }

    /// Only if the threads that go outside are no more than the spare ones.
    std::string missing_guard() const {
        const std::uint64_t total = thread_total(launch_);
        if (entry_.first.region.allocation == nullptr || !access_.by_position || access_.by_data || entry_.lowest < 0 ||
            any_guard(access_.guards) != nullptr || total <= buffer_.length ||
            entry_.threads.count > total - buffer_.length) {
            return "";
        }
        // TRANSLATORS: "24 threads"; "21 elements".
        const std::string facts = tr("The launch has {} for {}, and no guard stops the extra ones before this access.",
                                     threads_text(total), elements_text(buffer_.length));
        if (launch_.grid.x * std::uint64_t{launch_.block.x} != total)
            return sentences({facts, tr("Test each coordinate against the size along it first.")});
        if (index_.empty()) return sentences({facts, tr("Test the index first.")});
        const std::string limit = setting_.parameter_equal_to(length_);
        // TRANSLATORS: Code, such as i; a name or a number.
        return sentences({facts, tr("Test the index first, as in if ({} < {}).", index_,
                                    limit.empty() ? std::to_string(length_) : limit)});
    }

    std::string facts_alone() const {
        const Allocation* allocation = entry_.first.region.allocation;
        std::vector<std::string> parts;
        if (access_.by_data) parts.push_back(tr("The index depends on values that the kernel loads."));
        if (const Site* guard = any_guard(access_.index_guards)) {
            // TRANSLATORS: Code, such as i < n.
            parts.push_back(index_.empty() ? tr("The guard {} lets these threads through.", guard->text)
                                           // TRANSLATORS: Code, such as i < n; code, such as i + 1.
                                           : tr("The guard {} lets these threads through, and the index here is {}.",
                                                guard->text, index_));
            finding_.related.push_back({guard->where, tr("the guard")});
        }
        if (allocation != nullptr) finding_.related.push_back(allocated_here(allocation->where));
        return sentences(parts);
    }

    const LaunchSetting& setting_;
    const Launch& launch_;
    const InvalidAccessLog::Entry& entry_;
    const Buffer& buffer_;
    Finding& finding_;
    AccessFacts access_;
    std::int64_t length_;
    std::string index_; ///< As the source spells it, or empty.
};

} // namespace

std::string cause_of_overrun(const LaunchSetting& setting, const Launch& launch, const InvalidAccessLog::Entry& entry,
                             const Buffer& buffer, Finding& finding) {
    return Overrun(setting, launch, entry, buffer, finding).cause();
}

} // namespace gridlens::record
