#include "sim/record/chosen_sizes.h"

#include "sim/describe/expression.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"

#include <algorithm>

namespace gridlens::record {

std::string cause_in_chosen_sizes(const LaunchSetting& setting, const Launch& launch, const Buffer& buffer,
                                  std::int64_t highest) {
    bool is_guarded = false;
    std::vector<std::string> limits;
    for (const Guard& guard : launch.guards) {
        const Site& site = setting.program.sites[guard.site];
        const bool is_one_over = site.name == "<=" && highest == static_cast<std::int64_t>(buffer.length);
        if (guard.switched_off || (guard.is_guard && (is_one_over || guard.is_first_half))) return {};
        is_guarded |= guard.is_guard;
        for (std::string& name : names_in(site.text)) limits.push_back(std::move(name));
    }
    if (const LaunchChange* change = setting.launch.change; change != nullptr && !setting.launch.is_bare) {
        for (const NamedValue& scalar : change->scalars) {
            if (std::ranges::count(limits, scalar.name) == 0) continue;
            // TRANSLATORS: Each placeholder is the name of a kernel's parameter.
            return tr("The what-if changes only the {} that the kernel gets, and the buffers keep their size. To work "
                      "on more data, change {} in the source.",
                      scalar.name, scalar.name);
        }
    }
    const std::vector<Parameter>& parameters = setting.program.kernels[launch.kernel].parameters;
    const auto parameter = std::ranges::find(parameters, buffer.name, &Parameter::name);
    const bool is_default = setting.launch.is_bare && parameter != parameters.end() &&
                            std::ranges::count(setting.request.bare.arguments, buffer.name, &NamedValue::name) == 0;
    if (!is_default || (!is_guarded && thread_total(launch) > buffer.length)) return {};
    // TRANSLATORS: A buffer's name, twice; "iota" or "zeros"; a length.
    return tr("That length is gridlens's guess, since the file has no main. If {} is meant to be longer, give "
              "--arg {}={}:{}. If not, check the index.",
              buffer.name, buffer.name, parameter->is_written ? "zeros" : "iota", highest + 1);
}

} // namespace gridlens::record
