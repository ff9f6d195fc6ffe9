#include "app/ui/encoding_menu.h"

#include "app/ui/actions.h"
#include "sim/text/encoding.h"
#include "sim/text/words.h"

namespace gridlens::view {

void draw_encoding_menu(Workspace& work, Rect& line, const Document& document) {
    if (!document.has_choice_of_encoding()) return;
    const DecodedText& file = document.saved();
    const std::string& current = file.form.encoding;
    const std::string tip = !file.is_whole    ? tr("Some of the file's bytes are not valid in this encoding")
                            : file.is_assumed ? tr("This encoding is assumed. Choose another if letters look wrong")
                                              : tr("The file's encoding");
    ButtonRow row{work.ui, line, true};
    const bool opens = row.add("encoding", current, {.tip = tip, .opens_menu = true});
    Popup menu(work.ui, "encoding menu", opens, below(row.last, 320));
    if (!menu) return;
    menu.heading(tr("Read the file again as"));
    for (const CommonEncoding& encoding : common_encodings()) {
        const std::string name = encoding.name;
        if (!menu.item("encoding " + name, tr(encoding.script), name == current, name)) continue;
        work.ask(
            [](Actions& act, const std::string& chosen) {
                act.document().read_as(chosen);
                act.session.change(); // Its note goes, even if its text stays the same.
            },
            name);
    }
    menu.heading(tr("Once its letters look right"));
    if (menu.item("convert to utf-8", tr("Convert to UTF-8 at the next save"))) {
        work.ask([](Actions& act) { act.document().convert_to_utf8(); });
    }
}

} // namespace gridlens::view
