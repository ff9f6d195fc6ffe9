// Marking the open program against its reference.
#include "app/session/session.h"

namespace gridlens::view {

void Session::open_exercise(const command::Options& options) {
    if (!options.reference_file.empty()) {
        exercise_ = std::make_unique<Exercise>(options.reference_file, options.tolerance, request_, wake_);
        comparing_ = CompareWith::Reference;
    } else if (lesson && !lesson->reference.empty()) {
        exercise_ =
            std::make_unique<Exercise>(command::find_reference(documents[0].path(), lesson->reference),
                                       options.tolerance ? options.tolerance : lesson->tolerance, Request{}, wake_);
    }
}

bool Session::poll_exercise() {
    if (!exercise_) return false;
    const bool has_ended = exercise_->poll();
    if (const Request* wanted = exercise_->take_wanted()) feed(exercise_->runner(), *wanted);
    if (!has_ended) return false;
    if (exercise_->needs_another_run()) {
        due_ = 0;
    } else if (!is_running_ && latest_) {
        take(latest_);
    }
    return true;
}

void Session::compare_with_reference() {
    compare(CompareWith::Reference);
    if (scene.trace() == nullptr) return;
    const std::vector<Finding>& findings = scene.trace()->findings;
    const auto wrong = std::ranges::find(findings, FindingKind::WrongResult, &Finding::kind);
    if (wrong != findings.end() && wrong->launch) show_launch(*wrong->launch);
}

} // namespace gridlens::view
