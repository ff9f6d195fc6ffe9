#include "sim/trace/format/version1.h"

#include "sim/text/words.h"

#include <map>

namespace gridlens {

std::string_view version1_schema() {
    return "enum Scalar Opaque Bool I8 U8 I16 U16 I32 U32 I64 U64 F16 F32 F64 Pointer\n"
           "enum Severity Note Warning Error\n"
           "enum SiteKind Read Write Atomic Compare Assign Barrier WarpSync Fence Print Assert\n"
           "enum Space Global Constant Shared Local\n"
           "enum ThreadState Idle Worked Stopped Faulted NotRecorded\n"
           "enum Verdict Unchecked Independent Atomics Conflict\n"
           "enum FindingKind out-of-bounds invalid-pointer launch-refused grid-too-small race assert "
           "barrier-divergence uninitialized-read partial-copy api-error output-lost\n"
           "enum DeviceKind Cpu Cuda\n"
           "enum Checks All Bounds None\n"
           "enum OrderKind Forward Reverse Shuffle Listed Parallel\n"
           "enum Engine Automatic General Fast\n"
           "enum StepKind Allocate Free CopyToDevice CopyToHost CopyOnDevice Set Launch Wait HostPrint DevicePrint\n"
           "enum EndKind Running Finished CouldNotStart Crashed HitLimit Stopped\n"
           "counted Dim3 x=u32 y=u32 z=u32\n"
           "counted Field name=text offset=u32 scalar=Scalar\n"
           "counted ValueType name=text size=u32 fields=*Field\n"
           "counted SourceFile path=text text=text\n"
           "counted Location file=u32 line=u32 column=u32\n"
           "counted Diagnostic severity=Severity where=Location message=text explanation=text\n"
           "counted Macro name=text value=text where=Location\n"
           "counted Site kind=SiteKind where=Location function=text text=text name=text scalar=Scalar size=u32\n"
           "counted Parameter name=text is_pointer=bool is_written=bool type=ValueType\n"
           "counted Kernel name=text where=Location last_line=u32 parameters=*Parameter\n"
           "counted Program files=*SourceFile diagnostics=*Diagnostic macros=*Macro kernels=*Kernel sites=*Site "
           "has_main=bool\n"
           "row Range begin=u64 end=u64\n"
           "counted Buffer name=text space=Space type=ValueType length=u64 row_length=u64 allocation=u32 is_read=bool "
           "is_written=bool before=*u8 after=*u8 has_marks=bool written=*Range contested=*Range unset=*Range\n"
           "counted ThreadCounts worked=u64 stopped=u64 idle=u64 faulted=u64\n"
           "row Touch element=i64 buffer=u16 count=u16\n"
           "row ThreadCell write=Touch read=Touch state=ThreadState guarded=bool\n"
           "counted BlockPattern counts=ThreadCounts threads=*ThreadCell idle_share=*u8\n"
           "row BlockRecord write_base=i64 read_base=i64 pattern=u32 start_rank=u32 sm=i32\n"
           "row Event first=i64 second=u64 site=u32 buffer=u16 bits=u16\n"
           "counted BlockStory block=u64 events=*Event printed=*text lines_run=*u8 complete=bool\n"
           "counted Guard site=u32 is_guard=bool ends_loop=bool switched_off=bool stopped=u64 guarded=u64\n"
           "row LineCount file=u32 line=u32 threads=u64\n"
           "row ThreadId block=u64 thread=u32\n"
           "counted ElementRange buffer=u16 elements=Range\n"
           "counted OrderCheck verdict=Verdict reverse_differs=?u64 explanation=text from_simulator=bool "
           "gpu_differs=?u64\n"
           "counted Argument text=text spec=text is_default=bool value=*u8\n"
           "counted Launch kernel=u32 where=Location grid=Dim3 block=Dim3 shared_bytes=u64 arguments=*Argument "
           "refusal=text finished=bool seconds=f64 kernel_seconds=f64 counts=ThreadCounts guards=*Guard "
           "lines=*LineCount buffers=*Buffer colour_buffer=u16 colour_by_read=bool order=OrderCheck "
           "blocks=*BlockRecord patterns=*BlockPattern stories=*BlockStory\n"
           "row Related where=Location\n"
           "counted Finding kind=FindingKind severity=Severity where=Location launch=?u32 count=u64 message=text "
           "related=*Related threads=*ThreadId elements=*ElementRange from_simulator=bool\n"
           "counted NamedValue name=text value=text\n"
           "counted SourceInput path=text text=?text\n"
           "counted Sources files=*SourceInput include_folders=*text defines=*text macro_changes=*NamedValue "
           "included=*SourceInput\n"
           "counted Order kind=OrderKind seed=u64 listed=*u64\n"
           "counted BareLaunch kernel=text grid=?Dim3 block=?Dim3 shared_bytes=?u64 arguments=*NamedValue\n"
           "counted LaunchChange launch=u32 grid=?Dim3 block=?Dim3 scalars=*NamedValue block_order=?Order "
           "guards_off=*u32 marked_guards=*u32 unmarked_guards=*u32 colour_buffer=text\n"
           "counted Focus launch=u32 block=u64\n"
           "counted Limits seconds=f64 memory_bytes=u64 sandbox=bool output_bytes=u64\n"
           "counted Request sources=Sources device=DeviceKind device_number=u32 block_order=Order thread_order=Order "
           "checks=Checks engine=Engine detail=bool bare=BareLaunch changes=*LaunchChange focus=?Focus "
           "program_arguments=*text limits=Limits\n"
           "counted TimelineStep kind=StepKind where=Location text=text bytes=u64 stream=u32 launch=?u32 "
           "blocks_host=bool start=f64 end=f64\n"
           "counted Ending kind=EndKind exit_status=i32 where=Location message=text\n"
           "counted Trace request=Request program=Program device_name=text launches=*Launch findings=*Finding "
           "timeline=*TimelineStep notes=*text output=text ending=Ending\n";
}

void complete_version1(Trace& trace) {
    // Its related lines have no labels, so each is labelled by what else the trace knows of that place.
    std::map<Location, Related> known;
    for (const Launch& launch : trace.launches) known.emplace(launch.where, launched_here(launch.where));
    const std::string in_kernel = tr("in the kernel");
    for (const Site& site : trace.program.sites) known.emplace(site.where, Related{site.where, in_kernel});
    for (const TimelineStep& step : trace.timeline) {
        if (step.kind == StepKind::Allocate) known.emplace(step.where, allocated_here(step.where));
        if (step.kind == StepKind::Free) known.emplace(step.where, freed_here(step.where));
    }
    for (Finding& finding : trace.findings) {
        for (Related& related : finding.related) {
            const auto found = known.find(related.where);
            related.label = finding.kind == FindingKind::Race ? tr("the other access")
                            : found != known.end()            ? found->second.label
                                                              : tr("see also");
        }
    }
}

} // namespace gridlens
