#include "app/session/what_if.h"

namespace gridlens::view {
namespace {

const std::string* value_in(const std::vector<NamedValue>& values, const std::string& name) {
    const auto found = std::ranges::find(values, name, &NamedValue::name);
    return found == values.end() ? nullptr : &found->value;
}

void set_value(std::vector<NamedValue>& values, const std::string& name, const std::string& value) {
    std::erase_if(values, [&](const NamedValue& known) { return known.name == name; });
    if (!value.empty()) values.push_back({name, value});
}

void set_member(std::vector<std::uint32_t>& sites, std::uint32_t site, bool is_member) {
    std::erase(sites, site);
    if (is_member) sites.push_back(site);
}

} // namespace

const LaunchChange& AskedLaunch::asked() const {
    static const LaunchChange none;
    const std::vector<LaunchChange>& changes = shown_.request().changes;
    const auto found = std::ranges::find(changes, shown_.scene.launch_number(), &LaunchChange::launch);
    return found == changes.end() ? none : *found;
}

Dim3 AskedLaunch::grid() const {
    return asked().grid.value_or(program().has_main ? launch().grid
                                                    : shown_.request().bare.grid.value_or(launch().grid));
}

Dim3 AskedLaunch::block() const {
    return asked().block.value_or(program().has_main ? launch().block
                                                     : shown_.request().bare.block.value_or(launch().block));
}

std::string AskedLaunch::argument(std::size_t parameter) const {
    const std::string& name = parameters().at(parameter).name;
    const std::string* value = value_in(asked().scalars, name);
    if (value == nullptr && !program().has_main) value = value_in(shown_.request().bare.arguments, name);
    if (value != nullptr) return *value;
    if (parameter >= launch().arguments.size()) return {};
    const Argument& used = launch().arguments[parameter];
    return parameters()[parameter].is_pointer ? used.spec : used.text;
}

std::string AskedLaunch::macro(const Macro& macro) const {
    const std::string* value = value_in(shown_.request().sources.macro_changes, macro.name);
    return value == nullptr ? macro.value : *value;
}

std::optional<Extents> AskedLaunch::extents() const {
    std::optional<Extents> extents = data_extents(program(), launch());
    for (std::size_t parameter = 0; extents && parameter < parameters().size(); ++parameter) {
        for (Extent& extent : *extents) {
            if (extent.name.empty() || extent.name != parameters()[parameter].name) continue;
            extent.length = std::max(std::strtoll(argument(parameter).c_str(), nullptr, 10), 1LL);
        }
    }
    return extents;
}

bool AskedLaunch::is_fitted() const {
    const std::optional<Extents> data = extents();
    return keeps_fit_ && data && fitted_grid(*data, grid(), block()) == grid();
}

bool AskedLaunch::is_off(std::uint32_t site) const {
    return std::ranges::count(asked().guards_off, site) > 0;
}

std::vector<std::uint32_t> AskedLaunch::guards() const {
    std::vector<std::uint32_t> sites;
    for (const Guard& guard : launch().guards) {
        if ((guard.is_guard && !guard.ends_loop) || is_off(guard.site)) sites.push_back(guard.site);
    }
    return sites;
}

bool AskedLaunch::has_changes() const {
    const Request& request = shown_.request();
    const auto is_changed = [](const LaunchChange& change) {
        return change != LaunchChange{.launch = change.launch,
                                      .block_order = change.block_order,
                                      .colour_buffer = change.colour_buffer};
    };
    return std::ranges::any_of(request.changes, is_changed) || !request.sources.macro_changes.empty() ||
           request.bare != BareLaunch{.kernel = request.bare.kernel};
}

void WhatIf::set_grid(Dim3 grid) {
    session_.change_launch().grid = grid;
}

void WhatIf::set_block(Dim3 block) {
    const bool was_fitted = is_fitted();
    if (!program().has_main) set_grid(grid());
    session_.change_launch().block = block;
    if (was_fitted) fit_grid();
}

void WhatIf::set_argument(std::size_t parameter, const std::string& value) {
    const bool was_fitted = is_fitted();
    const std::string& name = parameters().at(parameter).name;
    if (!program().has_main && !parameters()[parameter].is_pointer) {
        set_grid(grid());
        session_.change_launch().block = block();
    }
    set_value(session_.change_launch().scalars, name, "");
    set_value(program().has_main ? session_.change_launch().scalars : session_.change().bare.arguments, name, value);
    if (was_fitted) fit_grid();
}

void WhatIf::set_macro(const Macro& macro, const std::string& value) {
    set_value(session_.change().sources.macro_changes, macro.name, value);
    session_.change().changes.clear(); // The program works out its own launches from the new value.
}

void WhatIf::fit_grid() {
    if (const std::optional<Extents> data = extents()) set_grid(fitted_grid(*data, grid(), block()));
}

void WhatIf::switch_guard(std::uint32_t site, bool off) {
    set_member(session_.change_launch().guards_off, site, off);
}

void WhatIf::toggle_guards() {
    const std::vector<std::uint32_t> sites = guards();
    const bool off = asked().guards_off.empty();
    for (const std::uint32_t site : sites) switch_guard(site, off);
}

void WhatIf::mark_guard(std::uint32_t site, bool is_guard) {
    set_member(session_.change_launch().marked_guards, site, is_guard);
    set_member(session_.change_launch().unmarked_guards, site, !is_guard);
    if (!is_guard) switch_guard(site, false);
}

void WhatIf::reset() {
    Request& request = session_.change();
    request.changes.clear();
    request.sources.macro_changes.clear();
    request.bare = {.kernel = request.bare.kernel};
}

} // namespace gridlens::view
