#include "app/worker/last_words.h"

#include "sim/text/words.h"

#include <csignal>
#include <cstring>
#include <sys/wait.h>

namespace gridlens::process {
namespace {

using Cause = LastWords::Cause;

std::string explain_bad_address(std::uintptr_t address) {
    constexpr std::uintptr_t null_reach = 1 << 16;
    if (address < null_reach) {
        return tr("Host code used a null pointer (segmentation fault). Check that the pointer was set, and that its "
                  "malloc or fopen succeeded. If it is an argv entry, give the program its arguments, after --.");
    }
    return tr("Host code used memory that is not its own (segmentation fault). Look for an index past the end of an "
              "array, a malloc sized in elements where it needs bytes, or a pointer that was never set or was freed.");
}

std::string explain_signal(int number, std::uintptr_t address) {
    switch (number) {
    case SIGSEGV:
    case SIGBUS:
        return explain_bad_address(address);
    case SIGFPE:
        return tr("Host code divided an integer by zero. Check the divisor before dividing or taking a remainder.");
    case SIGILL:
    case SIGTRAP:
        return tr("Host code reached a point where it cannot go on. Most often a function that should return a value "
                  "ends without one: add the return.");
    case SIGABRT:
        return tr("The program aborted: it called abort(), or the C or C++ library found that it could not go on. See "
                  "the end of its output.");
    case SIGKILL:
        return tr("The program was killed from outside, most often because the machine ran out of memory. Try a "
                  "smaller size, or close other programs.");
    case SIGXFSZ:
        return tr("The program wrote a file of more than {} GiB. Look for a loop that writes and never ends.",
                  most_file_bytes >> 30);
    default:
        return tr("The program was ended by signal {} ({}). If nothing in it raises that signal, run it again.", number,
                  strsignal(number));
    }
}

std::string explain(int number, const LastWords& words) {
    std::string detail(words.detail.data(), strnlen(words.detail.data(), words.detail.size()));
    if (words.in_launch && words.cause != Cause::NoMemory) {
        // TRANSLATORS: The name of a signal, or an exception's text.
        return tr("The launch crashed ({}). With --checks none, that is most often a bad address in the "
                  "kernel: run it with checks to find it. Otherwise look for a write out of bounds in earlier "
                  "host code; if there is none, please report this with the file.",
                  words.cause == Cause::Exception ? detail : strsignal(number));
    }
    switch (words.cause) {
    case Cause::Recursion:
        return tr("Host code overflowed its stack: a function calls itself too deeply. Give the recursion a case that "
                  "ends it, or use a loop.");
    case Cause::LargeLocal:
        return tr("Host code overflowed its stack, which holds {} MiB: a local array is too large. Get it "
                  "from malloc, new or std::vector, or make it static.",
                  words.stack_bytes >> 20);
    case Cause::BadJump:
        return tr("Host code jumped to an address that holds no code. Look for a write past the end of a local array, "
                  "which spoils its function's return, or a function pointer that was never set.");
    case Cause::Assert:
        return tr("An assert failed in host code. Find out why its condition is false.");
    case Cause::BadFree:
        return tr("free or delete failed. Memory from cudaMalloc goes back with cudaFree, and from cudaMallocHost with "
                  "cudaFreeHost. If this is from malloc or new, it was freed already, or a write ran past its end.");
    case Cause::DamagedHeap:
        return tr("malloc or new found the heap damaged by an earlier write past the end of an array. Look for a "
                  "malloc sized in elements where it needs bytes.");
    case Cause::DeviceMemory:
        return detail;
    case Cause::Exception:
        // TRANSLATORS: The exception's type and text.
        return tr("An exception was thrown and never caught ({}). Fix its cause, or catch it.", detail);
    case Cause::NoMemory:
        if (words.in_launch)
            return tr("The launch needs more memory than this machine has. Try a smaller size, or --checks bounds.");
        return tr("Host code asked for more memory than this machine has (std::bad_alloc). Check the size: a negative "
                  "or overflowed number becomes a huge one.");
    default:
        return explain_signal(number, words.address);
    }
}

} // namespace

Ending explain_exit(int wait_status, const LastWords& words) {
    if (words.signal == 0 && WIFEXITED(wait_status)) return {EndKind::Finished, WEXITSTATUS(wait_status)};
    const int number = words.signal != 0 ? words.signal : WTERMSIG(wait_status);
    const bool is_limit = number == SIGXFSZ || words.cause == Cause::NoMemory;
    Ending ending{is_limit ? EndKind::HitLimit : EndKind::Crashed, 0, words.where, explain(number, words)};
    if (ending.where.line == 0 && words.last_call.line != 0) {
        ending.where = words.last_call;
        ending.message = sentences(
            {ending.message, tr("The exact line is not known: it happened in or after the call on this one.")});
    }
    return ending;
}

} // namespace gridlens::process
