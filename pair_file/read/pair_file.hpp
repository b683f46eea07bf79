#pragma once

#include <array>
#include <optional>

#include "core/workload/workload.hpp"
#include "pair_file/read/expression.hpp"

// A pair file as it was read: checked, but with no size worked out. docs/pair-files.md has the
// keys.
namespace twinkern::pair {

/// This holds one value for each of a file's sides, at the side's `index`.
template <class T>
using BySide = std::vector<T>;

using Expressions = std::vector<Expression>;

/// A type that may follow --precision.
struct Type {
  ElementType element{};
  bool is_real = false;

  [[nodiscard]] ElementType in(Precision precision) const {
    if (!is_real) return element;
    return {precision == Precision::f32 ? Number::f32 : Number::f64, element.lanes};
  }
};

/// What a buffer starts with, or is expected to end with.
struct Content {
  enum class Kind : std::uint8_t { none, random, iota, formula, file };
  Kind kind = Kind::none;
  Expression detail{};  ///< the formula, or the file's path
};

/// A difference passes where it is within any of these.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
  double ulps = 0;
};

/// A value by itself, or one of a struct's.
struct Field {
  BySide<Type> type{};
  BySide<Expressions> value{};
};

struct Arg {
  KernelParameter::Kind kind = KernelParameter::Kind::value;
  std::string name;
  std::string origin;
  BySide<Type> type{};
  std::vector<Field> fields{};  ///< of a value: one, unless it is a struct
  bool is_struct = false;
  BySide<std::optional<Expression>> count{};  ///< none: as long as its file
  Content init{};
  Expressions range{};
  bool is_output = false;
  bool is_scratch = false;  ///< kernels may write it, and it is not compared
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
  bool counts_blocks = false;  ///< `extent` is a grid, and not threads
  Expressions block{};
  bool free_block = false;
  std::optional<Expression> shared_bytes{};
  std::optional<Expression> repeat{};
  std::size_t place = 0;  ///< among the file's launches, of all sides

  [[nodiscard]] std::size_t dimensions() const { return std::max(extent.size(), block.size()); }
};

struct Define {
  std::string name;
  std::map<Precision, std::string> values{};  ///< where it is defined
};

/// A side is one contender's code and launches. The short form always has a side for each language,
/// because its arguments may be given for both, and one of the two may have no source.
struct Side {
  Contender contender;
  std::size_t index = 0;
  std::string path{};  ///< This is the first source's path, or empty where there is none.
  std::string text{};
  Strings options{};
  std::vector<Define> defines{};
  std::vector<LaunchLine> launches{};
  std::map<std::string, std::string> headers{};  ///< the user's own, by path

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

}  // namespace twinkern::pair
