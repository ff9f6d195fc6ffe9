#include "sim/compile/foreign/dialects.h"

#include <fmt/core.h>

namespace gridlens::ir {
namespace {

std::string definition(std::string_view result, std::string_view name, std::string_view parameters,
                       std::string_view body) {
    return fmt::format("define linkonce_odr {0} @__nv_{1}({2}) {{\n{3}\nret {0} %r\n}}\n", result, name, parameters,
                       body);
}

/// `type` is float or double, and `f` ends the names of the functions for it.
std::string floating_functions(const std::string& type, const std::string& f) {
    std::string text;
    const auto intrinsic = [&](std::string_view name, std::string_view operation, int count) {
        std::string parameters = type + " %x";
        for (int more = 1; more < count; ++more) parameters += fmt::format(", {} %x{}", type, more);
        text += definition(type, std::string(name) + f, parameters,
                           fmt::format("%r = call {} @llvm.{}({})", type, operation, parameters));
    };
    for (const char* name : {"sqrt", "fabs", "floor", "ceil", "trunc", "rint", "nearbyint", "round"})
        intrinsic(name, name, 1);
    intrinsic("fmin", "minnum", 2);
    intrinsic("fmax", "maxnum", 2);
    intrinsic("copysign", "copysign", 2);
    intrinsic("fma", "fma", 3);

    const auto test = [&](const std::string& name, std::string_view predicate) {
        text += definition("i32", name, type + " %x",
                           fmt::format("%a = call {0} @llvm.fabs({0} %x)\n%t = fcmp {1} {0} %a, 0x7FF0000000000000\n"
                                       "%r = zext i1 %t to i32",
                                       type, predicate));
    };
    test(f.empty() ? "isnand" : "isnanf", "uno");
    test(f.empty() ? "isinfd" : "isinff", "oeq");
    test(f.empty() ? "isfinited" : "finitef", "one");
    text += definition("i64", "llrint" + f, type + " %x",
                       fmt::format("%n = call {0} @llvm.rint({0} %x)\n%r = fptosi {0} %n to i64", type));
    text += definition(type, "modf" + f, type + " %x, ptr %whole",
                       fmt::format(R"(
        %n = call {0} @llvm.trunc({0} %x)
        store {0} %n, ptr %whole
        %is_whole = fcmp oeq {0} %x, %n
        %rest = fsub {0} %x, %n
        %part = select i1 %is_whole, {0} 0.0, {0} %rest
        %r = call {0} @llvm.copysign({0} %part, {0} %x))",
                                   type));
    // By squaring.
    text += definition(type, "powi" + f, type + " %x, i32 %n",
                       fmt::format(R"(
        start:
        %count = call i32 @llvm.abs(i32 %n, i1 false)
        br label %loop
        loop:
        %bits = phi i32 [%count, %start], [%rest, %loop]
        %square = phi {0} [%x, %start], [%next_square, %loop]
        %product = phi {0} [1.0, %start], [%next_product, %loop]
        %is_odd = trunc i32 %bits to i1
        %times = fmul {0} %product, %square
        %next_product = select i1 %is_odd, {0} %times, {0} %product
        %next_square = fmul {0} %square, %square
        %rest = lshr i32 %bits, 1
        %more = icmp ne i32 %rest, 0
        br i1 %more, label %loop, label %done
        done:
        %is_negative = icmp slt i32 %n, 0
        %inverse = fdiv {0} 1.0, %next_product
        %r = select i1 %is_negative, {0} %inverse, {0} %next_product)",
                                   type));
    return text;
}

std::string integer_functions(const std::string& type, const std::string& ll) {
    return definition(type, "brev" + ll, type + " %x", fmt::format("%r = call {0} @llvm.bitreverse({0} %x)", type)) +
           definition("i32", "ffs" + ll, type + " %x",
                      fmt::format(R"(
               %zeros = call {0} @llvm.cttz({0} %x, i1 false)
               %narrow = {1} {0} %zeros to i32
               %place = add i32 %narrow, 1
               %is_zero = icmp eq {0} %x, 0
               %r = select i1 %is_zero, i32 0, i32 %place)",
                                  type, ll.empty() ? "bitcast" : "trunc"));
}

} // namespace

std::string exact_maths() {
    return floating_functions("double", "") + floating_functions("float", "f") + integer_functions("i32", "") +
           integer_functions("i64", "ll");
}

} // namespace gridlens::ir
