// The driver's streams and events. Their handles are the runtime's own.
#include "app/stand_in/channel.h"

#include <bit>

namespace gridlens::process {

using Handle = std::uint64_t;

DRIVER_CALL cuCtxGetCurrent(std::uint64_t* context);

DRIVER_CALL cuStreamCreate(Handle* stream, unsigned flags) {
    return ask_for(stream, GuestOperation::CreateStream, {flags});
}
DRIVER_CALL cuStreamCreateWithPriority(Handle* stream, unsigned flags, int) {
    return cuStreamCreate(stream, flags);
}
DRIVER_CALL cuStreamDestroy(Handle stream) {
    return ask(GuestOperation::DestroyStream, {stream}).status;
}
DRIVER_CALL cuStreamSynchronize(Handle stream) {
    return ask(GuestOperation::AwaitStream, {stream}).status;
}
DRIVER_CALL cuStreamQuery(Handle stream) {
    return ask(GuestOperation::QueryStream, {stream}).status;
}
DRIVER_CALL cuStreamWaitEvent(Handle stream, Handle event, unsigned) {
    return ask(GuestOperation::FollowEvent, {stream, event}).status;
}
DRIVER_CALL cuStreamGetCtx(Handle, Handle* context) {
    return cuCtxGetCurrent(context);
}
DRIVER_CALL cuStreamIsCapturing(Handle, int* status) {
    return give(status, 0);
}
DRIVER_CALL cuStreamGetCaptureInfo(Handle, int* status, void*, void*, void*, void*) {
    return give(status, 0);
}

// The stream's earlier work is done already, so a callback's turn has come.
DRIVER_CALL cuLaunchHostFunc(Handle, void (*function)(void*), void* data) {
    function(data);
    return Success;
}

DRIVER_CALL cuStreamAddCallback(Handle stream, void (*function)(Handle, int, void*), void* data, unsigned) {
    function(stream, Success, data);
    return Success;
}

DRIVER_CALL cuEventCreate(Handle* event, unsigned flags) {
    return ask_for(event, GuestOperation::CreateEvent, {flags});
}
DRIVER_CALL cuEventDestroy(Handle event) {
    return ask(GuestOperation::DestroyEvent, {event}).status;
}
DRIVER_CALL cuEventRecord(Handle event, Handle stream) {
    return ask(GuestOperation::RecordEvent, {event, stream}).status;
}
DRIVER_CALL cuEventSynchronize(Handle event) {
    return ask(GuestOperation::AwaitEvent, {event}).status;
}
DRIVER_CALL cuEventQuery(Handle event) {
    return ask(GuestOperation::QueryEvent, {event}).status;
}

DRIVER_CALL cuEventElapsedTime(float* milliseconds, Handle start, Handle end) {
    std::uint32_t bits = 0;
    const int status = ask_for(&bits, GuestOperation::TimeOfEvents, {start, end});
    give(milliseconds, std::bit_cast<float>(bits));
    return status;
}

} // namespace gridlens::process
