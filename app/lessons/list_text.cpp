// list-lesson-text FOLDER FILE writes the lessons' texts as source for xgettext, which cannot read their comments.
#include "app/lessons/lessons.h"

#include <fstream>
#include <iomanip>

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): only the build runs it.
    if (argc != 3) return 2;
    std::ofstream source(argv[2]);
    for (const gridlens::command::Lesson& lesson : gridlens::command::lessons_in(argv[1])) {
        for (const auto& [role, text] :
             {std::pair{"The title of a lesson.", lesson.title}, std::pair{"What to look at in a lesson.", lesson.look},
              std::pair{"What to try in a lesson.", lesson.try_this},
              std::pair{"A topic in the list of lessons.", lesson.topic}}) {
            if (text.empty()) continue;
            source << "#line 1 " << lesson.path << "\n/* TRANSLATORS: " << role
                   << " Plain text, with no placeholders. */ tr_plain(\"lesson\", " << std::quoted(text) << ");\n";
        }
    }
    return source.flush() ? 0 : 1;
}
