// Device code that runs here, and that nvcc refuses or a GPU computes otherwise.
#pragma once

#include "sim/trace/program.h"

#include <optional>

namespace clang {
class ASTContext;
class Expr;
class VarDecl;
} // namespace clang

namespace gridlens::ir {

/// The caller gives a warning its place. Warnings with one explanation are one habit.
using Difference = std::optional<Diagnostic>;

/// For an expression in a function that is only for the device.
Difference difference_in_device_code(const clang::Expr& expression, const clang::ASTContext& context);
Difference difference_in_device_code(const clang::VarDecl& variable);
/// For an expression anywhere.
Difference difference_in_lambda(const clang::Expr& expression);

} // namespace gridlens::ir
