// Counts each stretch of the user's code that a thread enters: that gives threads per line, and divergence.
#include "sim/compile/instrument/passes.h"
#include "sim/compile/ir_tools.h"

#include <set>

namespace gridlens::ir {
using namespace llvm;

namespace {

using Line = std::pair<std::uint32_t, std::uint32_t>;

struct Step {
    std::set<Line> lines;
};

class StepMarker {
public:
    explicit StepMarker(Preparation& preparation) : preparation_(preparation) {
        for (const SourceFile& file : preparation.program().files) {
            StringRef(file.text).split(source_lines_.emplace_back(), '\n');
        }
    }

    void mark(Function& function, std::vector<Step>& steps) const {
        for (BasicBlock& block : function) {
            Step step = step_of(block);
            if (step.lines.empty()) continue;
            IRBuilder<> builder(&*block.getFirstNonPHIOrDbgOrAlloca());
            call_named(builder, hooks::step, builder.getVoidTy(), {builder.getInt32(steps.size())});
            steps.push_back(std::move(step));
        }
    }

private:
    /// Clang puts jumps on closing braces; those lines are not code.
    bool holds_code(Location where) const {
        const auto& lines = source_lines_[where.file];
        if (where.line > lines.size()) return false;
        StringRef text = lines[where.line - 1].split("//").first.trim(" \t{};");
        return !text.empty() && text != "else";
    }

    Step step_of(const BasicBlock& block) const {
        Step step;
        for (const Instruction& instruction : block) {
            const DILocation* own = instruction.getDebugLoc();
            if (own == nullptr || preparation_.user_frame(own) != own) continue;
            for (const DILocation* frame = own; frame != nullptr;
                 frame = preparation_.user_frame(frame->getInlinedAt())) {
                const Location where = *preparation_.user_location(frame->getFile(), frame->getLine(), 0);
                if (holds_code(where)) step.lines.insert({where.file, where.line});
            }
        }
        return step;
    }

    Preparation& preparation_;
    std::vector<SmallVector<StringRef, 0>> source_lines_;
};

void store(const std::vector<Step>& steps, KernelPlan& plan) {
    std::map<Line, std::uint32_t> numbers;
    for (const Step& step : steps) {
        for (const Line& line : step.lines) numbers[line] = 0;
    }
    for (auto& [line, number] : numbers) {
        number = static_cast<std::uint32_t>(plan.lines.size());
        plan.lines.push_back({line.first, line.second, 0});
    }
    for (const Step& step : steps) {
        StepPlan& stored = plan.steps.emplace_back();
        for (const Line& line : step.lines) stored.lines.push_back(numbers[line]);
    }
}

} // namespace

void mark_steps(Preparation& preparation) {
    const StepMarker marker(preparation);
    std::vector<Step> out_of_line;
    for (Function& function : preparation.module) {
        if (!preparation.is_kernel(function)) marker.mark(function, out_of_line);
    }
    for (Function* kernel : preparation.kernels) {
        KernelPlan& plan = preparation.plan_of(*kernel);
        std::vector<Step> steps = plan.has_calls ? out_of_line : std::vector<Step>{};
        marker.mark(*kernel, steps);
        store(steps, plan);
    }
}

} // namespace gridlens::ir
