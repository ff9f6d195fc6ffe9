// Everything recorded of one kernel launch.
#pragma once

#include "sim/trace/cost.h"
#include "sim/trace/dim3.h"
#include "sim/trace/program.h"

#include <optional>

namespace gridlens {

inline constexpr std::uint16_t no_buffer = 0xffff;

/// Elements or bytes from `begin` up to, not including, `end`.
struct Range {
    std::uint64_t begin = 0, end = 0;
    bool operator==(const Range&) const = default;
};

enum class Space : std::uint8_t { Global, Constant, Shared, Local, Other };

/// Memory as the kernel names it. Element 0 is where the parameter points.
struct Buffer {
    std::string name;
    Space space = Space::Global;
    ValueType type;
    std::uint64_t length = 0;     ///< Elements up to the end of the allocation.
    std::uint64_t row_length = 0; ///< For a matrix, the elements in a row; else 0.
    std::uint32_t allocation = 0; ///< Equal for buffers that alias; 0 for none (shared, local, a bad pointer).
    bool is_read = false, is_written = false;
    Bytes before, after;    ///< A prefix, where the budget is short. `before` is empty if unchanged or not recorded.
    bool has_marks = false; ///< Whether the three lists below were recorded.
    std::vector<Range> written, contested; ///< Elements that this launch wrote; that several threads wrote plainly.
    std::vector<Range> unset;              ///< Elements that hold nothing yet after the launch.
    /// The outermost first; empty for a strip, and in older traces. Read and set it through buffer_shape.h.
    std::vector<std::uint64_t> sides;
    bool has_channels = false;   ///< The last side counts a pixel's channels, which `row_length` includes.
    bool is_subscripted = false; ///< The source gives a subscript for each side, as in `tile[6][5]`.
};

enum class ThreadState : std::uint8_t { Idle, Worked, Stopped, Faulted, NotRecorded };

struct ThreadCounts {
    std::uint64_t worked = 0, stopped = 0, idle = 0, faulted = 0;
    std::uint64_t recorded() const { return worked + stopped + idle + faulted; }
    bool operator==(const ThreadCounts&) const = default;
};

/// The first global element that a thread wrote, or read at an address that depends on its position.
struct Touch {
    std::int64_t element = 0;
    std::uint16_t buffer = no_buffer;
    std::uint16_t count = 0; ///< Such accesses to that buffer, an element repeated at once not counted; saturates.
    bool operator==(const Touch&) const = default;
};

struct ThreadCell {
    Touch write, read;
    ThreadState state = ThreadState::NotRecorded;
    bool guarded = false;
    bool operator==(const ThreadCell&) const = default;
};

/// What a block's threads did, with elements relative to the block's bases, so that regular blocks share one.
struct BlockPattern {
    ThreadCounts counts;
    std::vector<ThreadCell> threads;      ///< Empty once the budget is spent.
    std::vector<std::uint8_t> idle_share; ///< For each warp, the percentage of lane steps lost to divergence, or empty.
    bool operator==(const BlockPattern&) const = default;
};

struct BlockRecord {
    static constexpr std::uint32_t not_run = 0xffffffff;
    std::int64_t write_base = 0, read_base = 0;
    std::uint32_t pattern = not_run;
    std::uint32_t start_rank = 0; ///< 0 for the block that started first.
    std::int32_t sm = -1;         ///< On a GPU only.
};

/// One step of one thread. The site's kind says what `first` and `second` hold:
/// Read, Write, Atomic: the byte offset from element 0, and the first 8 bytes there after the access;
/// Compare: the two sides; Assign: `second` is the value; Print: `first` indexes BlockStory::printed, or is -1.
struct Event {
    std::int64_t first = 0;
    std::uint64_t second = 0;
    std::uint32_t site = 0;
    std::uint16_t buffer = no_buffer;
    std::uint16_t thread : 10 = 0;
    std::uint16_t outcome : 1 = 0;     ///< Compare: it was true.
    std::uint16_t turned_away : 1 = 0; ///< Compare: it is a guard, and this outcome skips work.
    std::uint16_t faulted : 1 = 0;     ///< The access was invalid, and was not performed.
    std::uint16_t spare : 3 = 0;       ///< Saved as zeros, so that a bit taken from here is off in older traces.
};

/// Every step of a block's threads, in the order in which they ran (on a GPU, in order within each thread).
struct BlockStory {
    std::uint64_t block = 0;
    std::vector<Event> events;
    std::vector<std::string> printed;
    /// For each thread, a bit for each entry of Launch::lines that it ran, in `(lines.size() + 7) / 8` bytes; or empty.
    Bytes lines_run;
    bool complete = true;
};

/// The accesses to one element, in a launch too large for every story.
struct ElementLog {
    std::uint16_t buffer = no_buffer;
    std::int64_t element = 0;
    std::uint64_t count = 0;
    bool complete = true;
    std::vector<BlockStory> first; ///< With only those accesses, and only the first few hundred.
};

/// A comparison that decides whether a thread works.
struct Guard {
    std::uint32_t site = 0;
    bool is_guard = true;   ///< By the rule, or by the user's mark; false for a candidate only.
    bool ends_loop = false; ///< Such a guard cannot be switched off.
    bool switched_off = false;
    std::uint64_t stopped = 0;  ///< Threads that it turned away, and that did no work.
    std::uint64_t guarded = 0;  ///< Threads that worked, with some work skipped by it.
    bool is_first_half = false; ///< It turns a thread away only if the next comparison does too.
};

struct LineCount {
    std::uint32_t file = 0, line = 0;
    std::uint64_t threads = 0;
};

struct ThreadId {
    std::uint64_t block = 0;
    std::uint32_t thread = 0;
    auto operator<=>(const ThreadId&) const = default;
};

struct ElementRange {
    std::uint16_t buffer = no_buffer;
    Range elements;
};

enum class Verdict : std::uint8_t { Unchecked, Independent, Atomics, Conflict };

struct OrderCheck {
    Verdict verdict = Verdict::Unchecked;
    std::optional<std::uint64_t> reverse_differs; ///< Elements that differ between forward and reverse order.
    std::string explanation;                      ///< A sentence or two: the witness, or why it is unchecked.
    bool from_simulator = false;                  ///< The launch ran on a GPU, and this check on its snapshot.
    std::optional<std::uint64_t> gpu_differs;     ///< Elements where the GPU's result is not the simulator's.
};

struct Argument {
    std::string text; ///< A number, or for a pointer its buffer's name.
    std::string spec; ///< For a bare kernel, the `--arg` value in force: "iota:20".
    bool is_default = false;
    Bytes value;
};

/// Which simulator engine runs a launch. `Fast` takes the vectorised one wherever it may, however small the launch.
enum class Engine : std::uint8_t { Automatic, General, Fast };

struct EngineUsed {
    Engine kind = Engine::Automatic; ///< `Automatic` where not recorded: on a GPU, or for a launch that did not run.
    std::string reason;              ///< Why the fast engine declined, if it did.
    Location where;                  ///< The code that made it decline; line 0 for none.
    bool was_surveyed = false;       ///< The fast engine still gave the picture, and showed what needed no check.
};

struct Launch {
    std::uint32_t kernel = 0; ///< In Program::kernels.
    Location where;
    Dim3 grid, block;
    std::uint64_t shared_bytes = 0;
    std::vector<Argument> arguments;
    std::string refusal;  ///< The limit that it broke, if it did not run.
    bool finished = true; ///< False if it was stopped part way.
    double seconds = 0;
    double kernel_seconds = 0; ///< On a GPU, the kernel alone.

    ThreadCounts counts;
    std::vector<Guard> guards;    ///< In source order.
    std::vector<LineCount> lines; ///< Empty if not recorded.
    std::vector<Buffer> buffers;
    std::uint16_t colour_buffer = no_buffer; ///< None in a kernel that touches no element.
    bool colour_by_read = false;
    std::optional<std::uint64_t> handled; ///< Threads that worked, and have an element in the colour buffer.
    std::uint64_t helpers = 0;            ///< Threads that worked, and have no element of that kind in any buffer.
    OrderCheck order;

    /// By flat block number. Shorter than the grid, or empty, where the budget left blocks out.
    std::vector<BlockRecord> blocks;
    std::vector<BlockPattern> patterns;
    std::vector<BlockStory> stories; ///< Sorted by block: every block of a small launch, else the one in focus.

    std::optional<ElementLog> element_log; ///< Of the element in focus.

    std::optional<std::uint32_t> parent; ///< The earlier launch whose kernel made this one.

    EngineUsed engine;
    std::optional<LaunchCost> cost; ///< If Request::cost asked for it.

    /// Null for a block that did not run or was not recorded.
    const BlockPattern* pattern_of(std::uint64_t block_number) const;
    /// With absolute elements.
    ThreadCell cell_of(ThreadId id) const;
    const BlockStory* story_of(std::uint64_t block_number) const;
    /// The recorded blocks in the order in which they started.
    std::vector<std::uint64_t> block_order() const;
};

} // namespace gridlens
