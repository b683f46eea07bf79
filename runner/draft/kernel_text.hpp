#pragma once

#include "core/util/source_words.hpp"

// A compiler's output says nothing of a template that has no instance, nor of how a name is used.
// These functions look at the words of the source for that, and what they give serves only to
// guess.
namespace twinkern::draft {

struct TemplateParameter {
  enum class Kind : std::uint8_t { type, flag, number };

  Kind kind = Kind::type;
  std::string name{};
  bool has_default = false;
};

struct KernelTemplate {
  std::string name;
  std::vector<TemplateParameter> parameters{};
};

std::vector<KernelTemplate> kernel_templates_in(const Strings& words);
/// Gives the body of the kernel of this name, or no words where a macro makes it.
Strings body_of_kernel(const Strings& words, const std::string& kernel);

bool is_used_as_type(const Strings& words, const std::string& name);
bool is_called_in(const Strings& words, const std::string& name);
/// Tells whether an array in shared memory has this name in its length.
bool is_shared_length(const Strings& words, const std::string& name);
/// Tells whether an `if` holds something against this name, as in `if (i < name)`.
bool is_tested_as_bound(const Strings& body, const std::string& name);
bool is_multiplied_in(const Strings& body, const std::string& name);

/// A use is `unclear` where the pointer is copied or passed on, or does not appear.
enum class BufferUse : std::uint8_t { read, unclear, written };
BufferUse use_of_buffer(const Strings& body, const std::string& name);
/// Tells whether each index into the buffer is one variable that is not computed from `size`.
bool is_indexed_without(const Strings& body, const std::string& buffer, const std::string& size);

}  // namespace twinkern::draft
