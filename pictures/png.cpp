#include <png.h>

#include <stdexcept>

#include "pictures/pictures.hpp"

namespace twinkern {

std::string to_png(const Image& image) {
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  header.width = image.width;
  header.height = image.height;
  header.format = PNG_FORMAT_RGB;
  png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string file(bytes, '\0');
  if (png_image_write_to_memory(&header, file.data(), &bytes, 0, image.pixels.data(), 0, nullptr) ==
      0)
    throw std::runtime_error(std::string("cannot make a PNG file: ") + header.message);
  file.resize(bytes);
  return file;
}

}  // namespace twinkern
