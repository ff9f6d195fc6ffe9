#include "sim/runtime/stream_order.h"

#include <algorithm>

namespace gridlens::runtime {

bool StreamClock::covers(Work work) const {
    const auto found = std::ranges::lower_bound(latest_, work.stream, {}, &Work::stream);
    return found != latest_.end() && found->stream == work.stream && found->number >= work.number;
}

void StreamClock::add(Work work) {
    const auto found = std::ranges::lower_bound(latest_, work.stream, {}, &Work::stream);
    if (found != latest_.end() && found->stream == work.stream) {
        found->number = std::max(found->number, work.number);
    } else {
        latest_.insert(found, work);
    }
}

void StreamClock::join(const StreamClock& other) {
    for (const Work work : other.latest_) add(work);
}

std::uint32_t StreamOrder::add_stream(bool is_blocking) {
    streams_.push_back({is_blocking});
    return static_cast<std::uint32_t>(streams_.size() - 1);
}

StreamClock StreamOrder::reach(std::uint32_t stream) const {
    StreamClock clock = streams_[stream].clock;
    if (stream != default_stream) {
        if (is_blocking(stream)) clock.join(streams_[default_stream].clock);
        return clock;
    }
    for (const std::uint32_t other : busy_) {
        if (other != default_stream && is_blocking(other)) clock.join(streams_[other].clock);
    }
    return clock;
}

StreamClock StreamOrder::everything() const {
    StreamClock clock;
    for (const std::uint32_t stream : busy_) clock.join(streams_[stream].clock);
    return clock;
}

Work StreamOrder::issue(std::uint32_t stream, StreamClock before) {
    const Work work{stream, ++issued_};
    before.add(work);
    streams_[stream].clock = std::move(before);
    busy_.insert(stream);
    return work;
}

void StreamOrder::stream_waits(std::uint32_t stream, const StreamClock& clock) {
    StreamClock joined = reach(stream);
    joined.join(clock);
    drop_awaited(joined);
    if (!joined.latest_.empty()) busy_.insert(stream);
    streams_[stream].clock = std::move(joined);
}

void StreamOrder::drop_awaited(StreamClock& clock) const {
    std::erase_if(clock.latest_, [&](Work work) { return work.number <= streams_[work.stream].awaited; });
}

void StreamOrder::host_waits(const StreamClock& clock) {
    host_may_know(clock);
    for (const Work work : clock.latest_) {
        streams_[work.stream].awaited = std::max(streams_[work.stream].awaited, work.number);
    }
    std::erase_if(busy_, [&](std::uint32_t stream) {
        drop_awaited(streams_[stream].clock);
        return streams_[stream].clock.latest_.empty();
    });
}

void StreamOrder::host_may_know(const StreamClock& clock) {
    for (const Work work : clock.latest_) {
        streams_[work.stream].known = std::max(streams_[work.stream].known, work.number);
    }
}

bool StreamOrder::is_finished(const StreamClock& clock) const {
    return std::ranges::all_of(clock.latest_, [&](Work work) { return is_finished(work); });
}

} // namespace gridlens::runtime
