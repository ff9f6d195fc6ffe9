#include "app/options/marking_options.h"

#include "app/options/options.h"
#include "sim/text/strings.h"

#include <fmt/core.h>

#include <charconv>

namespace gridlens::command {

double parse_tolerance(std::string_view text) {
    std::string_view number = trimmed(text);
    const bool is_percentage = number.ends_with('%');
    if (is_percentage) number = trimmed(number.substr(0, number.size() - 1));
    double value = -1;
    const char* const end = std::from_chars(number.begin(), number.end(), value).ptr;
    if (is_percentage) value /= 100;
    if (end == number.end() && value >= 0 && value < 1) return value;
    throw UsageError(fmt::format("expected a share from 0 to below 1, such as 1e-3 or 0.1%, not '{}'", text));
}

bool alters_a_launch(const Request& request) {
    return std::ranges::any_of(request.changes, [](const LaunchChange& change) {
        return change.grid || change.block || !change.scalars.empty() || !change.guards_off.empty();
    });
}

} // namespace gridlens::command
