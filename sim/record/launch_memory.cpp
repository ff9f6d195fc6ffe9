#include "sim/record/launch_memory.h"

#include "sim/device/arguments.h"
#include "sim/record/buffer_shapes.h"
#include "sim/text/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace gridlens::record {
namespace {

constexpr std::uint64_t null_page = 1 << 16;
/// How far outside an allocation a pointer such as `a - 1` or `a + n` still counts as coming from it.
constexpr std::uint64_t nearby = 1 << 15;
constexpr std::size_t most_buffers = 256;

template <class Value>
Value argument_at(const LaunchRequest& request, std::uint64_t offset) {
    Value value{};
    if (offset + sizeof value <= request.arguments.size())
        std::memcpy(&value, &request.arguments[offset], sizeof value);
    return value;
}

const Allocation* allocation_near(const AllocationTable& allocations, std::uint64_t address) {
    if (const Allocation* holder = allocations.find(address)) return holder;
    if (const Allocation* freed = allocations.find_freed(address)) return freed;
    const Allocation* nearest = nullptr;
    std::uint64_t least = nearby;
    const auto consider = [&](const Allocation& allocation, std::uint64_t distance) {
        // Host memory lies among other host memory, so only its very end is surely its own.
        if (distance < least && (allocation.kind == MemoryKind::Device || distance == 0)) {
            least = distance;
            nearest = &allocation;
        }
    };
    auto after = allocations.live().upper_bound(address);
    if (after != allocations.live().end()) consider(*after->second, after->first - address);
    if (after != allocations.live().begin()) {
        const Allocation& before = *(--after)->second;
        consider(before, address - before.address - before.size);
    }
    return nearest;
}

} // namespace

std::optional<std::int64_t> LaunchSetting::integer_argument(std::size_t parameter) const {
    const Parameter& declared = program.kernels[launch.kernel].parameters[parameter];
    const Scalar scalar = declared.type.scalar();
    if (declared.is_pointer || scalar < Scalar::I8 || scalar > Scalar::U64) return {};
    const auto bytes = argument_bytes(launch, code.module.kernels[launch.kernel].parameters[parameter]);
    const double value = to_number(scalar, field_bits(declared.type.fields.front(), bytes));
    if (std::abs(value) > 0x1p53) return {};
    return static_cast<std::int64_t>(value);
}

std::string LaunchSetting::parameter_equal_to(std::int64_t value) const {
    const std::vector<Parameter>& parameters = program.kernels[launch.kernel].parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (integer_argument(index) == value) return parameters[index].name;
    }
    return "";
}

LaunchMemory::LaunchMemory(const LaunchSetting& setting, Launch& launch)
    : setting_(setting), launch_(launch), regions_(setting.plan().origins.size() + 3),
      first_resolved_(static_cast<std::uint32_t>(setting.plan().origins.size())) {
    const LaunchRequest& request = setting.launch;
    launch.kernel = request.kernel;
    launch.where = request.where;
    launch.grid = request.grid;
    launch.block = request.block;
    launch.shared_bytes = request.shared_bytes;

    regions_[unchecked_origin()] = {.size = ~std::uint64_t{0}, .space = Space::Local};
    regions_[null_origin()] = {.is_resolved = true, .problem = PointerProblem::Null};
    regions_[host_origin()] = {.is_resolved = true, .problem = PointerProblem::Host};
    const KernelPlan& kernel = setting.kernel();
    for (const OriginUse& use : kernel.origins) bind(use);
    for (const OriginUse& use : kernel.origins) {
        Region& region = regions_[use.origin];
        region.may_be_written =
            kernel.writes_unknown || std::ranges::any_of(kernel.origins, [&](const OriginUse& other) {
                return other.written && regions_[other.origin].allocation == region.allocation;
            });
    }
    launch.arguments = describe_arguments(setting.program, setting.code.module, request);
}

void LaunchMemory::bind_pointer(Region& region, std::uint64_t address, std::uint64_t base) const {
    region.address = address;
    region.allocation = base < null_page ? nullptr : setting_.allocations.find(base);
    if (region.allocation == nullptr && address >= null_page)
        region.allocation = allocation_near(setting_.allocations, address);
    if (region.allocation == nullptr) {
        region.problem = address < null_page ? PointerProblem::Null : PointerProblem::Host;
    } else if (region.allocation->freed) {
        region.problem = PointerProblem::Freed;
    } else {
        region.begin = region.allocation->address;
        region.size = region.allocation->size;
    }
}

void LaunchMemory::bind(const OriginUse& use) {
    const Origin& origin = setting_.plan().origins[use.origin];
    Region& region = regions_[use.origin];
    region.element_size = origin.type.size;
    switch (origin.kind) {
    case OriginKind::Parameter: {
        const auto base = setting_.launch.bases.find(origin.offset);
        bind_pointer(region, argument_at<std::uint64_t>(setting_.launch, origin.offset),
                     base != setting_.launch.bases.end() ? base->second : 0);
        break;
    }
    case OriginKind::Variable:
        bind_pointer(region, setting_.launch.variables[origin.offset]->address);
        if (setting_.code.module.variables[origin.offset].is_constant) region.space = Space::Constant;
        break;
    default:
        region.is_based = true;
        region.size = origin.kind == OriginKind::DynamicShared ? setting_.launch.shared_bytes : origin.size;
        region.space =
            origin.kind == OriginKind::Local || origin.kind == OriginKind::ReadOnly ? Space::Local : Space::Shared;
    }
    if (origin.is_internal || (origin.kind == OriginKind::ReadOnly && !use.read)) return;
    region.buffer = add_buffer(region, origin.name, origin.type, use.origin);
    if (region.allocation != nullptr) origin_of_allocation_.try_emplace(region.allocation->id, use.origin);
    const LaunchChange* change = setting_.launch.change;
    if (change != nullptr && change->colour_buffer == origin.name) colour_buffer_ = region.buffer;
}

std::uint16_t LaunchMemory::add_buffer(const Region& region, std::string name, ValueType type,
                                       std::optional<std::uint32_t> origin) {
    if (launch_.buffers.size() >= most_buffers) return no_buffer;
    // Reports go by name, so two arrays that are both called `tile` must differ.
    const auto is_taken = [&](const std::string& wanted) {
        return std::ranges::any_of(launch_.buffers, [&](const Buffer& other) { return other.name == wanted; });
    };
    Buffer buffer{.name = name, .space = region.space, .type = std::move(type)};
    for (int copy = 2; is_taken(buffer.name); ++copy) buffer.name = fmt::format("{} ({})", name, copy);
    const std::uint64_t end = region.begin + region.size;
    if (region.address < end) buffer.length = (end - region.address) / region.element_size;
    const bool is_allocated = region.allocation != nullptr && region.problem == PointerProblem::None;
    if (is_allocated) buffer.allocation = region.allocation->id;
    find_shape(setting_, origin, is_allocated ? region.allocation->pitch / region.element_size : 0, buffer);
    launch_.buffers.push_back(std::move(buffer));
    return static_cast<std::uint16_t>(launch_.buffers.size() - 1);
}

std::uint32_t LaunchMemory::resolve(std::uint64_t address) {
    Region region{.may_be_written = setting_.kernel().writes_unknown, .is_resolved = true};
    bind_pointer(region, address);
    if (region.allocation == nullptr) return region.problem == PointerProblem::Null ? null_origin() : host_origin();
    const Allocation& allocation = *region.allocation;
    const auto [known, is_new] = origin_of_allocation_.try_emplace(allocation.id, static_cast<std::uint32_t>(size()));
    if (!is_new) return known->second;

    region.address = allocation.address;
    ValueType type = type_of(allocation.size % 4 == 0 ? Scalar::I32 : Scalar::U8);
    if (const std::optional<ValueType>& loaded = setting_.kernel().unknown_element; loaded) type = *loaded;
    if (allocation.texel) type = *allocation.texel;
    // The next node of a list or a tree has the type of the first.
    for (const Buffer& known : launch_.buffers) {
        if (known.type.size == allocation.size && known.type.fields.size() > 1 &&
            std::ranges::count(known.type.fields, Scalar::Pointer, &Field::scalar) > 0) {
            type = known.type;
        }
    }
    region.element_size = type.size;
    std::string name = allocation.name.empty() ? tr("memory from line {}", allocation.where.line) : allocation.name;
    region.buffer = add_buffer(region, std::move(name), std::move(type), std::nullopt);
    regions_.push_back(region);
    return known->second;
}

std::uint64_t bytes_to_keep(const LaunchSetting& setting, const Buffer& buffer) {
    constexpr std::uint64_t whole = 512 << 10, whole_in_focus = 16 << 20, prefix = 32 << 10;
    if (buffer.allocation == 0) return 0;
    const std::uint64_t bytes = buffer.length * buffer.type.size;
    if (setting.request.detail) return bytes;
    if (setting.launch.keep == Keep::Summary) return 0;
    const std::optional<Focus>& focus = setting.request.focus;
    if (focus && focus->launch == setting.launch.number && bytes <= whole_in_focus) return bytes;
    return bytes <= whole ? bytes : prefix / buffer.type.size * buffer.type.size;
}

} // namespace gridlens::record
