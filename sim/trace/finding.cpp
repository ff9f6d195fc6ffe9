#include "sim/trace/finding.h"

#include "sim/text/words.h"

#include <array>

namespace gridlens {

Related allocated_here(Location where) {
    return {where, tr("allocated here")};
}

Related freed_here(Location where) {
    return {where, tr("freed here")};
}

Related launched_here(Location where) {
    return {where, tr("launched here")};
}

std::string_view kind_name(const Finding& finding) {
    return finding.other_kind.empty() ? name_of(finding.kind) : finding.other_kind;
}

std::string_view name_of(FindingKind kind) {
    constexpr std::array names{
#define FINDING_KIND(kind, name) name,
#include "sim/trace/finding_kinds.def"
#undef FINDING_KIND
        "other"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Severity severity) {
    return std::array{"note", "warning", "error"}.at(static_cast<std::size_t>(severity));
}

std::string_view name_of(Verdict verdict) {
    return std::array{"unchecked", "independent", "atomics", "conflict"}.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(ThreadState state) {
    return std::array{"idle", "worked", "stopped", "faulted", "not recorded"}.at(static_cast<std::size_t>(state));
}

bool add_finding(std::vector<Finding>& findings, Finding finding) {
    for (Finding& known : findings) {
        if (known.kind != finding.kind || !on_same_line(known.where, finding.where)) continue;
        if (finding.severity <= known.severity) return false;
        known = std::move(finding);
        return true;
    }
    findings.push_back(std::move(finding));
    return true;
}

} // namespace gridlens
