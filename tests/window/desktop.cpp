#include "tests/window/desktop.h"

#include "sim/os/resources.h"
#include "tests/window/file_drop.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <thread>

namespace gridlens::testing {
namespace {

std::string pixels(float place) {
    return std::to_string(static_cast<int>(place));
}

} // namespace

Background::Background(const Words& command, const Words& environment, const std::string& output_file) : pid_(fork()) {
    if (pid_ < 0) throw std::runtime_error("cannot start " + command[0]);
    if (pid_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(open(output_file.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600), STDOUT_FILENO);
    unsetenv("WAYLAND_DISPLAY");
    for (const std::string& setting : environment) putenv(const_cast<char*>(setting.c_str()));
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);
    execvp(arguments[0], arguments.data());
    _exit(127);
}

Background::~Background() {
    kill(pid_, SIGTERM);
    waitpid(pid_, nullptr, 0);
}

bool Desktop::is_available() {
    static const bool found = run_program({"sh", "-c", "command -v Xvfb && command -v xdotool"}).exit_code == 0;
    if (!found) std::puts("SKIPPED: the window's tests need Xvfb and xdotool");
    return found;
}

Desktop::Desktop(const std::string& size) {
    const std::string number_file = folder.write("display", "");
    screen_.emplace(Words{"Xvfb", "-displayfd", "1", "-screen", "0", size + "x24", "-nolisten", "tcp", "-noreset",
                          "-fbdir", folder.path()},
                    Words{}, number_file);
    wait_until("Xvfb", [&] { return read_file(number_file).ends_with('\n'); });
    display_ = ":" + split(read_file(number_file), '\n').at(0);
    environment_ = {"LANGUAGE=en",
                    "DISPLAY=" + display_,
                    "GRIDLENS_DESCRIBE=" + folder / "description",
                    "XDG_STATE_HOME=" + folder / "state",
                    "XDG_DATA_HOME=" + folder / "data",
                    "LC_ALL=C.UTF-8"};
    xdotool({"mousemove", "2", "2"});
}

void Desktop::start(Words arguments) {
    window_.reset();
    std::filesystem::remove(folder / "description");
    arguments.insert(arguments.begin(), program_folder() / "gridlens");
    window_.emplace(arguments, environment_, folder / "output");
    wait_until("the first frame", [&] { return frames_ > 0; });
}

void Desktop::read_description() {
    std::ifstream file(folder / "description");
    items_.clear();
    frames_ = 0;
    is_settled_ = false;
    for (std::string line; std::getline(file, line);) {
        const Words fields = split(line, '\t');
        if (fields.size() == 3 && fields[0] == "frame") {
            frames_ = std::stoull(fields[1]);
            is_settled_ = fields[2] == "settled";
        } else if (fields.size() >= 6) {
            items_.push_back({fields[0] == "text",
                              {std::stof(fields[1]), std::stof(fields[2]), std::stof(fields[3]), std::stof(fields[4])},
                              fields[5]});
        }
    }
}

void Desktop::wait_until(const std::string& what, const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(120);
    for (read_description(); !condition(); read_description()) {
        if (std::chrono::steady_clock::now() > deadline) {
            std::string shown;
            for (const Item& item : items_) shown += item.is_text ? item.name + " | " : "";
            throw std::runtime_error("waited in vain for " + what + ". The window shows: " + shown);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(15));
    }
}

bool Desktop::shows(const std::string& text) const {
    std::string shown; // A wrapped paragraph reads as one line.
    for (const Item& item : items_) shown += item.is_text ? item.name + ' ' : "";
    return contains(shown, text);
}

void Desktop::wait_for(const std::string& text) {
    wait_until('"' + text + '"', [&] { return shows(text); });
}

void Desktop::wait_for_no(const std::string& text) {
    wait_until("the end of \"" + text + '"', [&] { return !shows(text); });
}

void Desktop::settle() {
    wait_until("a still window", [&] { return is_settled_; });
}

view::Rect Desktop::box(const std::string& name) {
    const auto find = [&] { return std::ranges::find(items_, name, &Item::name); };
    wait_until(name, [&] { return find() != items_.end() && (is_settled_ || name == "stop"); });
    return find()->box;
}

void Desktop::xdotool(Words arguments) {
    arguments.insert(arguments.begin(), "xdotool");
    const CommandResult result = run_program(arguments, {.environment = environment_});
    if (result.exit_code != 0) throw std::runtime_error("xdotool failed: " + result.err);
}

void Desktop::hover(const std::string& name) {
    const view::Point at = box(name).centre();
    xdotool({"mousemove", pixels(at.x), pixels(at.y)});
}

void Desktop::click(const std::string& name) {
    hover(name);
    const std::uint64_t before = frames_;
    xdotool({"click", "1"});
    wait_until("an answer to the click", [&] { return frames_ > before; });
}

void Desktop::drag(view::Point from, view::Point to) {
    xdotool({"mousemove", pixels(from.x), pixels(from.y), "mousedown", "1", "mousemove", pixels(to.x), pixels(to.y),
             "mouseup", "1"});
}

void Desktop::drop(const Words& paths) {
    drop_files(display_, paths);
}

void Desktop::press(const std::string& keys) {
    xdotool(split("key " + keys));
}

void Desktop::type(const std::string& text) {
    xdotool({"type", "--delay", "2", "--", text});
}

void Desktop::enter(const std::string& text) {
    type(text);
    press("Return");
}

/// Xvfb keeps its screen in a file, in the format of xwd.
view::Colour Desktop::pixel(view::Point at) const {
    std::ifstream file(folder / "Xvfb_screen0", std::ios::binary);
    std::array<std::uint32_t, 25> header{};
    file.read(reinterpret_cast<char*>(header.data()), sizeof header);
    const std::streamoff start = ntohl(header[0]) + 12 * ntohl(header[19]), row = ntohl(header[12]);
    std::uint32_t value = 0;
    file.seekg(start + static_cast<int>(at.y) * row + static_cast<int>(at.x) * 4)
        .read(reinterpret_cast<char*>(&value), sizeof value);
    return {static_cast<std::uint8_t>(value >> 16), static_cast<std::uint8_t>(value >> 8),
            static_cast<std::uint8_t>(value), 255};
}

} // namespace gridlens::testing
