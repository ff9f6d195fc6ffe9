// The passes over the device module, in the order that prepare.cpp runs them, and the state that they share.
#pragma once

#include "sim/compile/instrument/prepare.h"
#include "sim/device/hooks.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace gridlens::ir {

/// nvcc aligns an array for the widest access to it, so `(float4*)floats` works, and courses rely on that.
inline constexpr llvm::Align widest_access = llvm::Align::Constant<16>();

struct Preparation {
    llvm::Module& module;
    Translation& translation;
    DeviceModule& interface;
    DevicePlan& plan;

    std::vector<llvm::Function*> kernels; ///< In the order of plan.kernels.
    /// Globals and local arrays.
    llvm::DenseMap<const llvm::Value*, std::uint32_t> origin_numbers{0};
    /// What the functions that stay out of line use; any kernel with calls may reach them.
    KernelPlan out_of_line;
    std::map<std::pair<Location, std::string>, std::uint32_t> comparison_sites;

    Program& program() const { return translation.program; }
    KernelPlan& plan_of(const llvm::Function& function);
    bool is_kernel(const llvm::Function& function) const;

    /// Empty unless the location is in one of the user's files.
    std::optional<Location> user_location(const llvm::DIFile* file, unsigned line, unsigned column) const;
    /// The innermost frame that is in one of the user's files, or null.
    const llvm::DILocation* user_frame(const llvm::DILocation* location) const;
    Location location_of(const llvm::Instruction& instruction) const;
    /// Sets the site's location and function from the instruction, unless it has them.
    std::uint32_t add_site(const llvm::Instruction& instruction, Site site);
};

void drop_assumptions(Preparation& preparation);
void translate_ptx(Preparation& preparation);
void describe_globals(Preparation& preparation);
void drop_unreachable_library_kernels(Preparation& preparation);
void wrap_kernels(Preparation& preparation);
void name_library_kernels(Preparation& preparation);
void mark_assignments(Preparation& preparation);
void inline_calls(Preparation& preparation);
void translate_exits(Preparation& preparation);
void mark_steps(Preparation& preparation);
void promote_variables(Preparation& preparation);
void fuse_multiply_adds(Preparation& preparation);
void instrument_functions(Preparation& preparation);
void mark_calls(Preparation& preparation);
void reduce_debug_information(Preparation& preparation);
void pass_context(Preparation& preparation);

} // namespace gridlens::ir
