#include "sim/runtime/host_process.h"

#include "sim/runtime/runtime.h"

#include <cxxabi.h>
#include <pthread.h>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <iostream>

namespace gridlens::runtime {
namespace {

using Destructor = void (*)(void*);

struct ExitHandler {
    Destructor function;
    void* argument;
};

std::vector<ExitHandler> exit_handlers, main_thread_destructors;
pthread_t main_thread;
char program_handle;

int add_exit_handler(Destructor function, void* argument, void* /*library*/) {
    const std::lock_guard lock(Runtime::current()->mutex);
    exit_handlers.push_back({function, argument});
    return 0;
}

int add_plain_exit_handler(void (*function)()) {
    const auto call = [](void* plain) { reinterpret_cast<void (*)()>(plain)(); };
    return add_exit_handler(call, reinterpret_cast<void*>(function), nullptr);
}

/// The C library runs other threads' destructors; the main thread leaves by _exit, which runs none.
int add_thread_destructor(Destructor function, void* object, void* library) {
    if (pthread_equal(pthread_self(), main_thread) == 0) return abi::__cxa_thread_atexit(function, object, library);
    main_thread_destructors.push_back({function, object});
    return 0;
}

void run_all(std::vector<ExitHandler>& handlers) {
    // A handler may add others.
    while (!handlers.empty()) {
        const ExitHandler handler = handlers.back();
        handlers.pop_back();
        handler.function(handler.argument);
    }
}

[[noreturn]] void exit_program(int status) {
    end_host_process();
    Runtime::current()->sink.end({.kind = EndKind::Finished, .exit_status = status & 0xff});
    __builtin_unreachable();
}

bool is_timeline_open() {
    const Runtime* runtime = Runtime::current();
    return runtime != nullptr && !runtime->timeline.is_full();
}

/// While a kernel runs on a GPU, standard output is diverted to catch its text. Other threads' must not go there.
std::unique_lock<std::recursive_mutex> wait_for_output() {
    Runtime* runtime = Runtime::current();
    return runtime != nullptr ? std::unique_lock(runtime->mutex) : std::unique_lock<std::recursive_mutex>();
}

void note_print(std::string_view text) {
    if (is_timeline_open()) Runtime::current()->timeline.add_host_print(Runtime::caller(), text);
}

int print_formatted(const char* format, ...) {
    const auto lock = wait_for_output();
    std::va_list arguments;
    if (is_timeline_open()) {
        std::array<char, 160> start{};
        va_start(arguments, format);
        std::vsnprintf(start.data(), start.size(), format, arguments);
        va_end(arguments);
        note_print(start.data());
    }
    va_start(arguments, format);
    const int written = std::vprintf(format, arguments);
    va_end(arguments);
    return written;
}

int print_line(const char* text) {
    const auto lock = wait_for_output();
    note_print(text);
    note_print("\n");
    return std::puts(text);
}

/// Stands in front of std::cout's own buffer.
class NotingBuffer : public std::streambuf {
public:
    explicit NotingBuffer(std::streambuf* real) : real_(real) {}

protected:
    std::streamsize xsputn(const char* text, std::streamsize length) override {
        const auto lock = wait_for_output();
        note_print({text, static_cast<std::size_t>(length)});
        return real_->sputn(text, length);
    }
    int_type overflow(int_type letter) override {
        const char byte = traits_type::to_char_type(letter);
        if (letter == traits_type::eof()) return traits_type::not_eof(letter);
        return xsputn(&byte, 1) == 1 ? letter : traits_type::eof();
    }
    int sync() override {
        const auto lock = wait_for_output();
        return real_->pubsync();
    }

private:
    std::streambuf* real_;
};

} // namespace

std::span<const EntryPoint> host_process_entry_points() {
    static const EntryPoint entry_points[] = {
        {"exit", exit_program},
        {"atexit", add_plain_exit_handler},
        {"__cxa_atexit", add_exit_handler},
        {"__cxa_thread_atexit", add_thread_destructor},
        {"__dso_handle", &program_handle},
        {"printf", print_formatted},
        {"puts", print_line},
    };
    return entry_points;
}

void begin_host_process(void (*last)()) {
    add_plain_exit_handler(last);
    main_thread = pthread_self();
    static NotingBuffer noting(std::cout.rdbuf());
    std::cout.rdbuf(&noting);
}

void end_host_process() {
    if (pthread_equal(pthread_self(), main_thread) != 0) run_all(main_thread_destructors);
    run_all(exit_handlers);
    std::cout.flush();
    std::clog.flush();
    Runtime::current()->finish();
}

} // namespace gridlens::runtime
