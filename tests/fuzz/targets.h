// What the fuzzers call, and the test that replays their finds. Each takes any bytes and says whether they were
// accepted; it may refuse them, but must not crash, hang or throw.
#pragma once

#include <string_view>

namespace gridlens::testing {

/// A .gltrace file, or its contents uncompressed. What is accepted is then reported, told and drawn.
bool fuzz_trace(std::string_view input);
/// Command-line arguments, one a line; and the same text as a lesson.
bool fuzz_options(std::string_view input);
/// An --arg value, for a parameter of each type.
bool fuzz_arguments(std::string_view input);
/// The text of an asm statement with an operand of each type. What is accepted must become valid IR.
bool fuzz_ptx(std::string_view input);

} // namespace gridlens::testing
