// gridlens-window, which `gridlens` starts with its own arguments.
#include "app/ui/app.h"
#include "sim/analysis/words.h"
#include "sim/trace/resources.h"

#include <libintl.h>

#include <clocale>
#include <cstdio>

int main(int argc, char** argv) {
    using namespace gridlens;
    try {
        // Numbers stay as C writes them, since they are read back as source.
        std::setlocale(LC_MESSAGES, "");
        bindtextdomain(text_domain, (resource_folder() / "locale").c_str());
        bind_textdomain_codeset(text_domain, "UTF-8");
        const Options options = parse_options({argv + 1, argv + argc});
        if (options.command == Command::Doctor) {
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
