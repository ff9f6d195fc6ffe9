// The messages between the runner, the worker and the worker's child, which runs the user's program.
//
// The runner and the worker share a socket. Each run also gets a pipe, on which the child writes straight to the
// runner. The runner sends Run only to an idle worker, and the worker ends each Run with one Exited.
#pragma once

#include "sim/os/descriptor.h"
#include "sim/trace/format/codec.h"

#include <cstring>

namespace gridlens::process {

inline constexpr int worker_socket = 3;

enum class MessageKind : std::uint64_t {
    // From the runner to the worker.
    Folder,    ///< std::string: the working folder of the next run.
    Run,       ///< Request, with the descriptors of RunPipe.
    Interrupt, ///< Interruption, for the child if there is one.
    Probe,     ///< The worker answers with Gpus, and ends.
    // From the worker.
    Compiling,
    Compiled, ///< Program
    Scratch,  ///< std::string: a folder to remove if the worker dies.
    Started,  ///< The child's pid_t.
    Exited,   ///< Ending, which holds unless the child has sent its own.
    Gpus,     ///< std::vector<std::string>: the texts of GpuText, then the names.
    // From the child, and so not to be trusted.
    DeviceName,
    Launch,
    Finding,
    Step,
    Note,
    Progress,
    End,
    GuestStarted, ///< The pid_t of the process that runs a program in another language.
    ProgramGrew,  ///< Program, with more files, kernels or sites: such a program may compile as it runs.
    Results,      ///< RunResults
};

enum RunPipe : std::uint8_t { InputPipe, OutputPipe, ErrorPipe, TracePipe, RunPipeCount };
enum GpuText : std::uint8_t { GpuProblem, GpuNextStep, GpuDriver, GpuLibdevice, GpuToolkit, GpuTextCount };

enum class Interruption : std::uint8_t {
    Stop, ///< As Halt, but a launch first hands in what it has.
    Halt, ///< Note the line and end at once.
    Kill,
};

struct Message {
    MessageKind kind = MessageKind::Note;
    std::span<const std::uint8_t> body;

    template <class T>
    T as() const {
        if constexpr (std::is_trivially_copyable_v<T>) {
            if (body.size() != sizeof(T)) throw BadData("a message has the wrong size");
            T value;
            std::memcpy(&value, body.data(), sizeof value);
            return value;
        } else {
            return decode<T>(body);
        }
    }
};

struct MessageHeader {
    MessageKind kind;
    std::uint64_t size;
};

/// `bytes` begins with room for the header. False if the other end has gone.
bool send_bytes(int to, MessageKind kind, Bytes& bytes, std::span<const int> descriptors);

template <class T = bool>
bool send_message(int to, MessageKind kind, const T& value = {}, std::span<const int> descriptors = {}) {
    Bytes bytes(sizeof(MessageHeader));
    if constexpr (std::is_trivially_copyable_v<T>) {
        bytes.resize(sizeof(MessageHeader) + sizeof value);
        std::memcpy(bytes.data() + sizeof(MessageHeader), &value, sizeof value);
    } else {
        encode(value, bytes);
    }
    return send_bytes(to, kind, bytes, descriptors);
}

class MessageReader {
public:
    enum class Fill : std::uint8_t { More, Nothing, Closed };

    /// Reads once, which waits only if the descriptor does.
    Fill fill(int from);
    /// The next whole message, valid until the next call of either function.
    std::optional<Message> next();
    /// The size of the message that has begun to arrive, for which `fill` will make room; else 0.
    std::uint64_t awaited() const;
    /// Those that came with the messages read so far.
    std::vector<Descriptor> take_descriptors() { return std::move(descriptors_); }

private:
    Bytes buffer_;
    std::size_t begin_ = 0, end_ = 0;
    std::vector<Descriptor> descriptors_;
    bool is_socket_ = true;
};

} // namespace gridlens::process
