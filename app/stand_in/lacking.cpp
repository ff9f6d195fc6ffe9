// Functions of the driver that the stand-in lacks. A program that finds functions by their symbols may look for these
// before it knows whether it needs them.
#include "app/stand_in/channel.h"

// clang-format off
#define LACKING(name) DRIVER_CALL name() { return gridlens::process::unsupported(#name); }
LACKING(cuCtxEnablePeerAccess) LACKING(cuGraphAddChildGraphNode) LACKING(cuGraphAddEmptyNode)
LACKING(cuGraphAddKernelNode) LACKING(cuGraphAddMemcpyNode) LACKING(cuGraphAddMemsetNode)
LACKING(cuGraphCreate) LACKING(cuGraphDebugDotPrint) LACKING(cuGraphDestroy)
LACKING(cuGraphExecDestroy) LACKING(cuGraphInstantiate) LACKING(cuGraphInstantiateWithFlags)
LACKING(cuGraphInstantiateWithParams) LACKING(cuGraphKernelNodeSetAttribute) LACKING(cuGraphLaunch)
LACKING(cuMemAddressFree) LACKING(cuMemAddressReserve) LACKING(cuMemCreate)
LACKING(cuMemExportToShareableHandle) LACKING(cuMemGetAllocationGranularity) LACKING(cuMemGetHandleForAddressRange)
LACKING(cuMemMap) LACKING(cuMemRelease) LACKING(cuMemSetAccess)
LACKING(cuMemUnmap) LACKING(cuMemcpyBatchAsync) LACKING(cuMemcpyPeer)
LACKING(cuMemcpyPeerAsync) LACKING(cuModuleGetGlobal_v2) LACKING(cuMulticastAddDevice)
LACKING(cuMulticastBindMem) LACKING(cuMulticastCreate) LACKING(cuMulticastGetGranularity)
LACKING(cuMulticastUnbind) LACKING(cuStreamBeginCapture) LACKING(cuStreamEndCapture)
LACKING(cuStreamWaitValue64_v2) LACKING(cuTensorMapEncodeIm2col) LACKING(cuTensorMapEncodeTiled)
#undef LACKING
