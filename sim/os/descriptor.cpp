#include "sim/os/descriptor.h"

#include <cerrno>
#include <poll.h>
#include <unistd.h>

namespace gridlens {

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

bool write_all(int descriptor, const void* data, std::size_t size) {
    const auto* next = static_cast<const char*>(data);
    while (size != 0) {
        const ssize_t written = write(descriptor, next, size);
        if (written >= 0) {
            next += written;
            size -= written;
        } else if (errno == EAGAIN) {
            pollfd writable{descriptor, POLLOUT, 0};
            poll(&writable, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool read_all(int descriptor, void* data, std::size_t size) {
    for (auto* next = static_cast<char*>(data); size != 0;) {
        const ssize_t got = read(descriptor, next, size);
        if (got < 0 && errno == EINTR) continue;
        if (got <= 0) return false;
        next += got;
        size -= got;
    }
    return true;
}

} // namespace gridlens
