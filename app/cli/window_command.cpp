#include "app/cli/commands.h"
#include "app/lessons/lessons.h"
#include "app/render/headless_context.h"
#include "app/report/text_report.h"
#include "sim/os/resources.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

namespace gridlens::command {
namespace {

namespace fs = std::filesystem;

bool is_set(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0';
}

[[noreturn]] void become_window(const Options& options, char** argv) {
    const OutputFiles& files = options.outputs;
    const DerivedChanges& derived = options.derived;
    if (!(files.json + files.trace + files.png + files.svg + files.gif + files.html + derived.replay_file).empty() ||
        derived.fit_grid || !derived.guard_lines_off.empty()) {
        throw UsageError("files to write, --replay, --fit-grid and --guard-off go with 'gridlens run'. The window has "
                         "its own controls for them");
    }
    const fs::path window = program_folder() / "gridlens-window";
    execv(window.c_str(), argv);
    throw std::runtime_error(fmt::format("cannot start {}: {}. 'gridlens run FILE.cu' needs no window", window.string(),
                                         std::strerror(errno)));
}

void choose_first_lesson(Options& options) {
    const std::vector<Lesson> lessons = find_lessons();
    if (lessons.empty()) {
        throw std::runtime_error(fmt::format("there are no lessons in {}. Install gridlens again, or name a .cu file",
                                             (resource_folder() / "lessons").string()));
    }
    const Lesson& lesson = lessons.front();
    options.request.sources.files.push_back({lesson.path.string()});
    say(fmt::format("Lesson: {}\n{}", lesson.title, lesson.look));
}

/// A name in this folder that no file has, since the user did not choose it.
std::string unused_picture_stem(const fs::path& source) {
    std::string stem = source.stem().string();
    for (int copy = 2; fs::exists(stem + ".png") || fs::exists(stem + ".svg"); ++copy) {
        stem = fmt::format("{}-{}", source.stem().string(), copy);
    }
    return stem;
}

bool can_draw_png() {
    try {
        const view::HeadlessContext context;
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

} // namespace

bool has_display() {
    return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
}

ExitCode window_command(Options options, char** argv) {
    if (has_display()) become_window(options, argv);

    say("There is no display (DISPLAY is not set), so this runs in the terminal.");
    std::vector<SourceInput>& sources = options.request.sources.files;
    if (sources.empty() && options.trace_file.empty()) choose_first_lesson(options);
    OutputFiles& files = options.outputs;
    if (!(files.png + files.svg + files.gif + files.html).empty()) return run_command(options);

    const std::string stem = unused_picture_stem(sources.empty() ? options.trace_file : sources.front().path);
    const std::string picture = can_draw_png() ? files.png = stem + ".png" : files.svg = stem + ".svg";
    const ExitCode code = run_command(options);
    if (fs::exists(picture)) say(fmt::format("The picture is in {}", fs::absolute(picture).string()));
    return code;
}

} // namespace gridlens::command
