// The CUDA functions that capture, build and launch graphs.
#include "sim/runtime/runtime.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

using namespace gridlens;
using namespace gridlens::runtime;

namespace {

/// A graph as it was when it was instantiated.
struct ExecutableGraph {
    Graph graph;
    std::uint64_t source = 0;
    std::vector<std::uint32_t> branches;
    StreamClock latest_launch;
};

/// A handle is a number that is never used twice. A node's is its graph's, above its place.
struct GraphHandles {
    std::map<std::uint64_t, std::shared_ptr<Graph>> graphs;
    std::map<std::uint64_t, std::shared_ptr<ExecutableGraph>> executables;
    std::uint64_t made = 0;
    std::optional<std::uint32_t> builder; ///< The hidden stream in which a node's command is captured.
};

constexpr int node_place_bits = 32;
GraphHandles graph_handles;

cudaGraph_t add_graph(std::shared_ptr<Graph> graph) {
    graph_handles.graphs[++graph_handles.made] = std::move(graph);
    return reinterpret_cast<cudaGraph_t>(graph_handles.made);
}

Graph& graph_numbered(std::uint64_t number) {
    const auto found = graph_handles.graphs.find(number);
    require(found != graph_handles.graphs.end(),
            tr_later("The graph was never made, or has been destroyed. Get one from cudaStreamEndCapture or "
                     "cudaGraphCreate."));
    return *found->second;
}

Graph& graph_of(cudaGraph_t graph) {
    return graph_numbered(address_of(graph));
}

std::shared_ptr<ExecutableGraph> executable_of(cudaGraphExec_t exec) {
    const auto found = graph_handles.executables.find(address_of(exec));
    require(found != graph_handles.executables.end(),
            tr_later("The executable graph was never made, or has been destroyed. Get one from cudaGraphInstantiate."));
    return found->second;
}

cudaGraphNode_t node_handle(cudaGraph_t graph, std::size_t place) {
    return reinterpret_cast<cudaGraphNode_t>(address_of(graph) << node_place_bits | place);
}

std::size_t place_of(cudaGraphNode_t node, std::uint64_t graph_number, const Graph& graph) {
    const std::size_t place = static_cast<std::uint32_t>(address_of(node));
    require(address_of(node) >> node_place_bits == graph_number && place < graph.nodes.size(),
            tr_later("A node does not belong to this graph."));
    return place;
}

GraphNode& node_of(cudaGraphNode_t node) {
    const std::uint64_t number = address_of(node) >> node_place_bits;
    Graph& graph = graph_numbered(number);
    return graph.nodes[place_of(node, number, graph)];
}

cudaGraphNodeType node_type(const GraphNode& node) {
    if (node.child != nullptr) return cudaGraphNodeTypeGraph;
    if (!node.command.run) return cudaGraphNodeTypeEmpty;
    switch (node.command.kind) {
    case StepKind::Launch:
        return cudaGraphNodeTypeKernel;
    case StepKind::Set:
        return cudaGraphNodeTypeMemset;
    case StepKind::Callback:
        return cudaGraphNodeTypeHost;
    case StepKind::Allocate:
        return cudaGraphNodeTypeMemAlloc;
    case StepKind::Free:
        return cudaGraphNodeTypeMemFree;
    default:
        return cudaGraphNodeTypeMemcpy;
    }
}

template <class Params>
const Params& given(const Params* params) {
    require(params != nullptr, tr_later("Its parameters are a null pointer."));
    return *params;
}

/// The node that `call(stream)` would add to a capture, so that nodes get the checks of the calls.
template <class Call>
GraphNode captured_node(Runtime& runtime, const Call& call) {
    if (!graph_handles.builder) graph_handles.builder = runtime.streams.create_hidden();
    const std::uint32_t builder = *graph_handles.builder;
    const auto graph = std::make_shared<Graph>();
    runtime.streams[builder] = {.captured = {std::make_shared<Capture>(Capture{graph}), {}}};
    if (const cudaError_t error = call(Streams::handle_of(builder)); error != cudaSuccess) throw ApiFailure{error};
    if (graph->nodes.empty()) return {};
    StreamCommand& command = graph->nodes.front().command;
    command.call = runtime.call_name();
    if (command.kind != StepKind::Launch) command.name = command.call;
    return std::move(graph->nodes.front());
}

GraphNode kernel_node(Runtime& runtime, const cudaKernelNodeParams* params) {
    const cudaKernelNodeParams& kernel = given(params);
    require(kernel.extra == nullptr, tr_later("gridlens takes a node's arguments from kernelParams, not from extra."),
            cudaErrorNotSupported);
    return captured_node(runtime, [&](cudaStream_t stream) {
        return cudaLaunchKernel(kernel.func, kernel.gridDim, kernel.blockDim, kernel.kernelParams,
                                kernel.sharedMemBytes, stream);
    });
}

void set_kernel(Runtime& runtime, GraphNode& node, const cudaKernelNodeParams* params) {
    require(node_type(node) == cudaGraphNodeTypeKernel, tr_later("The node is not a kernel's."));
    node.command = kernel_node(runtime, params).command;
}

GraphNode memset_node(Runtime& runtime, const cudaMemsetParams& fill) {
    require(fill.elementSize == 1 || fill.elementSize == 2 || fill.elementSize == 4,
            tr_later("elementSize must be 1, 2 or 4."));
    const std::size_t width = fill.width * fill.elementSize, pitch = fill.height > 1 ? fill.pitch : width;
    const bool is_bytewise = fill.elementSize == 1 || fill.value == 0;
    GraphNode node = captured_node(runtime, [&](cudaStream_t stream) {
        return cudaMemset2DAsync(fill.dst, pitch, is_bytewise ? static_cast<int>(fill.value) : 0, width, fill.height,
                                 stream);
    });
    if (is_bytewise || !node.command.run) return node;
    node.command.run = [clear = std::move(node.command.run), fill, width, pitch](Runtime& own, Effects& effects) {
        clear(own, effects);
        if (own.has_device_failed()) return;
        Allocation& to = *own.allocations.find(address_of(fill.dst));
        Bytes row(width);
        for (std::size_t at = 0; at < width; at += fill.elementSize)
            std::memcpy(&row[at], &fill.value, fill.elementSize);
        for (std::size_t line = 0; line < fill.height; ++line)
            own.device.write(to, address_of(fill.dst) - to.address + line * pitch, row.data(), width);
    };
    return node;
}

template <class Make>
cudaError_t add_node(const char* name, cudaGraphNode_t* node, cudaGraph_t handle, const cudaGraphNode_t* after,
                     std::size_t count, const Make& make) {
    return device_call(name, [&](Runtime& runtime) {
        Graph& graph = graph_of(handle);
        require(after != nullptr || count == 0, tr_later("The list of dependencies is a null pointer."));
        std::vector<std::size_t> places;
        places.reserve(count);
        for (std::size_t index = 0; index < count; ++index)
            places.push_back(place_of(after[index], address_of(handle), graph));
        cudaGraphNode_t& added = answer(node);
        graph.nodes.push_back(make(runtime));
        graph.nodes.back().after = std::move(places);
        added = node_handle(handle, graph.nodes.size() - 1);
    });
}

template <class Call>
cudaError_t add_captured(const char* name, cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                         std::size_t count, const Call& call) {
    return add_node(name, node, graph, after, count, [&](Runtime& runtime) { return captured_node(runtime, call); });
}

cudaError_t list_nodes(const char* name, cudaGraph_t handle, cudaGraphNode_t* nodes, std::size_t* count,
                       bool only_roots) {
    return device_call(name, [&](Runtime&) {
        const Graph& graph = graph_of(handle);
        std::vector<cudaGraphNode_t> found;
        for (std::size_t place = 0; place < graph.nodes.size(); ++place) {
            if (!only_roots || graph.nodes[place].after.empty()) found.push_back(node_handle(handle, place));
        }
        const std::size_t room = answer(count);
        *count = nodes == nullptr ? found.size() : std::min(room, found.size());
        if (nodes == nullptr) return;
        found.resize(room);
        std::ranges::copy(found, nodes);
    });
}

cudaGraphExecUpdateResult how_graphs_differ(const Graph& old, const Graph& now) {
    if (!std::ranges::equal(old.nodes, now.nodes, {}, &GraphNode::after, &GraphNode::after))
        return cudaGraphExecUpdateErrorTopologyChanged;
    const bool same_types = std::ranges::equal(old.nodes, now.nodes, {}, node_type, node_type);
    return same_types ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorNodeTypeChanged;
}

void launch_executable(Runtime& runtime, ExecutableGraph& executable, std::uint32_t stream) {
    CapturePoint& point = runtime.streams[stream].captured;
    if (point.is_active()) {
        Graph& outer = *point.capture->graph;
        point.nodes = {outer.add({}, std::move(point.nodes))};
        outer.nodes.back().child = std::make_shared<Graph>(executable.graph);
        return;
    }
    runtime.add_step(StepKind::Call, 0, runtime.streams[stream].shown, false);
    // Launches of one executable graph never overlap, whatever their streams.
    runtime.streams.order.stream_waits(stream, executable.latest_launch);
    launch_graph(runtime, executable.graph, stream, executable.branches);
    executable.latest_launch = runtime.streams.order.reach(stream);
}

} // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    return device_call(__func__, [&](Runtime& runtime) {
        runtime.streams.begin_capture(runtime.number_of(stream), mode == cudaStreamCaptureModeRelaxed);
    });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
    return device_call(__func__, [&](Runtime& runtime) {
        answer(graph) = nullptr;
        *graph = add_graph(runtime.streams.end_capture(runtime.number_of(stream)));
    });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id) {
    return device_call(__func__, [&](Runtime& runtime) {
        const CapturePoint& point = runtime.streams[runtime.number_of(stream)].captured;
        answer(status) = !point.is_active()          ? cudaStreamCaptureStatusNone
                         : point.capture->is_spoiled ? cudaStreamCaptureStatusInvalidated
                                                     : cudaStreamCaptureStatusActive;
        if (id != nullptr && point.is_active()) *id = point.capture->id;
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return cudaStreamGetCaptureInfo(stream, status, nullptr);
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
    return device_call(__func__, [&](Runtime&) {
        require_flags(flags, 0);
        answer(graph) = add_graph(std::make_shared<Graph>());
    });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
    return device_call(__func__,
                       [&](Runtime&) { answer(clone) = add_graph(std::make_shared<Graph>(graph_of(original))); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return device_call(__func__, [&](Runtime&) {
        graph_of(graph);
        graph_handles.graphs.erase(address_of(graph));
    });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return list_nodes(__func__, graph, nodes, count, false);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return list_nodes(__func__, graph, nodes, count, true);
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
    return device_call(__func__, [&](Runtime&) { answer(type) = node_type(node_of(node)); });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned) {
    return device_call(__func__, [&](Runtime&) {
        const std::vector<GraphNode>& nodes = graph_of(graph).nodes;
        std::string text = "digraph dot {\n";
        for (std::size_t place = 0; place < nodes.size(); ++place) {
            text += fmt::format("  node{} [label=\"{}\\n{}\"];\n", place, place, nodes[place].command.name);
            for (const std::size_t earlier : nodes[place].after)
                text += fmt::format("  node{} -> node{};\n", earlier, place);
        }
        text += "}\n";
        std::FILE* file = path != nullptr ? std::fopen(path, "w") : nullptr;
        const bool is_written = file != nullptr && std::fputs(text.c_str(), file) >= 0;
        require(file != nullptr && std::fclose(file) == 0 && is_written,
                tr_later("The file could not be written. Check its folder."), cudaErrorOperatingSystem);
    });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* params) {
    return add_node(__func__, node, graph, after, count,
                    [&](Runtime& runtime) { return kernel_node(runtime, params); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* params) {
    return add_captured(__func__, node, graph, after, count,
                        [&](cudaStream_t stream) { return cudaMemcpy3DAsync(params, stream); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* dst, const void* src, size_t bytes, cudaMemcpyKind kind) {
    return add_captured(__func__, node, graph, after, count,
                        [&](cudaStream_t stream) { return cudaMemcpyAsync(dst, src, bytes, kind, stream); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* params) {
    return add_node(__func__, node, graph, after, count,
                    [&](Runtime& runtime) { return memset_node(runtime, given(params)); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* params) {
    return add_captured(__func__, node, graph, after, count, [&](cudaStream_t stream) {
        return cudaLaunchHostFunc(stream, given(params).fn, params->userData);
    });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraph_t child) {
    return add_node(__func__, node, graph, after, count,
                    [&](Runtime&) { return GraphNode{.child = std::make_shared<Graph>(graph_of(child))}; });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
    return add_node(__func__, node, graph, after, count, [](Runtime&) { return GraphNode(); });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, cudaMemAllocNodeParams* params) {
    return add_captured(__func__, node, graph, after, count, [&](cudaStream_t stream) {
        const std::size_t bytes = given(params).bytesize;
        return cudaMallocAsync(&params->dptr, bytes, stream);
    });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    size_t count, void* devPtr) {
    return add_captured(__func__, node, graph, after, count,
                        [&](cudaStream_t stream) { return cudaFreeAsync(devPtr, stream); });
}

cudaError_t cudaGraphAddDependencies_v1(cudaGraph_t handle, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        size_t count) {
    return device_call("cudaGraphAddDependencies", [&](Runtime&) {
        Graph& graph = graph_of(handle);
        require(count == 0 || (from != nullptr && to != nullptr),
                tr_later("The list of dependencies is a null pointer."));
        for (std::size_t index = 0; index < count; ++index) {
            const std::size_t earlier = place_of(from[index], address_of(handle), graph);
            graph.nodes[place_of(to[index], address_of(handle), graph)].after.push_back(earlier);
        }
    });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* params) {
    return device_call(__func__, [&](Runtime& runtime) { set_kernel(runtime, node_of(node), params); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t handle, unsigned long long) {
    return device_call("cudaGraphInstantiate", [&](Runtime&) {
        const Graph& graph = graph_of(handle);
        require(graph.in_order().size() == graph.nodes.size(),
                tr_later("The graph's dependencies form a cycle, so none of its nodes could start."));
        answer(exec) = reinterpret_cast<cudaGraphExec_t>(++graph_handles.made);
        graph_handles.executables[graph_handles.made] =
            std::make_shared<ExecutableGraph>(ExecutableGraph{graph, address_of(handle)});
    });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* params) {
    return device_call(__func__, [&](Runtime& runtime) {
        const auto executable = executable_of(exec);
        set_kernel(runtime, executable->graph.nodes[place_of(node, executable->source, executable->graph)], params);
    });
}

cudaError_t cudaGraphExecUpdate_v2(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
    return device_call("cudaGraphExecUpdate", [&](Runtime&) {
        answer(info) = {cudaGraphExecUpdateError};
        const auto executable = executable_of(exec);
        info->result = how_graphs_differ(executable->graph, graph_of(graph));
        // Programs try this first and instantiate again if it fails, so it is no finding.
        if (info->result != cudaGraphExecUpdateSuccess) throw ApiFailure{cudaErrorGraphExecUpdateFailure};
        executable->graph = graph_of(graph);
    });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
    return device_call(__func__, [&](Runtime& runtime) {
        executable_of(exec);
        runtime.number_of(stream);
    });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
    return device_call(__func__, [&](Runtime& runtime) {
        const auto executable = executable_of(exec);
        launch_executable(runtime, *executable, runtime.number_of(stream));
    });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
    return device_call(__func__, [&](Runtime&) {
        executable_of(exec);
        graph_handles.executables.erase(address_of(exec));
    });
}

// A graph's memory is kept from its node's making to the program's end, so all four figures are one.
cudaError_t cudaDeviceGetGraphMemAttribute(int, cudaGraphMemAttributeType, void* value) {
    return device_call(__func__, [&](Runtime& runtime) {
        std::uint64_t& bytes = answer(static_cast<std::uint64_t*>(value)) = 0;
        for (const std::uint32_t id : runtime.graph_memory) bytes += runtime.allocations.by_id(id).size;
        runtime.note(tr("gridlens keeps all memory that graphs allocate, so its figures for that are not a GPU's."));
    });
}

cudaError_t cudaDeviceGraphMemTrim(int) {
    return device_call(__func__, [](Runtime&) {});
}
