// Draws display lists with OpenGL 3.3, in whatever context is current.
#pragma once

#include "app/scene/stage.h"

namespace gridlens::view {

/// The framebuffer that is bound.
struct RenderTarget {
    int width = 0, height = 0;
    float scale = 1; ///< Pixels to a layout unit.
};

struct Image {
    int width = 0, height = 0;
    std::vector<std::uint8_t> rgb; ///< From the top.
};

void clear_to(Colour colour);

class Renderer {
public:
    /// Throws std::runtime_error if a shader is missing or refused.
    explicit Renderer(Fonts& fonts);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    void draw(const DisplayList& list, RenderTarget target);
    /// Off screen. Throws std::runtime_error if the driver cannot make an image that large.
    Image render(const StagePicture& picture, float scale);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace gridlens::view
