#include "sim/bare/bare_plan.h"

#include "sim/bare/buffer_widths.h"
#include "sim/bare/kernel_shape.h"
#include "sim/describe/result_pairs.h"
#include "sim/runtime/argument_values.h"
#include "sim/text/words.h"

#include <algorithm>
#include <cmath>

namespace gridlens::runtime {
namespace {

using Sides = std::array<std::uint64_t, 3>;
using Names = std::initializer_list<std::string_view>;

constexpr std::uint64_t largest_side = 0x7fffffff;

/// What an integer parameter seems to be. The first three are axes.
enum class Role : std::uint8_t { Width, Height, Depth, Size, RowStride, Other };

std::string lowered(std::string text) {
    for (char& letter : text) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 0x20) : letter;
    return text;
}

bool is_one_of(std::string_view name, Names names) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

bool has_one_of(std::string_view name, Names parts) {
    return std::any_of(parts.begin(), parts.end(),
                       [&](auto part) { return name.find(part) != std::string_view::npos; });
}

bool is_integer(const Parameter& parameter) {
    const Scalar scalar = parameter.type.scalar();
    return !parameter.is_pointer && scalar >= Scalar::I16 && scalar <= Scalar::U64;
}

Role role_of(const Parameter& parameter, const KernelShape& shape) {
    const std::string name = lowered(parameter.name);
    if (!is_integer(parameter) || has_one_of(name, {"radius", "iter", "step", "channel", "mask"})) return Role::Other;
    if (is_one_of(name, {"w", "nx"}) || has_one_of(name, {"width", "col"})) return Role::Width;
    if (is_one_of(name, {"h", "ny"}) || has_one_of(name, {"height", "row"})) return Role::Height;
    if (is_one_of(name, {"nz", "depth"})) return Role::Depth;
    if (name == "pitch" || (shape.dimensions() > 1 && (name == "stride" || name.starts_with("ld")))) {
        return Role::RowStride;
    }
    const bool is_size =
        name == "n" || has_one_of(name, {"size", "len", "count", "num"}) || shape.is_limit(parameter.name);
    return is_size ? Role::Size : Role::Other;
}

std::uint32_t choose_kernel(const Program& program, const std::string& wanted) {
    if (program.kernels.empty()) {
        throw ArgumentError(
            tr("There is nothing to run: the file has no main and no kernel. Write a __global__ function. "
               "A kernel template needs an instance, such as: template __global__ void k<float>(float*);"));
    }
    std::vector<std::string> names;
    names.reserve(program.kernels.size());
    for (const Kernel& kernel : program.kernels) names.push_back(kernel.name);
    auto found = wanted.empty() ? names.begin() : std::find(names.begin(), names.end(), wanted);
    if (found == names.end()) {
        found = std::find_if(names.begin(), names.end(), [&](const std::string& name) {
            return name.starts_with(wanted + "<") || name.ends_with("::" + wanted);
        });
    }
    if (found == names.end()) {
        throw ArgumentError(tr("There is no kernel named '{}'. The file has: {}.", wanted, joined(names, ", ")));
    }
    return static_cast<std::uint32_t>(found - names.begin());
}

class Planner {
public:
    Planner(const Program& program, const Kernel& kernel, const KernelSignature& signature, const BareLaunch& given,
            std::vector<BufferWidth> widths)
        : kernel_(kernel), signature_(signature), given_(given), shape_(program, kernel),
          specs_(kernel.parameters.size()), widths_(std::move(widths)) {
        for (const NamedValue& argument : given.arguments)
            specs_[find_parameter(kernel, argument.name)] = argument.value;
        for (const Parameter& parameter : kernel.parameters) roles_.push_back(role_of(parameter, shape_));
        thread_axes_ = shape_.dimensions();
        data_axes_ = std::max({thread_axes_, has(Role::Width) && has(Role::Height) ? 2 : 1, has(Role::Depth) ? 3 : 1});
    }

    void fill(BarePlan& plan, std::optional<Dim3> changed_block) {
        read_given_arguments();
        choose_extent();
        plan.block = given_.block.value_or(choose_block());
        plan.grid = given_.grid.value_or(fit_grid(plan.block));
        plan.shared_bytes = given_.shared_bytes.value_or(
            signature_.uses_dynamic_shared ? changed_block.value_or(plan.block).count() * element_size() * thread_axes_
                                           : 0);
        for (std::size_t index = 0; index < specs_.size(); ++index) {
            plan.arguments.push_back(
                {.spec = specs_[index] ? *specs_[index] : default_for(index), .is_default = !specs_[index]});
        }
    }

private:
    bool has(Role role) const { return std::find(roles_.begin(), roles_.end(), role) != roles_.end(); }

    /// With one size for every axis, the data is square. So it is with several matrices, whose sides must agree.
    bool is_square() const {
        const auto sides = std::ranges::count_if(roles_, [](Role role) { return role <= Role::Size; });
        if (has(Role::Width) && has(Role::Height)) return !has(Role::Depth) && sides > 2 && !has(Role::Size);
        return sides > 0;
    }

    /// The `a` of `a[i * n + k]`, where the one size `n` also numbers the threads.
    bool is_square_matrix(std::size_t parameter) const {
        const std::optional<std::size_t> row = widths_[parameter].row_parameter;
        return data_axes_ == 1 && row && roles_[*row] <= Role::Size;
    }

    void read_given_arguments() {
        for (std::size_t index = 0; index < specs_.size(); ++index) {
            const Parameter& parameter = kernel_.parameters[index];
            if (!specs_[index]) continue;
            if (parameter.is_pointer) {
                const std::uint64_t given =
                    BufferContents(parameter, *specs_[index]).length() / widths_[index].elements;
                const auto side = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(given)));
                given_length_ = std::max(given_length_, is_square_matrix(index) ? side : given);
                continue;
            }
            Bytes value(parameter.type.size);
            parse_value(parameter, *specs_[index], value);
            if (roles_[index] > Role::Size) continue;
            const double number = to_number(parameter.type.scalar(), field_bits(parameter.type.fields.front(), value));
            const auto side = static_cast<std::uint64_t>(std::clamp(number, 1.0, 0x1p36));
            for (int axis = 0; axis < data_axes_; ++axis) {
                const bool is_this_axis = data_axes_ > 1 && roles_[index] == static_cast<Role>(axis);
                const bool is_every_axis = data_axes_ == 1 || (roles_[index] == Role::Size && !has(Role::Width)) ||
                                           (!has(Role::Width) && !has(Role::Depth));
                if (is_this_axis || is_every_axis) extent_.at(axis) = std::max(extent_.at(axis), side);
            }
        }
    }

    /// The sides that no scalar gave come from a given buffer, a constant limit or the given launch, in that order.
    void choose_extent() {
        const Dim3 block = given_.block.value_or(usual_block());
        const Sides threads{block.x, block.y, block.z};
        const std::optional<std::uint64_t> constant = has(Role::Size) ? std::nullopt : shape_.constant_limit();
        for (int axis = 0; axis < 3; ++axis) {
            std::uint64_t& side = extent_.at(axis);
            if (axis >= data_axes_) side = 1;
            if (side == 0 && given_length_ != 0) side = side_from_length();
            if (side == 0) side = constant.value_or(0);
            if (side == 0 && given_.grid && axis < thread_axes_) {
                side = Sides{given_.grid->x, given_.grid->y, given_.grid->z}.at(axis) * threads.at(axis);
            }
            if (side == 0) side = usual_side(axis, threads.at(axis));
            side = std::clamp<std::uint64_t>(side, 1, largest_side);
            if (is_square() && axis + 1 < data_axes_ && extent_.at(axis + 1) == 0) {
                extent_.at(axis + 1) = side;
            }
        }
    }

    std::uint64_t side_from_length() const {
        std::uint64_t left = given_length_;
        int unknown = 0;
        for (int axis = 0; axis < data_axes_; ++axis) {
            left /= std::max<std::uint64_t>(extent_.at(axis), 1);
            unknown += extent_.at(axis) == 0 ? 1 : 0;
        }
        const auto root = static_cast<std::uint64_t>(std::pow(static_cast<double>(left), 1.0 / unknown) + 1e-6);
        return std::max<std::uint64_t>(root, 1);
    }

    /// Where a guard is there to be seen, the last block is only partly filled.
    std::uint64_t usual_side(int axis, std::uint64_t threads) const {
        if (axis >= thread_axes_) return 12;
        if (!shape_.uses("blockIdx")) return threads;
        bool is_guarded = false;
        for (const Parameter& parameter : kernel_.parameters) is_guarded |= shape_.is_limit(parameter.name);
        if (!is_guarded || (thread_axes_ > 1 && !shape_.tile().empty())) return threads * (thread_axes_ == 1 ? 4 : 2);
        if (thread_axes_ == 1) return 3 * threads + (threads + 7) / 8;
        return (axis == 0 ? 2 : 1) * threads + (threads + 1) / 2;
    }

    Dim3 usual_block() const {
        std::vector<std::uint64_t> tile = shape_.tile();
        if (thread_axes_ == 1 && tile.size() == 1 && tile[0] <= signature_.max_threads) {
            return {static_cast<std::uint32_t>(tile[0])};
        }
        if (thread_axes_ == 2 && tile.size() == 2 && std::min(tile[0], tile[1]) <= 32) {
            const auto side = static_cast<std::uint32_t>(std::min(tile[0], tile[1]));
            return {side, side};
        }
        return thread_axes_ == 1 ? Dim3{32} : thread_axes_ == 2 ? Dim3{8, 8} : Dim3{4, 4, 4};
    }

    Dim3 choose_block() const {
        if (shape_.uses("blockIdx") && !shape_.uses("threadIdx")) return {};
        if (!shape_.tile().empty()) return usual_block();
        const auto side = [&](int axis, std::uint64_t most) {
            return static_cast<std::uint32_t>(axis < thread_axes_ ? std::min(extent_.at(axis), most) : 1);
        };
        if (!shape_.uses("blockIdx")) return {side(0, thread_axes_ == 1 ? 1024 : 32), side(1, 32), side(2, 1)};
        if (given_.grid || thread_axes_ > 1) return usual_block();
        const std::uint32_t threads = extent_[0] <= 16 ? 4 : extent_[0] <= 64 ? 8 : extent_[0] < 1000 ? 32 : 256;
        return {std::min(threads, signature_.max_threads)};
    }

    Dim3 fit_grid(Dim3 block) const {
        if (!shape_.uses("blockIdx")) return {};
        const auto blocks = [](std::uint64_t side, std::uint64_t threads) {
            return static_cast<std::uint32_t>(
                std::min((side - 1) / std::max<std::uint64_t>(threads, 1) + 1, largest_side));
        };
        if (!shape_.uses("threadIdx")) block = {};
        if (thread_axes_ == 1) return {blocks(length(), block.x)};
        return {blocks(extent_[0], block.x), blocks(extent_[1], block.y),
                thread_axes_ == 3 ? blocks(extent_[2], block.z) : 1};
    }

    std::uint64_t length() const {
        constexpr std::uint64_t most = std::uint64_t{1} << 32;
        return std::min(extent_[0] * extent_[1], most) * extent_[2];
    }

    std::uint64_t element_size() const {
        std::uint64_t size = 4;
        for (const Parameter& parameter : kernel_.parameters) {
            if (parameter.is_pointer) size = std::max<std::uint64_t>(size, parameter.type.size);
        }
        return size;
    }

    /// Outputs start as zeros, unless the kernel works in place and so has nothing else to read.
    std::string default_buffer(const Parameter& parameter, std::uint64_t width) const {
        const auto is_input = [](const Parameter& other) { return other.is_pointer && !other.is_written; };
        const bool is_in_place = std::none_of(kernel_.parameters.begin(), kernel_.parameters.end(), is_input) &&
                                 shape_.reads(parameter.name);
        return fmt::format("{}:{}", parameter.is_written && !is_in_place ? "zeros" : "iota", length() * width);
    }

    std::string default_for(std::size_t index) const {
        const Parameter& parameter = kernel_.parameters[index];
        if (parameter.is_pointer)
            return default_buffer(parameter, widths_[index].elements * (is_square_matrix(index) ? length() : 1));
        const Role role = roles_[index];
        if (role < Role::Size) return std::to_string(extent_.at(data_axes_ == 1 ? 0 : static_cast<std::size_t>(role)));
        if (role == Role::Size) return std::to_string(has(Role::Width) ? length() : extent_[0]);
        if (role == Role::RowStride)
            return std::to_string(extent_[0] * (parameter.name == "pitch" ? element_size() : 1));
        const bool is_start = has_one_of(lowered(parameter.name), {"offset", "start", "begin", "first"});
        std::vector<std::string> fields;
        fields.reserve(parameter.type.fields.size());
        for (const Field& field : parameter.type.fields)
            fields.emplace_back(is_start ? "0" : is_floating(field.scalar) ? "2" : "1");
        return joined(fields, ",");
    }

    const Kernel& kernel_;
    const KernelSignature& signature_;
    const BareLaunch& given_;
    KernelShape shape_;
    std::vector<std::optional<std::string>> specs_;
    std::vector<BufferWidth> widths_;
    std::vector<Role> roles_;
    int thread_axes_ = 1, data_axes_ = 1;
    Sides extent_{}; ///< Of the data; 0 while unknown.
    std::uint64_t given_length_ = 0;
};

/// A reference's names for the kernel and its parameters become the program's own.
BareLaunch in_own_names(const Program& program, BareLaunch given) {
    const std::vector<ParameterName>& theirs = given.reference_parameters;
    if (theirs.empty() || program.kernels.empty()) return given;
    if (std::ranges::count(program.kernels, given.kernel, &Kernel::name) == 0) {
        const auto alike = std::ranges::find(program.kernels, theirs.size(),
                                             [](const Kernel& kernel) { return kernel.parameters.size(); });
        given.kernel = (alike != program.kernels.end() ? *alike : program.kernels.front()).name;
    }
    const Kernel& kernel = program.kernels[choose_kernel(program, given.kernel)];
    std::vector<NamedValue> arguments;
    for (const NamedValue& argument : given.arguments) {
        if (std::ranges::count(theirs, argument.name, &ParameterName::name) == 0) arguments.push_back(argument);
        for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
            if (name_in_reference(given, kernel, index) == argument.name)
                arguments.push_back({kernel.parameters[index].name, argument.value});
        }
    }
    given.arguments = std::move(arguments);
    return given;
}

void require_plain_data(const Kernel& kernel) {
    for (const Parameter& parameter : kernel.parameters) {
        for (const Field& field : parameter.type.fields) {
            if (field.scalar != Scalar::Pointer) continue;
            throw ArgumentError(tr("{} cannot be launched alone: its parameter {} holds pointers, and only host "
                                   "code can set those up. Add a main that launches it.",
                                   kernel.name, parameter.name));
        }
    }
}

} // namespace

BarePlan plan_bare_launch(const Program& program, const DeviceModule& module, const DevicePlan& code,
                          const Request& request) {
    const BareLaunch given = in_own_names(program, request.bare);
    BarePlan plan{.kernel = choose_kernel(program, given.kernel)};
    const Kernel& kernel = program.kernels[plan.kernel];
    require_plain_data(kernel);
    const KernelSignature& signature = module.kernels.at(plan.kernel);
    const auto change = std::ranges::find(request.changes, 0U, &LaunchChange::launch);
    Planner(program, kernel, signature, given, buffer_widths(code, plan.kernel, signature))
        .fill(plan, change != request.changes.end() ? change->block : std::nullopt);
    return plan;
}

} // namespace gridlens::runtime
