// Catches the signals that end the child, and notes where and why.
#pragma once

#include "app/worker/last_words.h"
#include "app/worker/runnable.h"

#include <csignal>

namespace gridlens::process {

inline constexpr int stop_signal = SIGUSR1, halt_signal = SIGUSR2;

/// In the child. The arguments must last until it ends.
void catch_signals(const Runnable& program, RunControl& control, LastWords& words);

/// Flushes standard output unless another thread holds it, which may be for ever.
void flush_output();

/// In the worker, once: loads what the handlers need, which they could not do safely.
void prepare_for_crashes();

} // namespace gridlens::process
