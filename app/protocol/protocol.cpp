#include "app/protocol/protocol.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <sys/socket.h>
#include <unistd.h>

namespace gridlens::process {
namespace {

/// A sendmsg or recvmsg call's arguments, with room for a run's descriptors.
struct Parcel {
    Parcel(void* bytes, std::size_t size) : data{bytes, size} {}

    iovec data;
    alignas(cmsghdr) std::array<char, CMSG_SPACE(RunPipeCount * sizeof(int))> control{};
    msghdr header{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

ssize_t receive(int socket, void* to, std::size_t size, std::vector<Descriptor>& descriptors) {
    Parcel parcel(to, size);
    const ssize_t count = recvmsg(socket, &parcel.header, MSG_CMSG_CLOEXEC);
    const cmsghdr* rights = count > 0 ? CMSG_FIRSTHDR(&parcel.header) : nullptr;
    for (std::size_t at = 0; rights != nullptr && CMSG_LEN(at) < rights->cmsg_len; at += sizeof(int)) {
        int number = -1;
        std::memcpy(&number, CMSG_DATA(rights) + at, sizeof number);
        descriptors.emplace_back(number);
    }
    return count;
}

} // namespace

bool send_bytes(int to, MessageKind kind, Bytes& bytes, std::span<const int> descriptors) {
    const MessageHeader header{kind, bytes.size() - sizeof header};
    std::memcpy(bytes.data(), &header, sizeof header);
    if (descriptors.empty()) return write_all(to, bytes.data(), bytes.size());

    Parcel parcel(bytes.data(), 1);
    cmsghdr* rights = CMSG_FIRSTHDR(&parcel.header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(descriptors.size_bytes());
    std::memcpy(CMSG_DATA(rights), descriptors.data(), descriptors.size_bytes());
    return sendmsg(to, &parcel.header, MSG_NOSIGNAL) == 1 && write_all(to, bytes.data() + 1, bytes.size() - 1);
}

MessageReader::Fill MessageReader::fill(int from) {
    constexpr std::size_t spare = 1 << 16;
    if (begin_ != 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    buffer_.resize(std::max(buffer_.size(), std::max<std::size_t>(awaited(), end_) + spare));

    ssize_t count = is_socket_ ? receive(from, buffer_.data() + end_, buffer_.size() - end_, descriptors_) : -1;
    is_socket_ = is_socket_ && (count >= 0 || errno != ENOTSOCK);
    if (!is_socket_) count = read(from, buffer_.data() + end_, buffer_.size() - end_);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return Fill::Nothing;
    if (count <= 0) return Fill::Closed;
    end_ += count;
    return Fill::More;
}

std::uint64_t MessageReader::awaited() const {
    MessageHeader header{};
    if (end_ - begin_ >= sizeof header) std::memcpy(&header, buffer_.data() + begin_, sizeof header);
    return header.size;
}

std::optional<Message> MessageReader::next() {
    MessageHeader header{};
    if (end_ - begin_ < sizeof header || end_ - begin_ - sizeof header < awaited()) return std::nullopt;
    std::memcpy(&header, buffer_.data() + begin_, sizeof header);
    const Message message{header.kind, {buffer_.data() + begin_ + sizeof header, header.size}};
    begin_ += sizeof header + header.size;
    return message;
}

} // namespace gridlens::process
