// The other ways in which a program finds the driver's functions.
#include "app/stand_in/channel.h"

#include <algorithm>
#include <dlfcn.h>
#include <utility>
#include <vector>

namespace gridlens::process {
namespace {

/// Bindings look up every function at the start, so each that we lack gets a stub that can name it when it is called.
constexpr std::size_t most_missing = 1024;
std::vector<std::string> missing_names;

template <std::size_t Number>
int missing() {
    return unsupported(missing_names[Number]);
}

template <std::size_t... Numbers>
constexpr std::array<int (*)(), most_missing> stubs_of(std::index_sequence<Numbers...>) {
    return {missing<Numbers>...};
}

void* stub_for(const char* name) {
    static constexpr auto stubs = stubs_of(std::make_index_sequence<most_missing>());
    const std::lock_guard lock(table_mutex());
    missing_names.reserve(most_missing);
    const auto number = static_cast<std::size_t>(std::ranges::find(missing_names, name) - missing_names.begin());
    if (number == most_missing) return nullptr;
    if (number == missing_names.size()) missing_names.emplace_back(name);
    return reinterpret_cast<void*>(stubs[number]);
}

} // namespace

DRIVER_CALL cuGetProcAddress(const char* name, void** function, int, std::uint64_t, int* status) {
    static void* const self = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    *function = dlsym(self, name);
    if (*function == nullptr) *function = stub_for(name);
    give(status, 0);
    return Success;
}

} // namespace gridlens::process
