#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/format/records.hpp"

namespace twinkern::record::cuda {

struct Image {
  CodeKind kind = CodeKind::ptx;
  std::string_view bytes{};
  bool is_static = false;  ///< The bytes are a part of the program, so they need no copy.
};

/// Finds the kind and the length of what the driver is given by its address alone.
Image image_at(const void* address);

struct CubinSymbols {
  std::vector<std::string> functions{};
  std::vector<std::string> variables{};  ///< Those that a compiler adds of itself are left out.
  std::vector<std::string> textures{};
  bool has_surface_references = false;
};
CubinSymbols symbols_in(std::string_view cubin);

/// Gives the fat binaries of this process's own program file, where that file names the kernel.
std::string fat_binaries_of_program(const std::string& kernel);

std::string whole_file(const std::string& path);

}  // namespace twinkern::record::cuda
