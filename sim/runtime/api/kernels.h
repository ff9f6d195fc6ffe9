// The functions that Clang's code for a CUDA program calls: registration at start-up, and the second half of <<<>>>.
#pragma once

#include "sim/headers/cuda_runtime_api.h"

extern "C" {

void** __cudaRegisterFatBinary(void* binary);
void __cudaRegisterFatBinaryEnd(void** handle);
void __cudaUnregisterFatBinary(void** handle);
/// Clang gives these two further arguments, which are of no use here.
int __cudaRegisterFunction(void** handle, const void* host_stub, const char* symbol);
void __cudaRegisterVar(void** handle, void* host_address, const char* symbol);
int __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream);

} // extern "C"
