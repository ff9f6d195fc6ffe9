#include "app/report/outcome.h"

#include <algorithm>

namespace gridlens::command {

ExitCode exit_code_of(const Trace& trace) {
    if (trace.ending.kind == EndKind::CouldNotStart) return ExitCode::CouldNotStart;
    if (std::ranges::count(trace.findings, Severity::Error, &Finding::severity) > 0) return ExitCode::FoundError;
    const bool succeeded = trace.ending.kind == EndKind::Finished && trace.ending.exit_status == 0;
    return succeeded ? ExitCode::Ran : ExitCode::ProgramFailed;
}

} // namespace gridlens::command
