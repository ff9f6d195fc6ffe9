// An OpenGL 3.3 context with no display, through EGL. The library is loaded here, so that nothing links it.
#pragma once

namespace gridlens::view {

/// Current on this thread while it lives. Throws std::runtime_error with the next step.
class HeadlessContext {
public:
    HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

private:
    bool open(unsigned platform, void* device);

    void* display_ = nullptr;
    void* context_ = nullptr;
};

} // namespace gridlens::view
