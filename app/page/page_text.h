// The parts of a page that are text: the source, the findings, the output, and what is said of a selection.
#pragma once

#include "app/page/frame_store.h"
#include "app/scene/detail_words.h"

namespace gridlens::view {

/// Control characters and bytes that are not UTF-8 become U+FFFD, as in the window. Tabs and line ends stay.
std::string visible_text(std::string_view text);

/// A paragraph: its class in page.css, its colour's name, its text, and the key of the target that it leads to.
Json paragraph_of(const char* style, Ink ink, std::string_view text, const std::string& key = {});
/// Each theme's colours by name.
Json theme_colours();

// A target's key is one of these and then a number.
std::string thread_prefix(std::size_t side);
std::string element_prefix(std::size_t side, const Launch& launch, std::uint16_t buffer, std::uint64_t block);
std::string line_prefix(std::uint32_t file);
inline constexpr const char* launch_prefix = "launch ";

std::string thread_key(const Launch& launch, ThreadId id, std::size_t side);
/// Empty for an unknown line.
std::string line_key(Location where);
std::string key_of(const Scene& scene, const Selection& selection);

/// The paragraphs that the window's panel has for what is pinned.
Json pinned_paragraphs(const Scene& scene);
/// By line's key: what stands beside that line of the source, for the launch on view.
Json thread_count_notes(const Scene& scene);

/// Of each file, with syntax colours. Where `most_bytes` is too few, lines near the kernels come first.
Json source_listing(const Trace& trace, std::size_t most_bytes);
/// Findings, diagnostics, the ending and notes; and the keys of the lines that are at fault.
Json findings_listing(const Trace& trace, std::uint32_t launch_on_view, std::size_t most_bytes);
/// Its start and its end, if it is longer than `most_bytes`.
Json output_listing(const Trace& trace, std::size_t most_bytes);

} // namespace gridlens::view
