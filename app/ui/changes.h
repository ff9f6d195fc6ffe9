// The changes that controls have asked for in this frame.
//
// A panel draws from references into the session: a trace, a launch, a lesson. A change made on the spot could free
// them under it. So panels see the session as const, and ask; the changes are made once every panel has returned.
#pragma once

#include "app/session/what_if.h"

#include <concepts>
#include <ranges>
#include <type_traits>

namespace gridlens::view {

class Actions;

/// What a change can be made to.
struct ChangeTargets {
    Actions& actions;
    Session& session;
    WhatIf what_if;
};

/// A member function, or a lambda that captures nothing: what it could capture may be gone when it is called.
template <typename Function>
concept SelfContained = std::is_member_function_pointer_v<Function> || std::is_empty_v<Function>;

template <typename Value>
concept OwnsItsData = !std::is_pointer_v<Value> && !std::ranges::view<Value>;

class ChangeQueue {
public:
    using Change = std::function<void(ChangeTargets&)>;

    /// `function` takes a Session, a Scene, a ViewState, a WhatIf or the Actions, and then copies of `values`.
    template <SelfContained Function, OwnsItsData... Values>
    void add(Function function, Values... values) {
        changes_.emplace_back([function, ... values = std::move(values)](ChangeTargets& to) {
            std::invoke(function, target<Function, Values...>(to), values...);
        });
    }

    std::vector<Change> take() { return std::exchange(changes_, {}); }

private:
    template <typename Function, typename... Values>
    static auto& target(ChangeTargets& to) {
        if constexpr (std::invocable<Function, Session&, const Values&...>)
            return to.session;
        else if constexpr (std::invocable<Function, Scene&, const Values&...>)
            return to.session.scene;
        else if constexpr (std::invocable<Function, ViewState&, const Values&...>)
            return to.session.scene.state;
        else if constexpr (std::invocable<Function, WhatIf&, const Values&...>)
            return to.what_if;
        else
            return to.actions;
    }

    std::vector<Change> changes_;
};

} // namespace gridlens::view
