// A program's streams and events. A command runs when it is submitted, which is one order that CUDA allows; the clocks
// tell which other orders it allows, and the checks compare what is not ordered.
#pragma once

#include "sim/headers/cuda_runtime_api.h"
#include "sim/runtime/graph.h"
#include "sim/runtime/stream_order.h"

#include <thread>

namespace gridlens::runtime {

/// A capture in progress, which several streams may have joined.
struct Capture {
    std::shared_ptr<Graph> graph;
    std::uint32_t origin = 0; ///< The stream that began it.
    std::uint64_t id = 0;
    Location where;
    bool is_relaxed = false, is_spoiled = false, is_over = false;
    std::thread::id thread = std::this_thread::get_id();
};

/// A place in a capture: the nodes that the next will follow.
struct CapturePoint {
    std::shared_ptr<Capture> capture;
    std::vector<std::size_t> nodes;

    bool is_active() const { return capture != nullptr && !capture->is_over; }
};

struct Stream {
    unsigned flags = 0;
    int priority = 0;
    std::string variable; ///< As the source names it, if that tells it from the others.
    /// Its number for the user: streams count from 1 as they are made, and a graph's branch takes its launch's.
    std::uint32_t shown = 0;
    bool destroyed = false;
    CapturePoint captured;
};

struct CudaEvent {
    unsigned flags = 0;
    std::optional<double> recorded_at;
    Location where; ///< Of its latest record.
    StreamClock clock;
    CapturePoint captured;
};

class Streams {
public:
    explicit Streams(Runtime& runtime);

    std::uint32_t create(unsigned flags, int priority, std::string variable);
    /// One that the program never sees.
    std::uint32_t create_hidden();
    static cudaStream_t handle_of(std::uint32_t stream);
    /// Fails for a handle that is no stream.
    std::uint32_t number_of(cudaStream_t handle);
    Stream& operator[](std::uint32_t stream) { return streams_[stream]; }
    /// "the default stream", "stream track" or "stream 2".
    std::string name_of(std::uint32_t stream) const;
    /// The call that makes the host wait for it.
    std::string wait_call(std::uint32_t stream) const;

    /// Runs the command, or adds it to the graph that the stream is being captured into.
    void submit(std::uint32_t stream, StreamCommand command);
    /// Runs it. `is_in_graph` if a graph's launch issues it.
    void issue(std::uint32_t stream, const StreamCommand& command, bool is_in_graph);

    cudaEvent_t create_event(unsigned flags);
    /// Fails for a handle that is no event.
    CudaEvent& event(cudaEvent_t handle);
    void destroy_event(cudaEvent_t handle);
    void record(CudaEvent& event, std::uint32_t stream);
    void stream_waits(std::uint32_t stream, const CudaEvent& event);

    /// The call being served makes the host wait, and is a step of the timeline.
    void host_waits(const StreamClock& clock, StepKind kind = StepKind::Wait, std::uint32_t stream = default_stream,
                    std::uint64_t bytes = 0);
    /// What a host that waits for these must wait for. They fail during a capture, whose work does not run.
    StreamClock all_of_stream(std::uint32_t stream);
    StreamClock all_of_event(const CudaEvent& event);
    StreamClock all_of_device();

    void begin_capture(std::uint32_t stream, bool is_relaxed);
    std::shared_ptr<Graph> end_capture(std::uint32_t stream);
    /// For a call that may wait for the device: fails if this thread has a capture open that is not relaxed.
    void require_no_strict_capture();
    void reset();

    StreamOrder order;

private:
    /// Fails if the stream is the default one and would have to wait for a stream that is being captured.
    void require_apart_from_captures(std::uint32_t stream);

    Runtime& runtime_;
    bool has_default_per_thread_ = false;
    std::deque<Stream> streams_ = std::deque<Stream>(1);
    std::uint32_t streams_shown_ = 0;
    std::map<std::thread::id, std::uint32_t> per_thread_;
    std::map<std::uintptr_t, CudaEvent> events_;
    std::uintptr_t events_made_ = 0;
    std::vector<std::shared_ptr<Capture>> captures_;
    std::uint64_t captures_begun_ = 0;
};

/// Whether this thread is running a host function for a stream.
bool is_in_host_function();

} // namespace gridlens::runtime
