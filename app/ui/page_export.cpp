#include "app/ui/page_export.h"

#include "app/page/other_order.h"

namespace gridlens::view {
namespace {

/// The same launch, in a kept run or on the other device.
bool compares_runs(const Session& session) {
    const bool is_kept = session.comparing() == CompareWith::KeptRun || session.comparing() == CompareWith::OtherDevice;
    return is_kept && session.scene.side_count() == 2 &&
           session.scene.view(1).number() == session.scene.launch_number();
}

SecondRun second_run_of(const Session& session) {
    // The window waits for the second run.
    constexpr double most_seconds = 1.5;
    const Scene& scene = session.scene;
    if (compares_runs(session))
        return {{std::shared_ptr<void>(), &scene.view(1).trace()}, scene.side_name(0), scene.side_name(1)};
    if (!session.can_run()) return no_second_run_of_trace();
    return run_in_other_order(*scene.trace(),
                              {session.documents[0].path().parent_path(), session.typed_input(), most_seconds});
}

} // namespace

void export_session_page(const Session& session, const std::filesystem::path& path) {
    const Scene& scene = session.scene;
    export_page(*scene.trace(), second_run_of(session),
                {.launch = scene.launch_number(),
                 .colour = scene.state.colour,
                 .cost_page = scene.state.cost.page,
                 .by_warp = scene.state.moment.by_warp,
                 .compares = compares_runs(session) || session.comparing() == CompareWith::OtherOrder},
                path);
}

} // namespace gridlens::view
