// The states in which every control of the window is worked.
#pragma once

#include "tests/window/puppet.h"

namespace gridlens::testing {

struct MainState {
    std::string name;
    Words arguments;
    std::string keys;  ///< Pressed once the file is open.
    std::string proof; ///< Is in the window's description in this state.
};

const std::vector<MainState>& main_states();
/// The files that the states open.
Words state_files();
/// Puts those files back as they were, and starts the window in this state. Throws if it lacks its proof.
void enter_state(Puppet& puppet, const MainState& state);

} // namespace gridlens::testing
