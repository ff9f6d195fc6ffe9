// A shared library for the test of -l. It notes whether the sandbox was in place when it was loaded.
#include <sys/prctl.h>

int was_confined;

__attribute__((constructor)) static void note_confinement(void) {
    was_confined = prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) < 0; // The sandbox refuses the call.
}

int answer(void) {
    return 42;
}
