#include "sim/runtime/what_ifs.h"

#include "sim/text/words.h"

namespace gridlens::runtime {
namespace {

std::string launch_sides(Dim3 size) {
    if (size.z != 1) return fmt::format("{} × {} × {}", size.x, size.y, size.z);
    return size.y != 1 ? fmt::format("{} × {}", size.x, size.y) : std::to_string(size.x);
}

void add_values(std::vector<std::string>& parts, const std::vector<NamedValue>& values) {
    for (const auto& [name, value] : values) parts.push_back(fmt::format("{} = {}", name, value));
}

} // namespace

void name_what_ifs(const Request& request, Finding& finding) {
    std::vector<std::string> parts;
    add_values(parts, request.sources.macro_changes);
    for (const LaunchChange& change : request.changes) {
        if (!finding.launch || change.launch > *finding.launch) continue;
        std::vector<std::string> own;
        add_values(own, change.scalars);
        // TRANSLATORS: A size, such as 4 or 4 × 2. Part of a list of what-ifs.
        if (change.grid) own.push_back(tr("a grid of {}", launch_sides(*change.grid)));
        // TRANSLATORS: A size, such as 4 or 4 × 2. Part of a list of what-ifs.
        if (change.block) own.push_back(tr("blocks of {}", launch_sides(*change.block)));
        if (!change.guards_off.empty()) own.push_back(tr("a guard switched off"));
        if (own.empty()) continue;
        const std::string list = joined(own, ", ");
        // TRANSLATORS: A list of what-ifs.
        parts.push_back(change.launch == *finding.launch ? list : tr("{} in an earlier launch", list));
    }
    if (parts.empty() || finding.severity == Severity::Note) return;
    // TRANSLATORS: A list such as "n = 7, a grid of 4"; then the whole message of a finding.
    finding.message = tr("With your what-if ({}): {}", joined(parts, ", "), finding.message);
}

} // namespace gridlens::runtime
