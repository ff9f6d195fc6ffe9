#include "sim/compile/ptx/ptx_syntax.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>

namespace gridlens::ir {
namespace {

class PtxParser {
public:
    explicit PtxParser(std::string_view text) : rest_(text), statement_(text) {}

    std::vector<PtxStatement> statements() {
        std::vector<PtxStatement> all;
        int depth = 0;
        while (skip_space(), !rest_.empty()) {
            statement_ = rest_;
            if (take('{')) {
                ++depth;
                all.push_back({"{"});
            } else if (take('}')) {
                if (--depth < 0) fail();
                all.push_back({"}"});
            } else if (!take(';')) {
                all.push_back(statement());
            }
        }
        if (depth != 0) throw UnknownPtx{"{"};
        return all;
    }

private:
    using Kind = PtxOperand::Kind;

    [[noreturn]] void fail() const {
        constexpr std::size_t longest = 60;
        std::string shown(statement_.substr(0, std::min(statement_.find_first_of(" \t\n;", 1), longest)));
        std::replace_if(shown.begin(), shown.end(), [](char one) { return one < ' ' || one > '~'; }, '?');
        throw UnknownPtx{shown};
    }

    void skip_past(std::string_view end) {
        const std::size_t at = rest_.find(end, 2);
        rest_.remove_prefix(at == std::string_view::npos ? rest_.size() : at + end.size());
    }

    void skip_space() {
        while (!rest_.empty()) {
            if (rest_.starts_with("//")) {
                skip_past("\n");
            } else if (rest_.starts_with("/*")) {
                skip_past("*/");
            } else if (std::isspace(static_cast<unsigned char>(rest_.front())) != 0) {
                rest_.remove_prefix(1);
            } else {
                return;
            }
        }
    }

    bool is_next(char sign) { return skip_space(), rest_.starts_with(sign); }

    bool take(char sign) {
        if (!is_next(sign)) return false;
        rest_.remove_prefix(1);
        return true;
    }

    void expect(char sign) {
        if (!take(sign)) fail();
    }

    std::string_view word() {
        skip_space();
        std::size_t end = 0;
        for (; end < rest_.size(); ++end) {
            const char one = rest_[end];
            const bool starts_name = one == '%' || one == '$';
            // An exponent's sign is part of a decimal number.
            const bool is_exponent_sign = (one == '-' || one == '+') && end > 1 && rest_[end - 1] == 'e' &&
                                          rest_.find_first_not_of("0123456789.") == end - 1;
            if (starts_name ? end != 0
                            : std::isalnum(static_cast<unsigned char>(one)) == 0 && one != '_' && one != '.' &&
                                  one != ':' && !is_exponent_sign)
                break;
        }
        if (end == 0) fail();
        const std::string_view taken = rest_.substr(0, end);
        rest_.remove_prefix(end);
        return taken;
    }

    template <class Number, class... Base>
    Number parsed(std::string_view digits, Base... base) const {
        Number value{};
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base...);
        if (error != std::errc() || end != digits.data() + digits.size()) fail();
        return value;
    }

    PtxOperand number(std::string_view text) const {
        const int letter = text.size() > 2 && text[0] == '0' ? std::tolower(static_cast<unsigned char>(text[1])) : 0;
        if (letter == 'f') return {.kind = Kind::Single, .bits = parsed<std::uint32_t>(text.substr(2), 16)};
        if (letter == 'd') return {.kind = Kind::Double, .bits = parsed<std::uint64_t>(text.substr(2), 16)};
        if (letter != 'x' && text.find_first_of(".e") != std::string_view::npos)
            return {.kind = Kind::Double, .bits = std::bit_cast<std::uint64_t>(parsed<double>(text))};
        if (text.ends_with('U')) text.remove_suffix(1);
        if (letter == 'x' || letter == 'b')
            return {.kind = Kind::Integer, .bits = parsed<std::uint64_t>(text.substr(2), letter == 'x' ? 16 : 2)};
        return {.kind = Kind::Integer, .bits = parsed<std::uint64_t>(text, text.starts_with('0') ? 8 : 10)};
    }

    PtxOperand scalar() {
        if (take('!')) return {.name = std::string(word()), .is_negated = true};
        const bool is_negative = take('-');
        const std::string_view text = word();
        if (std::isdigit(static_cast<unsigned char>(text.front())) == 0) {
            if (is_negative) fail();
            return {.name = std::string(text)};
        }
        PtxOperand value = number(text);
        if (is_negative && value.kind == Kind::Integer) value.bits = -value.bits;
        if (is_negative && value.kind != Kind::Integer) value.bits ^= 1ULL << (value.kind == Kind::Single ? 31 : 63);
        return value;
    }

    PtxOperand operand() {
        if (take('[')) {
            PtxOperand address{.kind = Kind::Address, .parts = {scalar()}};
            if (take('+') || is_next('-')) address.parts.push_back(scalar());
            expect(']');
            return address;
        }
        if (take('{')) {
            PtxOperand vector{.kind = Kind::Vector, .parts = {scalar()}};
            while (take(',')) vector.parts.push_back(scalar());
            expect('}');
            return vector;
        }
        PtxOperand first = scalar();
        if (!take('|')) return first;
        return {.kind = Kind::Pair, .parts = {std::move(first), scalar()}};
    }

    /// `r<3>` declares r0, r1 and r2.
    void add_declared_names(PtxStatement& declaration) {
        const std::string name(word());
        if (!take('<')) return declaration.operands.push_back({.name = name});
        const auto count = parsed<std::uint8_t>(word(), 10);
        expect('>');
        for (int index = 0; index < count; ++index)
            declaration.operands.push_back({.name = name + std::to_string(index)});
    }

    PtxStatement statement() {
        PtxStatement made;
        if (take('@')) made.guard = scalar();
        skip_space();
        statement_ = rest_;
        made.name = word();
        while (is_next('.')) made.name += word();
        if (made.name.ends_with(':')) fail(); // A label.
        for (bool has_more = !is_next(';'); has_more; has_more = take(',')) {
            if (made.name.starts_with(".reg.")) {
                add_declared_names(made);
            } else {
                made.operands.push_back(operand());
            }
        }
        expect(';');
        return made;
    }

    std::string_view rest_;
    std::string_view statement_; ///< From the start of the one being read, to name it in an error.
};

} // namespace

std::vector<PtxStatement> parse_ptx(std::string_view text) {
    return PtxParser(text).statements();
}

} // namespace gridlens::ir
