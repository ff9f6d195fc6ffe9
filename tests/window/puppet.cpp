#include "tests/window/puppet.h"

#include "sim/text/language.h"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <thread>

namespace gridlens::testing {
namespace {

namespace fs = std::filesystem;

// Random clicks in the file dialog save files, so they must not leave the temporary folder. The working folder lies
// this deep in it, "../" is clicked no more often, and no path can be typed or pasted.
constexpr int folder_depth = 6;
const std::string folder_above = "entry 0", path_field = "file path";

fs::path move_into(const Desktop& desktop) {
    fs::path folder = desktop.folder.path();
    for (int level = 0; level < folder_depth; ++level) folder /= "work";
    fs::create_directories(folder);
    fs::current_path(folder);
    setenv("DISPLAY", desktop.display().c_str(), 1);
    unsetenv("WAYLAND_DISPLAY");
    setenv("XDG_STATE_HOME", (desktop.folder / "state").c_str(), 1);
    setenv("XDG_DATA_HOME", (desktop.folder / "data").c_str(), 1);
    return folder;
}

} // namespace

Puppet::Puppet() : desktop_("1920x1080"), folder_(move_into(desktop_)), window_(1600, 900) {
    ui_.keep_description = true;
}

Puppet::~Puppet() {
    std::error_code ignored;
    fs::current_path(first_folder_, ignored);
}

void Puppet::restart(const Words& arguments) {
    choose_language(english);
    if (screen_) close_popups();
    fs::remove_all(desktop_.folder / "state");
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(desktop_.folder / "work")) {
        if (entry.is_regular_file() && !written_.contains(entry.path())) fs::remove(entry.path());
    }
    climbs_left_ = folder_depth;
    ui_.focus.clear();
    session_.scene.state = {};
    window_.resize(1600, 1300); // Tall, so that no panel hides a control below its edge.
    screen_.emplace(ui_, session_);
    screen_->open(command::parse_options(arguments));
    move({1, 1});
    wait_until("the answer about GPUs", [&] { return session_.gpus() != nullptr; });
    settle();
}

void Puppet::write(const std::string& name, const std::string& text) {
    const fs::path path = *written_.insert(folder_ / name).first;
    if (!fs::exists(path) || read_file(path) != text) std::ofstream(path, std::ios::binary) << text;
}

void Puppet::frame() {
    screen_->build_frame();
    controls_.clear();
    for (const std::string& line : split(ui_.description(), '\n')) {
        if (!line.starts_with("box\t")) continue;
        view::Rect box;
        std::istringstream(line.substr(4)) >> box.x >> box.y >> box.w >> box.h;
        const std::string name = line.substr(line.rfind('\t') + 1);
        // Controls of one name would be pressed together. Cells are only described, and two buffers may share a name.
        if (!controls_.emplace(name, box).second && !name.starts_with("element "))
            throw std::runtime_error("two controls are named " + name);
    }
}

void Puppet::wait_until(const std::string& what, const std::function<bool()>& condition) {
    const double deadline = view::now() + 120;
    while (!condition()) {
        if (view::now() > deadline) throw std::runtime_error("waited in vain for " + what + '\n' + ui_.description());
        if (session_.is_busy()) std::this_thread::sleep_for(std::chrono::milliseconds(8));
        frame();
    }
}

void Puppet::settle() {
    wait_until("the run to end", [&] {
        return !session_.is_busy() || (controls_.contains("stop") && session_.status().waits_for_input);
    });
    // A menu is measured before it is drawn, and a panel's height follows its content a frame later.
    frame();
    frame();
}

view::Point Puppet::centre_of(const std::string& name) {
    if (!controls_.contains(name)) {
        wait_until("the control " + name, [&] { return controls_.contains(name) || !session_.is_busy(); });
        settle();
    }
    if (!controls_.contains(name)) throw std::runtime_error("there is no control " + name);
    return controls_.at(name).centre();
}

void Puppet::send(Event event) {
    window_.post(std::move(event));
    while (window_.has_events()) frame();
}

void Puppet::move(view::Point to) {
    send({Event::Kind::Move, to});
}

std::string Puppet::press() {
    // The list may have moved since it was described, so once the climbs are spent no popup is pressed at all.
    if (climbs_left_ == 0 && ui_.has_popup()) return {};
    send({Event::Kind::Button, {}, true});
    if (ui_.held_control() == folder_above) --climbs_left_;
    return ui_.held_control();
}

void Puppet::release() {
    send({Event::Kind::Button, {}, false});
}

std::string Puppet::click(view::Point at) {
    move(at);
    std::string pressed = press();
    release();
    return pressed;
}

void Puppet::turn_wheel(view::Point by) {
    send({Event::Kind::Wheel, by});
}

bool Puppet::may_type(const view::Keystroke& stroke) const {
    const std::u32string_view banned = stroke.control ? U"v" : U"/.~";
    return ui_.focus != path_field || banned.find(stroke.character) == std::u32string_view::npos;
}

void Puppet::key(view::Keystroke stroke) {
    if (may_type(stroke)) send({.kind = Event::Kind::Key, .key = stroke});
}

void Puppet::enter(const std::string& text) {
    for (const char letter : text) {
        const view::Keystroke stroke{view::Key::Character, static_cast<char32_t>(letter)};
        if (may_type(stroke)) window_.post({.kind = Event::Kind::Key, .key = stroke});
    }
    key({view::Key::Enter});
}

void Puppet::drop(const std::string& path) {
    send({.kind = Event::Kind::Drop, .paths = {path}});
}

void Puppet::resize(int width, int height) {
    window_.resize(width, height);
    send({});
}

void Puppet::close_popups() {
    for (int tries = 0; ui_.has_popup(); ++tries) {
        if (tries == 4) throw std::runtime_error("Escape does not close this popup\n" + ui_.description());
        key({view::Key::Escape});
    }
}

} // namespace gridlens::testing
