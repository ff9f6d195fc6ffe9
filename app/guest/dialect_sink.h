// Passes a guest's trace on in the words of its own language.
#pragma once

#include "app/languages/dialect.h"
#include "sim/device/trace_sink.h"

#include <cstdlib>
#include <map>

namespace gridlens::process {

class DialectSink final : public TraceSink {
public:
    DialectSink(FileKind language, TraceSink& next) : language_(language), next_(next) {}

    void set_device_name(std::string name) override { next_.set_device_name(std::move(name)); }
    void add_launch(Launch launch) override {
        respell(launch.refusal);
        respell(launch.order.explanation);
        respell(launch.engine.reason);
        next_.add_launch(std::move(launch));
    }
    void add_finding(Finding finding) override {
        respell(finding.message);
        next_.add_finding(std::move(finding));
    }
    void add_step(TimelineStep step) override {
        respell(step.text);
        next_.add_step(std::move(step));
    }
    void add_note(std::string note) override { next_.add_note(in_dialect(language_, note)); }
    void set_results(RunResults results) override { next_.set_results(std::move(results)); }
    [[noreturn]] void end(Ending ending) override {
        respell(ending.message);
        next_.end(std::move(ending));
        std::abort();
    }

private:
    /// A loop of launches repeats the same few texts.
    void respell(std::string& text) {
        const auto [known, is_new] = respelled_.try_emplace(text);
        if (is_new) known->second = in_dialect(language_, text);
        text = known->second;
    }

    FileKind language_;
    TraceSink& next_;
    std::map<std::string, std::string> respelled_;
};

} // namespace gridlens::process
