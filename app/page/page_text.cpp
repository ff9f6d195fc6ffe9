#include "app/page/page_text.h"

#include "app/editor/syntax.h"
#include "sim/describe/all_clear.h"
#include "sim/describe/expression.h"
#include "sim/describe/summary.h"
#include "sim/text/utf8.h"
#include "sim/text/words.h"

#include <filesystem>

namespace gridlens::view {
namespace {

constexpr std::size_t longest_paragraph = 2000, longest_source_line = 500, most_links = 32, most_story_lines = 200;

constexpr std::pair<const char*, Ink> ink_names[] = {{"background", &Theme::background},
                                                     {"panel", &Theme::panel},
                                                     {"control", &Theme::control},
                                                     {"control_hover", &Theme::control_hover},
                                                     {"border", &Theme::border},
                                                     {"text", &Theme::text},
                                                     {"muted", &Theme::muted},
                                                     {"accent", &Theme::accent},
                                                     {"on_accent", &Theme::on_accent},
                                                     {"accent_soft", &Theme::accent_soft},
                                                     {"good", &Theme::good},
                                                     {"warning", &Theme::warning},
                                                     {"fault", &Theme::fault},
                                                     {"fault_soft", &Theme::fault_soft},
                                                     {"keyword", &Theme::keyword},
                                                     {"built_in", &Theme::built_in},
                                                     {"literal", &Theme::literal},
                                                     {"comment", &Theme::comment}};

const char* name_of(Ink ink) {
    return std::ranges::find(ink_names, ink, &std::pair<const char*, Ink>::second)->first;
}

/// The place at or before `at` where a character starts.
std::size_t character_start(std::string_view text, std::size_t at) {
    for (int step = 0; step < 3 && at > 0 && at < text.size() && (text[at] & 0xc0) == 0x80; ++step) --at;
    return std::min(at, text.size());
}

void add_remarks(Json& text, const std::vector<InkedText>& remarks) {
    for (const InkedText& remark : remarks) text.push_back(paragraph_of("words", remark.ink, remark.text));
}

void add_rest(Json& text, std::uint64_t count) {
    if (count > 0) text.push_back(paragraph_of("small", &Theme::muted, tr("… and {} more", grouped(count))));
}

Json thread_paragraphs(const Scene& scene, const Selection& thread) {
    const LaunchView& view = scene.view(thread.side);
    const Launch& launch = view.launch();
    Json text = Json::array({paragraph_of("title", &Theme::text, thread_name(launch, thread.thread)),
                             paragraph_of("small", &Theme::muted, thread_place(scene, thread))});
    add_remarks(text, thread_remarks(launch, thread.thread));
    std::size_t chapters = 0, left_out = 0;
    for (const Chapter& chapter : thread_story(view.trace().program, launch, thread.thread)) {
        if (text.size() < most_story_lines)
            text.push_back(paragraph_of("chapter", &Theme::accent, fmt::format("{}  {}", ++chapters, chapter.title)));
        for (const StoryLine& line : chapter.lines) {
            if (text.size() < most_story_lines)
                text.push_back(paragraph_of(line.tone == Tone::Note ? "small" : "code", ink_of(line.tone), line.text));
            else
                ++left_out;
        }
    }
    add_rest(text, left_out);
    if (launch.story_of(thread.thread.block) == nullptr)
        text.push_back(paragraph_of("words", &Theme::muted, tr("Its single steps were not recorded in this run.")));
    return text;
}

Json element_paragraphs(const Scene& scene, const Selection& element) {
    const LaunchView& view = scene.view(element.side);
    const Launch& launch = view.launch();
    const Accesses accesses = accesses_to(view.trace().program, launch, buffer_named(launch, element.buffer),
                                          element.element, element.thread.block);
    Json text = Json::array({paragraph_of("title code", &Theme::text, element_text(scene, element))});
    add_remarks(text, element_remarks(scene, element, accesses));
    const std::size_t shown = std::min(accesses.first.size(), most_links);
    for (const Access& access : std::span(accesses.first).first(shown)) {
        text.push_back(paragraph_of("chapter", &Theme::accent, access_heading(launch, access),
                                    thread_key(launch, access.thread, element.side)));
        text.push_back(
            paragraph_of("code", access.faulted ? &Theme::fault : &Theme::text, access_text(launch, access)));
    }
    add_rest(text, std::max<std::uint64_t>(accesses.count, shown) - shown);
    return text;
}

Json line_paragraphs(const Scene& scene, Location line) {
    const Launch& launch = scene.view().launch();
    Json text = Json::array({paragraph_of("title", &Theme::text, tr("Line {}", line.line))});
    add_remarks(text, line_remarks(launch, line));
    for (const Guard& guard : launch.guards) {
        const Site& site = scene.trace()->program.sites.at(guard.site);
        if (!on_same_line(site.where, line)) continue;
        text.push_back(paragraph_of("chapter code", &Theme::accent, on_one_line(site.text)));
        text.push_back(paragraph_of("words", &Theme::muted, guard_remark(guard)));
    }
    return text;
}

Json finding_paragraphs(const Scene& scene, const Finding& finding) {
    Json text = Json::array({paragraph_of("title", &Theme::text, kind_name(finding)),
                             paragraph_of("words", &Theme::text, finding.message)});
    for (const auto& [where, label] : lines_of(finding))
        text.push_back(paragraph_of("words", &Theme::accent, label, line_key(where)));
    if (finding.launch != scene.launch_number()) return text;
    const Launch& launch = scene.view().launch();
    const std::size_t shown = std::min(finding.threads.size(), most_links);
    for (const ThreadId id : std::span(finding.threads).first(shown))
        text.push_back(paragraph_of("words", &Theme::accent, thread_name(launch, id), thread_key(launch, id, 0)));
    add_rest(text, finding.threads.size() - shown);
    return text;
}

/// Colours' names and texts, by turns.
Json coloured_runs(std::string_view line, std::span<const Token> tokens) {
    constexpr std::array inks{&Theme::text, &Theme::keyword, &Theme::built_in, &Theme::literal, &Theme::comment};
    const std::size_t shown = character_start(line, longest_source_line);
    Json runs = Json::array();
    for (std::size_t start = 0, end = 0; start < shown; start = end) {
        while (end < shown && tokens[end] == tokens[start]) ++end;
        runs.push_back(name_of(inks.at(static_cast<std::size_t>(tokens[start]))));
        runs.push_back(visible_text(line.substr(start, end - start)));
    }
    if (shown < line.size()) runs.insert(runs.end(), {name_of(&Theme::muted), "…"});
    return runs;
}

bool is_near_kernel(const Trace& trace, Location line) {
    constexpr std::uint32_t margin = 3;
    const auto is_near = [&](Location where, std::uint32_t last) {
        return where.file == line.file && line.line + margin >= where.line && line.line <= last + margin;
    };
    return std::ranges::any_of(trace.program.kernels,
                               [&](const Kernel& kernel) { return is_near(kernel.where, kernel.last_line); }) ||
           std::ranges::any_of(trace.findings,
                               [&](const Finding& finding) { return is_near(finding.where, finding.where.line); });
}

} // namespace

std::string visible_text(std::string_view text) {
    std::string visible;
    for (std::size_t at = 0; at < text.size();) {
        const char byte = text[at];
        const bool is_plain = byte == '\n' || byte == '\t' || (byte >= ' ' && byte <= '~');
        if (is_plain) visible += byte;
        if (is_plain || byte == '\r')
            ++at;
        else
            visible += to_utf8(next_character(text, at));
    }
    return visible;
}

Json paragraph_of(const char* style, Ink ink, std::string_view text, const std::string& key) {
    const std::size_t shown = character_start(text, longest_paragraph);
    Json paragraph =
        Json::array({style, name_of(ink), visible_text(text.substr(0, shown)) + (shown < text.size() ? "…" : "")});
    if (!key.empty()) paragraph.push_back(key);
    return paragraph;
}

Json theme_colours() {
    Json themes;
    for (const bool light : {false, true}) {
        for (const auto& [name, ink] : ink_names) {
            const Colour colour = theme_of(light).*ink;
            themes[light ? "light" : "dark"][name] = fmt::format("#{:02x}{:02x}{:02x}", colour.r, colour.g, colour.b);
        }
    }
    return themes;
}

std::string thread_prefix(std::size_t side) {
    return fmt::format("t{}:", side);
}

std::string element_prefix(std::size_t side, const Launch& launch, std::uint16_t buffer, std::uint64_t block) {
    return fmt::format("e{}:{}:{}:", side, buffer, launch.buffers.at(buffer).space == Space::Shared ? block : 0);
}

std::string line_prefix(std::uint32_t file) {
    return fmt::format("l{}:", file);
}

std::string thread_key(const Launch& launch, ThreadId id, std::size_t side) {
    return thread_prefix(side) + std::to_string(id.block * launch.block.count() + id.thread);
}

std::string line_key(Location where) {
    return where.line == 0 ? "" : line_prefix(where.file) + std::to_string(where.line);
}

std::string key_of(const Scene& scene, const Selection& selection) {
    if (selection.kind == Selection::Kind::Finding) return fmt::format("f{}", selection.finding);
    if (selection.kind == Selection::Kind::Line) return line_key(selection.line);
    const Launch& launch = scene.view(selection.side).launch();
    if (selection.kind == Selection::Kind::Thread) return thread_key(launch, selection.thread, selection.side);
    return element_prefix(selection.side, launch, buffer_named(launch, selection.buffer), selection.thread.block) +
           std::to_string(selection.element);
}

Json pinned_paragraphs(const Scene& scene) {
    const Selection& pinned = scene.state.pinned;
    if (pinned.kind == Selection::Kind::Thread) return thread_paragraphs(scene, pinned);
    if (pinned.kind == Selection::Kind::Element) return element_paragraphs(scene, pinned);
    if (pinned.kind == Selection::Kind::Line) return line_paragraphs(scene, pinned.line);
    return finding_paragraphs(scene, scene.trace()->findings.at(pinned.finding));
}

Json thread_count_notes(const Scene& scene) {
    const Program& program = scene.trace()->program;
    const Launch& launch = scene.view().launch();
    Json notes = Json::object();
    for (const Guard& guard : launch.guards) {
        const Location where = program.sites.at(guard.site).where;
        if (guard.is_guard)
            notes[line_key(where)] =
                Json::array({paragraph_of("guard", &Theme::accent, guard_note(program, launch, where).first)});
    }
    for (const LineCount& line : launch.lines)
        notes[line_key({line.file, line.line})].push_back(
            paragraph_of("count", &Theme::muted, short_count(line.threads)));
    return notes;
}

Json source_listing(const Trace& trace, std::size_t most_bytes) {
    constexpr std::size_t bytes_a_line = 12;
    Json files = Json::array();
    std::size_t bytes = 0;
    for (std::uint32_t number = 0; number < trace.program.files.size() && bytes < most_bytes; ++number) {
        const SourceFile& file = trace.program.files[number];
        const std::vector<Token> tokens = classify(file.text, file_kind(file.path));
        Json lines = Json::array();
        std::uint32_t line = 1, skipped = 0;
        const auto note_skipped = [&] {
            if (skipped == 0) return;
            const std::string note = trn("{} line is left out of this page.", "{} lines are left out of this page.",
                                         skipped, grouped(skipped));
            lines.push_back(Json::array({"", "", Json::array({name_of(&Theme::warning), note})}));
            skipped = 0;
        };
        for (std::size_t start = 0; start < file.text.size(); ++line) {
            const std::size_t length = std::min(file.text.find('\n', start), file.text.size()) - start;
            if (bytes < most_bytes / 2 || (bytes < most_bytes && is_near_kernel(trace, {number, line}))) {
                note_skipped();
                lines.push_back(Json::array({line_key({number, line}), line,
                                             coloured_runs(std::string_view(file.text).substr(start, length),
                                                           std::span(tokens).subspan(start))}));
                bytes += std::min(length, longest_source_line) + bytes_a_line;
            } else {
                ++skipped;
            }
            start += length + 1;
        }
        note_skipped();
        // The folders would tell a class where the author keeps things.
        const std::string name = std::filesystem::path(file.path).filename();
        bytes += name.size() + bytes_a_line;
        files.push_back({{"name", visible_text(name)}, {"lines", std::move(lines)}});
    }
    return files;
}

Json findings_listing(const Trace& trace, std::uint32_t launch_on_view, std::size_t most_bytes) {
    Json rows = Json::array(), notes = Json::array(), lines = Json::array();
    std::size_t bytes = 0, left_out = 0;
    const auto add = [&](const ListedProblem& problem, const std::string& key, std::optional<std::uint32_t> launch) {
        bytes += problem.title.size() + std::min(problem.text.size(), longest_paragraph);
        left_out += bytes > most_bytes ? 1 : 0;
        if (bytes > most_bytes) return;
        rows.push_back({{"text", Json::array({paragraph_of("strong", ink_of(problem.severity), problem.title),
                                              paragraph_of("words", &Theme::text, problem.text)})},
                        {"key", key},
                        {"line", line_key(problem.where)},
                        {"launch", launch ? Json(*launch) : Json()}});
        if (!key.empty() || problem.severity != Severity::Note) lines.push_back(line_key(problem.where));
    };
    if (const std::optional<ListedProblem> ending = listed_ending(trace)) add(*ending, {}, {});
    for (std::size_t number = 0; number < trace.findings.size(); ++number)
        add(listed(trace, trace.findings[number]), fmt::format("f{}", number), trace.findings[number].launch);
    for (const Diagnostic& diagnostic : trace.program.diagnostics) add(listed(trace, diagnostic), {}, {});
    add_rest(notes, left_out);
    if (finding_count(trace) == 0 && trace.ending.kind != EndKind::CouldNotStart)
        notes.push_back(paragraph_of("words", &Theme::muted, all_clear(trace, launch_on_view)));
    if (trace.ending.kind == EndKind::Finished && trace.ending.exit_status != 0)
        notes.push_back(
            paragraph_of("words", &Theme::warning, tr("The program returned {}.", trace.ending.exit_status)));
    const std::size_t shown = std::min(trace.notes.size(), most_links);
    for (const std::string& note : std::span(trace.notes).first(shown))
        notes.push_back(paragraph_of("small", &Theme::muted, note));
    add_rest(notes, trace.notes.size() - shown);
    return {{"title", tr("Findings ({})", finding_count(trace))},
            {"rows", std::move(rows)},
            {"notes", std::move(notes)},
            {"lines", std::move(lines)}};
}

Json output_listing(const Trace& trace, std::size_t most_bytes) {
    const std::string_view output = trace.output;
    const auto printed = [](std::string_view text) {
        return Json::array({"code", name_of(&Theme::text), visible_text(text)});
    };
    if (output.empty()) return Json::array({paragraph_of("words", &Theme::muted, tr("The program printed nothing."))});
    if (output.size() <= most_bytes) return Json::array({printed(output)});
    const std::size_t end = character_start(output, most_bytes / 2),
                      start = character_start(output, output.size() - most_bytes / 2);
    return Json::array(
        {printed(output.substr(0, end)),
         paragraph_of("words", &Theme::warning,
                      trn("{} byte of output is left out of this page.",
                          "{} bytes of output are left out of this page.", start - end, grouped(start - end))),
         printed(output.substr(start))});
}

} // namespace gridlens::view
