#include "sim/trace/format/codec.h"

#include "sim/text/words.h"
#include "sim/trace/format/stored_type.h"
#include "sim/trace/format/value_layout.h"
#include "sim/trace/format/version1.h"

#include <algorithm>

namespace gridlens {
namespace {

template <class T>
const Layout& own_layout() {
    static const Layout* const layout = [] {
        std::set<std::string> none;
        return new Layout(stored_type<T>(), &stored_type<T>(), none);
    }();
    return *layout;
}

Trace read_trace(std::string_view schema_source, std::span<const std::uint8_t> bytes) {
    const Schema schema(schema_source);
    std::set<std::string> unknown;
    Trace trace;
    Layout(schema.root(), &stored_type<Trace>(), unknown).read(bytes, &trace);
    std::erase_if(trace.timeline, [](const TimelineStep& step) { return step.kind == StepKind::Other; });
    if (!unknown.empty()) {
        trace.notes.push_back(tr("A newer gridlens saved this trace, and it may hold more than this one can show, such "
                                 "as {}. Update gridlens to see all of it.",
                                 *unknown.begin()));
    }
    return trace;
}

} // namespace

template <class T>
void encode(const T& value, Bytes& bytes) {
    own_layout<T>().write(&value, bytes);
}

template <class T>
T decode(std::span<const std::uint8_t> bytes) {
    T value{};
    own_layout<T>().read(bytes, &value);
    return value;
}

#define GRIDLENS_CODEC(T)                                                                                              \
    template void encode(const T&, Bytes&);                                                                            \
    template T decode<T>(std::span<const std::uint8_t>)
GRIDLENS_CODEC(Trace);
GRIDLENS_CODEC(Request);
GRIDLENS_CODEC(Program);
GRIDLENS_CODEC(Launch);
GRIDLENS_CODEC(Finding);
GRIDLENS_CODEC(TimelineStep);
GRIDLENS_CODEC(RunResults);
GRIDLENS_CODEC(Ending);
GRIDLENS_CODEC(std::string);
GRIDLENS_CODEC(std::vector<std::string>);

Bytes encode_contents(const Trace& trace) {
    const std::string schema = schema_text(stored_type<Trace>());
    Bytes contents(schema.begin(), schema.end());
    contents.push_back(0);
    encode(trace, contents);
    return contents;
}

Trace decode_contents(std::uint32_t version, std::span<const std::uint8_t> contents) {
    if (version == 1) {
        Trace trace = read_trace(version1_schema(), contents);
        complete_version1(trace);
        return trace;
    }
    const auto end = std::ranges::find(contents, 0);
    if (end == contents.end()) throw BadData("its list of types cannot be read");
    const auto length = static_cast<std::size_t>(end - contents.begin());
    return read_trace({reinterpret_cast<const char*>(contents.data()), length}, contents.subspan(length + 1));
}

} // namespace gridlens
