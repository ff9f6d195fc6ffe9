#include "app/ui/ui.h"

#include "app/ui/imgui_versions.h"

#include <fmt/core.h>

#include <cmath>

namespace gridlens::view {
namespace {

constexpr float popup_padding = 8;

ImVec4 imgui_colour(Colour colour) {
    return {colour.r / 255.0F, colour.g / 255.0F, colour.b / 255.0F, colour.a / 255.0F};
}

void apply_theme(const Theme& theme) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = style.ItemSpacing = {0, 0};
    style.WindowBorderSize = 0;
    style.WindowMinSize = {8, 8};
    style.PopupRounding = 8;
    style.ScrollbarSize = 10;
    style.Colors[ImGuiCol_PopupBg] = imgui_colour(mix(theme.panel, theme.control, 0.3F));
    style.Colors[ImGuiCol_Border] = imgui_colour(mix(theme.border, theme.muted, 0.3F));
    style.Colors[ImGuiCol_ScrollbarBg] = {};
    style.Colors[ImGuiCol_ScrollbarGrab] = imgui_colour(theme.border);
    style.Colors[ImGuiCol_ScrollbarGrabHovered] = style.Colors[ImGuiCol_ScrollbarGrabActive] =
        imgui_colour(theme.muted);
}

/// Tells Dear ImGui how far the content reaches.
void end_content(float left, float bottom) {
    ImGui::SetCursorScreenPos({left, bottom});
    ImGui::Dummy({1, 0});
}

} // namespace

Ui::Ui(Window& given) : window(given) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Ui::~Ui() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
}

void Ui::begin_frame(const Appearance& appearance, double seconds_passed) {
    appearance_ = appearance;
    const float scale = appearance.target.scale;
    screen_ = {0, 0, static_cast<float>(appearance.target.width) / scale,
               static_cast<float>(appearance.target.height) / scale};
    input = window.take_input(!focus.empty());
    input.mouse = {input.mouse.x / scale, input.mouse.y / scale};
    sheets_.clear();
    tooltip_.clear();
    description_.clear();
    held_.clear();
    focus_is_held_ = false;

    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {screen_.w + 0.01F, screen_.h + 0.01F}; // It rounds the framebuffer's size down.
    io.DisplayFramebufferScale = {scale, scale};
    io.DeltaTime = static_cast<float>(std::clamp(seconds_passed, 1e-4, 5.0));
    feed_mouse({input.mouse.x, input.mouse.y}, input.is_down, {input.wheel.x, input.wheel.y});
    apply_theme(theme());
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(io.DisplaySize);
    ImGui::Begin("gridlens", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
    open_sheet(screen_);
}

void Ui::end_frame() {
    close_sheet();
    ImGui::End();
    ImGui::Render();
    if (!focus_is_held_) focus.clear();
    add_tooltip();
    if (!keep_description) return;
    const float scale = appearance_.target.scale;
    for (const Sheet& sheet : sheets_) {
        for (const Layer& layer : sheet.canvas.list()) {
            for (const Label& label : layer.labels) {
                description_ += fmt::format("text\t{:.0f}\t{:.0f}\t{:.0f}\t{:.0f}\t{}\n", label.at.x * scale,
                                            (label.at.y - label.font.size * 0.8F) * scale,
                                            fonts.width(label.text, label.font) * scale, label.font.size * scale,
                                            label.text.substr(0, label.text.find('\n')));
            }
        }
    }
}

void Ui::paint() {
    clear_to(theme().background);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    if (!tooltip_.empty()) renderer.draw(sheets_.back().canvas.list(), appearance_.target);
}

void Ui::add_tooltip() {
    if (tooltip_.empty()) return;
    constexpr Font font{Face::Text, 13.5};
    Canvas& tip = sheets_.emplace_back(Sheet{{fonts, theme(), screen_, appearance_.smallest_text}, this}).canvas;
    const std::vector<std::string_view> lines = tip.wrap(tooltip_, font, 380);
    Rect box{input.mouse.x + 16, input.mouse.y + 22, 0, static_cast<float>(lines.size()) * tip.line_height(font) + 14};
    for (const std::string_view line : lines) box.w = std::max(box.w, tip.width(line, font) + 21);
    box.x = std::min(box.x, screen_.w - box.w - 4);
    if (box.bottom() > screen_.h) box.y = input.mouse.y - box.h - 10;
    tip.add(Shape{box, theme().control, theme().muted, 6, 1});
    box = box.grown(-10, -7);
    for (const std::string_view line : lines) tip.text_in(box.cut_top(tip.line_height(font)), line, font, theme().text);
}

void Ui::open_sheet(Rect clip) {
    open_.push_back(&sheets_.emplace_back(Sheet{{fonts, theme(), clip, appearance_.smallest_text}, this}));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddCallback(
        [](const ImDrawList*, const ImDrawCmd* command) {
            const auto& sheet = *static_cast<const Sheet*>(command->UserCallbackData);
            sheet.ui->renderer.draw(sheet.canvas.list(), sheet.ui->appearance_.target);
        },
        open_.back());
    add_render_state_reset(list);
}

void Ui::close_sheet() {
    open_.pop_back();
}

bool Ui::has_popup() const {
    return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId | ImGuiPopupFlags_AnyPopupLevel);
}

void Ui::describe(const std::string& name, Rect box) {
    box = box.within(canvas().clip());
    if (!keep_description || box.empty()) return;
    const float scale = appearance_.target.scale;
    description_ += fmt::format("box\t{:.0f}\t{:.0f}\t{:.0f}\t{:.0f}\t{}\n", box.x * scale, box.y * scale,
                                box.w * scale, box.h * scale, name);
}

Pointer Ui::pointer(const std::string& name, Rect box) {
    if (box.empty()) return {};
    describe(name, box);
    ImGui::SetCursorScreenPos({box.x, box.y});
    const bool released = ImGui::InvisibleButton(name.c_str(), {box.w, box.h});
    if (ImGui::IsItemActive()) held_ = name;
    const bool hovered = ImGui::IsItemHovered();
    const bool dragged = ImGui::GetIO().MouseDragMaxDistanceSqr[0] > 36;
    return {hovered,
            ImGui::IsItemActivated(),
            ImGui::IsItemActive(),
            released && !dragged,
            hovered && ImGui::IsMouseDoubleClicked(0),
            released};
}

Point Ui::mouse_movement() const {
    return {ImGui::GetIO().MouseDelta.x, ImGui::GetIO().MouseDelta.y};
}

bool Ui::mouse_pressed() const {
    return ImGui::IsMouseClicked(0);
}

bool Ui::take_key(Key key) {
    return std::erase_if(input.keys, [key](const Keystroke& stroke) { return stroke.key == key; }) > 0;
}

PanelArea::PanelArea(Ui& ui, const char* name, Rect box, Point padding, bool scrolls)
    : ui_(ui), box_(box), padding_(padding), scrolls_(scrolls) {
    ImGui::SetCursorScreenPos({box.x, box.y});
    begin_child(name, {std::max(box.w, 4.0F), std::max(box.h, 4.0F)},
                ImGuiWindowFlags_NoBackground |
                    (scrolls ? 0 : ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse));
    flow = box.grown(-padding.x, -padding.y);
    flow.y -= ImGui::GetScrollY();
    ui.open_sheet(box.within(ui.canvas().clip()));
}

PanelArea::~PanelArea() {
    end_content(box_.x, scrolls_ ? flow.y + padding_.y : box_.y);
    ui_.close_sheet();
    ImGui::EndChild();
}

void PanelArea::scroll_to(float top) const {
    ImGui::SetScrollY(std::max(ImGui::GetScrollY() + top - box_.y - padding_.y, 0.0F));
}

void PanelArea::bring_into_view(float top, float bottom) const {
    if (top < box_.y || bottom - top > box_.h) return scroll_to(top);
    if (bottom > box_.bottom()) scroll_to(bottom - box_.h + 2 * padding_.y);
}

Popup::Popup(Ui& ui, const char* name, bool open_now, Rect place) : ui_(ui), follows_content_(place.h == 0) {
    if (open_now) ImGui::OpenPopup(name);
    if (!ImGui::IsPopupOpen(name)) return;
    place.x = std::max(std::min(place.x, ui.screen().w - place.w - 8), 0.0F);
    ImGui::SetNextWindowPos({place.x, place.y});
    ImGui::SetNextWindowSizeConstraints({place.w, place.h},
                                        {place.w, follows_content_ ? ui.screen().h - place.y - 8 : place.h});
    is_open_ = ImGui::BeginPopup(name, ImGuiWindowFlags_NoMove);
    if (!is_open_) return;
    flow = place.grown(-popup_padding);
    flow.y -= ImGui::GetScrollY();
    // On its first frame a popup is only measured.
    ui.open_sheet({place.x, place.y, place.w, ImGui::IsWindowAppearing() ? 0 : ImGui::GetWindowHeight()});
    if (!follows_content_ && !ImGui::IsWindowAppearing()) {
        ui.canvas().new_layer(ui.screen());
        ui.canvas().fill(ui.screen(), with_alpha(ui.theme().background, 0.65F));
        ui.canvas().add(Shape{place.grown(1), ui.theme().panel, ui.theme().muted, 9, 1});
    }
    if (ui.take_key(Key::Escape)) close();
}

Popup::~Popup() {
    if (!is_open_) return;
    end_content(flow.x, follows_content_ ? flow.y + popup_padding : ImGui::GetWindowPos().y);
    ui_.close_sheet();
    ImGui::EndPopup();
}

void Popup::close() const {
    ImGui::CloseCurrentPopup();
}

bool Popup::item(const std::string& name, std::string_view label, bool is_current, std::string_view hint) {
    Canvas& canvas = ui_.canvas();
    const Theme& theme = ui_.theme();
    Rect box = flow.cut_top(31);
    const Pointer pointer = ui_.pointer(name, box);
    if (pointer.hovered || is_current) canvas.fill(box, pointer.hovered ? theme.control_hover : theme.accent_soft, 5);
    box = box.grown(-10, 0);
    box.cut_right(canvas.text_in(box, hint, small_font, theme.muted, Align::Right), hint.empty() ? 0 : 10);
    canvas.text_in(box, label, is_current ? strong_font : body_font, theme.text);
    if (pointer.released) close();
    return pointer.released;
}

void Popup::heading(std::string_view text) {
    ui_.canvas().text_in(flow.cut_top(30).grown(-10, 0), text, small_font, ui_.theme().muted);
}

void Popup::note(std::string_view text) {
    Rect area = flow.grown(-10, -6);
    ui_.canvas().paragraph(area, text, body_font, ui_.theme().text);
    flow.cut_top(area.y - flow.y + 6);
}

Rect below(Rect button, float width) {
    return {button.x, button.bottom() + 6, width, 0};
}

} // namespace gridlens::view
