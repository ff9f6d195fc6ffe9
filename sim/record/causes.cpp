#include "sim/record/causes.h"

#include "sim/text/words.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace gridlens::record {
namespace {

bool is_name_letter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool is_whole_name(std::string_view text, std::size_t at, std::size_t length) {
    return (at == 0 || !is_name_letter(text[at - 1])) &&
           (at + length >= text.size() || !is_name_letter(text[at + length]));
}

/// Whether the latest declaration of a pointer of that name in the text is a parameter, and no reference.
bool is_pointer_parameter(std::string_view text, const std::string& name) {
    for (std::size_t at = text.rfind(name); at != std::string_view::npos && at != 0; at = text.rfind(name, at - 1)) {
        const std::size_t before = text.find_last_not_of(' ', at - 1);
        if (!is_whole_name(text, at, name.size()) || before == std::string_view::npos || before == 0) continue;
        const std::size_t type_end = text.find_last_not_of(' ', before - 1);
        if (type_end == std::string_view::npos) continue;
        if (text[before] == '&' && text[type_end] == '*') return false;
        if (text[before] != '*') continue;
        const std::size_t opening = text.find_last_of("(){};", before);
        return is_name_letter(text[type_end]) && opening != std::string_view::npos && text[opening] == '(';
    }
    return false;
}

} // namespace

const KernelFacts& facts_of_kernel(const LaunchSetting& setting) {
    return setting.plan().evidence->kernels[setting.launch.kernel];
}

AccessFacts facts_of_access(const LaunchSetting& setting, std::uint32_t site) {
    const auto& accesses = setting.plan().evidence->accesses;
    const auto found = accesses.find(site);
    return found != accesses.end() ? found->second : AccessFacts{};
}

std::int64_t extent_of(const Launch& launch, Coordinate coordinate) {
    const Dim3 shape = coordinate / 3 % 2 == 0 ? launch.block : launch.grid;
    return std::array{shape.x, shape.y, shape.z}[coordinate % 3];
}

unsigned unused_positions(const LaunchSetting& setting, const Launch& launch) {
    unsigned varying = 0;
    for (Coordinate coordinate = 0; coordinate < first_size; ++coordinate)
        varying |= extent_of(launch, coordinate) > 1 ? 1U << coordinate : 0;
    return varying & ~unsigned{facts_of_kernel(setting).positions_used};
}

std::string positions_text(unsigned positions) {
    std::string text;
    for (Coordinate coordinate = 0; coordinate < first_size; ++coordinate) {
        if ((positions >> coordinate & 1) == 0) continue;
        const std::string name =
            fmt::format("{}.{}", coordinate < first_block_index ? "threadIdx" : "blockIdx", "xyz"[coordinate % 3]);
        text = text.empty() ? name : tr("{} and {}", text, name);
    }
    return text;
}

std::string why_threads_act_alike(const LaunchSetting& setting, const Launch& launch, ThreadId one, ThreadId other) {
    const auto differing_axes = [](Dim3 shape, std::uint64_t first, std::uint64_t second) {
        const Dim3 here = shape.unflatten(first), there = shape.unflatten(second);
        return (here.x != there.x ? 1U : 0U) | (here.y != there.y ? 2U : 0U) | (here.z != there.z ? 4U : 0U);
    };
    const unsigned differing = differing_axes(launch.block, one.thread, other.thread) |
                               differing_axes(launch.grid, one.block, other.block) << first_block_index;
    if ((differing & ~unused_positions(setting, launch)) != 0) return "";
    // TRANSLATORS: "blockIdx.x"
    return tr("The two threads differ only in {}, which the kernel never uses, so they compute the same index.",
              positions_text(differing));
}

std::string_view line_at(const Program& program, Location where) {
    if (where.line == 0 || where.file >= program.files.size()) return {};
    std::string_view text = program.files[where.file].text;
    for (std::uint32_t line = 1; line < where.line; ++line) {
        const std::size_t end = text.find('\n');
        if (end == std::string_view::npos) return {};
        text.remove_prefix(end + 1);
    }
    return text.substr(0, text.find('\n'));
}

std::string index_as_written(const Program& program, Location where, const std::string& array) {
    const std::string_view line = line_at(program, where);
    std::string_view found;
    for (std::size_t at = line.find(array + '['); at != std::string_view::npos; at = line.find(array + '[', at + 1)) {
        if (!is_whole_name(line, at, array.size())) continue;
        const std::size_t start = at + array.size() + 1, end = line.find_first_of("[]", start);
        if (end == std::string_view::npos || line[end] == '[' || line.substr(end + 1).starts_with('[')) return "";
        const std::string_view index = line.substr(start, end - start);
        if (!found.empty() && found != index) return "";
        found = index;
    }
    return std::string(found);
}

const Allocation* allocation_lost_in_parameter(const LaunchSetting& setting) {
    for (const auto& [address, allocation] : setting.allocations.live()) {
        const std::string_view line = line_at(setting.program, allocation->where);
        if (allocation->name.empty() || line.find('&' + allocation->name) == std::string_view::npos) continue;
        // One that has been used was not lost.
        if (!allocation->kernel_written.empty()) continue;
        const std::string_view text = setting.program.files[allocation->where.file].text;
        if (is_pointer_parameter(text.substr(0, line.data() - text.data() + line.find('&' + allocation->name)),
                                 allocation->name)) {
            return allocation;
        }
    }
    return nullptr;
}

} // namespace gridlens::record
