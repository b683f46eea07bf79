#include "pair_file/run/slot.hpp"

#include <fmt/core.h>

#include "pair_file/run/contents.hpp"
#include "pair_file/run/struct_layout.hpp"

namespace twinkern::pair {
namespace {

constexpr std::uint64_t guard_bytes = 64 << 10U;
/// A guard zone must not make a buffer exceed OpenCL's limit for a __constant argument.
constexpr std::uint64_t constant_bytes = 64 << 10U;
/// The limit is beyond any device, and short of where a product of sizes could wrap.
constexpr std::uint64_t most_elements = std::uint64_t{1} << 48U;

class SlotBuilder {
 public:
  SlotBuilder(const PairFile& file, const Side& side, const Setup& setup, const Arg& arg,
              const Variables& variables)
      : side_(side), setup_(setup), arg_(arg), slot_{&arg, variables} {
    for (const Side& each : file.sides) {
      if (arg.is_struct)
        structs_.push_back(
            lay_out_struct(arg.fields[each.index], each.language(), setup.precision, variables));
    }
    order_by_names(structs_);
  }

  Slot run() {
    const std::vector<MemberRun> runs =
        arg_.is_struct ? common_runs(arg_, structs_) : std::vector<MemberRun>();
    set_type();
    slot_.is_variable = side_.language() == Language::cuda && !arg_.symbol.empty();
    slot_.count = count_of(arg_, side_, slot_.variables).value_or(0);
    slot_.init_file = file_of(arg_.init, 0, true);
    slot_.expect_file = file_of(arg_.expect, 0, !arg_.compares_sum);
    slot_.recorded_file = file_of(arg_.recorded[side_.index], side_.index, true);
    slot_.guard_count = guard_after() / slot_.element_bytes();
    if (!slot_.is_variable && !setup_.context.is_sanitized) slot_.front_bytes = guard_bytes;
    slot_.compared_count = part_of(arg_.compare_count);
    slot_.read_count = part_of(arg_.read_count, 0);
    slot_.written_count = part_of(arg_.writes);
    for (const MemberRun& each : runs) require_fillable(slot_.columns.emplace_back(column(each)));
    if (!arg_.is_struct) require_fillable(slot_);
    return std::move(slot_);
  }

 private:
  void set_type() {
    if (arg_.is_struct) {
      slot_.lanes = slot_.stored_lanes = structs_[side_.index].bytes;
      slot_.type = {Number::u8, slot_.lanes};
      return;
    }
    slot_.type = arg_.type[side_.index].in(setup_.precision);
    slot_.stored_lanes = slot_.type.stored_lanes(side_.language());
    const bool is_triple =
        std::ranges::any_of(arg_.type, [](const Type& type) { return type.element.lanes == 3; });
    slot_.lanes = is_triple && slot_.type.lanes == 4 ? 3 : slot_.type.lanes;
  }

  [[nodiscard]] std::optional<std::uint64_t> part_of(const std::optional<Expression>& expression,
                                                     std::uint64_t least = 1) const {
    if (!expression) return std::nullopt;
    const std::uint64_t count = expression->count(slot_.variables, least);
    if (count <= slot_.count) return count;
    throw InputError(fmt::format("{}: is {}, and '{}' has only {} elements", expression->origin,
                                 count, arg_.name, slot_.count));
  }

  [[nodiscard]] Path path_of(const Content& content) const {
    std::string path = replace_all(content.detail.text, "{precision}", name_of(setup_.precision));
    for (const auto& [name, value] : setup_.numbers)
      path = replace_all(path, fmt::format("{{{}}}", name), std::to_string(value));
    for (const auto& [name, word] : setup_.words)
      path = replace_all(path, fmt::format("{{{}}}", name), word);
    return path;
  }

  /// A raw file has the type of the side `owner`. Integers that differ only in sign keep their
  /// bits.
  [[nodiscard]] Number raw_type(std::size_t owner) const {
    if (arg_.is_struct) return Number::u8;
    const Number own = slot_.type.number;
    const Number owners = arg_.type[owner].in(setup_.precision).number;
    return !is_real(own) && !is_real(owners) && bytes_of(own) == bytes_of(owners) ? own : owners;
  }

  /// A side may pad its buffer, so where the counts differ a file may be shorter or longer.
  [[nodiscard]] bool counts_differ() const {
    const auto text_of = [](const std::optional<Expression>& count) {
      return count ? count->text : "";
    };
    return std::ranges::adjacent_find(arg_.count, std::not_equal_to(), text_of) != arg_.count.end();
  }

  DataFile file_of(const Content& content, std::size_t owner, bool must_fit) {
    if (content.kind != Content::Kind::file) return {};
    DataFile file{path_of(content), raw_type(owner)};
    const std::string path = file.path;
    with_origin(content.detail.origin, [&] {
      const std::uint64_t values = count_in_file(path, file.number);
      if (arg_.is_struct && type_in_file(path, Number::u8) != Number::u8)
        throw InputError(path + " must hold structs as raw bytes, or as an .npy of uint8");
      if (values == 0) throw InputError(path + " holds no value");
      const std::uint64_t each = arg_.is_struct ? structs_[owner].bytes : slot_.lanes;
      if (slot_.count == 0) slot_.count = (values + each - 1) / each;
      const bool is_whole = !arg_.is_struct || values % each == 0;
      if (!must_fit || values == slot_.count * each || (counts_differ() && is_whole)) return;
      if (arg_.is_struct)
        throw InputError(fmt::format("{} holds {} bytes, and '{}' has {} structs of {} bytes", path,
                                     values, arg_.name, slot_.count, each));
      throw InputError(fmt::format("{} holds {} values, and '{}' has {}", path, values, arg_.name,
                                   slot_.values()));
    });
    return file;
  }

  [[nodiscard]] std::uint64_t guard_after() const {
    if (slot_.is_variable || setup_.context.is_sanitized) return 0;
    const std::uint64_t bytes = slot_.bytes();
    const bool may_be_constant = side_.language() == Language::opencl && !arg_.is_output &&
                                 bytes <= constant_bytes &&
                                 side_.text.find("constant") != std::string::npos;
    return may_be_constant ? std::min<std::uint64_t>(256, constant_bytes - bytes) : guard_bytes;
  }

  [[nodiscard]] DataFile column_in(const DataFile& file, std::size_t owner,
                                   const MemberRun& run) const {
    if (file.path.empty()) return {};
    const StructLayout& layout = structs_[owner];
    return {file.path, layout.members[run.first].number, layout.stride(run.first, run.count)};
  }

  Slot column(const MemberRun& run) {
    const StructLayout& own = structs_[side_.index];
    const auto arg = std::make_shared<Arg>(arg_);
    arg->name += '.' + run.name;
    arg->is_struct = false;
    arg->fields.clear();
    Slot::Column place{arg_.name, run.name, 0, run.count};
    Slot made{arg.get(), slot_.variables, {own.members[run.first].number, run.count},
              run.count, run.count,       slot_.count};
    made.init_file = column_in(slot_.init_file, 0, run);
    // All sides must start alike, so the first side that says how this field starts decides.
    for (const StructLayout& layout : structs_) {
      const Field& field = *layout.members[run.first].field;
      if (!field.init) continue;
      if (field.init->kind == Content::Kind::file)
        throw InputError(field.init->detail.origin +
                         ": a file holds whole structs, so it is the buffer's init");
      arg->init = *field.init;
      arg->range = field.range;
      made.init_file = {};
      const MemberRun whole = field_around(layout, run.first);
      place.first_number = run.first - whole.first;
      place.field_numbers = whole.count;
      break;
    }
    made.compared_count = slot_.compared_count;
    made.read_count = slot_.read_count;
    made.written_count = slot_.written_count;
    made.expect_file = column_in(slot_.expect_file, 0, run);
    made.recorded_file = column_in(slot_.recorded_file, side_.index, run);
    made.stride = own.stride(run.first, run.count);
    made.column = std::move(place);
    made.own_arg = arg;
    return made;
  }

  const Side& side_;
  const Setup& setup_;
  const Arg& arg_;
  Slot slot_;
  BySide<StructLayout> structs_;
};

}  // namespace

std::string Slot::key() const {
  // What the buffer starts with may depend on the launch or on a tuning parameter.
  std::string start = init_file.path;
  if (!start.empty()) start += ' ' + name_of(init_file.number);
  for (const Expression& bound : columns.empty() ? arg->range : Expressions())
    start += format_number(Number::f64, bound.value(variables, type.number)) + ' ';
  if (arg->init.kind == Content::Kind::formula) {
    for (const auto& [name, value] : variables) {
      if (arg->init.detail.text.find(name) != std::string::npos)
        start += format_number(Number::f64, value) + ' ';
    }
  }
  std::string of_columns;
  for (const Slot& each : columns) of_columns += each.key();
  if (!columns.empty()) start += content_hash(of_columns);
  for (const std::size_t offset : stride.offsets) start += fmt::format(" at {}", offset);
  return fmt::format("{} {} {} {} {} {} {}", arg->name, type.name(), stored_lanes, count,
                     guard_count, front_bytes, start);
}

std::optional<std::uint64_t> count_of(const Arg& arg, const Side& side,
                                      const Variables& variables) {
  const std::optional<Expression>& expression = arg.count[side.index];
  if (!expression) return std::nullopt;
  const std::uint64_t count = expression->count(variables);
  if (count > (arg.is_struct ? most_elements >> 12U : most_elements))
    throw Unsupported(fmt::format("{} has {} elements, which no device holds", arg.name, count));
  return count;
}

std::size_t element_bytes_of(const Arg& arg, const Side& side, Precision precision,
                             const Variables& variables) {
  return arg.is_struct
             ? lay_out_struct(arg.fields[side.index], side.language(), precision, variables).bytes
             : arg.type[side.index].in(precision).bytes(side.language());
}

Slot make_slot(const PairFile& file, const Side& side, const Setup& setup, const Arg& arg,
               const Variables& variables) {
  return SlotBuilder(file, side, setup, arg, variables).run();
}

}  // namespace twinkern::pair
