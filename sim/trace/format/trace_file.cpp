#include "sim/trace/format/trace_file.h"

#include "sim/os/descriptor.h"
#include "sim/os/replace_file.h"
#include "sim/text/words.h"
#include "sim/trace/format/validate.h"
#include "sim/trace/thread_role.h"

#include <zstd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fcntl.h>
#include <memory>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

namespace gridlens {
namespace {

constexpr std::uint64_t most_bytes = std::uint64_t{2} << 30;

struct Header {
    std::array<char, 12> magic{'\x89', 'G', 'L', 'T', 'R', 'A', 'C', 'E', '\r', '\n', '\x1a', '\n'};
    std::uint32_t version = format_version;
    std::uint64_t packed_size = 0, size = 0;
};
static_assert(sizeof(Header) == 32);

[[noreturn]] void refuse_copy(const std::string& problem) {
    throw TraceFileError(sentences({problem, tr("Copy it again from where it came, or record it again with --save.")}));
}

[[noreturn]] void refuse_cut(const std::string& name) {
    refuse_copy(tr("{} is cut short: its end is missing.", name));
}

[[noreturn]] void refuse_newer(const std::string& name) {
    throw TraceFileError(tr("{} was saved by a newer gridlens. Update gridlens to open it.", name));
}

[[noreturn]] void refuse_damaged(const std::string& name, const std::string& problem) {
    // TRANSLATORS: A file; a clause, such as "its header is impossible".
    refuse_copy(tr("{} is damaged: {}.", name, problem));
}

Header read_header(std::span<const std::uint8_t> start, std::uint64_t file_size, const std::string& name) {
    if (start.empty()) refuse_copy(tr("{} is empty.", name));
    Header header;
    std::memcpy(&header, start.data(), std::min(start.size(), sizeof header));
    if (header.magic != Header{}.magic) {
        throw TraceFileError(
            tr("{} is not a gridlens trace. Record one with: gridlens run FILE.cu --save FILE.gltrace", name));
    }
    if (start.size() < sizeof header) refuse_cut(name);
    if (header.version > format_version) refuse_newer(name);
    if (header.version == 0 || header.size > most_bytes || header.packed_size > ZSTD_compressBound(header.size)) {
        refuse_damaged(name, tr("its header is impossible"));
    }
    if (file_size - sizeof header < header.packed_size) refuse_cut(name);
    if (file_size - sizeof header > header.packed_size) refuse_damaged(name, tr("there is data after its end"));
    return header;
}

/// Grows with the real contents, so that a false size in the header costs no memory.
Bytes decompress(std::span<const std::uint8_t> packed, std::uint64_t size) {
    constexpr std::size_t flags_at = 4, has_checksum = 4; // RFC 8878's Frame_Header_Descriptor
    if (packed.size() <= flags_at || (packed[flags_at] & has_checksum) == 0) throw BadData(tr("it has no checksum"));
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!context) throw std::bad_alloc();
    Bytes bytes;
    ZSTD_inBuffer input{packed.data(), packed.size(), 0};
    ZSTD_outBuffer output{};
    for (std::size_t more = 1; more != 0;) {
        if (output.pos > size) throw BadData(tr("it holds more than its header says"));
        bytes.resize(std::min<std::uint64_t>(size + 1, std::max<std::uint64_t>(1 << 16, 2 * output.pos)));
        output = {bytes.data(), bytes.size(), output.pos};
        more = ZSTD_decompressStream(context.get(), &output, &input);
        const bool starved = more != 0 && input.pos == input.size && output.pos < output.size;
        if (ZSTD_isError(more) != 0 || starved) throw BadData(tr("its contents do not match their checksum"));
    }
    if (output.pos != size || input.pos != input.size) throw BadData(tr("its size is not what its header says"));
    bytes.resize(size);
    return bytes;
}

void read_into(int file, std::span<std::uint8_t> bytes, const std::string& name) {
    while (!bytes.empty()) {
        const ssize_t count = read(file, bytes.data(), bytes.size());
        if (count == 0) refuse_cut(name);
        if (count > 0) {
            bytes = bytes.subspan(count);
        } else if (errno != EINTR) {
            refuse_copy(tr("Cannot read {}: {}.", name, std::strerror(errno)));
        }
    }
}

} // namespace

Bytes pack_trace(const Trace& trace, const std::string& name) {
    const Bytes plain = encode_contents(trace);
    if (plain.size() > most_bytes) {
        throw TraceFileError(
            tr("Cannot save {}: the trace is over 2 GiB. Leave out --detail, or run a smaller launch.", name));
    }
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    Header header{.size = plain.size()};
    Bytes file(sizeof header + ZSTD_compressBound(plain.size()));
    header.packed_size = ZSTD_compress2(context.get(), file.data() + sizeof header, file.size() - sizeof header,
                                        plain.data(), plain.size());
    if (ZSTD_isError(header.packed_size) != 0) throw std::bad_alloc(); // The output always fits.
    std::memcpy(file.data(), &header, sizeof header);
    file.resize(sizeof header + header.packed_size);
    return file;
}

Trace unpack_trace(std::span<const std::uint8_t> file, const std::string& name) {
    const Header header = read_header(file, file.size(), name);
    try {
        Trace trace = decode_contents(header.version, decompress(file.subspan(sizeof header), header.size));
        validate(trace);
        for (Launch& launch : trace.launches) count_roles(launch);
        return trace;
    } catch (const BadData& error) {
        refuse_damaged(name, error.what());
    } catch (const std::bad_alloc&) {
        throw TraceFileError(tr("{} needs more memory than is free. Close other programs and try again.", name));
    }
}

void save_trace(const Trace& trace, const std::filesystem::path& path) {
    const std::string name = path.string();
    const Bytes bytes = pack_trace(trace, name);
    std::error_code missing;
    if (std::filesystem::exists(path, missing) && !std::filesystem::is_regular_file(path, missing)) {
        throw TraceFileError(tr("Cannot save {}: it is not a file. Give a name such as run.gltrace.", name));
    }
    try {
        replace_file(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    } catch (const std::system_error& error) {
        throw TraceFileError(tr("Cannot save {}: {}. Choose a folder that exists, can be written and has room.", name,
                                error.code().message()));
    }
}

Trace load_trace(const std::filesystem::path& path) {
    const std::string name = path.string();
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat facts{};
    if (!file || fstat(file.get(), &facts) != 0) {
        throw TraceFileError(tr("Cannot open {}: {}. Check the name and the folder.", name, std::strerror(errno)));
    }
    if (!S_ISREG(facts.st_mode)) {
        throw TraceFileError(tr("Cannot open {}: it is not a file. Give the name of a .gltrace file.", name));
    }
    // The header comes first, so that an enormous file of another kind is refused unread.
    Bytes bytes(std::min<std::size_t>(facts.st_size, sizeof(Header)));
    read_into(file.get(), bytes, name);
    read_header(bytes, facts.st_size, name);
    bytes.resize(facts.st_size);
    read_into(file.get(), std::span(bytes).subspan(sizeof(Header)), name);
    return unpack_trace(bytes, name);
}

} // namespace gridlens
