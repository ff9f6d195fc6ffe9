#include "app/worker/guest_program.h"

#include "app/guest/dialect_sink.h"
#include "app/guest/driver_server.h"
#include "app/guest/module_devices.h"
#include "app/protocol/protocol.h"
#include "app/worker/compiled_program.h"
#include "app/worker/guest_process.h"
#include "sim/compile/foreign/executable_lines.h"
#include "sim/compile/foreign/module_json.h"

#include <sstream>

namespace gridlens::process {
namespace {

class GuestProgram final : public Runnable, GuestCode {
public:
    GuestProgram(FileKind language, const Sources& sources)
        : language_(language), build_(build_guest(language, sources)) {
        std::vector<Diagnostic>& diagnostics = build_.translation.program.diagnostics;
        try {
            if (!build_.module) build_.module.emplace(GuestModule{{}, ir::ForeignCode({})});
            if (std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) == 0)
                add_module(*build_.module);
        } catch (const std::runtime_error& error) {
            diagnostics.push_back({Severity::Error, {}, error.what()});
        }
        build_.module.reset();
    }

    bool prepare(const Request& request) override {
        if (modules_.empty()) return false;
        const bool can_run = modules_.front()->prepare(request);
        adopt(*modules_.front(), 0);
        build_.translation.program.diagnostics = modules_.front()->program().diagnostics;
        return can_run;
    }

    const Program& program() const override { return build_.translation.program; }

    void start_processes(const Request& request, const std::string& scratch_folder) override {
        if (!program().has_main || request.bare != BareLaunch{}) return;
        guest_.emplace(build_, request, scratch_folder);
        send_message(TracePipe, MessageKind::GuestStarted, guest_->id);
    }

    int run(const Request& request, TraceSink& next, RunControl& control) override {
        DialectSink sink(language_, next);
        if (!guest_ && program().has_main && (request.bare.kernel.empty() || program().kernels.empty())) {
            sink.end(
                {.kind = EndKind::CouldNotStart,
                 .message = tr(
                     "This program makes its own launches. Leave out --kernel, --grid, --block, --shared and --arg.")});
        }
        if (!guest_) return modules_.front()->run(request, sink, control);

        devices_.add(modules_.front()->open_device(request, sink, control), program().kernels.size());
        sink.set_device_name(devices_.name());
        runtime_.emplace(program(), interface_, request, devices_, sink, control);
        runtime_->serve("Loading the program", [&] { runtime_->place_variables(); });
        runtime_->timeline.restart();
        serve_driver_calls(guest_->calls.get(), guest_->replies.get(), *runtime_, *this);
        const Ending ending = guest_->ending();
        runtime_->finish(/*notes_leaks=*/false);
        sink.end(ending);
    }

private:
    /// Instruments a module whose kernels and sites are numbered on from the program's.
    CompiledProgram& add_module(GuestModule& module) {
        ir::Translation translation{.program = program(), .file_numbers = build_.translation.file_numbers};
        translation.program.kernels.clear();
        translation.program.has_main = false;
        module.code.translate(module.description, program().kernels.size(), translation);
        for (const auto& places : module.code.argument_places()) places_.push_back(places);
        return *modules_.emplace_back(std::make_unique<CompiledProgram>(std::move(translation), [&](DeviceCode& code) {
            ir::state_shapes(module.description, module.code, code);
        }));
    }

    void adopt(const CompiledProgram& module, std::size_t earlier_kernels) {
        const auto take_new = [&](auto& ours, const auto& theirs) {
            ours.resize(earlier_kernels);
            ours.insert(ours.end(), theirs.begin() + std::min(earlier_kernels, theirs.size()), theirs.end());
        };
        Program& whole = build_.translation.program;
        if (earlier_kernels == 0) interface_ = module.device_module();
        take_new(interface_.kernels, module.device_module().kernels);
        take_new(whole.kernels, module.program().kernels);
        whole.sites = module.program().sites;
    }

    void load(std::string_view json) override {
        runtime::Runtime& runtime = *runtime_;
        const auto refuse = [&](Location where, const std::string& message) {
            send_message(TracePipe, MessageKind::ProgramGrew, program());
            runtime.abandon({.kind = EndKind::CouldNotStart, .where = where, .message = message});
        };
        try {
            ir::HandedModule handed = ir::read_handed_module(
                json, [&](const std::string& path) { return add_guest_file(build_.translation, path); });
            GuestModule module{std::move(handed.description), ir::ForeignCode(handed.modules)};
            CompiledProgram& compiled = add_module(module);
            if (!compiled.prepare(runtime.request)) {
                const auto& error =
                    *std::ranges::find(compiled.program().diagnostics, Severity::Error, &Diagnostic::severity);
                refuse(error.where, error.message + (error.explanation.empty() ? "" : ". " + error.explanation));
            }
            if (!compiled.device_module().variables.empty())
                refuse(runtime::Runtime::caller(), tr("This kernel has a global variable of its own, which gridlens "
                                                      "cannot give it. Pass an array instead."));
            adopt(compiled, program().kernels.size());
            devices_.add(compiled.open_device(runtime.request, runtime.sink, runtime.control),
                         program().kernels.size());
            send_message(TracePipe, MessageKind::ProgramGrew, program());
        } catch (const std::runtime_error& error) {
            refuse(runtime::Runtime::caller(), error.what());
        }
    }

    const std::vector<ir::ArgumentPlace>& argument_places(std::uint32_t kernel) const override {
        return places_.at(kernel);
    }

    Location locate(std::string_view place, bool is_text) override {
        const auto [known, is_new] = places_of_calls_.try_emplace(std::string(place));
        if (is_new) known->second = is_text ? named_line(known->first) : line_of_stack(place);
        return known->second;
    }

    Location named_line(const std::string& place) {
        std::istringstream words(place);
        Location where;
        std::string path;
        if (!std::getline(words >> where.line >> where.column >> std::ws, path)) return {};
        const std::size_t files = program().files.size();
        try {
            where.file = add_guest_file(build_.translation, path);
        } catch (const std::runtime_error&) {
            return {};
        }
        if (program().files.size() != files) send_message(TracePipe, MessageKind::ProgramGrew, program());
        return where;
    }

    Location line_of_stack(std::string_view place) {
        if (!lines_) lines_.emplace(build_.file);
        std::vector<std::uint64_t> returns(place.size() / sizeof(std::uint64_t));
        place.copy(reinterpret_cast<char*>(returns.data()), returns.size() * sizeof(std::uint64_t));
        return lines_->users_line(returns, build_.translation);
    }

    FileKind language_;
    GuestBuild build_;
    std::vector<std::unique_ptr<CompiledProgram>> modules_;
    std::vector<std::vector<ir::ArgumentPlace>> places_; ///< By kernel.
    DeviceModule interface_;

    // Of the run, which ends its process.
    std::optional<GuestProcess> guest_;
    ModuleDevices devices_;
    std::optional<runtime::Runtime> runtime_;
    std::optional<ir::ExecutableLines> lines_;
    std::map<std::string, Location> places_of_calls_;
};

} // namespace

std::unique_ptr<Runnable> make_guest_program(FileKind language, const Sources& sources) {
    return std::make_unique<GuestProgram>(language, sources);
}

} // namespace gridlens::process
