// The program's arguments, its other source files, and its -I and -D.
#pragma once

#include "app/ui/workspace.h"

#include <array>

namespace gridlens::view {

class SetupDialog {
public:
    void draw(Workspace& work);

private:
    void begin(Workspace& work);
    bool draw_fields(Workspace& work, Rect& flow);
    void accept(Workspace& work);

    std::array<std::string, 4> texts_;
    std::string problem_;
};

/// "Arguments: 16 64  ·  util.cu  ·  -I ../include", leaving out what is empty.
std::string setup_summary(const Session& session);

/// A field for the arguments alone and a Run button, cut off the top of `flow`.
void draw_argument_prompt(Workspace& work, Rect& flow);

} // namespace gridlens::view
