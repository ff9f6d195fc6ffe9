// The order that CUDA promises among streams and the host, as vector clocks. It knows nothing of what the work does.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

namespace gridlens::runtime {

inline constexpr std::uint32_t default_stream = 0;

struct Work {
    std::uint32_t stream = 0;
    std::uint32_t number = 0; ///< From 1, counting on across streams.
};

/// A point in the order: for each stream, the latest work that comes before it.
class StreamClock {
public:
    bool covers(Work work) const;
    void add(Work work);
    void join(const StreamClock& other);
    const std::vector<Work>& latest() const { return latest_; }

private:
    friend class StreamOrder;
    std::vector<Work> latest_; ///< Sorted by stream.
};

/// Whatever is issued follows all that the host has waited for, so the clocks leave that out and stay short.
class StreamOrder {
public:
    /// Work in a blocking stream and in the default stream keeps the order in which it was issued.
    std::uint32_t add_stream(bool is_blocking);
    bool is_blocking(std::uint32_t stream) const { return streams_[stream].is_blocking; }

    /// What the stream's next work will follow.
    StreamClock reach(std::uint32_t stream) const;
    StreamClock everything() const;
    /// `before` is the stream's reach.
    Work issue(std::uint32_t stream, StreamClock before);
    void stream_waits(std::uint32_t stream, const StreamClock& clock);

    void host_waits(const StreamClock& clock);
    /// The host may have been told that this work is done, by a callback or a flag, although it did not wait.
    void host_may_know(const StreamClock& clock);
    bool is_finished(Work work) const { return work.number <= streams_[work.stream].known; }
    bool is_finished(const StreamClock& clock) const;

private:
    struct State {
        bool is_blocking = true;
        StreamClock clock;
        std::uint32_t awaited = 0, known = 0;
    };

    void drop_awaited(StreamClock& clock) const;

    std::vector<State> streams_ = std::vector<State>(1);
    std::set<std::uint32_t> busy_; ///< The streams whose clocks are not empty.
    std::uint32_t issued_ = 0;
};

} // namespace gridlens::runtime
