#include "sim/describe/library_launches.h"

#include "sim/text/words.h"

#include <filesystem>
#include <set>

namespace gridlens {

bool is_library_launch(const Program& program, const Launch& launch) {
    return launch.kernel < program.kernels.size() && !program.kernels[launch.kernel].library.empty();
}

std::vector<LaunchFold> fold_launches(const Trace& trace, std::uint32_t open) {
    const std::vector<Launch>& launches = trace.launches;
    std::vector<LaunchFold> folds;
    for (std::uint32_t first = 0, end = 0; first < launches.size(); first = end) {
        const auto joins = [&](const Launch& launch) {
            return is_library_launch(trace.program, launch) && on_same_line(launch.where, launches[first].where);
        };
        for (end = first + 1; end < launches.size() && joins(launches[first]) && joins(launches[end]);) ++end;
        if (const LaunchFold whole{first, end - first}; !whole.holds(open)) {
            folds.push_back(whole);
            continue;
        }
        for (std::uint32_t number = first; number < end; ++number) folds.push_back({number});
    }
    return folds;
}

std::string fold_text(const Trace& trace, LaunchFold fold) {
    const Kernel& kernel = trace.program.kernels.at(trace.launches.at(fold.first).kernel);
    // TRANSLATORS: A library; the name of its kernel.
    if (fold.count == 1) return tr("{}: {}", kernel.library, kernel.name);
    // TRANSLATORS: A library; the name of its kernel; a number of launches.
    return tr("{}: {} and {} more", kernel.library, kernel.name, grouped(fold.count - 1));
}

std::string library_summary(const Trace& trace) {
    constexpr std::size_t most_lines = 12;
    std::uint64_t count = 0;
    std::set<Location> lines;
    for (const Launch& launch : trace.launches) {
        if (!is_library_launch(trace.program, launch)) continue;
        ++count;
        lines.insert({launch.where.file, launch.where.line});
    }
    if (count == 0) return "";
    const auto file_name = [&](Location line) {
        return std::filesystem::path(trace.program.files[line.file].path).filename().string();
    };
    std::vector<std::string> names;
    for (const Location& line : lines) {
        const bool is_elsewhere = line.file != 0 && line.file < trace.program.files.size();
        names.push_back(is_elsewhere ? fmt::format("{}:{}", file_name(line), line.line) : std::to_string(line.line));
    }
    if (names.size() > most_lines) {
        names.resize(most_lines);
        names.emplace_back("...");
    }
    // TRANSLATORS: "12 launches"; "from lines 21, 23, 24".
    return tr("Thrust and CUB made {} of their own, {}", trn("{} launch", "{} launches", count, grouped(count)),
              trn("from line {}", "from lines {}", lines.size(), joined(names, ", ")));
}

} // namespace gridlens
