#include "sim/cpu/general/device_printf.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace gridlens::cpu {
namespace {

constexpr int widest_field = 1 << 12;

class Arguments {
public:
    Arguments(const std::uint8_t* block, std::size_t bytes) : block_(block), bytes_(bytes) {}

    template <class Value>
    Value next() {
        at_ = (at_ + sizeof(Value) - 1) / sizeof(Value) * sizeof(Value);
        Value value{};
        if (at_ + sizeof value <= bytes_) std::memcpy(&value, block_ + at_, sizeof value);
        at_ += sizeof value;
        ++count;
        return value;
    }

    int count = 0;

private:
    const std::uint8_t* block_;
    std::size_t bytes_, at_ = 0;
};

template <class Value>
void append(std::string& text, const std::string& specification, Value value) {
    const std::size_t start = text.size();
    const auto length = static_cast<std::size_t>(std::max(0, std::snprintf(nullptr, 0, specification.c_str(), value)));
    text.resize(start + length);
    std::snprintf(text.data() + start, length + 1, specification.c_str(), value);
}

std::string_view take_while(std::string_view& format, std::string_view letters) {
    const std::string_view taken = format.substr(0, format.find_first_not_of(letters));
    format.remove_prefix(taken.size());
    return taken;
}

/// A width or a precision, in digits or as `*`.
std::string take_number(std::string_view& format, Arguments& arguments) {
    if (format.starts_with('*')) {
        format.remove_prefix(1);
        return std::to_string(std::clamp(arguments.next<int>(), -widest_field, widest_field));
    }
    const std::string_view digits = take_while(format, "0123456789");
    return digits.size() > 4 ? std::to_string(widest_field) : std::string(digits);
}

/// False for a conversion that a GPU does not know, such as %zu: it prints those as they stand.
bool convert(std::string_view& format, Arguments& arguments, const StringReader& read_string, std::string& text) {
    std::string specification = "%" + std::string(take_while(format, "#0+- "));
    specification += take_number(format, arguments);
    std::size_t longest_string = std::string::npos;
    if (format.starts_with('.')) {
        format.remove_prefix(1);
        if (const std::string precision = take_number(format, arguments); !precision.starts_with('-')) {
            specification += "." + precision;
            longest_string = precision.empty() ? 0 : std::stoul(precision);
        }
    }
    const std::string_view length = take_while(format, "hl");
    if (format.empty()) return false;
    const char conversion = format.front();
    if (std::string_view("diouxX").find(conversion) != std::string_view::npos) {
        if (length.starts_with('l')) {
            append(text, specification + "ll" + conversion, arguments.next<long long>());
        } else {
            append(text, specification + std::string(length.substr(0, 2)) + conversion, arguments.next<int>());
        }
    } else if (std::string_view("eEfFgGaA").find(conversion) != std::string_view::npos) {
        append(text, specification + conversion, arguments.next<double>());
    } else if (conversion == 'c') {
        append(text, specification + conversion, arguments.next<int>());
    } else if (conversion == 'p') {
        append(text, specification + conversion, arguments.next<const void*>());
    } else if (conversion == 's') {
        append(text, specification + conversion, read_string(arguments.next<std::uint64_t>(), longest_string).c_str());
    } else if (conversion == '%') {
        text += '%';
    } else {
        return false;
    }
    format.remove_prefix(1);
    return true;
}

} // namespace

int format_device_printf(std::string_view format, const std::uint8_t* arguments, std::size_t bytes,
                         const StringReader& read_string, std::string& text) {
    Arguments reader(arguments, bytes);
    while (!format.empty()) {
        const char letter = format.front();
        format.remove_prefix(1);
        std::string_view rest = format;
        if (letter == '%' && convert(rest, reader, read_string, text)) {
            format = rest;
        } else {
            text += letter;
        }
    }
    return reader.count;
}

} // namespace gridlens::cpu
