// What one thread did, step by step, and which threads touched an element.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens {

enum class Tone : std::uint8_t { Plain, Source, Stopped, Fault, Note };

struct StoryLine {
    std::string text;
    Tone tone = Tone::Plain;
    Location where;
};

/// Consecutive steps of one kind: "Finds its index".
struct Chapter {
    std::string title;
    std::vector<StoryLine> lines;
};

/// Loops are folded to their first passes and their last writes, unless `every_step`.
/// Without a recorded story it tells what the thread's cell knows.
std::vector<Chapter> thread_story(const Program& program, const Launch& launch, ThreadId id, bool every_step = false);

struct Access {
    ThreadId thread;
    SiteKind kind = SiteKind::Read;
    std::uint16_t buffer = no_buffer;
    std::int64_t element = 0;
    Location where;    ///< Unknown without a story.
    std::string value; ///< Likewise.
    bool faulted = false;
    std::uint32_t phase = 0; ///< From accesses_by: the barriers that the thread had passed.
};

struct Accesses {
    std::vector<Access> first; ///< A few hundred at most.
    std::uint64_t count = 0;
    bool complete = true; ///< False where only each thread's first read and write were recorded.
};

/// Empty for an event that is no access, or a valid one to memory with no name.
std::optional<Access> access_of(const Program& program, const Launch& launch, std::uint64_t block, const Event& event);
Accesses accesses_by(const Program& program, const Launch& launch, ThreadId id);
/// `block` says whose shared memory is meant; it is ignored for other buffers.
Accesses accesses_to(const Program& program, const Launch& launch, std::uint16_t buffer, std::int64_t element,
                     std::uint64_t block);

/// "reads price[19] = 910"
std::string access_text(const Launch& launch, const Access& access);

/// The element that an access's byte offset falls in, rounding down.
std::int64_t element_of(const Buffer& buffer, const Event& event);
/// Whether an access covers the element. A `float4` in a buffer of floats covers four.
bool touches(const Program& program, const Buffer& buffer, const Event& event, std::int64_t element);
bool is_access(SiteKind kind);
/// Whether every step of every block was recorded.
bool has_all_stories(const Launch& launch);
/// Null for an event that names no site of the program.
const Site* site_of(const Program& program, const Event& event);

} // namespace gridlens
