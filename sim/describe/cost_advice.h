// Says why an access costs more than its ideal, and the usual cure, where its addresses show them.
#pragma once

#include "sim/describe/cost_summary.h"

namespace gridlens {

struct CostAdvice {
    std::string_view cause; ///< A name for the report, such as "stride". Empty where there is nothing to cure.
    const SiteCost* site = nullptr;
    std::string text;
};

/// Its text is empty for a site that is as good as can be.
CostAdvice advise_on_site(const Program& program, const Launch& launch, const SiteCost& site);
/// For the worst line of a launch whose costs were counted. There is always a text.
CostAdvice advise_on_launch(const Program& program, const Launch& launch);

} // namespace gridlens
