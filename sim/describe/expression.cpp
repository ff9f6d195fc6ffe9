#include "sim/describe/expression.h"

#include "sim/text/tokens.h"

#include <algorithm>
#include <cctype>

namespace gridlens {
namespace {

/// Calls `visit(piece, is_name)` for each piece of `text`, in order.
template <typename Visit>
void for_each_piece(std::string_view text, Visit visit) {
    for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
        const SourceToken token = first_cpp_token(text.substr(at));
        const std::string_view word = token.text;
        end = at + word.size();
        const bool built_in = word == "threadIdx" || word == "blockIdx" || word == "blockDim" || word == "gridDim";
        if (built_in && end + 1 < text.size() && text[end] == '.') end += 2;
        visit(text.substr(at, end - at), token.kind == TokenKind::Name);
    }
}

} // namespace

void set_vector(Values& values, const std::string& name, Dim3 vector) {
    values[name + ".x"] = std::to_string(vector.x);
    values[name + ".y"] = std::to_string(vector.y);
    values[name + ".z"] = std::to_string(vector.z);
}

Values launch_values(const Program& program, const Launch& launch, bool in_kernel) {
    Values values{{"warpSize", std::to_string(warp_size)}};
    for (const Macro& macro : program.macros) {
        if (!macro.value.empty()) values[macro.name] = filled_in(macro.value, values);
    }
    set_vector(values, "blockDim", launch.block);
    set_vector(values, "gridDim", launch.grid);
    if (!in_kernel || launch.kernel >= program.kernels.size()) return values;
    const std::vector<Parameter>& parameters = program.kernels[launch.kernel].parameters;
    for (std::size_t at = 0; at < std::min(parameters.size(), launch.arguments.size()); ++at) {
        if (!parameters[at].is_pointer && parameters[at].type.scalar() != Scalar::Opaque) {
            values[parameters[at].name] = launch.arguments[at].text;
        }
    }
    return values;
}

std::vector<std::string> names_in(std::string_view text) {
    std::vector<std::string> names;
    for_each_piece(text, [&](std::string_view piece, bool is_name) {
        if (is_name) names.emplace_back(piece);
    });
    return names;
}

std::string filled_in(std::string_view text, const Values& values) {
    constexpr std::size_t longest = 400; // Macros that name one another can grow without end.
    std::string filled;
    for_each_piece(text, [&](std::string_view piece, bool is_name) {
        const bool is_member = filled.ends_with('.') || filled.ends_with("->") || filled.ends_with("::");
        const bool replace = is_name && !is_member && filled.size() < longest;
        const auto value = replace ? values.find(std::string(piece)) : values.end();
        filled += value == values.end() ? piece : value->second;
    });
    return filled;
}

std::string on_one_line(std::string_view text) {
    std::string line;
    for (const char byte : text) {
        if (std::isspace(static_cast<unsigned char>(byte)) == 0) {
            line += byte;
        } else if (!line.empty() && !line.ends_with(' ')) {
            line += ' ';
        }
    }
    if (line.ends_with(' ')) line.pop_back();
    return line;
}

std::string_view plain_name(std::string_view function) {
    function = function.substr(0, function.find('<'));
    const std::size_t scope = function.rfind(':');
    return scope == std::string_view::npos ? function : function.substr(scope + 1);
}

} // namespace gridlens
