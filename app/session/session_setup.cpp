// The files of the open program, its arguments, and its -I and -D.
#include "app/session/session.h"

#include "app/session/new_program.h"
#include "app/session/user_state.h"
#include "sim/text/words.h"

#include <algorithm>

namespace gridlens::view {

namespace fs = std::filesystem;

void Session::open_sources(const command::Options& options) {
    Request request = options.request;
    Sources& sources = request.sources;
    const EncodingName encoding{sources.encoding};
    std::vector<Document> opened;
    const fs::path first = sources.files.at(0).path;
    opened.push_back(sources.files.size() == 1 && can_be_new_program(first) ? Document::from_template(first)
                                                                            : Document(first, encoding));
    for (std::size_t file = 1; file < sources.files.size(); ++file)
        opened.emplace_back(sources.files[file].path, encoding);
    for (std::string& folder : sources.include_folders) folder = full_path(folder);

    // Each part that is not given now is as it was last time.
    const ProgramSetup last = opened[0].is_new() ? ProgramSetup{} : read_setup(opened[0].path());
    if (request.program_arguments.empty()) request.program_arguments = last.arguments;
    if (sources.include_folders.empty()) sources.include_folders = last.include_folders;
    if (sources.defines.empty()) sources.defines = last.defines;
    for (const std::string& other : sources.files.size() == 1 ? last.other_sources : std::vector<std::string>{}) {
        try {
            opened.emplace_back(other, encoding);
        } catch (const TextError&) {
            continue; // It has gone. If the program still needs it, the compiler will say so.
        }
    }

    begin(opened[0].path().filename(), std::move(request));
    documents = std::move(opened);
    named_count_ = documents.size();
    lesson = command::parse_lesson(documents[0].edit.text());
    if (lesson) return;
    write_setup(documents[0].path(), setup());
    if (!documents[0].is_new()) add_recent_file(documents[0].path());
}

ProgramSetup Session::setup() const {
    ProgramSetup setup{request_.program_arguments, {}, request_.sources.include_folders, request_.sources.defines};
    for (std::size_t file = 1; file < named_count_; ++file) setup.other_sources.push_back(documents[file].path());
    return setup;
}

void Session::set_up(const ProgramSetup& wanted) {
    for (const std::string& folder : wanted.include_folders) {
        const bool is_added = std::ranges::count(request_.sources.include_folders, folder) == 0;
        if (std::error_code ignored; is_added && !fs::is_directory(folder, ignored))
            throw std::runtime_error(tr("There is no folder {}. Check its name.", folder));
    }
    std::vector<Document> named{documents.at(0)};
    const auto has = [&](const fs::path& path) { return std::ranges::count(named, path, &Document::path) > 0; };
    for (const std::string& name : wanted.other_sources) {
        const fs::path source = name;
        if (has(source)) continue;
        const auto open = std::ranges::find(documents, source, &Document::path);
        named.push_back(open != documents.end() ? *open : Document(source, EncodingName{request_.sources.encoding}));
    }

    const ProgramSetup before = setup();
    named_count_ = named.size();
    // The others stay open, as included files do: the picture on view may be of them.
    for (Document& document : documents) {
        if (!has(document.path())) named.push_back(std::move(document));
    }
    documents = std::move(named);
    request_.program_arguments = wanted.arguments;
    request_.sources.include_folders = wanted.include_folders;
    request_.sources.defines = wanted.defines;
    if (setup().other_sources != before.other_sources) request_.bare = {};
    missing_parts_.clear();
    forget_what_ifs();
    change();
    write_setup(documents[0].path(), setup());
}

void Session::supply_missing_parts() {
    ProgramSetup wanted = setup();
    for (const command::MissingPart& part : missing_parts_)
        (part.is_header ? wanted.include_folders : wanted.other_sources).push_back(part.supplier);
    set_up(wanted);
}

} // namespace gridlens::view
