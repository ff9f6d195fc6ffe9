// Writes JSON as it goes. A scope closes its own bracket.
#pragma once

#include "app/report/escape.h"

#include <ostream>

namespace gridlens::command {

class JsonScope {
public:
    enum class Layout { OneLine, Lines };

    explicit JsonScope(std::ostream& out) : JsonScope(out, "{}", Layout::Lines, 0) {}
    JsonScope(const JsonScope&) = delete;
    JsonScope& operator=(const JsonScope&) = delete;
    ~JsonScope() {
        if (!empty_ && layout_ == Layout::Lines) start_line(depth_);
        out_ << brackets_[1];
    }

    /// In an array, `key` is not used.
    JsonScope object(std::string_view key = {}, Layout layout = Layout::OneLine) {
        return {item(key), "{}", layout, depth_ + 1};
    }
    JsonScope array(std::string_view key, Layout layout = Layout::OneLine) {
        return {item(key), "[]", layout, depth_ + 1};
    }
    void text(std::string_view key, std::string_view value) { item(key) << json_string(value); }
    void flag(std::string_view key, bool value) { item(key) << (value ? "true" : "false"); }
    /// Also takes a number that is already spelt.
    template <typename Number>
    void number(std::string_view key, const Number& value) {
        item(key) << value;
    }
    template <typename Numbers>
    void numbers(std::string_view key, const Numbers& values) {
        JsonScope list = array(key);
        for (const auto value : values) list.number({}, value);
    }

private:
    JsonScope(std::ostream& out, std::string_view brackets, Layout layout, int depth)
        : out_(out), brackets_(brackets), layout_(layout), depth_(depth) {
        out_ << brackets_[0];
    }

    void start_line(int depth) { out_ << '\n' << std::string(2 * static_cast<std::size_t>(depth), ' '); }

    std::ostream& item(std::string_view key) {
        if (!empty_) out_ << (layout_ == Layout::Lines ? "," : ", ");
        if (layout_ == Layout::Lines) start_line(depth_ + 1);
        if (brackets_[0] == '{') out_ << json_string(key) << ": ";
        empty_ = false;
        return out_;
    }

    std::ostream& out_;
    std::string_view brackets_;
    Layout layout_;
    int depth_;
    bool empty_ = true;
};

} // namespace gridlens::command
