#include "app/render/renderer.h"

#include "app/render/gl_object.h"
#include "sim/text/words.h"

#include <cmath>
#include <cstddef>
#include <unordered_map>

namespace gridlens::view {
namespace {

constexpr int atlas_side = 2048, glyph_shifts = 3;

struct ShapeInstance {
    Rect box;
    Colour fill, stroke;
    float radius, stroke_width, mark;
};

void add_attribute(GLuint location, GLint count, GLenum type, std::size_t stride, std::size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, count, type, type != GL_FLOAT, static_cast<GLsizei>(stride),
                          reinterpret_cast<const void*>(offset));
    glVertexAttribDivisor(location, 1);
}

void bind_texture(const GlObject& texture, int unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

/// Edges on whole pixels keep cells crisp.
Rect to_pixels(Rect box, float scale) {
    const float left = std::round(box.x * scale), top = std::round(box.y * scale);
    return {left, top, std::round(box.right() * scale) - left, std::round(box.bottom() * scale) - top};
}

void scissor(Rect pixels, RenderTarget target) {
    glScissor(static_cast<GLint>(pixels.x), target.height - static_cast<GLint>(pixels.bottom()),
              static_cast<GLsizei>(std::max(pixels.w, 0.0F)), static_cast<GLsizei>(std::max(pixels.h, 0.0F)));
}

/// Such a box is cleared, not shaded, which matters without a graphics card.
bool is_large_and_plain(const Shape& shape) {
    return shape.fill.a == 255 && shape.radius == 0 && shape.stroke_width == 0 && shape.mark == Mark::None &&
           shape.box.w * shape.box.h > 10000;
}

void fill_places(std::int32_t* places, int length, const std::vector<Span>& spans, float origin, float scale) {
    const auto pixel = [&](float place) {
        return static_cast<int>(std::clamp(std::round(place * scale) - origin, 0.0F, static_cast<float>(length)));
    };
    for (std::size_t number = 0; number < spans.size(); ++number) {
        for (int at = pixel(spans[number].from), end = pixel(spans[number].to); at < end; ++at) {
            places[at] = static_cast<std::int32_t>(number);
        }
    }
}

} // namespace

struct Renderer::State {
    struct QuadInstance {
        Rect box;
        Point texel;
        Colour tint;
    };

    struct AtlasEntry {
        Rect box; ///< From the pen.
        Point texel;
    };

    Fonts& fonts;
    GlProgram shapes{"shape.vert", "shape.frag"}, glyphs{"quad.vert", "glyph.frag"},
        mosaics{"quad.vert", "mosaic.frag"};
    GlObject shape_layout{glGenVertexArrays, glDeleteVertexArrays},
        quad_layout{glGenVertexArrays, glDeleteVertexArrays};
    GlObject instances{glGenBuffers, glDeleteBuffers};
    GlObject atlas{glGenTextures, glDeleteTextures}, cells{glGenTextures, glDeleteTextures},
        places{glGenTextures, glDeleteTextures};
    std::unordered_map<std::uint64_t, AtlasEntry> entries;
    int shelf_x = 0, shelf_y = 0, shelf_height = 0;
    std::vector<QuadInstance> quads;
    RenderTarget target;

    explicit State(Fonts& given) : fonts(given) {}

    template <typename Instance>
    void draw_instances(const GlProgram& program, const GlObject& layout, const std::vector<Instance>& list) const {
        if (list.empty()) return;
        program.use(target.width, target.height);
        glBindVertexArray(layout.name());
        glBindBuffer(GL_ARRAY_BUFFER, instances.name());
        glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(list.size() * sizeof(Instance)), list.data(),
                     GL_STREAM_DRAW);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(list.size()));
    }

    void draw_shapes(const std::vector<Shape>& list, Rect clip) const {
        std::vector<ShapeInstance> batch;
        batch.reserve(list.size());
        const float scale = target.scale;
        for (const Shape& shape : list) {
            const Rect from = shape.box;
            const Rect box = shape.mark == Mark::Line
                                 ? Rect{from.x * scale, from.y * scale, from.w * scale, from.h * scale}
                                 : to_pixels(from, scale);
            if (is_large_and_plain(shape)) {
                draw_instances(shapes, shape_layout, batch);
                batch.clear();
                scissor(box.within(clip), target);
                clear_to(shape.fill);
                scissor(clip, target);
                continue;
            }
            const float radius = std::min({shape.radius * scale, std::abs(box.w) / 2, std::abs(box.h) / 2});
            const float width = shape.stroke_width > 0 ? std::max(shape.stroke_width * scale, 1.0F) : 0;
            batch.push_back({box, shape.fill, shape.stroke, radius, width, static_cast<float>(shape.mark)});
        }
        draw_instances(shapes, shape_layout, batch);
    }

    void flush_glyphs() {
        draw_instances(glyphs, quad_layout, quads);
        quads.clear();
    }

    /// A full atlas is drawn from, and then begun again.
    const AtlasEntry& entry_of(const Glyph& glyph, float pixels, int shift) {
        const auto size = static_cast<std::uint64_t>(std::min(pixels, 400.0F) * 8);
        const std::uint64_t key = ((std::uint64_t{glyph.file} << 20 | glyph.index) << 16 | size) << 2 | shift;
        if (const auto found = entries.find(key); found != entries.end()) return found->second;
        const GlyphBitmap bitmap =
            fonts.rasterise(glyph, static_cast<float>(size) / 8, static_cast<float>(shift) / glyph_shifts);
        if (shelf_x + bitmap.width > atlas_side) {
            shelf_y += shelf_height;
            shelf_x = shelf_height = 0;
        }
        if (shelf_y + bitmap.height > atlas_side) {
            flush_glyphs();
            entries.clear();
            shelf_x = shelf_y = shelf_height = 0;
        }
        glTexSubImage2D(GL_TEXTURE_2D, 0, shelf_x, shelf_y, bitmap.width, bitmap.height, GL_RED, GL_UNSIGNED_BYTE,
                        bitmap.coverage.data());
        const auto real = [](int number) { return static_cast<float>(number); };
        const AtlasEntry entry{{real(bitmap.left), real(bitmap.top), real(bitmap.width), real(bitmap.height)},
                               {real(shelf_x), real(shelf_y)}};
        shelf_x += bitmap.width;
        shelf_height = std::max(shelf_height, bitmap.height);
        return entries[key] = entry;
    }

    void draw_labels(const std::vector<Label>& labels) {
        bind_texture(atlas, 0);
        for (const Label& label : labels) {
            const float pixels = label.font.size * target.scale, baseline = std::round(label.at.y * target.scale);
            float pen = label.at.x * target.scale;
            for (std::size_t at = 0; at < label.text.size() && pen < static_cast<float>(target.width);) {
                const Glyph& glyph = fonts.glyph(label.font.face, next_character(label.text, at));
                const float left = std::floor(pen);
                const AtlasEntry& entry = entry_of(glyph, pixels, static_cast<int>((pen - left) * glyph_shifts));
                if (!entry.box.empty()) {
                    quads.push_back({{left + entry.box.x, baseline + entry.box.y, entry.box.w, entry.box.h},
                                     entry.texel,
                                     label.colour});
                }
                pen += glyph.advance * pixels;
            }
        }
        flush_glyphs();
    }

    void draw_mosaic(const Mosaic& mosaic, Rect clip) const {
        const Span across{mosaic.columns.front().from, mosaic.columns.back().to},
            down{mosaic.rows.front().from, mosaic.rows.back().to};
        const Rect box = to_pixels(
            Rect{across.from, down.from, across.to - across.from, down.to - down.from}.within(clip), target.scale);
        if (box.empty()) return;
        const int length = static_cast<int>(std::max(box.w, box.h));
        std::vector<std::int32_t> table(2 * static_cast<std::size_t>(length), -1);
        fill_places(table.data(), length, mosaic.columns, box.x, target.scale);
        fill_places(table.data() + length, length, mosaic.rows, box.y, target.scale);
        bind_texture(places, 1);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32I, length, 2, 0, GL_RED_INTEGER, GL_INT, table.data());

        std::vector<Colour> texels;
        texels.reserve(mosaic.tiles.size());
        for (const auto& [fill, mark] : mosaic.tiles) {
            texels.push_back(
                {fill.r, fill.g, fill.b, static_cast<std::uint8_t>(fill.a == 0 ? 0 : 1 + static_cast<int>(mark))});
        }
        bind_texture(cells, 0);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(mosaic.columns.size()),
                     static_cast<GLsizei>(mosaic.rows.size()), 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
        draw_instances(mosaics, quad_layout, std::vector<QuadInstance>{{box, {}, {}}});
    }
};

void clear_to(Colour colour) {
    glClearColor(colour.r / 255.0F, colour.g / 255.0F, colour.b / 255.0F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

Renderer::Renderer(Fonts& fonts) : state_(std::make_unique<State>(fonts)) {
    glBindBuffer(GL_ARRAY_BUFFER, state_->instances.name());
    glBindVertexArray(state_->shape_layout.name());
    add_attribute(0, 4, GL_FLOAT, sizeof(ShapeInstance), offsetof(ShapeInstance, box));
    add_attribute(1, 4, GL_UNSIGNED_BYTE, sizeof(ShapeInstance), offsetof(ShapeInstance, fill));
    add_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(ShapeInstance), offsetof(ShapeInstance, stroke));
    add_attribute(3, 3, GL_FLOAT, sizeof(ShapeInstance), offsetof(ShapeInstance, radius));
    using Quad = State::QuadInstance;
    glBindVertexArray(state_->quad_layout.name());
    add_attribute(0, 4, GL_FLOAT, sizeof(Quad), offsetof(Quad, box));
    add_attribute(1, 2, GL_FLOAT, sizeof(Quad), offsetof(Quad, texel));
    add_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(Quad), offsetof(Quad, tint));
    bind_texture(state_->atlas, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, atlas_side, atlas_side, 0, GL_RED, GL_UNSIGNED_BYTE, nullptr);
    glUseProgram(state_->mosaics.name());
    glUniform1i(glGetUniformLocation(state_->mosaics.name(), "places"), 1);
}

Renderer::~Renderer() = default;

void Renderer::draw(const DisplayList& list, RenderTarget target) {
    state_->target = target;
    glViewport(0, 0, target.width, target.height);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_SCISSOR_TEST);
    for (const Layer& layer : list) {
        const Rect clip = to_pixels(layer.clip, target.scale);
        if (clip.empty()) continue;
        scissor(clip, target);
        for (const Mosaic& mosaic : layer.mosaics) state_->draw_mosaic(mosaic, layer.clip);
        state_->draw_shapes(layer.shapes, clip);
        state_->draw_labels(layer.labels);
    }
    glDisable(GL_SCISSOR_TEST);
}

Image Renderer::render(const StagePicture& picture, float scale) {
    Image image{static_cast<int>(std::lround(picture.width * scale)),
                static_cast<int>(std::lround(picture.height * scale)),
                {}};
    const GlObject framebuffer(glGenFramebuffers, glDeleteFramebuffers),
        pixels(glGenRenderbuffers, glDeleteRenderbuffers);
    glBindRenderbuffer(GL_RENDERBUFFER, pixels.name());
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, image.width, image.height);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels.name());
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw std::runtime_error(
            tr("The graphics driver cannot make a picture this large. Ask for a smaller one, or for SVG."));
    }
    glDisable(GL_SCISSOR_TEST);
    clear_to(picture.background);
    draw(picture.list, {image.width, image.height, scale});

    const std::size_t row = 3 * static_cast<std::size_t>(image.width);
    image.rgb.resize(row * image.height);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, image.width, image.height, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
    for (std::uint8_t *top = image.rgb.data(), *bottom = top + image.rgb.size() - row; top < bottom;
         top += row, bottom -= row) {
        std::swap_ranges(top, top + row, bottom);
    }
    return image; // Deleting the framebuffer binds the window's again.
}

} // namespace gridlens::view
