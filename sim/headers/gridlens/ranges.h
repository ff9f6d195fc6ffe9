// What the NVTX headers call to name a stretch of the timeline.
#pragma once

extern "C" {

// Each thread has a stack of ranges. Both give the range's depth from 0; a pop with none open gives -1.
int __cudaRangePush(const char* name);
int __cudaRangePop();
// These may overlap, and end on another thread.
unsigned long __cudaRangeStart(const char* name);
void __cudaRangeEnd(unsigned long range);

} // extern "C"
