// The launch on view as the user wants it, which may be a run ahead of its trace.
#pragma once

#include "app/session/session.h"
#include "sim/describe/fit.h"

namespace gridlens::view {

/// The session must have a launch on view.
class AskedLaunch {
public:
    /// While `keeps_fit`, a grid that fits the data follows the block and the arguments.
    AskedLaunch(const Session& session, bool keeps_fit) : shown_(session), keeps_fit_(keeps_fit) {}

    Dim3 grid() const;
    Dim3 block() const;
    /// A scalar's value, or a bare kernel's buffer as `--arg` spells it.
    std::string argument(std::size_t parameter) const;
    std::string macro(const Macro& macro) const;
    std::optional<Extents> extents() const;
    bool is_fitted() const;
    bool is_off(std::uint32_t site) const;
    /// The guards that can be switched off.
    std::vector<std::uint32_t> guards() const;
    bool has_changes() const;

protected:
    const Program& program() const { return shown_.scene.trace()->program; }
    const Launch& launch() const { return shown_.scene.view().launch(); }
    const std::vector<Parameter>& parameters() const { return program().kernels.at(launch().kernel).parameters; }
    const LaunchChange& asked() const;

private:
    const Session& shown_;
    bool keeps_fit_;
};

/// A whole program's launch is changed as it passes; a bare kernel's is planned anew.
class WhatIf : public AskedLaunch {
public:
    WhatIf(Session& session, bool keeps_fit) : AskedLaunch(session, keeps_fit), session_(session) {}

    void set_grid(Dim3 grid);
    void set_block(Dim3 block);
    void set_argument(std::size_t parameter, const std::string& value);
    void set_macro(const Macro& macro, const std::string& value);
    void fit_grid();
    void switch_guard(std::uint32_t site, bool off);
    void toggle_guards();
    void mark_guard(std::uint32_t site, bool is_guard);
    void reset();

private:
    Session& session_;
};

} // namespace gridlens::view
