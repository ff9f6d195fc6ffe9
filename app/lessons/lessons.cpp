#include "app/lessons/lessons.h"

#include "app/options/marking_options.h"
#include "app/options/values.h"
#include "sim/os/resources.h"
#include "sim/os/user_folders.h"
#include "sim/text/file_kind.h"
#include "sim/text/strings.h"
#include "sim/text/text_file.h"
#include "sim/text/words.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace gridlens::command {
namespace {

namespace fs = std::filesystem;

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

/// As the comment gives them.
struct LessonSettings {
    std::string order, colour, view, barrier, tolerance;
};

void read_settings(const LessonSettings& given, Lesson& lesson) {
    const auto read = [&](const char* label, const std::string& text, const auto& use) {
        try {
            if (!text.empty()) use();
        } catch (const UsageError& error) {
            lesson.problem = std::string(label) + error.what();
        }
    };
    static constexpr std::array<std::string_view, 6> views{"grid",     "cost",      "reads",
                                                           "launches", "occupancy", "timeline"};
    read("Order: ", given.order, [&] { lesson.order = parse_order(given.order); });
    read("Colour: ", given.colour, [&] { lesson.colour = colour_names()[parse_choice(given.colour, colour_names())]; });
    read("View: ", given.view, [&] { lesson.view = static_cast<LessonView>(parse_choice(given.view, views)); });
    read("Barrier: ", given.barrier,
         [&] { lesson.barrier = static_cast<std::uint32_t>(parse_count(given.barrier, 1, UINT32_MAX)); });
    read("Tolerance: ", given.tolerance, [&] { lesson.tolerance = parse_tolerance(given.tolerance); });
}

Lesson read_lesson(const fs::path& path) {
    Lesson lesson;
    try {
        lesson = parse_lesson(read_text_file(path).text).value_or(Lesson{});
    } catch (const TextError& error) {
        lesson.problem = error.what();
    }
    lesson.path = path;
    if (lesson.title.empty()) lesson.title = path.stem().string();
    return lesson;
}

/// Moves the lessons that the list names to the front, in its order.
void group_by_topic(std::vector<Lesson>& lessons, std::string_view list) {
    std::string topic;
    for (auto rest = lessons.begin(); !list.empty();) {
        const std::string_view line = trimmed(take_line(list));
        if (line.starts_with('[')) topic = tr_plain("lesson", std::string(trimmed(line, "[] ")));
        const auto found =
            std::find_if(rest, lessons.end(), [&](const Lesson& lesson) { return lesson.path.filename() == line; });
        if (found == lessons.end()) continue;
        found->topic = topic;
        std::rotate(rest++, found, found + 1);
    }
}

} // namespace

std::optional<Lesson> parse_lesson(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    const std::string_view opening = text.starts_with('#') ? "# " : "// ";
    if (!text.starts_with(std::string(opening) + "Lesson:")) return std::nullopt;

    Lesson lesson;
    LessonSettings settings;
    const std::map<std::string_view, std::string*> fields{
        {"Lesson:", &lesson.title},         {"Look:", &lesson.look},         {"Try:", &lesson.try_this},
        {"Order:", &settings.order},        {"Colour:", &settings.colour},   {"Color:", &settings.colour},
        {"View:", &settings.view},          {"Barrier:", &settings.barrier}, {"Reference:", &lesson.reference},
        {"Tolerance:", &settings.tolerance}};
    std::string* field = &lesson.title;
    for (; !text.empty(); ++lesson.comment_lines) {
        if (!text.starts_with(opening)) break;
        const std::string_view line = take_line(text).substr(opening.size());
        std::string_view label = "  ";
        if (!line.starts_with(label)) {
            label = line.substr(0, line.find(':') + 1);
            if (!fields.contains(label)) break;
            field = fields.at(label);
        }
        if (!field->empty()) *field += ' ';
        *field += trimmed(line.substr(label.size()));
    }
    for (std::string* words : {&lesson.title, &lesson.look, &lesson.try_this}) *words = tr_plain("lesson", *words);
    read_settings(settings, lesson);
    // A teacher may cite a book there.
    if (const FileKind kind = file_kind(lesson.reference); !is_source(kind) && !is_guest(kind))
        lesson.reference.clear();
    return lesson;
}

std::vector<Lesson> lessons_in(const fs::path& folder) {
    std::vector<Lesson> lessons;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        const FileKind kind = file_kind(entry.path());
        if ((kind != FileKind::Cuda && !is_guest(kind)) || !entry.is_regular_file(ignored)) continue;
        Lesson lesson = read_lesson(entry);
        // A script with no opening comment may be a module, or a teacher's tool.
        if (kind == FileKind::Cuda || lesson.comment_lines > 0) lessons.push_back(std::move(lesson));
    }
    std::set<fs::path> references;
    for (const Lesson& lesson : lessons) references.insert((folder / lesson.reference).lexically_normal());
    std::erase_if(lessons, [&](const Lesson& lesson) { return references.contains(lesson.path.lexically_normal()); });
    std::ranges::sort(lessons, {}, &Lesson::path);
    try {
        if (fs::exists(folder / "topics.txt", ignored))
            group_by_topic(lessons, read_text_file(folder / "topics.txt").text);
    } catch (const TextError& error) {
        if (!lessons.empty()) lessons.front().problem = error.what();
    }
    return lessons;
}

fs::path teacher_lesson_folder() {
    return user_path(UserFolder::Data, "lessons");
}

fs::path find_reference(const fs::path& file, const std::string& reference) {
    for (const fs::path& folder : {file.parent_path(), teacher_lesson_folder(), resource_folder() / "lessons"}) {
        if (std::error_code ignored; fs::exists(folder / reference, ignored)) return folder / reference;
    }
    return file.parent_path() / reference;
}

std::vector<Lesson> find_lessons() {
    const fs::path shipped = resource_folder() / "lessons", teachers = teacher_lesson_folder();
    std::vector<Lesson> lessons = lessons_in(shipped);
    // The two are one folder when gridlens is installed under ~/.local.
    if (std::error_code ignored; !fs::equivalent(shipped, teachers, ignored)) {
        for (Lesson& lesson : lessons_in(teachers)) lessons.push_back(std::move(lesson));
    }
    return lessons;
}

} // namespace gridlens::command
