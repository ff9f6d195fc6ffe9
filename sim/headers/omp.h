// OpenMP's clock, which course code uses to time itself. OpenMP's threads are not supported.
#pragma once

#include <time.h>

static inline double omp_get_wtime(void) {
    struct timespec __now;
    clock_gettime(CLOCK_MONOTONIC, &__now);
    return __now.tv_sec + __now.tv_nsec * 1e-9;
}

static inline double omp_get_wtick(void) {
    return 1e-9;
}
