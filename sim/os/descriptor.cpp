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

} // namespace gridlens
