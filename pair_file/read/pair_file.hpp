#pragma once

#include <array>
#include <optional>

#include "core/device/texture_layout.hpp"
#include "core/workload/workload.hpp"
#include "pair_file/read/expression.hpp"

// A PairFile has been read and validated, but has no size worked out. docs/reference/pair-files.md
// lists the keys.
namespace twinkern::pair {

/// BySide holds one value for each of a file's sides, at the side's `index`.
template <class T>
using BySide = std::vector<T>;

using Expressions = std::vector<Expression>;

/// A type with `is_real` follows --precision.
struct Type {
  ElementType element{};
  bool is_real = false;

  [[nodiscard]] ElementType in(Precision precision) const {
    if (!is_real) return element;
    return {precision == Precision::f32 ? Number::f32 : Number::f64, element.lanes};
  }
};

/// A Content is what a buffer starts with, or is expected to end with.
struct Content {
  enum class Kind : std::uint8_t { none, random, iota, formula, file };
  Kind kind = Kind::none;
  Expression detail{};  ///< The detail is the formula, or the file's path.
};

/// A difference passes where it is within any of the three tolerances.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
  double ulps = 0;
};

/// A Field is a value by itself, or one member of a struct, as one side has it.
struct Field {
  enum class Kind : std::uint8_t { numbers, pointer, padding };

  Kind kind = Kind::numbers;
  std::string name{};
  std::string origin{};
  Type type{};
  bool has_padding_lane = false;  ///< It has 4 lanes where another side's vector has 3.
  Expressions value{};
  std::optional<Expression> length{};  ///< The length is an array's, or the bytes of padding.
  std::string target{};                ///< A pointer points to the argument of this name.
  std::optional<Content> init{};       ///< Without an init, a field starts as its buffer says.
  Expressions range{};
};

using Fields = std::vector<Field>;

struct Arg {
  enum class Kind : std::uint8_t { value, buffer, local, null, within, texture, sampler };

  Kind kind = Kind::value;
  std::string name;
  std::string origin;
  BySide<Type> type{};
  bool has_type = true;     ///< A struct has no type, and a pointer or a texture may have none.
  BySide<Fields> fields{};  ///< An argument by value has one field, unless it is a struct.
  bool is_struct = false;
  BySide<std::optional<Expression>> count{};  ///< A buffer without a count is as long as its file.
  Content init{};
  Expressions range{};
  bool is_output = false;
  bool is_scratch = false;  ///< Kernels may write a scratch buffer, and it is not compared.
  std::optional<Expression> compare_count{};
  std::optional<Expression> read_count{};
  std::optional<Expression> writes{};
  Content expect{};
  bool compares_sum = false;
  bool compares_sorted = false;
  std::optional<Tolerance> tolerance{};
  std::string symbol{};
  BySide<Content> recorded{};  ///< Each side's own program left this in the buffer.

  /// A `within` pointer or a texture lies in the argument of this name.
  std::string target{};
  BySide<std::optional<Expression>> offset_bytes{};
  BySide<std::optional<Expression>> bytes{};
  /// The layout lacks what depends on the case, which is its texel and its size.
  TextureLayout texture{};
  Expressions size{};
};

struct LaunchLine {
  Expression kernel;
  std::vector<std::size_t> args{};
  std::string args_origin{};
  Expressions extent{};
  bool counts_blocks = false;  ///< `extent` counts blocks, and not threads.
  Expressions block{};
  bool free_block = false;
  std::string block_origin{};
  std::optional<Expression> shared_bytes{};

  [[nodiscard]] std::size_t dimensions() const { return std::max(extent.size(), block.size()); }
};

struct Loop {
  std::optional<Expression> repeat{};
  std::string counter{};  ///< The counter is a further name for this loop's `pass`.
  std::vector<std::array<std::string, 2>> swaps{};
  std::string swap_origin{};
  std::string until{};  ///< The loop ends once the buffer of this name is all zeros.
  std::string until_origin{};
};

/// A SequenceLine is one [[launch]] table, as one side reads it.
struct SequenceLine {
  enum class Kind : std::uint8_t { launch, copy, fill, group };

  Kind kind = Kind::launch;
  std::size_t place = 0;  ///< The place counts the tables of its group, those of all sides.
  std::string origin{};
  std::size_t launch = 0;  ///< A launch is at this index in `Side::launches`.
  std::string from{};
  std::string to{};  ///< A copy or a fill writes the argument of this name.
  Expression byte{};
  std::vector<SequenceLine> lines{};
  Loop loop{};
};

struct DerivedParameter {
  std::string name;
  Expression formula;
};

struct Define {
  std::string name;
  /// The macro is undefined in a precision that has no value.
  std::map<Precision, std::string> values{};
};

/// A side is one contender's code and launches. The short form always has a side for each language,
/// because its arguments may be given for both, and one of the two may have no source.
struct Side {
  Contender contender;
  std::size_t index = 0;
  std::string path{};  ///< The path is that of the first source, and is empty where there is none.
  std::string text{};
  Strings options{};
  std::vector<Define> defines{};
  std::vector<LaunchLine> launches{};  ///< The launches are all those of the sequence's kernels.
  std::vector<SequenceLine> sequence{};
  /// The map holds the text of the user's own headers, by path.
  std::map<std::string, std::string> headers{};
  bool is_earlier = false;  ///< The side is that of a stored pair file.

  [[nodiscard]] bool has_source() const { return !path.empty(); }
  [[nodiscard]] Language language() const { return contender.language; }
  [[nodiscard]] std::string title() const {
    return contender_title(contender.label, contender.place);
  }
};

struct PairFile {
  std::string text;
  WorkloadInfo info{};
  bool follows_precision = false;
  std::vector<Arg> args{};
  std::vector<Side> sides{};
  Expressions requirements{};
  std::optional<Expression> bytes{};
  std::optional<Expression> flops{};
  std::vector<DerivedParameter> derived{};  ///< Each follows all those that it names.
  Strings questions{};
  Strings guesses{};   ///< A failure may come from one of these.
  Strings untested{};  ///< These may hide a mistake, but cannot cause a failure.
  Strings left_out{};

  /// Gives the argument of a name that reading has validated.
  [[nodiscard]] const Arg& arg(const std::string& name) const;
  /// Gives the side that a case runs. Throws RuledOut where the file has no source for it.
  [[nodiscard]] const Side& side_for(const CaseContext& context) const;
};

/// Throws InputError, with the file, the line and the key.
PairFile read_pair_file(const Path& path);

/// Reads the pair file that a result folder stored, and gives every side the stored source.
/// Its kernels and launches are its own. Its buffers are filled and judged as those of their names
/// are in `today`, so that both files' kernels solve one problem.
PairFile read_earlier_pair_file(const EarlierCode& code, Language language, const PairFile& today);

}  // namespace twinkern::pair
