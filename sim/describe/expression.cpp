#include "sim/describe/expression.h"

#include "sim/text/tokens.h"

#include <algorithm>
#include <cctype>
#include <optional>

namespace gridlens {
namespace {

/// The built-in vector that opens `text`, in CUDA's spelling, and its length as it is written there.
std::optional<std::pair<std::string_view, std::size_t>> built_in_at(std::string_view text, std::string_view word) {
    constexpr std::string_view numba_module = "cuda.";
    constexpr std::pair<std::string_view, std::string_view> cuda_and_mojo[] = {
        {"threadIdx", "thread_idx"}, {"blockIdx", "block_idx"}, {"blockDim", "block_dim"}, {"gridDim", "grid_dim"}};
    const std::size_t prefix = text.starts_with(numba_module) && text != numba_module ? numba_module.size() : 0;
    if (prefix != 0) word = first_cpp_token(text.substr(prefix)).text;
    for (const auto& [cuda, mojo] : cuda_and_mojo) {
        if (word == cuda || word == mojo) return std::pair(cuda, prefix + word.size());
    }
    return {};
}

/// Calls `visit(piece, name)` for each piece of `text`, in order. `name` is empty for a piece that is none.
template <typename Visit>
void for_each_piece(std::string_view text, Visit visit) {
    while (!text.empty()) {
        const SourceToken token = first_cpp_token(text);
        std::size_t length = token.text.size();
        std::string name(token.kind == TokenKind::Name ? token.text : "");
        const auto built_in = built_in_at(text, token.text);
        if (built_in && built_in->second + 1 < text.size() && text[built_in->second] == '.') {
            length = built_in->second + 2;
            name = std::string(built_in->first).append(text.substr(built_in->second, 2));
        }
        visit(text.substr(0, length), name);
        text.remove_prefix(length);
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
    for_each_piece(text, [&](std::string_view /*piece*/, const std::string& name) {
        if (!name.empty()) names.push_back(name);
    });
    return names;
}

std::string filled_in(std::string_view text, const Values& values) {
    constexpr std::size_t longest = 400; // Macros that name one another can grow without end.
    std::string filled;
    for_each_piece(text, [&](std::string_view piece, const std::string& name) {
        const bool is_member = filled.ends_with('.') || filled.ends_with("->") || filled.ends_with("::");
        const bool replace = !name.empty() && !is_member && filled.size() < longest;
        const auto value = replace ? values.find(name) : values.end();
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
