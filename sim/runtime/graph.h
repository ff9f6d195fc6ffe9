// A CUDA graph: commands, and which must follow which.
#pragma once

#include "sim/runtime/command.h"

#include <memory>

namespace gridlens::runtime {

struct GraphNode {
    StreamCommand command; ///< With no `run` in a node that only orders others.
    std::vector<std::size_t> after;
    std::shared_ptr<const struct Graph> child;
};

struct Graph {
    std::vector<GraphNode> nodes;

    /// Returns the node's place.
    std::size_t add(StreamCommand command, std::vector<std::size_t> after);
    /// The nodes, each after those that it follows. Shorter than `nodes` if they form a cycle.
    std::vector<std::size_t> in_order() const;
    /// Null if every node is one of `ends`, or comes before one.
    const GraphNode* first_not_before(const std::vector<std::size_t>& ends) const;
};

/// Issues the graph's commands, after the stream's earlier work and before its later work. Each branch runs in a hidden
/// stream, which is taken from `branches` or added to it.
void launch_graph(Runtime& runtime, const Graph& graph, std::uint32_t stream, std::vector<std::uint32_t>& branches);

} // namespace gridlens::runtime
