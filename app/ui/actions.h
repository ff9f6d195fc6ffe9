// What controls and keys can do to the session. No panel is given this object: a panel asks, through Workspace::ask.
#pragma once

#include "app/ui/workspace.h"

namespace gridlens::view {

class Actions {
public:
    /// `changed` is the session that `workspace` shows.
    Actions(Workspace& workspace, Session& changed) : work(workspace), session(changed) {}

    Workspace& work;
    Session& session;
    Scene& scene = session.scene;

    /// Makes the changes that were asked for, in order. An error becomes the message.
    void apply_changes();

    WhatIf what_if() const { return {session, work.keeps_fit}; }
    /// The one in the source panel.
    Document& document() const { return session.documents.at(work.document); }

    void open(const std::filesystem::path& path) { open_program(path, {}); }
    /// Several source files open as one program.
    void open_dropped(const std::vector<std::string>& paths);
    void find_lessons();
    void turn_lesson(int by);
    void set_language(const std::string& code);
    void save();
    /// Opens, saves or exports, and leaves the outcome for the file dialog.
    void use_file(FileAction action, const std::filesystem::path& path);
    /// Leaves the outcome for the dialog that asked.
    void set_up(const ProgramSetup& setup);
    void toggle_play();
    /// These two pause playback.
    void step(int by);
    void seek(std::uint64_t steps);
    void present(bool on);
    void shuffle();
    void compare_orders();
    /// Pins it, and brings its line and its threads into view.
    void follow(const Selection& selection);

private:
    void open_program(const std::filesystem::path& path, const std::vector<std::string>& other_sources);
    void create_program(const std::filesystem::path& path);
    void write_file(FileAction action, const std::filesystem::path& path);
};

} // namespace gridlens::view
