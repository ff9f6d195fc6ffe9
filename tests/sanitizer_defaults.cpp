// Linked into each program of a sanitized build.

// The usual status, 1, is one that tests expect of gridlens. LLVM's allocators poison memory in the headers that we
// compile, and its own libraries, which are not sanitized, never take the poison off. A compiling thread can end with
// a signal stack from malloc, which the sanitizer would try to unmap as its own.
extern "C" const char* __asan_default_options() {
    return "exitcode=99:allow_user_poisoning=0:use_sigaltstack=0";
}

extern "C" const char* __ubsan_default_options() {
    return "exitcode=99:print_stacktrace=1";
}

extern "C" const char* __lsan_default_options() {
    return "print_suppressions=0";
}

// fontconfig keeps its configuration through offsets, which the leak checker cannot follow.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libfontconfig\n";
}

// Mesa's driver is unloaded with its tables still allocated. Left in place, it still points to them.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}
