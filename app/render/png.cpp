#include "app/render/formats.h"

#include "sim/text/words.h"

#include <png.h>

#include <stdexcept>

namespace gridlens::view {

std::string encode_png(const Image& image) {
    png_image header{.version = PNG_IMAGE_VERSION,
                     .width = static_cast<png_uint_32>(image.width),
                     .height = static_cast<png_uint_32>(image.height),
                     .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&header, bytes.data(), &size, 0, image.rgb.data(), 0, nullptr) == 0) {
        throw std::runtime_error(tr("The PNG could not be made: {}", static_cast<const char*>(header.message)));
    }
    bytes.resize(size);
    return bytes;
}

} // namespace gridlens::view
