#include "runner/draft/signatures/debug_types.hpp"

#include <dwarf.h>
#include <fmt/core.h>

#include <algorithm>

namespace twinkern::draft {
namespace {

/// A type with more leaves than this, such as a large array of structs, is not described.
constexpr std::size_t most_leaves = 4096;

/// A DebugType is a type without its typedefs and qualifiers, and what those said.
struct DebugType {
  Dwarf_Die die{};
  int tag = DW_TAG_unspecified_type;  ///< `void` has no entry, and keeps this tag.
  Strings names{};                    ///< The outermost typedef's name comes first.
  bool is_const = false;
  bool is_volatile = false;

  [[nodiscard]] bool is_pointer() const {
    return tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type;
  }
  [[nodiscard]] std::size_t stated_bytes() const {
    return is_pointer() ? 8 : number_attribute(die, DW_AT_byte_size).value_or(0);
  }
};

DebugType type_of_entry(Dwarf_Die die) {
  DebugType type;
  Dwarf_Attribute attribute;
  while (dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &die) != nullptr) {
    const int tag = dwarf_tag(&die);
    if (const char* name = dwarf_diename(&die); name != nullptr && tag != DW_TAG_pointer_type)
      type.names.emplace_back(name);
    type.is_const |= tag == DW_TAG_const_type;
    type.is_volatile |= tag == DW_TAG_volatile_type;
    if (tag != DW_TAG_typedef && tag != DW_TAG_const_type && tag != DW_TAG_volatile_type &&
        tag != DW_TAG_restrict_type && tag != DW_TAG_atomic_type) {
      type.die = die;
      type.tag = tag;
      break;
    }
  }
  return type;
}

std::string spelling_of(const DebugType& type) {
  if (!type.names.empty()) return type.names[0];
  if (type.is_pointer()) return spelling_of(type_of_entry(type.die)) + '*';
  if (type.tag == DW_TAG_array_type) return spelling_of(type_of_entry(type.die)) + "[]";
  return type.tag == DW_TAG_unspecified_type ? "void" : "struct";
}

std::optional<Leaf> scalar_leaf(const DebugType& type) {
  const auto encoding = number_attribute(type.die, DW_AT_encoding).value_or(DW_ATE_signed);
  const bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
  const char letter = is_signed ? 'i' : 'u';
  const std::string name =
      fmt::format("{}{}", encoding == DW_ATE_float ? 'f' : letter, 8 * type.stated_bytes());
  if (!contains(enum_names(Number()), name) || encoding == DW_ATE_complex_float)
    return std::nullopt;
  return Leaf{.type = parse_element_type(name), .is_bool = encoding == DW_ATE_boolean};
}

/// CUDA's vectors, halves and complex numbers are structs, which only their names tell from others.
std::optional<ElementType> vector_named_by(const DebugType& type, Language language) {
  std::string name = text_attribute(type.die, DW_AT_name);
  // A template that no kernel looks into is not instantiated, and so has no size.
  const bool is_complex = name.starts_with("complex<") && name.ends_with('>');
  if (is_complex) name = name.substr(8, name.size() - 9) + '2';
  if (name.ends_with("4_16a") || name.ends_with("4_32a")) name.resize(name.size() - 4);
  const auto element = element_type_in_source(name);
  const std::size_t bytes = type.stated_bytes();
  return element && (element->bytes(language) == bytes || (is_complex && bytes == 0))
             ? element
             : std::nullopt;
}

std::optional<std::size_t> member_offset(Dwarf_Die member) {
  Dwarf_Attribute attribute;
  if (dwarf_attr(&member, DW_AT_data_member_location, &attribute) == nullptr) return std::nullopt;
  // libdw gives a plain number as this operation too.
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (dwarf_getlocation(&attribute, &operations, &count) != 0 || count != 1 ||
      operations->atom != DW_OP_plus_uconst)
    return std::nullopt;
  return operations->number;
}

std::size_t array_length(Dwarf_Die array) {
  std::size_t length = 1;
  for (const Dwarf_Die& side : children_of(array)) {
    const auto last = number_attribute(side, DW_AT_upper_bound);
    length *= number_attribute(side, DW_AT_count).value_or(last ? *last + 1 : 0);
  }
  return length;
}

void add_leaves(TypeLayout& whole, const TypeLayout& part, const std::string& name,
                std::size_t offset) {
  for (Leaf leaf : part.leaves) {
    const bool needs_dot = !name.empty() && !leaf.name.empty() && leaf.name[0] != '[';
    leaf.name = name + (needs_dot ? "." : "") + leaf.name;
    leaf.offset += offset;
    whole.leaves.push_back(std::move(leaf));
  }
}

class LayoutReader {
 public:
  /// A list's node points to its own type, so pointers are followed only one level deep.
  LayoutReader(Language language, bool follows_pointers)
      : language_(language), follows_pointers_(follows_pointers) {}

  [[nodiscard]] TypeLayout read(const DebugType& type) const {
    if (type.is_pointer())
      return {8, {{.type = {Number::u64}, .is_pointer = true, .pointee = pointee_of(type)}}};
    if (type.tag == DW_TAG_array_type) return read_array(type);
    if (type.tag == DW_TAG_unspecified_type) return {};
    if (type.tag == DW_TAG_structure_type || type.tag == DW_TAG_class_type) {
      const auto vector = vector_named_by(type, language_);
      return vector ? TypeLayout{vector->bytes(language_), {{.type = *vector}}} : read_struct(type);
    }
    TypeLayout layout{type.stated_bytes()};
    if (type.tag == DW_TAG_base_type || type.tag == DW_TAG_enumeration_type) {
      if (const auto leaf = scalar_leaf(type)) layout.leaves = {*leaf};
    }
    return layout;
  }

 private:
  [[nodiscard]] std::optional<ElementType> pointee_of(const DebugType& pointer) const {
    if (!follows_pointers_) return std::nullopt;
    const auto leaves = LayoutReader(language_, false).read(type_of_entry(pointer.die)).leaves;
    const auto is_alike = [&](const Leaf& leaf) {
      return !leaf.is_pointer && leaf.type == leaves[0].type;
    };
    if (leaves.empty() || !std::ranges::all_of(leaves, is_alike)) return std::nullopt;
    return leaves[0].type;
  }

  [[nodiscard]] TypeLayout read_array(const DebugType& type) const {
    const std::size_t length = array_length(type.die);
    const TypeLayout element = read(type_of_entry(type.die));
    TypeLayout layout{length * element.bytes};
    if (length == 0) return layout;
    if (element.leaves.size() == 1 && element.leaves[0].name.empty()) {
      layout.leaves = element.leaves;
      layout.leaves[0].length *= length;
    } else if (!element.leaves.empty() && length <= most_leaves / element.leaves.size()) {
      for (std::size_t i = 0; i < length; ++i)
        add_leaves(layout, element, fmt::format("[{}]", i), i * element.bytes);
    }
    return layout;
  }

  [[nodiscard]] TypeLayout read_struct(const DebugType& type) const {
    TypeLayout layout{type.stated_bytes()};
    for (Dwarf_Die member : children_of(type.die)) {
      const int tag = dwarf_tag(&member);
      const bool is_static = dwarf_hasattr(&member, DW_AT_declaration) != 0;
      if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || is_static) continue;
      const DebugType member_type = type_of_entry(member);
      const TypeLayout part = read(member_type);
      if (part.leaves.empty() && part.bytes == 1 && children_of(member_type.die).empty()) continue;
      const auto offset = member_offset(member);
      const auto bits = number_attribute(member, DW_AT_bit_size);
      if (!offset || part.leaves.empty() || (bits && *bits != 8 * part.bytes))
        return {layout.bytes};
      // NVIDIA's compilers describe a base class as a member with a name of their own making.
      const std::string name = text_attribute(member, DW_AT_name);
      add_leaves(layout, part, name.starts_with("__b_") ? "" : name, *offset);
    }
    if (layout.leaves.size() > most_leaves) layout.leaves.clear();
    return layout;
  }

  Language language_;
  bool follows_pointers_;
};

/// OpenCL's prelude marks local memory and written images as volatile.
SourceParameter::Kind kind_of_type(const DebugType& type, Language language) {
  using enum SourceParameter::Kind;
  if (language == Language::cuda) {
    if (type.is_pointer()) return buffer;
    if (contains(type.names, "cudaTextureObject_t")) return texture;
    return contains(type.names, "cudaSurfaceObject_t") ? surface : value;
  }
  if (type.is_pointer()) {
    DebugType pointee = type_of_entry(type.die);
    while (pointee.tag == DW_TAG_array_type && !pointee.is_volatile)
      pointee = type_of_entry(pointee.die);
    return pointee.is_volatile ? local : buffer;
  }
  if (!contains(type.names, "tk_handle")) return value;
  if (contains(type.names, "sampler_t")) return sampler;
  return type.is_volatile ? surface : texture;
}

}  // namespace

std::vector<Dwarf_Die> children_of(Dwarf_Die die) {
  std::vector<Dwarf_Die> children;
  for (int status = dwarf_child(&die, &die); status == 0; status = dwarf_siblingof(&die, &die))
    children.push_back(die);
  return children;
}

std::string text_attribute(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
  return text == nullptr ? "" : text;
}

std::optional<std::uint64_t> number_attribute(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &number) != 0)
    return std::nullopt;
  return number;
}

SourceParameter describe_parameter(Dwarf_Die die, Language language) {
  using Kind = SourceParameter::Kind;
  const DebugType declared = type_of_entry(die);
  const bool is_pointer = declared.is_pointer() && dwarf_tag(&die) == DW_TAG_formal_parameter;
  const DebugType type = is_pointer ? type_of_entry(declared.die) : declared;
  SourceParameter parameter{.kind = kind_of_type(declared, language),
                            .name = text_attribute(die, DW_AT_name),
                            .is_const = type.is_const,
                            .type = spelling_of(type)};
  parameter.declaration = trim(fmt::format(
      "{}{}{}{} {}", parameter.kind == Kind::local ? "__local " : "", type.is_const ? "const " : "",
      parameter.type, is_pointer ? "*" : "", parameter.name));
  if (parameter.kind == Kind::value || declared.is_pointer()) {
    parameter.layout = LayoutReader(language, true).read(type);
  } else if (language == Language::opencl) {
    parameter.type = type.names.at(type.names.size() - 2);
  }
  return parameter;
}

}  // namespace twinkern::draft
