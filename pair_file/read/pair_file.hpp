#pragma once

#include <array>
#include <optional>

#include "core/workload/workload.hpp"
#include "pair_file/read/expression.hpp"

// A PairFile has been read and validated, but has no size worked out. docs/pair-files.md lists the
// keys.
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

/// A Field is a value by itself, or one member of a struct.
struct Field {
  BySide<Type> type{};
  BySide<Expressions> value{};
};

struct Arg {
  KernelParameter::Kind kind = KernelParameter::Kind::value;
  std::string name;
  std::string origin;
  BySide<Type> type{};
  std::vector<Field> fields{};  ///< An argument by value has one field, unless it is a struct.
  bool is_struct = false;
  BySide<std::optional<Expression>> count{};  ///< A buffer without a count is as long as its file.
  Content init{};
  Expressions range{};
  bool is_output = false;
  bool is_scratch = false;  ///< Kernels may write a scratch buffer, and it is not compared.
  std::optional<Expression> compare_count{};
  std::optional<Expression> writes{};
  Content expect{};
  bool compares_sum = false;
  std::optional<Tolerance> tolerance{};
  std::string symbol{};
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
  std::optional<Expression> repeat{};
  std::size_t place = 0;  ///< The place counts the file's launches of all sides.

  [[nodiscard]] std::size_t dimensions() const { return std::max(extent.size(), block.size()); }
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
  std::vector<LaunchLine> launches{};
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
