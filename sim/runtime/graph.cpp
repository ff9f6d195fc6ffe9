#include "sim/runtime/graph.h"

#include "sim/runtime/runtime.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace gridlens::runtime {
namespace {

class GraphRun {
public:
    GraphRun(Runtime& runtime, std::vector<std::uint32_t>& branches)
        : runtime_(runtime), streams_(runtime.streams), branches_(branches) {}

    void run(const Graph& graph, std::uint32_t stream) {
        const StreamClock start = streams_.order.reach(stream);
        std::vector<StreamClock> done(graph.nodes.size());
        // A node hands its stream on to the first that follows it.
        std::vector<std::optional<std::uint32_t>> handed_on(graph.nodes.size());
        std::optional<std::uint32_t> first = stream;
        for (const std::size_t place : graph.in_order()) {
            const GraphNode& node = graph.nodes[place];
            std::optional<std::uint32_t> own = std::exchange(first, std::nullopt);
            StreamClock before = start;
            for (const std::size_t earlier : node.after) {
                before.join(done[earlier]);
                if (!own) own = std::exchange(handed_on[earlier], std::nullopt);
            }
            const std::uint32_t branch = own ? *own : next_branch(stream);
            streams_.order.stream_waits(branch, before);
            if (node.child != nullptr) run(*node.child, branch);
            if (node.command.run) issue(node.command, branch);
            done[place] = streams_.order.reach(branch);
            handed_on[place] = branch;
        }
        for (std::size_t place = 0; place < done.size(); ++place) {
            if (handed_on[place]) streams_.order.stream_waits(stream, done[place]);
        }
    }

private:
    std::uint32_t next_branch(std::uint32_t stream) {
        if (used_ == branches_.size()) branches_.push_back(streams_.create_hidden());
        Stream& branch = streams_[branches_[used_]];
        branch.shown = streams_[stream].shown;
        branch.variable = streams_[stream].variable;
        return branches_[used_++];
    }

    void issue(const StreamCommand& command, std::uint32_t branch) {
        runtime_.act_as(command.call, command.where, [&] { streams_.issue(branch, command, true); });
    }

    Runtime& runtime_;
    Streams& streams_;
    std::vector<std::uint32_t>& branches_;
    std::size_t used_ = 0;
};

} // namespace

std::size_t Graph::add(StreamCommand command, std::vector<std::size_t> after) {
    nodes.push_back({std::move(command), std::move(after)});
    return nodes.size() - 1;
}

std::vector<std::size_t> Graph::in_order() const {
    std::vector<std::vector<std::size_t>> followers(nodes.size());
    std::vector<std::size_t> waiting_for(nodes.size()), order;
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        waiting_for[place] = nodes[place].after.size();
        for (const std::size_t earlier : nodes[place].after) followers[earlier].push_back(place);
        if (waiting_for[place] == 0) ready.push(place);
    }
    while (!ready.empty()) {
        order.push_back(ready.top());
        ready.pop();
        for (const std::size_t follower : followers[order.back()]) {
            if (--waiting_for[follower] == 0) ready.push(follower);
        }
    }
    return order;
}

const GraphNode* Graph::first_not_before(const std::vector<std::size_t>& ends) const {
    std::vector<bool> is_reached(nodes.size());
    for (std::vector<std::size_t> open = ends; !open.empty();) {
        const std::size_t place = open.back();
        open.pop_back();
        if (is_reached[place]) continue;
        is_reached[place] = true;
        open.insert(open.end(), nodes[place].after.begin(), nodes[place].after.end());
    }
    const auto loose = std::find(is_reached.begin(), is_reached.end(), false);
    return loose == is_reached.end() ? nullptr : &nodes[static_cast<std::size_t>(loose - is_reached.begin())];
}

void launch_graph(Runtime& runtime, const Graph& graph, std::uint32_t stream, std::vector<std::uint32_t>& branches) {
    GraphRun(runtime, branches).run(graph, stream);
    runtime.unfinished.forget_finished();
}

} // namespace gridlens::runtime
