// What the user points at or has pinned, and the threads, elements and lines that go with it.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens::view {

struct Selection {
    enum class Kind : std::uint8_t { None, Thread, Element, Line, Finding };
    Kind kind = Kind::None;
    std::size_t side = 0; ///< Which of two compared runs.
    ThreadId thread;      ///< For an element of shared memory, its block.
    std::string buffer;   ///< By name, which outlives a new run.
    std::int64_t element = 0;
    Location line;
    std::size_t finding = 0;

    static Selection of_thread(ThreadId id, std::size_t side = 0) { return {Kind::Thread, side, id}; }
    static Selection of_element(std::string buffer, std::int64_t element, std::uint64_t block = 0,
                                std::size_t side = 0) {
        return {Kind::Element, side, {block, 0}, std::move(buffer), element};
    }
    static Selection of_line(Location where) { return {.kind = Kind::Line, .line = {where.file, where.line, 0}}; }
    static Selection of_finding(std::size_t number) { return {.kind = Kind::Finding, .finding = number}; }
    bool operator==(const Selection&) const = default;
};

struct Highlight {
    /// Signed, for accesses before a buffer's start.
    struct Elements {
        std::uint16_t buffer = no_buffer;
        std::int64_t begin = 0, end = 0;
        std::optional<std::uint32_t> phase; ///< When a selected thread touched them, in shared memory.
    };
    std::vector<ThreadId> threads;
    std::vector<Elements> elements;
    std::vector<Location> lines;
    /// Dim the threads that did not run this entry of Launch::lines.
    std::optional<std::size_t> line_entry;

    bool has_line(std::uint32_t file, std::uint32_t line) const;
};

Highlight highlight_of(const Trace& trace, std::uint32_t launch, const Selection& selection);

std::optional<std::size_t> line_entry(const Launch& launch, Location where);
/// Empty where it was not recorded.
std::optional<bool> ran_line(const Launch& launch, ThreadId id, std::size_t entry);
std::uint16_t buffer_named(const Launch& launch, const std::string& name);

} // namespace gridlens::view
