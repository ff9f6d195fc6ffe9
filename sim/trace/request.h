// What to compile and how to run it. The command line and the window both speak through this.
#pragma once

#include "sim/trace/launch.h"

namespace gridlens {

struct NamedValue {
    std::string name, value;
    bool operator==(const NamedValue&) const = default;
};

struct SourceInput {
    std::string path;
    std::optional<std::string> text; ///< Unsaved UTF-8 text, used in place of the file.
    bool operator==(const SourceInput&) const = default;
};

/// Everything that needs a new compile when it changes.
struct Sources {
    std::vector<SourceInput> files;
    std::vector<std::string> include_folders;
    std::vector<std::string> defines;      ///< "NAME" or "NAME=VALUE"
    std::vector<NamedValue> macro_changes; ///< What-if values for the files' own #defines.
    std::vector<SourceInput> included;     ///< Text for files that may be included, whether or not they are on disk.
    std::string encoding; ///< Of files that are not UTF-8 and have no byte order mark. Empty means to detect it.
    std::vector<std::string> libraries, library_folders; ///< For host code, as -l and -L name them.
    bool operator==(const Sources&) const = default;
};

enum class DeviceKind : std::uint8_t { Cpu, Cuda };
enum class Checks : std::uint8_t { All, Bounds, None };
/// `Warp` is for threads only: the lanes of a warp take each step together.
enum class OrderKind : std::uint8_t { Forward, Reverse, Shuffle, Listed, Parallel, Warp };

struct Order {
    OrderKind kind = OrderKind::Forward;
    std::uint64_t seed = 1;
    /// Flat block numbers. Those beyond a launch's grid are skipped; blocks left out follow in forward order.
    std::vector<std::uint64_t> listed;
    bool operator==(const Order&) const = default;
};

struct ParameterName {
    std::string name;
    bool is_pointer = false;
    bool operator==(const ParameterName&) const = default;
};

/// For a file with no `main`. What is left out gets a default.
struct BareLaunch {
    std::string kernel;
    std::optional<Dim3> grid, block;
    std::optional<std::uint64_t> shared_bytes;
    std::vector<NamedValue> arguments;
    /// Those of a reference's kernel, if `kernel` and `arguments` may use its names.
    std::vector<ParameterName> reference_parameters;
    bool operator==(const BareLaunch&) const = default;
};

/// A what-if for one launch, made without touching the file.
struct LaunchChange {
    std::uint32_t launch = 0;
    std::optional<Dim3> grid, block;
    std::vector<NamedValue> scalars;
    std::optional<Order> block_order;
    std::vector<std::uint32_t> guards_off, marked_guards, unmarked_guards; ///< Sites.
    std::string colour_buffer; ///< Record each thread's element in this buffer, not in the first that it touches.
    bool operator==(const LaunchChange&) const = default;
};

/// A launch to record whatever the budget, and a block whose story to record in it.
struct Focus {
    std::uint32_t launch = 0;
    std::uint64_t block = 0;
    std::string buffer; ///< If it names one, every access to `element` there is recorded too.
    std::int64_t element = 0;
    bool operator==(const Focus&) const = default;
};

/// The user's word on a buffer's shape, in every launch.
struct StatedShape {
    std::string buffer;
    std::vector<std::uint64_t> sides; ///< The outermost first. One side makes a strip.
    bool operator==(const StatedShape&) const = default;
};

struct Limits {
    double seconds = 0;             ///< 0 means the default.
    std::uint64_t memory_bytes = 0; ///< 0 means the default.
    bool sandbox = true;
    std::uint64_t output_bytes = 0; ///< What the program may print; 0 means the default.
    bool operator==(const Limits&) const = default;
};

struct Request {
    Sources sources;
    DeviceKind device = DeviceKind::Cpu;
    std::uint32_t device_number = 0;
    Order block_order, thread_order;
    Checks checks = Checks::All;
    Engine engine = Engine::Automatic;
    bool detail = false;         ///< Record every access and value, whatever the launch's size.
    bool cost = false;           ///< Count what each launch asks of a GPU's memory and lanes.
    bool keeps_results = false;  ///< Keep what the host is given, to mark the run against a reference.
    std::string gpu_model;       ///< The GPU that the simulator stands for; empty means an H100.
    std::uint32_t registers = 0; ///< A thread's, for occupancy, if the user gave them.
    BareLaunch bare;
    std::vector<LaunchChange> changes;
    std::optional<Focus> focus;
    std::vector<StatedShape> shapes;
    std::vector<std::string> program_arguments;
    Limits limits;
    bool operator==(const Request&) const = default;
};

} // namespace gridlens
