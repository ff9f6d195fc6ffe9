// The real window on a screen of its own, worked by a real mouse and keyboard. It waits for conditions, never for
// times.
#pragma once

#include "app/canvas/geometry.h"
#include "app/canvas/palette.h"
#include "tests/support/command.h"

#include <functional>
#include <optional>

namespace gridlens::testing {

/// A process that ends with its owner.
class Background {
public:
    Background(const Words& command, const Words& environment, const std::string& output_file);
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;
    ~Background();

private:
    int pid_;
};

class Desktop {
public:
    /// False, with a line that makes CTest show a skip, where Xvfb or xdotool is missing.
    static bool is_available();
    explicit Desktop(const std::string& size = "1600x900");

    TempFolder folder;
    const std::string& display() const { return display_; }

    /// Kills any window that is open, as a crash would, and starts `gridlens` with these arguments.
    void start(Words arguments);

    /// These throw, with what the window shows, when their patience runs out.
    void wait_until(const std::string& what, const std::function<bool()>& condition);
    void wait_for(const std::string& text);
    void wait_for_no(const std::string& text);
    /// Until nothing runs, and nothing more is to be drawn.
    void settle();
    /// A control by its name, or else a text that reads exactly so.
    view::Rect box(const std::string& name);

    void hover(const std::string& name);
    void click(const std::string& name);
    void drag(view::Point from, view::Point to);
    /// On the window under the pointer.
    void drop(const Words& paths);
    void xdotool(Words arguments);
    void press(const std::string& keys);
    void type(const std::string& text);
    /// Types it, and presses Enter.
    void enter(const std::string& text);

    bool shows(const std::string& text) const;
    std::uint64_t frames_drawn() const { return frames_; }
    view::Colour pixel(view::Point at) const;

    struct Item {
        bool is_text = false;
        view::Rect box;
        std::string name;
    };
    const std::vector<Item>& items() const { return items_; }

private:
    void read_description();

    std::optional<Background> screen_, window_;
    std::string display_;
    Words environment_;
    std::vector<Item> items_;
    std::uint64_t frames_ = 0;
    bool is_settled_ = false;
};

} // namespace gridlens::testing
