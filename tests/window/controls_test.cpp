// No click may crash the window. These tests learn the controls from the window's own description, so a new one is
// worked with no edit here. Each step is printed before it is taken, so that a crash leaves its steps behind.
#include "sim/text/utf8.h"
#include "sim/text/words.h"
#include "tests/window/main_states.h"

#include <doctest/doctest.h>

#include <cstdio>
#include <deque>
#include <random>
#include <set>

using namespace gridlens;
using namespace gridlens::testing;
using view::Key;
using view::Point;

namespace {

void announce(const std::string& step) {
    std::puts(step.c_str());
    std::fflush(stdout);
}

/// Controls that differ only in their numbers, such as the rows of a list, are a family.
std::map<std::string, Words> families_on_view(const Puppet& puppet) {
    std::map<std::string, Words> families;
    for (const auto& [name, box] : puppet.controls()) {
        std::string family = name;
        std::erase_if(family, [](char letter) { return letter >= '0' && letter <= '9'; });
        families[family].push_back(name);
    }
    return families;
}

/// A breadth-first search of one state. Each control is reached from a fresh start, by the clicks that revealed it.
class Sweep {
public:
    /// What a popup holds depends on what opened it, so each such pair is worked too, but in one state only.
    Sweep(Puppet& puppet, const MainState& state, std::set<std::string>& popup_pairs)
        : puppet_(puppet), state_(state), popup_pairs_(popup_pairs) {}

    /// Returns the names of the controls that it worked.
    std::set<std::string> run() {
        enter_state(puppet_, state_);
        puppet_.paint();
        discover({}, {});
        for (; !paths_.empty(); paths_.pop_front()) CHECK_NOTHROW(follow(paths_.front()));
        return found_;
    }

private:
    static constexpr std::size_t whole_family = 4;

    void discover(const Words& path, const std::map<std::string, view::Rect>& before) {
        for (auto [family, names] : families_on_view(puppet_)) {
            if (names.size() > whole_family) names = {names.front(), names[names.size() / 2], names.back()};
            for (const std::string& name : names) {
                if (before.contains(name)) continue;
                const bool is_new_pair = puppet_.ui().has_popup() && popup_pairs_.insert(path.back() + name).second;
                const bool is_new = family_sizes_[family] < whole_family && found_.insert(name).second;
                if (is_new) ++family_sizes_[family];
                if (!is_new && !is_new_pair) continue;
                paths_.push_back(path);
                paths_.back().push_back(name);
            }
        }
    }

    /// Clicks it, and types into it if that is what it is for.
    void work(const std::string& name) {
        // A change of text size reveals cells that lie behind its dialog.
        if (name.starts_with("element ") || name.starts_with("thread ")) puppet_.close_popups();
        const std::string focus = puppet_.ui().focus;
        std::string pressed = puppet_.click(puppet_.centre_of(name));
        if (pressed.empty()) pressed = puppet_.click(puppet_.centre_of(name)); // The first click closed a popup.
        // Threads and elements are parts of the stage.
        CHECK_MESSAGE((pressed == name || pressed == "stage area"), "a click on ", name, " went to '", pressed, "'");
        const view::Ui& ui = puppet_.ui();
        if (ui.focus == name || (!ui.focus.empty() && ui.focus != focus && !ui.has_popup())) puppet_.enter("3");
        puppet_.frame();
        puppet_.settle();
    }

    void follow(const Words& path) {
        announce(state_.name + ": " + joined(path, " > "));
        enter_state(puppet_, state_);
        const std::uint64_t opened = puppet_.session().opened_count();
        for (std::size_t step = 0; step + 1 < path.size(); ++step) work(path[step]);
        const auto before = puppet_.controls();
        work(path.back());
        // Another file is another state.
        if (puppet_.session().opened_count() == opened) discover(path, before);
        if (!puppet_.controls().contains(path.back())) return;
        const view::Rect box = puppet_.controls().at(path.back());
        puppet_.move(box.centre());
        puppet_.press();
        puppet_.move({box.right() + 30, box.y - 30});
        puppet_.release();
        puppet_.frame();
    }

    Puppet& puppet_;
    const MainState& state_;
    std::set<std::string>& popup_pairs_;
    std::deque<Words> paths_;
    std::set<std::string> found_;
    std::map<std::string, std::size_t> family_sizes_;
};

/// A user with no plan, who does not wait for runs to end.
class Monkey {
public:
    Monkey(Puppet& puppet, std::uint32_t seed) : puppet_(puppet), random_(seed) {}

    void act() {
        const int choice = below(100);
        if (choice < 45) {
            puppet_.click(aim("click"));
        } else if (choice < 50) {
            const Point at = aim("double-click");
            puppet_.click(at);
            puppet_.click(at);
        } else if (choice < 58) {
            drag();
        } else if (choice < 63) {
            puppet_.move(aim("turn the wheel on"));
            puppet_.turn_wheel({static_cast<float>(below(3) - 1), static_cast<float>(below(21) - 10)});
        } else if (choice < 86) {
            press_key();
        } else if (choice < 93) {
            const std::string text =
                one_of({"", "0", "1", "-1", "33", "1025", "2,0,1", "2,2,2", "1e99", "x", "data[9]", "%s{}"});
            announce("enter " + text);
            puppet_.enter(text);
        } else if (choice < 97) {
            // A tiling window manager ignores the window's least size.
            const int width = 1 + below(2400), height = 1 + below(1400);
            announce(fmt::format("resize to {} x {}", width, height));
            puppet_.resize(width, height);
        } else if (choice < 98) {
            const std::string file = one_of(state_files());
            announce("drop " + file);
            puppet_.drop(file);
        } else {
            announce("paint");
            puppet_.paint();
        }
    }

private:
    /// The standard distributions differ between libraries, and a seed should not.
    int below(std::size_t end) { return static_cast<int>(random_() % std::max<std::size_t>(end, 1)); }
    std::string one_of(const Words& words) { return words[below(words.size())]; }

    Point point_in(view::Rect box) {
        return {box.x + box.w * static_cast<float>(below(1000)) / 1000,
                box.y + box.h * static_cast<float>(below(1000)) / 1000};
    }

    /// Picks a family first, so that the many cells do not crowd out the buttons.
    Point aim(const std::string& deed) {
        const auto families = families_on_view(puppet_);
        if (families.empty() || below(10) == 0) {
            const Point at = point_in({-20, -20, 1700, 1400});
            announce(fmt::format("{} {}, {}", deed, at.x, at.y));
            return at;
        }
        const std::string name = one_of(std::next(families.begin(), below(families.size()))->second);
        announce(deed + " " + name);
        return point_in(puppet_.controls().at(name));
    }

    void drag() {
        puppet_.move(aim("drag from"));
        puppet_.press();
        for (int moves = 1 + below(3); moves > 0; --moves) {
            puppet_.move(aim("  over"));
            if (below(4) == 0) press_key();
        }
        puppet_.release();
    }

    void press_key() {
        view::Keystroke stroke{.control = below(6) == 0, .shift = below(5) == 0};
        if (below(3) == 0) {
            stroke.key = static_cast<Key>(1 + below(static_cast<std::size_t>(Key::F11)));
        } else {
            stroke.character = below(20) == 0 ? U'語' : below(3) == 0 ? U' ' + below(95) : U'a' + below(26);
        }
        announce(fmt::format("key {} '{}'{}{}", static_cast<int>(stroke.key), to_utf8(std::max(stroke.character, U' ')),
                             stroke.control ? " with Ctrl" : "", stroke.shift ? " with Shift" : ""));
        puppet_.key(stroke);
    }

    Puppet& puppet_;
    std::mt19937 random_;
};

std::uint32_t setting(const char* name, std::uint32_t usual) {
    const char* value = std::getenv(name);
    return value == nullptr ? usual : std::stoul(value);
}

} // namespace

// GRIDLENS_STATE names one state to work alone.
TEST_CASE("every control that the window describes can be worked, in each main state") {
    if (!Desktop::is_available()) return;
    Puppet puppet;
    std::set<std::string> worked, popup_pairs;
    const char* only = std::getenv("GRIDLENS_STATE");
    for (const MainState& state : main_states()) {
        if (only == nullptr || state.name == only) worked.merge(Sweep(puppet, state, popup_pairs).run());
    }
    announce(fmt::format("{} controls", worked.size()));
    CHECK_FALSE(worked.empty());
    if (only != nullptr) return;
    // The search goes into menus, dialogs and what a selection or an edit reveals.
    for (const char* name :
         {"next lesson", "previous lesson", "colour warp", "accept", "every step", "checks 2", "revert", "stop"})
        CHECK_MESSAGE(worked.contains(name), name);
}

// For a longer hunt, set GRIDLENS_SEED (the first seed) and GRIDLENS_ROUNDS. Runs end when they will, so a seed
// repeats its steps only as far as the same controls are on view.
TEST_CASE("after random clicks, keys and resizes the window still opens a lesson" * doctest::test_suite("random")) {
    if (!Desktop::is_available()) return;
    constexpr int steps = 80;
    const std::vector<MainState>& states = main_states();
    const std::uint32_t first = setting("GRIDLENS_SEED", 0), rounds = setting("GRIDLENS_ROUNDS", 3 * states.size());
    Puppet puppet;
    for (std::uint32_t seed = first; seed < first + rounds; ++seed) {
        const MainState& state = states[seed % states.size()];
        announce(fmt::format("seed {}, from the state {}", seed, state.name));
        enter_state(puppet, state);
        Monkey monkey(puppet, seed);
        for (int step = 0; step < steps; ++step) monkey.act();

        puppet.close_popups();
        const command::Lesson lesson = command::find_lessons().at(2);
        puppet.drop(lesson.path);
        CHECK(puppet.session().title() == lesson.path.filename());
        puppet.settle();
        CHECK(puppet.session().latest() != nullptr);
    }
}
