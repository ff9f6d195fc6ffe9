// The order in which each struct's fields are stored, in files and between processes.
//
// Add a new field at the end of its Record: older files then still open, and leave it at its default. Any other
// change, and any change to a Row, needs a new format version. A field left out here fails to compile. If a new
// field is an index or a size, check it in validate.cpp too.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens {

template <class T>
struct Layout;

/// Stored after a count of its fields.
template <auto... members>
struct Record {};
/// Stored in a fixed number of bytes, so that a vector of millions is copied in one pass.
template <auto... members>
struct Row {};

// clang-format off
constexpr Scalar last_of(Scalar) { return Scalar::Pointer; }
constexpr Severity last_of(Severity) { return Severity::Error; }
constexpr SiteKind last_of(SiteKind) { return SiteKind::Assert; }
constexpr Space last_of(Space) { return Space::Local; }
constexpr ThreadState last_of(ThreadState) { return ThreadState::NotRecorded; }
constexpr Verdict last_of(Verdict) { return Verdict::Conflict; }
constexpr FindingKind last_of(FindingKind) { return FindingKind::Other; }
constexpr DeviceKind last_of(DeviceKind) { return DeviceKind::Cuda; }
constexpr Checks last_of(Checks) { return Checks::None; }
constexpr OrderKind last_of(OrderKind) { return OrderKind::Parallel; }
constexpr Engine last_of(Engine) { return Engine::Fast; }
constexpr StepKind last_of(StepKind) { return StepKind::DevicePrint; }
constexpr EndKind last_of(EndKind) { return EndKind::Stopped; }

template <> struct Layout<Dim3> : Record<
    &Dim3::x,
    &Dim3::y,
    &Dim3::z
> {};

template <> struct Layout<Field> : Record<
    &Field::name,
    &Field::offset,
    &Field::scalar
> {};

template <> struct Layout<ValueType> : Record<
    &ValueType::name,
    &ValueType::size,
    &ValueType::fields
> {};

template <> struct Layout<SourceFile> : Record<
    &SourceFile::path,
    &SourceFile::text
> {};

template <> struct Layout<Location> : Record<
    &Location::file,
    &Location::line,
    &Location::column
> {};

template <> struct Layout<Diagnostic> : Record<
    &Diagnostic::severity,
    &Diagnostic::where,
    &Diagnostic::message,
    &Diagnostic::explanation
> {};

template <> struct Layout<Macro> : Record<
    &Macro::name,
    &Macro::value,
    &Macro::where
> {};

template <> struct Layout<Site> : Record<
    &Site::kind,
    &Site::where,
    &Site::function,
    &Site::text,
    &Site::name,
    &Site::scalar,
    &Site::size
> {};

template <> struct Layout<Parameter> : Record<
    &Parameter::name,
    &Parameter::is_pointer,
    &Parameter::is_written,
    &Parameter::type
> {};

template <> struct Layout<Kernel> : Record<
    &Kernel::name,
    &Kernel::where,
    &Kernel::last_line,
    &Kernel::parameters
> {};

template <> struct Layout<Program> : Record<
    &Program::files,
    &Program::diagnostics,
    &Program::macros,
    &Program::kernels,
    &Program::sites,
    &Program::has_main
> {};

template <> struct Layout<Range> : Row<
    &Range::begin,
    &Range::end
> {};

template <> struct Layout<Buffer> : Record<
    &Buffer::name,
    &Buffer::space,
    &Buffer::type,
    &Buffer::length,
    &Buffer::row_length,
    &Buffer::allocation,
    &Buffer::is_read,
    &Buffer::is_written,
    &Buffer::before,
    &Buffer::after,
    &Buffer::has_marks,
    &Buffer::written,
    &Buffer::contested,
    &Buffer::unset
> {};

template <> struct Layout<ThreadCounts> : Record<
    &ThreadCounts::worked,
    &ThreadCounts::stopped,
    &ThreadCounts::idle,
    &ThreadCounts::faulted
> {};

template <> struct Layout<Touch> : Row<
    &Touch::element,
    &Touch::buffer,
    &Touch::count
> {};

template <> struct Layout<ThreadCell> : Row<
    &ThreadCell::write,
    &ThreadCell::read,
    &ThreadCell::state,
    &ThreadCell::guarded
> {};

template <> struct Layout<BlockPattern> : Record<
    &BlockPattern::counts,
    &BlockPattern::threads,
    &BlockPattern::idle_share
> {};

template <> struct Layout<BlockRecord> : Row<
    &BlockRecord::write_base,
    &BlockRecord::read_base,
    &BlockRecord::pattern,
    &BlockRecord::start_rank,
    &BlockRecord::sm
> {};

template <> struct Layout<BlockStory> : Record<
    &BlockStory::block,
    &BlockStory::events,
    &BlockStory::printed,
    &BlockStory::lines_run,
    &BlockStory::complete
> {};

template <> struct Layout<Guard> : Record<
    &Guard::site,
    &Guard::is_guard,
    &Guard::ends_loop,
    &Guard::switched_off,
    &Guard::stopped,
    &Guard::guarded
> {};

template <> struct Layout<LineCount> : Row<
    &LineCount::file,
    &LineCount::line,
    &LineCount::threads
> {};

template <> struct Layout<ThreadId> : Row<
    &ThreadId::block,
    &ThreadId::thread
> {};

template <> struct Layout<ElementRange> : Record<
    &ElementRange::buffer,
    &ElementRange::elements
> {};

template <> struct Layout<OrderCheck> : Record<
    &OrderCheck::verdict,
    &OrderCheck::reverse_differs,
    &OrderCheck::explanation,
    &OrderCheck::from_simulator,
    &OrderCheck::gpu_differs
> {};

template <> struct Layout<Argument> : Record<
    &Argument::text,
    &Argument::spec,
    &Argument::is_default,
    &Argument::value
> {};

template <> struct Layout<EngineUsed> : Record<
    &EngineUsed::kind,
    &EngineUsed::reason,
    &EngineUsed::where
> {};

template <> struct Layout<Related> : Record<
    &Related::where,
    &Related::label
> {};

template <> struct Layout<Launch> : Record<
    &Launch::kernel,
    &Launch::where,
    &Launch::grid,
    &Launch::block,
    &Launch::shared_bytes,
    &Launch::arguments,
    &Launch::refusal,
    &Launch::finished,
    &Launch::seconds,
    &Launch::kernel_seconds,
    &Launch::counts,
    &Launch::guards,
    &Launch::lines,
    &Launch::buffers,
    &Launch::colour_buffer,
    &Launch::colour_by_read,
    &Launch::order,
    &Launch::blocks,
    &Launch::patterns,
    &Launch::stories,
    &Launch::engine
> {};

template <> struct Layout<Finding> : Record<
    &Finding::kind,
    &Finding::severity,
    &Finding::where,
    &Finding::launch,
    &Finding::count,
    &Finding::message,
    &Finding::related,
    &Finding::threads,
    &Finding::elements,
    &Finding::from_simulator,
    &Finding::other_kind
> {};

template <> struct Layout<NamedValue> : Record<
    &NamedValue::name,
    &NamedValue::value
> {};

template <> struct Layout<SourceInput> : Record<
    &SourceInput::path,
    &SourceInput::text
> {};

template <> struct Layout<Sources> : Record<
    &Sources::files,
    &Sources::include_folders,
    &Sources::defines,
    &Sources::macro_changes,
    &Sources::included,
    &Sources::encoding
> {};

template <> struct Layout<Order> : Record<
    &Order::kind,
    &Order::seed,
    &Order::listed
> {};

template <> struct Layout<BareLaunch> : Record<
    &BareLaunch::kernel,
    &BareLaunch::grid,
    &BareLaunch::block,
    &BareLaunch::shared_bytes,
    &BareLaunch::arguments
> {};

template <> struct Layout<LaunchChange> : Record<
    &LaunchChange::launch,
    &LaunchChange::grid,
    &LaunchChange::block,
    &LaunchChange::scalars,
    &LaunchChange::block_order,
    &LaunchChange::guards_off,
    &LaunchChange::marked_guards,
    &LaunchChange::unmarked_guards,
    &LaunchChange::colour_buffer
> {};

template <> struct Layout<Focus> : Record<
    &Focus::launch,
    &Focus::block
> {};

template <> struct Layout<Limits> : Record<
    &Limits::seconds,
    &Limits::memory_bytes,
    &Limits::sandbox,
    &Limits::output_bytes
> {};

template <> struct Layout<Request> : Record<
    &Request::sources,
    &Request::device,
    &Request::device_number,
    &Request::block_order,
    &Request::thread_order,
    &Request::checks,
    &Request::engine,
    &Request::detail,
    &Request::bare,
    &Request::changes,
    &Request::focus,
    &Request::program_arguments,
    &Request::limits
> {};

template <> struct Layout<TimelineStep> : Record<
    &TimelineStep::kind,
    &TimelineStep::where,
    &TimelineStep::text,
    &TimelineStep::bytes,
    &TimelineStep::stream,
    &TimelineStep::launch,
    &TimelineStep::blocks_host,
    &TimelineStep::start,
    &TimelineStep::end
> {};

template <> struct Layout<Ending> : Record<
    &Ending::kind,
    &Ending::exit_status,
    &Ending::where,
    &Ending::message
> {};

template <> struct Layout<Trace> : Record<
    &Trace::request,
    &Trace::program,
    &Trace::device_name,
    &Trace::launches,
    &Trace::findings,
    &Trace::timeline,
    &Trace::notes,
    &Trace::output,
    &Trace::ending
> {};
// clang-format on

} // namespace gridlens
