#include "runner/pairing/write/buffer_lines.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

namespace twinkern::pairing {
namespace {

/// A buffer of which fewer than one element in so many change must say how many it `writes`.
constexpr std::uint64_t elements_for_each_written = 10;

std::string fields_of_structs(const draft::TypeLayout& layout, Language language) {
  Strings fields;
  std::size_t end = 0;
  const auto pad_to = [&](std::size_t offset) {
    if (offset > end) fields.push_back(fmt::format("{{ padding = {} }}", offset - end));
  };
  for (const draft::Leaf& leaf : layout.leaves) {
    pad_to(leaf.offset);
    // Plain numbers lie alike in both languages, which vectors do not.
    const std::size_t length =
        leaf.length == 1 ? leaf.type.lanes : leaf.length * leaf.type.stored_lanes(language);
    fields.push_back(fmt::format("{{ name = {}, type = \"{}\"{} }}", toml_string(leaf.name),
                                 name_of(leaf.type.number),
                                 length > 1 ? fmt::format(", length = {}", length) : ""));
    end = leaf.offset + length * bytes_of(leaf.type.number);
  }
  pad_to(layout.bytes);
  return "fields = [" + join(fields, ", ") + ']';
}

class BufferWriter {
 public:
  BufferWriter(const Sides& sides, const BufferTwins& twins, const Sequence& sequence,
               const DataFolder& to, bool is_second_exact, Remarks& remarks)
      : sides_(sides),
        twins_(twins),
        to_(to),
        remarks_(remarks),
        is_second_exact_(is_second_exact),
        reads_results_(std::ranges::any_of(sequence.versions, [](const Version& each) {
          return is_written(each) && each.read_bytes[0] > 0 && each.is_used[0];
        })) {}

  std::string line_of(const Version& version, const std::string& name) {
    const SharedBuffer& buffer = *version.buffer;
    Strings keys{"name = " + toml_string(name)};
    add_shape(version, keys);
    keys.push_back("init = " + start_of(version, name));
    for (const Usage* usage : buffer.usages) {
      if (usage != nullptr && !usage->symbol.empty() && !version.is_staging)
        add_unique(keys, "symbol = " + toml_string(usage->symbol));
    }
    if (is_scratch(version)) {
      keys.emplace_back("scratch = true");
    } else if (is_written(version)) {
      add_comparison(version, name, keys);
    }
    note_doubts(version);
    std::string comment = buffer.evidence;
    if (!buffer.has_twins() && !sides_[1].timeline.calls.empty())
      comment = "only " + buffer.either().description;
    return fmt::format(
        "{{ {} }},{}", join(keys, ", "),
        comment.empty() ? ""
                        : "  # " + toml_string(comment).substr(1, toml_string(comment).size() - 2));
  }

 private:
  /// The side whose recording tells what the version must end with.
  static std::size_t teller_of(const Version& version) { return version.is_used[0] ? 0 : 1; }

  static bool is_written(const Version& version) {
    const std::size_t side = teller_of(version);
    const std::optional<Data>& end = version.end.at(side);
    return version.buffer->usages.at(side)->is_written && !version.is_staging &&
           (!end || version.is_unset || end != version.start);
  }

  static const draft::TypeLayout* structs_of(const Version& version) {
    // Plain words serve for structs that are only read, and keep the file short.
    return is_written(version) ? version.buffer->elements.structs : nullptr;
  }

  static std::uint64_t element_bytes(const Version& version, std::size_t side) {
    const draft::TypeLayout* structs = structs_of(version);
    return structs != nullptr ? structs->bytes : version.buffer->elements.of.at(side).bytes();
  }

  static std::uint64_t count_of(const Version& version, std::size_t side) {
    const SharedBuffer& buffer = *version.buffer;
    return buffer.count(side) * buffer.elements.of.at(side).bytes() / element_bytes(version, side);
  }

  /// Other blocks or other kernels may leave other partial results where the hosts never look.
  static bool may_differ_unread(const Version& version) {
    const auto& [first, second] = version.end;
    const Both<Element>& of = version.buffer->elements.of;
    return version.has_unlike_launches &&
           !(first && second && are_near(*first, of[0], *second, of[1], 100));
  }

  [[nodiscard]] bool is_unread(const Version& version) const {
    return reads_results_ && version.read_bytes == Both<std::uint64_t>();
  }

  [[nodiscard]] bool is_scratch(const Version& version) const {
    if (!is_written(version)) return version.is_copied_to;
    if (sides_[1].timeline.calls.empty()) return false;
    if (!version.is_used[0]) return true;
    if (!is_unread(version) || !version.is_passed_on) return false;
    return !version.is_used[1] || may_differ_unread(version);
  }

  static bool is_summed(const Version& version) {
    return version.buffer->holds_partial_sums != SharedBuffer::Sums::no;
  }

  [[nodiscard]] bool may_be_wrongly_summed(const Version& version) const {
    return version.buffer->holds_partial_sums == SharedBuffer::Sums::maybe && is_written(version) &&
           !is_scratch(version);
  }

  [[nodiscard]] std::string by_side(const Both<std::string>& texts) const {
    if (texts[0] == texts[1]) return texts[0];
    Strings given;
    for (const std::size_t side : both_sides) {
      if (!texts.at(side).empty()) given.push_back(sides_.at(side).label + " = " + texts.at(side));
    }
    return "{ " + join(given, ", ") + " }";
  }

  void add_shape(const Version& version, Strings& keys) const {
    Both<std::string> types;
    Both<std::string> counts;
    for (const std::size_t side : both_sides) {
      const Element& element = version.buffer->elements.of.at(side);
      const bool pads_itself = sides_.at(side).language() == Language::opencl;
      const std::size_t owner = version.buffer->usages.at(side) == nullptr ? 1 - side : side;
      // Only OpenCL pads a vector of 3, so three plain numbers there are counted one by one.
      const ElementType type{element.number, pads_itself && element.stored_lanes == 4
                                                 ? element.lanes
                                                 : element.stored_lanes};
      const bool is_flat = std::ranges::none_of(
          version.buffer->elements.of, [](const Element& each) { return each.stored_lanes == 4; });
      types.at(side) = toml_string(is_flat ? name_of(element.number) : type.name());
      counts.at(side) = std::to_string(count_of(version, owner) * (is_flat ? element.lanes : 1));
    }
    const draft::TypeLayout* structs = structs_of(version);
    const std::size_t typed =
        version.buffer->usages[0] != nullptr && structs == &version.buffer->usages[0]->layout ? 0
                                                                                              : 1;
    keys.push_back(structs != nullptr ? fields_of_structs(*structs, sides_.at(typed).language())
                                      : "type = " + by_side(types));
    keys.push_back("count = " + by_side(counts));
  }

  std::string file_with(const Version& version, std::size_t side, const Data& data,
                        const std::string& stem) const {
    const std::string file = stem + (structs_of(version) != nullptr ? ".bin" : ".npy");
    const Element& element = version.buffer->elements.of.at(side);
    if (structs_of(version) != nullptr) {
      write_file(to_.folder / file, data.read());
    } else {
      pair::write_npy(to_.folder / file, values_of(data, element), element.lanes);
    }
    return toml_string(Path(to_.name) / file);
  }

  /// Memory that the program never set is often 0, which would hide a port that fails to write 0.
  [[nodiscard]] std::string start_of(const Version& version, const std::string& name) const {
    if (version.is_unset) return "\"random\"";
    if (version.start.only_byte() == 0) return "\"zeros\"";
    return file_with(version, version.start_side, version.start, name);
  }

  /// Counts the elements that the first side's kernels changed.
  static std::uint64_t count_changed(const Version& version, const Data& end) {
    const std::uint64_t width = element_bytes(version, 0);
    const std::string before = version.start.read();
    const std::string after = end.read();
    std::uint64_t changed = 0;
    for (std::size_t at = 0; at + width <= std::min(before.size(), after.size()); at += width)
      changed += std::memcmp(&before[at], &after[at], width) != 0 ? 1 : 0;
    return changed;
  }

  static bool holds_nan(const Version& version, const Data& end) {
    const pair::Array values = values_of(end, version.buffer->elements.of[0]);
    for (std::size_t i = 0; is_real(values.number) && i < values.size(); ++i) {
      if (std::isnan(values.at(i))) return true;
    }
    return false;
  }

  void add_comparison(const Version& version, const std::string& name, Strings& keys) const {
    const std::optional<Data>& end = version.end[0];
    Both<std::string> recorded;
    for (const std::size_t side : both_sides) {
      const std::optional<Data>& own = version.end.at(side);
      // Two recordings would show a difference to be real, which a wrong sum alone may cause.
      if (!own || (side == 1 && (!is_second_exact_ || may_be_wrongly_summed(version)))) continue;
      recorded.at(side) = side == 1 && own == end &&
                                  version.buffer->elements.of[0] == version.buffer->elements.of[1]
                              ? recorded[0]
                              : file_with(version, side, *own, name + '.' + sides_.at(side).label);
    }
    if (!recorded[0].empty() || !recorded[1].empty())
      keys.push_back("recorded = " + by_side(recorded));
    // An output may hold no NaN and must be taken by both sides, but any buffer is compared.
    const bool is_taken =
        version.is_used[0] && (version.is_used[1] || sides_[1].timeline.calls.empty());
    if (is_taken && !is_summed(version)) add_read_count(version, keys);
    // Only a buffer that is no output can be made scratch, which the user may have to do.
    if (!is_taken || (is_unread(version) && count_of(version, 0) == count_of(version, 1)) ||
        (end && !version.is_unset && holds_nan(version, *end)))
      return;
    keys.emplace_back("output = true");
    if (is_summed(version)) return keys.push_back("compare = \"sum\"");
    add_compared_part(version, keys);
  }

  void add_read_count(const Version& version, Strings& keys) const {
    if (!version.is_used[1] || !may_differ_unread(version)) return;
    if (is_unread(version)) {
      keys.emplace_back("read_count = 0");
      return;
    }
    std::uint64_t count = 0;
    for (const std::size_t side : both_sides) {
      if (version.read_bytes.at(side) == 0) return;
      count = std::max(count, (version.read_bytes.at(side) - 1) / element_bytes(version, side) + 1);
    }
    if (count < std::min(count_of(version, 0), count_of(version, 1)))
      keys.push_back(fmt::format("read_count = {}", count));
  }

  static void add_compared_part(const Version& version, Strings& keys) {
    const std::optional<Data>& end = version.end[0];
    const std::uint64_t own = count_of(version, 0);
    const std::uint64_t other = version.is_used[1] ? count_of(version, 1) : own;
    const std::uint64_t compared = std::min(own, other);
    if (own != other) keys.push_back(fmt::format("compare_count = {}", compared));
    const std::uint64_t changed = end ? count_changed(version, *end) : 0;
    if (changed > 0 && changed * elements_for_each_written < compared)
      keys.push_back(fmt::format("writes = {}", changed));
  }

  void note_doubts(const Version& version) {
    const SharedBuffer& buffer = *version.buffer;
    const Usage& usage = buffer.either();
    if (buffer.elements.is_guess && is_written(version) && !is_scratch(version))
      add_unique(remarks_.guesses,
                 fmt::format("{} holds {}, to judge by its content", usage.description,
                             name_of(buffer.elements.of[0].number)));
    if (may_be_wrongly_summed(version))
      add_unique(remarks_.questions,
                 fmt::format("Does {} hold partial sums? It has an element for each block, and "
                             "here only its total is compared.",
                             usage.description));
    if (buffer.has_twins() || sides_[1].timeline.calls.empty() || sides_[1].is_source) return;
    if (is_written(version) && version.is_used[0] && !is_scratch(version))
      add_unique(remarks_.questions,
                 fmt::format("Which buffer of {} is the counterpart of {}, which is an output?",
                             sides_[1].title, usage.description));
    if (!version.is_used[0] && !version.is_unset && !twins_.have_same_inputs &&
        !version.start.only_byte())
      add_unique(remarks_.questions,
                 fmt::format("Does {} fit {}'s inputs? It has no counterpart, so it holds its own "
                             "program's data, and the programs' inputs differ.",
                             usage.description, sides_[0].title));
  }

  const Sides& sides_;
  const BufferTwins& twins_;
  const DataFolder& to_;
  Remarks& remarks_;
  bool is_second_exact_;
  bool reads_results_;  ///< The first program reads something that its kernels wrote.
};

}  // namespace

Strings write_buffers(const Sides& sides, const BufferTwins& twins, const Sequence& sequence,
                      const LaunchLines& launch_lines, const DataFolder& to, Remarks& remarks) {
  BufferWriter writer(
      sides, twins, sequence, to,
      sequence.is_second_exact && !launch_lines.has_shared_values && !sides[1].is_source, remarks);
  Strings lines;
  for (std::size_t i = 0; i < sequence.versions.size(); ++i)
    lines.push_back(writer.line_of(sequence.versions[i], launch_lines.buffer_names[i]));
  return lines;
}

}  // namespace twinkern::pairing
