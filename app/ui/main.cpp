// gridlens-window, which `gridlens` starts with its own arguments.
#include "app/session/user_state.h"
#include "app/ui/app.h"
#include "sim/text/language.h"

#include <cstdio>

int main(int argc, char** argv) {
    using namespace gridlens;
    using namespace gridlens::view;
    try {
        const command::Options options = command::parse_options({argv + 1, argv + argc});
        choose_language(options.language.empty() ? preferred_language() : options.language);
        if (options.command == command::Command::Doctor) {
            std::puts(Window(64, 64, false).gl_description().c_str());
            return 0;
        }
        App(options).run();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "gridlens: %s\n", error.what());
        return 2;
    }
}
