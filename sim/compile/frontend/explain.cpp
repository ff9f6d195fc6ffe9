#include "sim/compile/frontend/explain.h"

#include "sim/compile/frontend/child_launches.h"
#include "sim/compile/frontend/code_scanner.h"
#include "sim/compile/frontend/lookalikes.h"
#include "sim/compile/frontend/unsupported.h"
#include "sim/text/words.h"

#include <algorithm>
#include <set>

namespace gridlens::ir {
namespace {

constexpr std::size_t most_errors = 8, most_warnings = 5;

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

bool mentions(const CompilerMessage& message, std::string_view part) {
    return contains(message.message, part) || std::any_of(message.notes.begin(), message.notes.end(),
                                                          [&](auto& note) { return contains(note.message, part); });
}

std::string_view first_quoted(std::string_view text) {
    const std::size_t start = text.find('\'') + 1;
    return start == 0 ? "" : text.substr(start, text.find('\'', start) - start);
}

bool is_error(const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::Error;
}

/// An empty loop is how a thread waits for a lock.
bool is_worth_a_warning(const Diagnostic& diagnostic) {
    return diagnostic.where.line != 0 && diagnostic.message != "while loop has empty body";
}

/// Applies to a message that has both parts, in itself or in its notes.
struct Rule {
    std::string_view part, other_part;
    const char* explanation;
};

constexpr const char* device_calls_host = tr_later(
    "A kernel runs on the GPU, so it cannot call a host function. If the function is yours, mark it __device__, or "
    "__host__ __device__ if main calls it too. Of the C and C++ libraries, kernels have only printf, assert, malloc, "
    "free, memcpy, memset and the maths functions.");
constexpr const char* host_calls_device =
    tr_later("A __device__ function runs on the GPU, so host code cannot call it. Call it from a kernel, or mark it "
             "__host__ __device__. If the caller is meant to be a kernel, mark that __global__.");

constexpr const char* position_is_vector =
    tr_later("threadIdx, blockIdx, blockDim and gridDim each hold three numbers. Pick one: threadIdx.x.");
constexpr const char* no_containers = tr_later(
    "A kernel cannot call a host function, and those of std::vector all are. Copy the vector's data() to memory from "
    "cudaMalloc, and pass the kernel that pointer and the length.");

constexpr Rule rules[] = {
    {"must have void return type", "",
     tr_later("A kernel returns void: its many threads have no one value to return. Pass it a pointer from cudaMalloc, "
              "and let each thread write its result there.")},
    {"does not support va_arg", "",
     tr_later(
         "A kernel or __device__ function takes a fixed list of arguments, never `...`. Pass a pointer and a count in "
         "their place.")},
    {"not configured", "call to global function",
     tr_later("A kernel is called with <<<blocks, threads>>> between its name and its arguments, as in add<<<4, "
              "256>>>(a, b), to say how many threads run it.")},
    {"kernel call to non-global function", "",
     tr_later("Only a kernel can be launched with <<<>>>. Put __global__ before the function's `void`.")},
    {"reference to __host__ variable 'cout'", "",
     tr_later("Kernels have no std::cout. Use printf, which works on the GPU.")},
    {"invalid operands to binary expression ('void (", "",
     tr_later(
         "If this is a launch, it needs three angle brackets on each side: name<<<blocks, threads>>>(arguments).")},
    {"cannot overload", "__global__ function",
     tr_later("Every declaration of a kernel needs __global__, its definition too.")},
    {" __global__ function from __", "",
     tr_later("A kernel is started from the host, with <<<>>>. To call this function from another kernel, mark it "
              "__device__.")},
    {"non-scalar arg to printf", "",
     tr_later("printf cannot print a struct. Print its members: threadIdx.x, not threadIdx.")},
    {"invalid operands to binary expression", "'const uint3'", position_is_vector},
    {"invalid operands to binary expression", "'const dim3'", position_is_vector},
    {"no viable conversion from 'const uint3'", "", position_is_vector},
    {"no viable conversion from 'const dim3' to 'int'", "", position_is_vector},
    {" has empty body", "",
     tr_later("The semicolon after the parenthesis ends the statement, so what follows always runs, once. Remove it.")},
    {"is uninitialized when used", "",
     tr_later("A local variable holds leftovers until it is set. Give it a value where it is declared.")},
    {"left operand of comma operator has no effect", "",
     tr_later("In C++, (4, 8) is just 8. For a size in two dimensions, write dim3(4, 8).")},
    {"format specifies type", " *' but the argument has type '",
     tr_later("The format and the argument must agree. scanf needs each variable's address: scanf(\"%d\", &n).")},
    {"call to __host__ function from __", "std::vector", no_containers},
    {"call to __host__ function from __", "'vector<", no_containers},
    {"call to __host__ function from __", "call to 'rand'",
     tr_later(
         "A kernel cannot call a host function such as rand. Make the random numbers in main, and copy them over.")},
    {"reference to __host__ variable", "",
     tr_later("This variable is in the host's memory, which a kernel cannot see. Pass its value as an argument, or "
              "declare it __device__, __constant__ or __managed__.")},
    {"call to __host__ function from __", "", device_calls_host},
    {"reference to __host__ function", "", device_calls_host},

    {"call to __device__ function from __host__ function", "", host_calls_device},
    {"reference to __device__ function", "", host_calls_device},
    {"initialization is not supported for __shared__", "",
     tr_later("A __shared__ variable starts with no value. Let one thread assign it, then call __syncthreads(). If a "
              "constructor sets it, declare it by itself.")},
    {"cannot use variable-length arrays", "",
     tr_later("The size of an array in a kernel must be a constant. For shared memory sized at run time, declare "
              "`extern __shared__ float name[];` and give the bytes as the third value in <<<>>>.")},
    {"variable length array declaration cannot have 'static' storage", "",
     tr_later(
         "The size of a __shared__ or static array must be a constant. For shared memory sized at run time, declare "
         "`extern __shared__ float name[];` and give the bytes as the third value in <<<>>>.")},
    {"__shared__ local variables not allowed", "",
     tr_later("Shared memory belongs to a block, so declare it inside a kernel.")},
    {"cannot use 'throw'", "",
     tr_later("Device code has no exceptions. Use assert, or write an error code to memory.")},
    {"cannot use 'try'", "", tr_later("Device code has no exceptions. Use assert, or write an error code to memory.")},
    {"must be a free function or static member", "",
     tr_later("A kernel has no `this`. Move it out of the class, and pass it what it needs.")},
    {"execution configuration arguments", "",
     tr_later("A launch needs <<<blocks, threads>>>, and may add shared bytes and a stream.")},
    {"'_global_'", "", tr_later("CUDA's keywords have two underscores on each side: __global__.")},
    {"'_device_'", "", tr_later("CUDA's keywords have two underscores on each side: __device__.")},
    {"'_shared_'", "", tr_later("CUDA's keywords have two underscores on each side: __shared__.")},
    {"' file not found", "",
     tr_later("Check its name, capitals included. If it is in another folder, name that folder with -I.")},
};

Diagnostic explained(const CompilerMessage& message) {
    Diagnostic result = message;
    for (const Rule& rule : rules)
        if (result.explanation.empty() && mentions(message, rule.part) && mentions(message, rule.other_part))
            result.explanation = tr(rule.explanation);
    if (!message.message.starts_with("no matching")) return result;
    // The reason is in the notes, one for each candidate.
    const auto is_reason = [&](const Diagnostic& note) {
        return contains(note.message, result.explanation.empty() ? "not viable: " : "not viable: call to __");
    };
    const auto reason = std::find_if(message.notes.begin(), message.notes.end(), is_reason);
    const bool is_only_reason = std::count_if(message.notes.begin(), message.notes.end(), is_reason) == 1;
    if (reason != message.notes.end() && (is_only_reason || !result.explanation.empty()))
        result.message += reason->message.substr(reason->message.find(": "));
    return result;
}

std::optional<Remark> remark_on_unsupported(const CompilerMessage& message, std::string_view line) {
    const std::string_view text = message.message, name = first_quoted(text);
    if (contains(text, "' file not found")) return remark_on_missing_header(name);
    const bool is_child_launch =
        launches_from_device(message) || name.starts_with("__gridlens_child") ||
        (text.starts_with("reference to __global__ function") && !contains(text, "in __host__ function"));
    if (is_child_launch && contains(line, "<<")) {
        return Remark{tr("gridlens cannot make this launch from a kernel"),
                      tr("Check its arguments. Write out template arguments and default ones, give the kernel a name "
                         "that is not overloaded, and keep the launch out of macros and __host__ functions.")};
    }
    if (name == "cudaDeviceSynchronize" && mentions(message, "__host__ function")) {
        return Remark{
            tr("a kernel cannot wait for its children: CUDA 12 removed cudaDeviceSynchronize from device code"),
            tr("Move what follows it into a kernel of its own, and launch that in the stream "
               "cudaStreamTailLaunch.")};
    }
    for (const char* start :
         {"use of undeclared", "unknown type name", "no template named", "no member named", "no type named"})
        if (text.starts_with(start)) return remark_on_unknown_name(name);
    return std::nullopt;
}

class Explainer {
public:
    Explainer(const std::vector<CompilerMessage>& messages, const std::vector<SourceFile>& files)
        : messages_(messages), has_errors_(std::any_of(messages.begin(), messages.end(), is_error)) {
        for (const SourceFile& file : files) {
            const std::string code = code_only(file.text);
            std::vector<std::string>& lines = code_.emplace_back();
            for (std::size_t start = 0; start <= code.size(); start += lines.back().size() + 1)
                lines.push_back(code.substr(start, code.find('\n', start) - start));
        }
    }

    /// Each of the first three kinds of mistake sets off other errors, which go unreported.
    std::vector<Diagnostic> explain() const {
        for (const auto cause :
             {&Explainer::lookalike_characters, &Explainer::code_on_include_lines, &Explainer::unsupported_features})
            if (std::vector<Diagnostic> found = (this->*cause)(); !found.empty()) return shortened(found);
        std::vector<Diagnostic> all;
        for (const CompilerMessage& message : messages_)
            if (has_errors_ ? is_error(message) && !follows_from_another(message) : is_worth_a_warning(message))
                all.push_back(explained(message));
        return shortened(all);
    }

private:
    std::string_view line_at(Location where) const {
        const bool exists = where.file < code_.size() && where.line - 1 < code_[where.file].size();
        return exists ? std::string_view(code_[where.file][where.line - 1]) : "";
    }

    /// Clang drops the __global__ of a kernel that returns a value, and then objects to its launch.
    bool follows_from_another(const CompilerMessage& message) const {
        return message.message.starts_with("kernel call to non-global") &&
               std::any_of(messages_.begin(), messages_.end(),
                           [](auto& other) { return contains(other.message, "must have void return type"); });
    }

    /// Only where the compiler stumbled, because `#if 0` may hold anything. It stumbles on a macro at its uses.
    std::vector<Diagnostic> lookalike_characters() const {
        std::vector<Diagnostic> found;
        if (!has_errors_) return found;
        for (const CompilerMessage& message : messages_) {
            std::vector<Location> places = {message.where};
            for (const Diagnostic& note : message.notes) places.push_back(note.where);
            for (const Location& where : places)
                if (auto lookalike = find_lookalike(line_at(where), where)) found.push_back(*lookalike);
        }
        for (Location where; where.file < code_.size(); ++where.file)
            for (where.line = 1; where.line <= code_[where.file].size(); ++where.line)
                if (parse_directive(line_at(where)).name == "define")
                    if (auto lookalike = find_lookalike(line_at(where), where)) found.push_back(*lookalike);
        return found;
    }

    std::vector<Diagnostic> code_on_include_lines() const {
        std::vector<Diagnostic> found;
        for (const CompilerMessage& message : messages_) {
            if (!message.message.starts_with("extra tokens at end of #include")) continue;
            const std::string_view line = line_at(message.where);
            const std::string_view extra =
                trimmed(line.substr(std::min<std::size_t>(message.where.column - 1, line.size())));
            if (contains(extra, "(") || (has_errors_ && extra != ";"))
                found.push_back(
                    {Severity::Error, message.where, tr("there is code on the same line as this #include"),
                     tr("The compiler ignores whatever follows the header's name. The line breaks were probably "
                        "lost in pasting: start a new line after each #include.")});
        }
        return found;
    }

    std::vector<Diagnostic> unsupported_features() const {
        std::vector<Diagnostic> found;
        std::set<std::string> named;
        for (const CompilerMessage& message : messages_) {
            const auto remark =
                is_error(message) ? remark_on_unsupported(message, line_at(message.where)) : std::nullopt;
            if (remark && named.insert(remark->message).second)
                found.push_back({Severity::Error, message.where, remark->message, remark->explanation});
        }
        return found;
    }

    /// Keeps the first error or warning of each line, and the first use of each older name. Headers come before the
    /// files that include them, and each file's lines are in order, whichever side found them.
    static std::vector<Diagnostic> shortened(const std::vector<Diagnostic>& all) {
        std::multimap<std::pair<std::size_t, std::uint32_t>, const Diagnostic*> ordered;
        std::map<std::uint32_t, std::size_t> file_ranks;
        for (const Diagnostic& one : all)
            ordered.insert(
                {{file_ranks.emplace(one.where.file, file_ranks.size()).first->second, one.where.line}, &one});

        std::vector<Diagnostic> kept;
        std::set<Location> lines;
        std::set<std::string> notes;
        for (const auto& [place, diagnostic] : ordered) {
            const Diagnostic& one = *diagnostic;
            const bool has_room = lines.size() < (is_error(one) ? most_errors : most_warnings);
            if (one.severity == Severity::Note ? notes.insert(one.message).second
                                               : has_room && !one.message.starts_with("too many errors") &&
                                                     lines.insert({one.where.file, one.where.line}).second)
                kept.push_back(one);
        }
        return kept;
    }

    const std::vector<CompilerMessage>& messages_;
    const bool has_errors_;
    std::vector<std::vector<std::string>> code_; ///< By file and line.
};

} // namespace

std::vector<Diagnostic> explain_messages(const std::vector<CompilerMessage>& messages,
                                         const std::vector<SourceFile>& files) {
    return messages.empty() ? std::vector<Diagnostic>() : Explainer(messages, files).explain();
}

} // namespace gridlens::ir
