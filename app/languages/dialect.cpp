#include "app/languages/dialect.h"

#include "sim/text/strings.h"

#include <regex>
#include <vector>

namespace gridlens::process {
namespace {

struct Respelling {
    std::regex cuda;
    const char *numba, *mojo;
};

/// Only code is matched, so these hold in a translated message too.
const std::vector<Respelling>& respellings() {
    using Pattern = std::regex;
    static const std::vector<Respelling> all{
        {Pattern(R"(__syncthreads\b)"), "cuda.syncthreads", "barrier"},
        {Pattern(R"(__syncwarp\b)"), "cuda.syncwarp", "syncwarp"},
        {Pattern(R"(__shfl_down_sync\b)"), "cuda.shfl_down_sync", "shuffle_down"},
        {Pattern(R"(__ballot_sync\b)"), "cuda.ballot_sync", "vote"},
        {Pattern(R"(\batomicAdd\b)"), "cuda.atomic.add", "Atomic.fetch_add"},
        {Pattern(R"(\bcudaDeviceSynchronize\b)"), "cuda.synchronize", "ctx.synchronize"},
        {Pattern(R"(\bcudaStreamSynchronize\b(\(\w*\))?)"), "stream.synchronize()", "stream.synchronize()"},
        {Pattern(R"(\bcudaEventSynchronize\b(\(\w*\))?)"), "event.synchronize()", "event.synchronize()"},
        {Pattern(R"((^|[^.])\b(block|thread)Idx\b)"), "$1cuda.$2Idx", "$1$2_idx"},
        {Pattern(R"((^|[^.])\b(block|grid)Dim\b)"), "$1cuda.$2Dim", "$1$2_dim"},
        {Pattern(R"(\bprintf\b)"), "print", "print"},
        {Pattern(R"(\bif \(((?:[^()]|\([^()]*\))*)\))"), "if $1", "if $1"},
        {Pattern(" && "), " and ", " and "},
        {Pattern(R"( \|\| )"), " or ", " or "},
        {Pattern(R"((\([^()]+ \+ \d+\)) / (\d+))"), "$1 // $2", "$1 // $2"},
        {Pattern(R"(<<<([^<>,]+), ([^<>,]+)>>>)"), "[$1, $2]", "grid_dim=$1, block_dim=$2"},
        {Pattern(R"((\d)\]\[(-?\d))"), "$1, $2", "$1, $2"},
    };
    return all;
}

/// "cudaMemcpyAsync" is "memcpy async".
std::string without_call_names(std::string text) {
    static const std::regex call(R"(\bcuda(?!Error)([A-Z]\w*))"), inner_capital("([a-z])([A-Z])");
    for (std::smatch found; std::regex_search(text, found, call);) {
        text.replace(found.position(), found.length(),
                     lower_case(std::regex_replace(found.str(1), inner_capital, "$1 $2")));
    }
    return text;
}

} // namespace

std::string in_dialect(FileKind language, const std::string& message) {
    static const std::regex only_in_cpp(R"(\bcuda[A-Z]|\bsizeof\b|<<<|\b__[a-z]\w*|\batomic[A-Z]|#define|\bmalloc\b)");
    std::string respelled = message, kept;
    for (const Respelling& row : respellings())
        respelled = std::regex_replace(respelled, row.cuda, language == FileKind::Mojo ? row.mojo : row.numba);
    for (std::size_t start = 0, end = 0; start < respelled.size(); start = end) {
        end = std::min(respelled.find(". ", start), respelled.size() - 1) + 1;
        const std::string sentence = respelled.substr(start, end - start);
        if (start == 0) {
            kept = without_call_names(sentence);
        } else if (!std::regex_search(sentence, only_in_cpp)) {
            kept += sentence;
        }
    }
    return kept;
}

} // namespace gridlens::process
