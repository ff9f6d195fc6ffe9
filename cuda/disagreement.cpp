#include "cuda/disagreement.h"

#include "sim/record/wording.h"
#include "sim/text/words.h"

#include <algorithm>
#include <cmath>

namespace gridlens::gpu {
namespace {

using Element = std::span<const std::uint8_t>;

/// Padding, the bits of a NaN and the sign of a zero may differ.
bool mean_the_same(const ValueType& type, Element one, Element other) {
    return std::ranges::all_of(type.fields, [&](const Field& field) {
        if (field.scalar == Scalar::Opaque) return true;
        const std::uint64_t bits = field_bits(field, one), other_bits = field_bits(field, other);
        if (bits == other_bits || !is_floating(field.scalar)) return bits == other_bits;
        const double number = to_number(field.scalar, bits), other_number = to_number(field.scalar, other_bits);
        return number == other_number || (std::isnan(number) && std::isnan(other_number));
    });
}

/// Loose values that are stored under one name could be read under the other.
bool has_second_name(const TwoResults& results, std::uint32_t origin) {
    const Allocation* allocation = results.memory[origin].allocation;
    return allocation != nullptr && std::ranges::any_of(results.setting.kernel().origins, [&](const OriginUse& use) {
               return use.origin != origin && results.memory[use.origin].allocation == allocation;
           });
}

/// Counts the elements that differ, and words the first of all as `example`.
std::uint64_t compare_buffer(const TwoResults& results, const record::Region& region, std::string& example) {
    const Buffer& buffer = results.launch.buffers[region.buffer];
    const std::uint64_t size = buffer.type.size, start = region.address - region.begin;
    const Element simulated = Element(results.simulated.at(buffer.allocation)).subspan(start);
    Bytes real(buffer.length * size);
    results.gpu.read(*region.allocation, start, real.data(), real.size());
    std::uint64_t count = 0;
    for (std::uint64_t element = 0; element < buffer.length; ++element) {
        const Element one = Element(real).subspan(element * size, size),
                      other = simulated.subspan(element * size, size);
        if (mean_the_same(buffer.type, one, other)) continue;
        ++count;
        if (!example.empty()) continue;
        example = tr("{} is {} on the GPU but {} on the simulator.",
                     record::place_name(buffer, region, static_cast<std::int64_t>(element)),
                     format_value(buffer.type, one), format_value(buffer.type, other));
    }
    return count;
}

} // namespace

std::optional<Finding> find_disagreement(const TwoResults& results, const Leeway& leeway) {
    const auto is_aliased = [&](std::uint32_t origin) { return has_second_name(results, origin); };
    if (leeway.is_everywhere || std::ranges::any_of(leeway.origins, is_aliased)) return std::nullopt;

    std::uint64_t count = 0;
    std::string example;
    std::set<const Allocation*> compared;
    for (const OriginUse& use : results.setting.kernel().origins) {
        const record::Region& region = results.memory[use.origin];
        if (!use.written || leeway.origins.contains(use.origin) || region.buffer == no_buffer) continue;
        const Buffer& buffer = results.launch.buffers[region.buffer];
        if (!results.simulated.contains(buffer.allocation) || region.address - region.begin >= region.size) continue;
        if (compared.insert(region.allocation).second) count += compare_buffer(results, region, example);
    }
    if (count == 0) return std::nullopt;
    return Finding{
        .kind = FindingKind::DevicesDisagree,
        .where = results.launch.where,
        .count = count,
        .message = sentences(
            {example,
             trn("{} element differs, and no race, maths function or atomic explains it.",
                 "{} elements differ, and no race, maths function or atomic explains it.", count, grouped(count)),
             tr("This is a fault in gridlens, not in your program. --checks none gives the GPU's own "
                "result. Please report it with the file.")})};
}

} // namespace gridlens::gpu
