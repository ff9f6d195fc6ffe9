// Every function that gridlens looks up and fake_driver.cpp does not define. These do nothing, and succeed.
#include "cuda/driver.h"

#define SYMBOL_OF(function) #function
#define WEAK_FUNCTION(function)                                                                                        \
    [[gnu::weak]] int fake_##function() asm(SYMBOL_OF(function));                                                      \
    int fake_##function() {                                                                                            \
        return CUDA_SUCCESS;                                                                                           \
    }

GRIDLENS_DRIVER_FUNCTIONS(WEAK_FUNCTION)
#undef cuEventElapsedTime
WEAK_FUNCTION(cuEventElapsedTime)
