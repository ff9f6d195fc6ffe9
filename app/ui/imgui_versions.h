// Every call that differs between Dear ImGui 1.86 and 1.92.
#pragma once

#include <imgui.h>
#if __has_include(<backends/imgui_impl_opengl3.h>)
#include <backends/imgui_impl_opengl3.h>
#else
#include <imgui_impl_opengl3.h>
#endif

namespace gridlens::view {

inline void feed_mouse(ImVec2 position, bool is_down, ImVec2 wheel) {
    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18700
    io.ConfigInputTrickleEventQueue = false; // The window already hands over one click a frame.
    io.AddMousePosEvent(position.x, position.y);
    io.AddMouseButtonEvent(0, is_down);
    io.AddMouseWheelEvent(wheel.x, wheel.y);
#else
    io.MousePos = position;
    io.MouseDown[0] = is_down;
    io.MouseWheelH = wheel.x;
    io.MouseWheel = wheel.y;
#endif
}

inline void begin_child(const char* id, ImVec2 size, ImGuiWindowFlags flags) {
#if IMGUI_VERSION_NUM >= 19000
    ImGui::BeginChild(id, size, ImGuiChildFlags_None, flags);
#else
    ImGui::BeginChild(id, size, false, flags);
#endif
}

/// After a callback that draws with its own shaders.
inline void add_render_state_reset(ImDrawList& list) {
#if IMGUI_VERSION_NUM >= 19280
    list.AddCallback(ImGui::GetPlatformIO().DrawCallback_ResetRenderState, nullptr);
#else
    list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);
#endif
}

} // namespace gridlens::view
