// What the compiler learnt of the user's source: its files, kernels and recorded sites.
#pragma once

#include "sim/trace/value_type.h"

namespace gridlens {

struct SourceFile {
    std::string path; ///< As the user gave it, or as it was included.
    std::string text; ///< UTF-8 with LF line ends, whatever the file's own form.
};

/// Lines and columns count from 1, columns in bytes of SourceFile::text. Line 0 means unknown.
struct Location {
    std::uint32_t file = 0, line = 0, column = 0;
    auto operator<=>(const Location&) const = default;
};

inline bool on_same_line(Location one, Location other) {
    return one.file == other.file && one.line == other.line;
}

enum class Severity : std::uint8_t { Note, Warning, Error };

struct Diagnostic {
    Severity severity = Severity::Error;
    Location where;
    std::string message;
    std::string explanation; ///< For a beginner: the rule behind the message and the next step. May be empty.
};

/// An object-like #define in the user's files.
struct Macro {
    std::string name, value;
    Location where;
};

enum class SiteKind : std::uint8_t {
    Read,
    Write,
    Atomic,
    Compare,
    Assign,
    Barrier,
    WarpSync,
    Fence,
    Print,
    Assert,
    Other
};

/// A place in device code where something is recorded.
struct Site {
    SiteKind kind = SiteKind::Read;
    Location where;                 ///< For a comparison, the start of `text`.
    std::string function;           ///< The user's function that holds it.
    std::string text;               ///< Compare: "i < n". Assign: the value's expression, empty for `i++` and the like.
    std::string name;               ///< Compare: the operator. Assign: the variable.
    Scalar scalar = Scalar::Opaque; ///< The type accessed, compared or assigned.
    std::uint32_t size = 0;         ///< Bytes accessed; 0 where that varies.
};

struct Parameter {
    std::string name;
    bool is_pointer = false;
    bool is_written = false; ///< The kernel's code stores through this pointer.
    ValueType type;          ///< For a pointer, the type that it points to.
};

struct Kernel {
    std::string name; ///< "reduce<128>"
    Location where;
    std::uint32_t last_line = 0;
    std::vector<Parameter> parameters;
    std::uint32_t static_shared_bytes = 0;
    std::uint32_t registers = 0; ///< A thread's, as ptxas gives them; 0 if it was not asked.
    std::string library; ///< "Thrust" or "CUB" for a library's own kernel, which has no line. Empty for the user's.
};

struct Program {
    std::vector<SourceFile> files; ///< The user's own, those on the command line first.
    std::vector<Diagnostic> diagnostics;
    std::vector<Macro> macros;
    std::vector<Kernel> kernels;
    std::vector<Site> sites;
    bool has_main = false;
    std::uint32_t capability = 0; ///< Compiled for: 86 for compute capability 8.6; 0 if not recorded.
};

} // namespace gridlens
