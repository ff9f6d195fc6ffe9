#include "sim/runtime/library_call.h"

#include "sim/runtime/naming.h"

#include <algorithm>

namespace gridlens::runtime {
namespace {

[[noreturn]] void refuse_operand(Runtime& runtime, FindingKind kind, std::string message,
                                 std::vector<Related> related = {}) {
    runtime.report({.kind = kind,
                    .where = Runtime::caller(),
                    .count = 1,
                    .message = std::move(message),
                    .related = std::move(related)});
    throw ApiFailure{cudaErrorIllegalAddress};
}

[[noreturn]] void refuse_freed_operand(Runtime& runtime, const Allocation& freed) {
    refuse_operand(runtime, FindingKind::InvalidPointer,
                   tr("{} uses {}, which was freed on line {}. Free it after its last use.", runtime.call_name(),
                      name_of(freed), freed.freed_at.line),
                   {freed_here(freed.freed_at)});
}

} // namespace

int serve_library(const char* name, const LibraryStatuses& statuses, const std::function<void(Runtime&)>& body) {
    LibraryFailure failure;
    api_call(name, [&](Runtime& runtime) {
        try {
            runtime.require_device();
            body(runtime);
        } catch (const LibraryFailure& own) {
            failure = own;
        } catch (const ApiFailure& underneath) {
            failure = {statuses.failed_to_run, underneath.reason};
        }
        if (failure.reason.empty()) return;
        runtime.report(
            {.kind = FindingKind::ApiError,
             .severity = Severity::Warning,
             .where = Runtime::caller(),
             .count = 1,
             .message = tr("{} failed with {}. {}", name, statuses.name_of(failure.status), failure.reason)});
    });
    return failure.status;
}

DeviceOperand::DeviceOperand(Runtime& runtime, const void* pointer, std::size_t argument, std::size_t element_size,
                             Strides shape, const char* advice)
    : element_size_(element_size), shape_(shape) {
    if (shape.reach() == 0) return;
    const auto written = [&] { return or_else(runtime.call_text().argument(argument), tr_later("an argument")); };
    allocation_ = runtime.allocations.find(address_of(pointer));
    if (allocation_ == nullptr) {
        if (const Allocation* freed = runtime.allocations.find_freed(address_of(pointer)))
            refuse_freed_operand(runtime, *freed);
        refuse_operand(runtime, FindingKind::InvalidPointer,
                       tr("{} works on device memory, but {} does not point to any. Pass a pointer from cudaMalloc.",
                          runtime.call_name(), written()));
    }
    offset_ = address_of(pointer) - allocation_->address;
    const std::uint64_t room = (allocation_->size - offset_) / element_size;
    if (shape.reach() <= room) return;
    refuse_operand(runtime, FindingKind::OutOfBounds,
                   sentences({trn("{} needs {} element from {}, but there is room for only {}; the call was left out.",
                                  "{} needs {} elements from {}, but there is room for only {}; the call was left out.",
                                  shape.reach(), runtime.call_name(), grouped(shape.reach()), written(), grouped(room)),
                              tr(advice)}),
                   {allocated_here(allocation_->where)});
}

std::vector<Range> DeviceOperand::runs() const {
    if (shape_.distance <= shape_.length) return {{offset_, offset_ + reach() * element_size_}};
    std::vector<Range> all;
    all.reserve(shape_.count);
    for (std::uint64_t run = 0; run < shape_.count; ++run) {
        const std::uint64_t begin = offset_ + run * shape_.distance * element_size_;
        all.push_back({begin, begin + shape_.length * element_size_});
    }
    return all;
}

void DeviceOperand::read_bytes(Runtime& runtime, Effects& effects, void* values) const {
    if (allocation_ == nullptr) return;
    if (allocation_->freed) refuse_freed_operand(runtime, *allocation_);
    runtime.device.read(*allocation_, offset_, values, reach() * element_size_);
    const std::vector<Range> used = runs();
    effects.footprints.push_back({allocation_->id, used, {}});
    const auto is_set = [&](Range run) { return allocation_->initialized.contains(run.begin, run.end - run.begin); };
    if (runtime.request.checks != Checks::All || std::ranges::all_of(used, is_set)) return;
    runtime.report({.kind = FindingKind::UninitializedRead,
                    .severity = Severity::Warning,
                    .where = Runtime::caller(),
                    .count = 1,
                    .message = tr("{} reads elements of {} that nothing has set. Copy or compute them first; or, if "
                                  "they are the result, pass a beta of 0.",
                                  runtime.call_name(), name_of(*allocation_)),
                    .related = {allocated_here(allocation_->where)}});
}

void DeviceOperand::write(Runtime& runtime, Effects& effects, const void* values) const {
    if (allocation_ == nullptr) return;
    if (allocation_->freed) refuse_freed_operand(runtime, *allocation_);
    const std::vector<Range> used = runs();
    for (const Range run : used) {
        runtime.device.write(*allocation_, run.begin, static_cast<const char*>(values) + (run.begin - offset_),
                             run.end - run.begin);
        allocation_->initialized.add(run.begin, run.end - run.begin);
    }
    effects.footprints.push_back({allocation_->id, {}, used});
}

} // namespace gridlens::runtime
