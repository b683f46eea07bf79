#include "runner/pairing/write/scalars.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/util/align_in_order.hpp"

namespace twinkern::pairing {
namespace {

/// A count of seconds since 1970 is larger than this, and hardly any size is.
constexpr Wide least_clock_seed = 1.5e9L;
constexpr Wide most_clock_difference = 1e7L;
/// Two hosts may round the same short computation this far apart.
constexpr Wide most_constant_ulps = 16;

Wide number_at(const std::string& bytes, std::size_t offset, Number number) {
  return load_number(number, reinterpret_cast<const std::byte*>(&bytes.at(offset)));
}

/// Gives nothing for a struct, a vector or a pointer. What has no known type counts as an integer.
std::optional<Number> number_in(const Value& value) {
  const std::vector<draft::Leaf>& leaves = value.layout.leaves;
  if (!value.argument->pointers.empty()) return std::nullopt;
  if (leaves.size() == 1 && bytes_of(leaves[0].type.number) == value.bytes.size())
    return leaves[0].type.number;
  for (const Number number : {Number::i8, Number::i16, Number::i32, Number::i64}) {
    if (leaves.empty() && bytes_of(number) == value.bytes.size()) return number;
  }
  return std::nullopt;
}

bool are_close(Wide a, Wide b) { return std::abs(a - b) <= 1e-3L * std::abs(a); }

double score_of_values(const Value& a, const Value& b) {
  const double named = !a.name.empty() && a.name == b.name ? 2 : 0;
  if (a.bytes == b.bytes) return named + 2;
  const auto x = number_in(a);
  const auto y = number_in(b);
  if (!x || !y) return !x && !y && a.bytes.size() == b.bytes.size() ? 0.25 : 0;
  if (is_real(*x) != is_real(*y)) return 0;
  const Wide one = number_at(a.bytes, 0, *x);
  const Wide other = number_at(b.bytes, 0, *y);
  return named + (one == other || (is_real(*x) && are_close(one, other)) ? 1.75 : 0.5);
}

class ValueSharer {
 public:
  ValueSharer(const Sides& sides, const Both<const record::Launch*>& launches,
              const SharingRule& rule, Remarks& remarks)
      : sides_(sides), launches_(launches), rule_(rule), remarks_(remarks) {}

  /// Gives whether the second value has changed.
  bool share(Value& a, Value& b, const Both<std::size_t>& places) {
    if (a.name.empty()) a.name = b.name;
    if (b.name.empty()) b.name = a.name;
    if (a.layout.leaves.empty() && a.bytes == b.bytes) a.layout = b.layout;
    const auto x = number_in(a);
    const auto y = number_in(b);
    if (a.bytes == b.bytes || !x || !y) return false;
    const Wide given = number_at(a.bytes, 0, *x);
    const Wide own = number_at(b.bytes, 0, *y);
    if (given == own || !std::isfinite(given)) return false;
    const bool is_rounding = is_real(*x) && are_close(given, own);
    const bool fits = given >= least_of(*y) && given <= most_of(*y);
    const Both<std::string> texts{format_number(*x, given), format_number(*y, own)};
    const std::string name = b.name.empty() ? fmt::format("argument {}", places[1] + 1) : b.name;
    Sharing sharing =
        is_real(*x) ? sharing_of_reals(is_rounding) : sharing_of_integers(b.name, given, own);
    const Wide ulp = std::max(ulp_of(*x, std::abs(given)), ulp_of(*y, std::abs(given)));
    if (is_rounding && sharing == Sharing::sure && std::abs(given - own) > most_constant_ulps * ulp)
      sharing = sharing_of_near_real(name, places[0]);
    const bool is_shared = fits && sharing != Sharing::none;
    if (!is_rounding || sharing == Sharing::doubtful)
      note(name, texts, is_shared, sharing == Sharing::doubtful);
    if (is_shared) store_number(*y, given, reinterpret_cast<std::byte*>(b.bytes.data()));
    return is_shared;
  }

 private:
  enum class Sharing : std::uint8_t { none, sure, doubtful };

  /// Where the inputs differ, nothing tells a real that follows from them from a wrong constant.
  [[nodiscard]] Sharing sharing_of_reals(bool is_rounding) const {
    if (!rule_.has_same_inputs) return Sharing::doubtful;
    return is_rounding && rule_.follows_results ? Sharing::sure : Sharing::none;
  }

  /// A value that the host computes from results changes from launch to launch. One that stays
  /// the same may as well be a mistyped constant, such as 3.14 for pi.
  Sharing sharing_of_near_real(const std::string& name, std::size_t place) {
    const record::Launch& launch = *launches_[0];
    const bool changes = std::ranges::any_of(sides_[0].timeline.calls, [&](const Call& call) {
      return call.launch != nullptr && call.launch->kernel == launch.kernel &&
             call.launch->arguments.at(place).bytes != launch.arguments[place].bytes;
    });
    if (!changes) return Sharing::doubtful;
    add_unique(remarks_.left_out,
               fmt::format("the port's own {} for {}, which is within 0.1% of the original's", name,
                           sides_[1].kernel_title(launches_[1]->kernel)));
    return Sharing::sure;
  }

  /// Integers that differ mostly follow from the sides' blocks.
  [[nodiscard]] Sharing sharing_of_integers(const std::string& name, Wide given, Wide own) const {
    if (lower(name).find("seed") != std::string::npos ||
        (std::min(given, own) > least_clock_seed && std::abs(given - own) < most_clock_difference))
      return Sharing::sure;
    const bool may_be_random =
        !rule_.has_same_inputs || std::max(std::abs(given), std::abs(own)) > 0x1p24L;
    return may_be_random && launches_[0]->block == launches_[1]->block ? Sharing::doubtful
                                                                       : Sharing::none;
  }

  void note(const std::string& name, const Both<std::string>& texts, bool is_shared,
            bool is_question) {
    Strings& list = is_question ? remarks_.questions : remarks_.guesses;
    const std::string subject =
        fmt::format("{}{} of {} was ", is_question ? "Is it meant that " : "", name,
                    sides_[1].kernel_title(launches_[1]->kernel));
    if (std::ranges::any_of(list, [&](const auto& each) { return each.starts_with(subject); }))
      return;
    // A value that differs is a likelier cause of a failure than any other guess.
    list.insert(list.begin(), fmt::format("{}{}, where {} passed {}{} {}{}", subject, texts[1],
                                          sides_[0].title, texts[0], is_question ? "? Here" : ";",
                                          is_shared ? "both get " + texts[0] : "each keeps its own",
                                          is_question ? "." : ""));
  }

  const Sides& sides_;
  const Both<const record::Launch*>& launches_;
  const SharingRule& rule_;
  Remarks& remarks_;
};

Form form_of_numbers(const std::string& bytes, const draft::Leaf& leaf) {
  Form form;
  const std::size_t count = leaf.length * leaf.type.lanes;
  const Number number = leaf.type.number;
  form << "type = " + toml_string(leaf.length > 1 ? name_of(number) : leaf.type.name())
       << (count > 1 ? ", value = [" : ", value = ");
  for (std::size_t i = 0; i < count; ++i)
    form << (i > 0 ? ", " : "")
         << Hole{number, number_at(bytes, leaf.offset + i * bytes_of(number), number)};
  return form << (count > 1 ? "]" : "");
}

/// A pair file aligns each field, and has no words for numbers that are not finite.
bool can_be_written(const Value& value, Language language) {
  std::size_t end = 0;
  for (const draft::Leaf& leaf : value.layout.leaves) {
    const std::size_t alignment = leaf.type.alignment(language);
    const std::size_t width = bytes_of(leaf.type.number);
    if (leaf.offset < end || leaf.offset % alignment != 0 || value.bytes.size() % alignment != 0 ||
        (leaf.length > 1 && leaf.type.lanes > 1))
      return false;
    end = leaf.offset + leaf.length * leaf.type.bytes(language);
    if (end > value.bytes.size()) return false;
    for (std::size_t i = 0; i < leaf.length * leaf.type.lanes; ++i) {
      if (!std::isfinite(number_at(value.bytes, leaf.offset + i * width, leaf.type.number)))
        return false;
    }
  }
  return end > 0 && std::ranges::all_of(value.argument->pointers, [&](const record::Pointer& each) {
           return std::ranges::any_of(value.layout.leaves, [&](const draft::Leaf& leaf) {
             return leaf.offset == each.at && leaf.is_pointer && leaf.length == 1;
           });
         });
}

/// Gives the value as plain words, with a leaf of its own for each pointer.
std::vector<draft::Leaf> plain_leaves(const Value& value) {
  const Number word = value.bytes.size() % 4 == 0 ? Number::u32 : Number::u8;
  std::vector<draft::Leaf> leaves;
  std::size_t done = 0;
  const auto add_words = [&](std::size_t end) {
    if (end > done) leaves.push_back({"", done, {word}, (end - done) / bytes_of(word)});
  };
  for (const record::Pointer& pointer : value.argument->pointers) {
    add_words(pointer.at);
    leaves.push_back({"", pointer.at, {Number::u64}, 1, true});
    done = pointer.at + sizeof(std::uint64_t);
  }
  add_words(value.bytes.size());
  return leaves;
}

}  // namespace

Values values_in_launch(const Side& side, const record::Launch& launch) {
  Values values;
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const record::Argument& argument = launch.arguments[i];
    const Parameter& parameter = side.parameter(launch, i);
    const bool is_pointer = argument.bytes.size() == sizeof(std::uint64_t) &&
                            !argument.pointers.empty() && parameter.layout.leaves.size() <= 1;
    if (argument.kind != record::ArgumentKind::value || parameter.kind == Parameter::Kind::buffer ||
        is_pointer || argument.bytes.empty())
      continue;
    values[i] = {
        parameter.name, argument.bytes, &argument,
        parameter.layout.bytes == argument.bytes.size() ? parameter.layout : draft::TypeLayout()};
  }
  return values;
}

bool share_values(const Sides& sides, const Both<const record::Launch*>& launches,
                  const SharingRule& rule, Both<Values>& values, Remarks& remarks) {
  Both<std::vector<Values::value_type*>> lists;
  for (const std::size_t side : both_sides) {
    for (auto& entry : values.at(side)) lists.at(side).push_back(&entry);
  }
  ValueSharer sharer(sides, launches, rule, remarks);
  bool has_changed = false;
  for (const auto& [i, j] : align_in_order(lists[0].size(), lists[1].size(), [&](auto a, auto b) {
         const double score = score_of_values(lists[0][a]->second, lists[1][b]->second);
         return sides[1].is_source && score < 1 ? 0 : score;
       })) {
    if (sharer.share(lists[0][i]->second, lists[1][j]->second,
                     {lists[0][i]->first, lists[1][j]->first}))
      has_changed = true;
  }
  return has_changed;
}

Form form_of_value(const Value& value, Language language,
                   const std::function<std::string(const record::Place&)>& name_of_buffer) {
  const bool is_typed = can_be_written(value, language);
  const std::vector<draft::Leaf> leaves = is_typed ? value.layout.leaves : plain_leaves(value);
  if (is_typed && leaves.size() == 1 && leaves[0].name.empty() && leaves[0].length == 1)
    return form_of_numbers(value.bytes, leaves[0]);
  if (const auto number = number_in(value); number && value.layout.leaves.empty())
    return form_of_numbers(value.bytes, {.type = {*number}});
  Form form{"fields = ["};
  std::size_t end = 0;
  const auto pad_to = [&](std::size_t offset) {
    if (offset > end) form << fmt::format("{{ padding = {} }}, ", offset - end);
  };
  for (const draft::Leaf& leaf : leaves) {
    pad_to(leaf.offset);
    end = leaf.offset + leaf.length * leaf.type.bytes(language);
    const auto& pointers = value.argument->pointers;
    if (const auto pointer = std::ranges::find(pointers, leaf.offset, &record::Pointer::at);
        pointer != pointers.end()) {
      form << "{ buffer = " + toml_string(name_of_buffer(pointer->place)) + " }, ";
    } else {
      form << (leaf.name.empty() ? "{ " : "{ name = " + toml_string(leaf.name) + ", ")
           << form_of_numbers(value.bytes, leaf) << " }, ";
    }
  }
  pad_to(value.bytes.size());
  form.text.resize(form.text.size() - 2);
  return form << "]";
}

}  // namespace twinkern::pairing
