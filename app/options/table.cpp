#include "app/options/table.h"

#include "app/options/marking_options.h"
#include "app/options/values.h"
#include "sim/describe/gpu_model.h"
#include "sim/describe/stated_shapes.h"
#include "sim/text/language.h"
#include "sim/text/strings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>
#include <tuple>

namespace gridlens::command {
namespace {

using Text = const std::string&;

std::size_t choose(Text text, std::initializer_list<std::string_view> choices) {
    return parse_choice(text, {choices.begin(), choices.size()});
}

std::uint32_t parse_u32(std::string_view text, std::uint32_t least,
                        std::uint32_t most = std::numeric_limits<std::uint32_t>::max()) {
    return static_cast<std::uint32_t>(parse_count(text, least, most));
}

/// A later value for the same name wins.
void set_named(std::vector<NamedValue>& values, Text text) {
    const NamedValue value = parse_named_value(text);
    std::erase_if(values, [&](const NamedValue& old) { return old.name == value.name; });
    values.push_back(value);
}

void set_device(Options& options, Text text) {
    std::tie(options.request.device, options.request.device_number) = parse_device(text);
}

void set_block_order(Options& options, Text text) {
    options.request.block_order = parse_order(text);
    options.order_given = true;
}

void set_thread_order(Options& options, Text text) {
    const std::string word = lower_case(trimmed(text));
    if (!word.starts_with("shuffle")) choose(text, {"forward", "reverse", "shuffle", "warp"});
    options.request.thread_order = word == "warp" ? Order{OrderKind::Warp} : parse_order(text);
    options.order_given = true;
}

void set_memory_limit(Options& options, Text text) {
    options.request.limits.memory_bytes = parse_size(text);
    if (options.request.limits.memory_bytes < (1U << 20)) {
        throw UsageError(fmt::format("'{}' is under a megabyte; give a unit, as in 512M", text));
    }
}

void set_size(Options& options, Text text) {
    std::tie(options.view.width, options.view.height) = parse_picture_size(text);
}

void set_gpu_model(Options& options, Text text) {
    options.request.gpu_model = lower_case(trimmed(text));
    if (!options.request.gpu_model.empty() && find_gpu_model(options.request.gpu_model) != nullptr) return;
    std::vector<std::string> known;
    for (const GpuModel& model : gpu_models()) known.push_back(fmt::format("{} (sm_{})", model.name, model.capability));
    throw UsageError(fmt::format("'{}' is not one of {}", text, fmt::join(known, ", ")));
}

void set_language(Options& options, Text text) {
    options.language = find_language(text).value_or("");
    if (!options.language.empty()) return;
    std::vector<std::string> known;
    for (const HumanLanguage& one : offered_languages()) known.push_back(fmt::format("{} ({})", one.code, one.name));
    throw UsageError(fmt::format("'{}' is not one of {}", text, fmt::join(known, ", ")));
}

OptionGroup running_options() {
    return {
        "Running",
        {{"device", "cpu|cuda[:N]", "the simulator (default) or a GPU", set_device,
          "A missing GPU is an error, never a fallback"},
         {"order", "ORDER", "of blocks: forward, reverse, shuffle[:SEED], parallel or 2,0,1", set_block_order,
          "For the simulator; a usage error with `cuda`. The default is `forward`, x fastest. Blocks left out of a "
          "list follow in forward order. `parallel` runs a large launch on every core, with `--checks bounds` or "
          "`none`; otherwise it is forward"},
         {"thread-order", "ORDER", "of a block's threads: forward, reverse, shuffle[:SEED], or warp (in step)",
          set_thread_order, "It holds between barriers"},
         {"replay", "FILE.gltrace", "run the blocks in the order that a saved run took",
          [](Options& o, Text v) { o.derived.replay_file = v; },
          "That is the order in which each launch's blocks started"},
         {"checks", "all|bounds|none", "what to check; none reports nothing",
          [](Options& o, Text v) { o.request.checks = static_cast<Checks>(choose(v, {"all", "bounds", "none"})); },
          "The default is `all`. `bounds` gives the picture and invalid accesses, and no order verdict. `none` records "
          "no threads"},
         {"against", "REFERENCE.cu", "run that too, and report where the results differ",
          [](Options& o, Text v) { o.reference_file = v; }, "See [exercises](exercises.md)"},
         {"tolerance", "SHARE", "by which a float may differ from the reference's, such as 1e-3",
          [](Options& o, Text v) { o.tolerance = parse_tolerance(v); },
          "The default is 1e-4 for `float`, 1e-9 for `double` and 1e-2 for `__half`. 0 asks for equal values"},
         {"engine", "auto|general|fast", "which engine of the simulator runs a launch",
          [](Options& o, Text v) { o.request.engine = static_cast<Engine>(choose(v, {"auto", "general", "fast"})); },
          "Values, findings and costs are the same. "
          "`fast` uses it wherever it may, and says why where it may not"},
         {"encoding", "NAME", "of source files that are not UTF-8, such as windows-1251",
          [](Options& o, Text v) { o.request.sources.encoding = parse_encoding(v); },
          "See [encodings](cuda-support.md#encodings)"},
         {"stdin", "", "read the first file's text from standard input",
          [](Options& o, Text) { o.source_from_input = true; },
          "The file need not exist: its name gives the language, the folder and the name in messages. The program "
          "then has no input"},
         {"I", "DIR", "look for included files here, as for a compiler",
          [](Options& o, Text v) { o.request.sources.include_folders.push_back(v); }},
         {"l", "NAME", "link host code with libNAME.so, as for a compiler",
          [](Options& o, Text v) { o.request.sources.libraries.push_back(v); },
          "It is loaded inside the sandbox. CUDA's own libraries and those of C and C++ need no `-l`"},
         {"L", "DIR", "look for libraries here first",
          [](Options& o, Text v) { o.request.sources.library_folders.push_back(v); }},
         {"D", "NAME[=VALUE]", "define a macro, as for a compiler",
          [](Options& o, Text v) { o.request.sources.defines.push_back(v); }}}};
}

OptionGroup cost_options() {
    return {"Why it is slow",
            {{"cost", "", "count sectors, bank conflicts and idle lanes, and draw them",
              [](Options& o, Text) { o.request.cost = o.view.cost = true; },
              "See [costs](costs.md). The window and the pictures show the cost view, unless `--colour` is given"},
             {"cost-line", "LINE", "the same, and draw this line, not the worst",
              [](Options& o, Text v) {
                  o.view.cost_line = parse_u32(v, 1);
                  o.request.cost = o.view.cost = true;
              }},
             {"gpu-model", "NAME", "the GPU that the simulator stands for, such as t4, a100 or sm_89", set_gpu_model,
              "It sets the device's properties and limits, occupancy and `__CUDA_ARCH__`. The default is `h100`"},
             {"registers", "N", "a thread's registers, for occupancy",
              [](Options& o, Text v) { o.request.registers = parse_u32(v, 1, most_registers); },
              "By default `ptxas` gives them where it is installed, and otherwise 32 are assumed"}}};
}

OptionGroup bare_kernel_options() {
    return {
        "A file with no main",
        {{"kernel", "NAME", "the kernel to launch", [](Options& o, Text v) { o.request.bare.kernel = trimmed(v); },
          "In a file with a `main`, it is launched in place of `main`"},
         {"grid", "X[,Y[,Z]]", "blocks", [](Options& o, Text v) { o.request.bare.grid = parse_dim3(v); }},
         {"block", "X[,Y[,Z]]", "threads in a block", [](Options& o, Text v) { o.request.bare.block = parse_dim3(v); }},
         {"shared", "BYTES", "dynamic shared memory",
          [](Options& o, Text v) { o.request.bare.shared_bytes = parse_size(v); }},
         {"arg", "NAME=VALUE", "a number; for a pointer 1,2,3 or zeros:N, ones:N, iota:N, random:N",
          [](Options& o, Text v) { set_named(o.request.bare.arguments, v); },
          "`iota:N` is 0, 1, ... A struct takes a number for each field"}}};
}

OptionGroup what_if_options() {
    return {
        "What if (the file stays as it is)",
        {{"launch", "N", "the launch to change and to draw, from 0",
          [](Options& o, Text v) { o.view.launch = parse_u32(v, 0); },
          "By default the first is changed, and that of the first error is drawn, else the first"},
         {"set-grid", "X[,Y[,Z]]", "give it another grid",
          [](Options& o, Text v) { change_of(o.request, 0).grid = parse_dim3(v); }},
         {"set-block", "X[,Y[,Z]]", "give it another block",
          [](Options& o, Text v) { change_of(o.request, 0).block = parse_dim3(v); }},
         {"set-arg", "NAME=NUMBER", "give it another scalar argument",
          [](Options& o, Text v) { set_named(change_of(o.request, 0).scalars, v); }},
         {"set-define", "NAME=VALUE", "give one of the file's own #defines another value",
          [](Options& o, Text v) { set_named(o.request.sources.macro_changes, v); }, "It holds in the whole program"},
         {"fit-grid", "", "give it just enough blocks for its data",
          [](Options& o, Text) { o.derived.fit_grid = true; }, "The program runs twice"},
         {"guard-off", "LINE", "let every thread past the guards on a line",
          [](Options& o, Text v) { o.derived.guard_lines_off.push_back(parse_u32(v, 1)); },
          "A loop's condition cannot be switched off. The program runs twice"}}};
}

OptionGroup output_options() {
    return {
        "Reports and pictures",
        {{"json", "FILE", "write the report", [](Options& o, Text v) { o.outputs.json = v; }},
         {"detail", "", "record every access, and report every thread",
          [](Options& o, Text) { o.request.detail = true; }, "The report then has every buffer too"},
         {"save", "FILE.gltrace", "write the trace", [](Options& o, Text v) { o.outputs.trace = v; },
          "It has the source inside; see [the format](trace-format.md)"},
         {"png", "FILE", "write the picture", [](Options& o, Text v) { o.outputs.png = v; },
          "It shows one launch, and needs EGL, such as Mesa's, but no display"},
         {"svg", "FILE", "write the picture as vectors", [](Options& o, Text v) { o.outputs.svg = v; },
          "It needs neither a display nor EGL"},
         {"gif", "FILE", "write the playback as an animation", [](Options& o, Text v) { o.outputs.gif = v; },
          "It needs EGL, but no display"},
         {"html", "FILE", "write one page that opens in any browser", [](Options& o, Text v) { o.outputs.html = v; },
          "It needs no server or network; see [the page](page.md)"},
         {"theme", "dark|light", "the colours",
          [](Options& o, Text v) { o.view.theme = choose(v, {"dark", "light"}) == 0 ? "dark" : "light"; },
          "The default is `dark`, for the window and for pictures"},
         {"language", "en|es|fr|zh", "of the window, the findings, the pictures and the page", set_language,
          "See [translations](translating.md)"},
         {"size", "WIDTH[xHEIGHT]", "in pixels; with no height, it follows the content", set_size,
          "It sizes the window or the picture"},
         {"by-warp", "", "play back warp by warp, not block by block", [](Options& o, Text) { o.view.by_warp = true; }},
         {"colour", "BY", fmt::format("threads by {}", fmt::join(colour_names(), ", ")),
          [](Options& o, Text v) { o.view.colour = colour_names()[parse_choice(v, colour_names())]; },
          "`count` is elements a thread"},
         {"buffer", "NAME", "colour threads by their element in this buffer",
          [](Options& o, Text v) { change_of(o.request, 0).colour_buffer = trimmed(v); }},
         {"shape", "NAME=SIDES", "draw a buffer in this shape, such as out=28x36, or as a strip",
          [](Options& o, Text v) {
              const NamedValue shape = parse_named_value(v);
              state_shape(o.request, shape.name, parse_sides(shape.value));
          },
          "The outermost side comes first, as in a declaration; `NAME=strip` takes a shape away"},
         {"quiet", "", "print findings and errors, but no summary", [](Options& o, Text) { o.quiet = true; }}}};
}

OptionGroup limit_options() {
    return {"Limits on the program",
            {{"timeout", "SECONDS", "stop it after this long",
              [](Options& o, Text v) { o.request.limits.seconds = parse_seconds(v); },
              "[Safety](safety.md) gives the default of each limit"},
             {"max-memory", "SIZE", "stop it above this much memory, such as 2G", set_memory_limit},
             {"max-output", "SIZE", "stop it once it has printed this much",
              [](Options& o, Text v) { o.request.limits.output_bytes = std::max<std::uint64_t>(parse_size(v), 1); },
              "A size is `512M`, `2G` and so on"},
             {"no-sandbox", "", "let it use the network, start programs and write anywhere",
              [](Options& o, Text) { o.request.limits.sandbox = false; }}}};
}

OptionGroup about_options() {
    return {"About",
            {{"help", "", "show this page", [](Options& o, Text) { o.command = Command::Help; }},
             {"h", "", "the same", [](Options& o, Text) { o.command = Command::Help; }},
             {"version", "", "show the version", [](Options& o, Text) { o.command = Command::Version; }}}};
}

} // namespace

const std::vector<OptionGroup>& option_groups() {
    static const std::vector<OptionGroup> groups{running_options(), bare_kernel_options(), what_if_options(),
                                                 cost_options(),    output_options(),      limit_options(),
                                                 about_options()};
    return groups;
}

} // namespace gridlens::command
