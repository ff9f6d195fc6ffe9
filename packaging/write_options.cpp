// write_options PAGE RESULT: copies a Markdown or man page, with the table of options filled in.
#include "app/options/manual.h"

#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>

int main(int count, char** arguments) try {
    if (count != 3) throw std::runtime_error("Usage: write_options PAGE RESULT");
    const std::string source = arguments[1], target = arguments[2];
    std::ostringstream page;
    if (!(page << std::ifstream(source).rdbuf())) throw std::runtime_error("Cannot read " + source);
    const std::string result = source.ends_with(".md") ? gridlens::command::with_option_tables(page.str())
                                                       : gridlens::command::with_option_list(page.str());
    if (!(std::ofstream(target) << result << std::flush)) throw std::runtime_error("Cannot write " + target);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
