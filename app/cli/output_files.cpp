#include "app/cli/output_files.h"

#include "app/cli/page_file.h"
#include "app/render/export.h"
#include "app/report/json_report.h"
#include "app/report/text_report.h"
#include "sim/text/file_kind.h"
#include "sim/trace/format/trace_file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

namespace gridlens::command {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& path, std::string_view cause) {
    throw UsageError(fmt::format("cannot write {}: {}", path.string(), cause));
}

void check_output_file(const fs::path& path, const Options& options) {
    std::error_code ignored;
    bool is_input =
        fs::equivalent(path, options.trace_file, ignored) || is_source(file_kind(path)) || is_guest(file_kind(path));
    for (const SourceInput& source : options.request.sources.files) {
        is_input = is_input || fs::equivalent(path, source.path, ignored);
    }
    if (is_input) cannot_write(path, "that would overwrite a source or the trace being read; choose another name");
    if (fs::is_directory(path, ignored)) cannot_write(path, "it is a folder; add a file name");
    const fs::path target = fs::exists(path, ignored) ? path : fs::absolute(path).parent_path();
    if (access(target.c_str(), W_OK) != 0) {
        cannot_write(path, errno == ENOENT ? "its folder does not exist" : std::strerror(errno));
    }
}

void write_json(const Trace& trace, const Options& options) {
    // /dev/stdout may be a file that already holds the program's output.
    std::ofstream file(options.outputs.json,
                       options.outputs.json.starts_with("/dev/") ? std::ios::app : std::ios::trunc);
    write_json_report(file, trace, options.request.detail);
    file.close();
    if (!file) cannot_write(options.outputs.json, std::strerror(errno));
}

void write_picture(const Trace& trace, const ViewChoices& view, view::PictureFormat format, const std::string& path) {
    view::PictureOptions picture{.format = format,
                                 .launch = view.launch,
                                 .light_theme = view.theme == "light",
                                 .by_warp = view.by_warp,
                                 .width = view.width,
                                 .height = view.height};
    picture.colour = colour_named(view.colour);
    picture.shows_costs = view.cost;
    picture.cost_line = view.cost_line;
    view::export_picture(trace, picture, path);
}

} // namespace

void check_output_files(const Options& options) {
    const OutputFiles& files = options.outputs;
    for (const std::string& path : {files.json, files.trace, files.png, files.svg, files.gif, files.html}) {
        if (!path.empty()) check_output_file(path, options);
    }
}

bool write_output_files(const Trace& trace, const Options& options) {
    bool all_written = true;
    const auto attempt = [&](const std::string& path, const auto& write) {
        try {
            if (!path.empty()) write();
        } catch (const std::runtime_error& error) {
            say(std::string("error: ") + error.what());
            all_written = false;
        }
    };
    const OutputFiles& files = options.outputs;
    attempt(files.json, [&] { write_json(trace, options); });
    // A file that does not compile must not replace a good trace or picture.
    const bool could_start = trace.ending.kind != EndKind::CouldNotStart;
    if (!could_start) attempt(files.html, [&] { write_page(trace, options); });
    if (!could_start) return all_written;
    attempt(files.trace, [&] { save_trace(trace, files.trace); });
    attempt(files.svg, [&] { write_picture(trace, options.view, view::PictureFormat::Svg, files.svg); });
    attempt(files.png, [&] { write_picture(trace, options.view, view::PictureFormat::Png, files.png); });
    attempt(files.gif, [&] { write_picture(trace, options.view, view::PictureFormat::Gif, files.gif); });
    attempt(files.html, [&] { write_page(trace, options); });
    return all_written;
}

} // namespace gridlens::command
