// What the NVTX headers call to name a stretch of the timeline.
#pragma once

#include <stddef.h>

extern "C" {

// Each thread has a stack of ranges. Both give the range's depth from 0; a pop with none open gives -1.
int __cudaRangePush(const char* name);
int __cudaRangePop();
// These may overlap, and end on another thread.
size_t __cudaRangeStart(const char* name);
void __cudaRangeEnd(size_t range);

} // extern "C"
