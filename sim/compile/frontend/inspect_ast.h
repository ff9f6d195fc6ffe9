// Reads from Clang's syntax tree what its IR no longer shows.
#pragma once

#include "sim/compile/frontend/compile_unit.h"

namespace clang {
class Decl;
class SourceLocation;
class SourceManager;
} // namespace clang

namespace gridlens::ir {

/// Line 0 if the place is not in one of the user's files. A place inside a macro counts as where the macro was used.
Location user_location(clang::SourceLocation place, const clang::SourceManager& sources, const SourceStore& store);

/// Collects the comparisons and assignments of device code, and remarks on what Clang accepts in silence.
void inspect_declaration(const clang::Decl& declaration, const SourceStore& store, Observations& observations);

} // namespace gridlens::ir
