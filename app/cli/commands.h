// The commands of `gridlens`, one a file.
#pragma once

#include "app/options/options.h"
#include "app/report/outcome.h"

namespace gridlens::command {

ExitCode run_command(const Options& options);

/// Becomes gridlens-window, with the same `argv`. With no display, runs in the terminal and writes a picture.
ExitCode window_command(Options options, char** argv);

ExitCode lessons_command();
ExitCode doctor_command();

bool has_display();

} // namespace gridlens::command
