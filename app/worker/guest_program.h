// A Numba or Mojo program: its host code runs as a guest, and its kernels go the way of any others.
#pragma once

#include "app/worker/runnable.h"
#include "sim/text/file_kind.h"

#include <memory>

namespace gridlens::process {

std::unique_ptr<Runnable> make_guest_program(FileKind language, const Sources& sources);

} // namespace gridlens::process
