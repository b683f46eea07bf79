#include "pair_file/read/pair_file.hpp"

#include <fmt/core.h>

#include <regex>

#include "core/util/errors.hpp"
#include "pair_file/read/reading.hpp"

namespace twinkern::pair {
namespace {

/// Gives the block that every launch has in plain numbers, or `own_blocks` where there is no such
/// block.
Dim3 common_block(const PairFile& file) {
  std::optional<Dim3> common;
  for (const Side& side : file.sides) {
    for (const LaunchLine& launch : side.launches) {
      Dim3 block{1, 1, 1};
      for (std::size_t axis = 0; axis < launch.block.size(); ++axis) {
        if (launch.block[axis].text.find_first_not_of("0123456789") != std::string::npos)
          return own_blocks;
        block.at(axis) = launch.block[axis].count({});
      }
      if (launch.free_block || (common && common != block)) return own_blocks;
      common = block;
    }
  }
  return common.value_or(own_blocks);
}

bool mentions_precision(const Side& side) {
  static const std::regex real(R"(\breal(_bytes)?\b)");
  const auto in_define = [](const Define& define) {
    const auto& values = define.values;
    return values.size() == 1 ||
           (values.size() == 2 && (values.begin()->second != values.rbegin()->second ||
                                   std::regex_search(values.begin()->second, real)));
  };
  return std::ranges::any_of(side.defines, in_define) ||
         side.text.find("TK_REAL") != std::string::npos ||
         std::ranges::any_of(side.launches, [](const LaunchLine& launch) {
           return std::regex_search(launch.kernel.text, real);
         });
}

/// A file of fixed types has the precision of its data.
void read_precision(const TomlTable& root, PairFile& file) {
  bool has_f64 = false;
  for (const Arg& arg : file.args) {
    std::vector<Type> types(arg.type.begin(), arg.type.end());
    for (const Fields& fields : arg.fields) {
      for (const Field& field : fields) types.push_back(field.type);
    }
    for (const Type& type : types) {
      file.follows_precision = file.follows_precision || type.is_real;
      has_f64 = has_f64 || (arg.kind == Arg::Kind::buffer && type.element.number == Number::f64);
    }
  }
  for (const Side& side : file.sides)
    file.follows_precision = file.follows_precision || mentions_precision(side);
  file.info.precision = has_f64 || file.follows_precision ? Precision::f64 : Precision::f32;
  if (!root.has("precision")) return;
  const std::string name = root.text("precision");
  file.info.precision = with_origin(root.origin("precision"),
                                    [&] { return parse_enum<Precision>("precision", name); });
}

Strings read_texts(const TomlTable& root, const std::string& key) {
  return root.has(key) && !root.has_empty_list(key) ? root.values(key) : Strings();
}

void read_sides(const TomlTable& root, const Path& folder, const StoredSource* stored,
                PairFile& file) {
  WorkloadInfo& info = file.info;
  for (Side& side : file.sides) {
    if (side.contender.place == 0 && !root.has(side.contender.label)) continue;
    read_code(root, folder, stored, side);
    read_sequence(root, file, side);
    require_sound_uses(file, side);
    if (info.languages.empty()) info.block_dimensions = side.launches[0].dimensions();
    if (std::ranges::count(info.languages, side.language()) == 0)
      info.languages.push_back(side.language());
    if (side.contender.place > 0) info.contenders.push_back(side.contender);
    if (side.sequence.size() > 1 || !side.sequence[0].lines.empty() || side.sequence[0].loop.repeat)
      info.iteration = "sequence of launches";
  }
  if (info.languages.empty())
    throw InputError(
        root.origin() +
        ": a pair file needs the key 'cuda' or 'opencl', or both, or [[contender]] tables");
}

/// Stored results hold this hash, so its form must stay. Each case's `inputs` cover what it misses:
/// the content of data files, and headers that no plain #include names.
std::string fingerprint(const PairFile& file) {
  std::string all = file.text;
  for (const Side& side : file.sides) {
    if (!side.has_source()) continue;
    all += content_hash(side.text);
    for (const auto& [path, text] : side.headers) all += content_hash(text);
  }
  for (const Arg& arg : file.args) {
    std::vector<Content> contents{arg.init, arg.expect};
    contents.insert(contents.end(), arg.recorded.begin(), arg.recorded.end());
    for (const Content& content : contents) {
      std::error_code ignored;
      const Path path = content.detail.text;
      if (content.kind == Content::Kind::file)
        all += fmt::format(" {} {}", file_size(path, ignored),
                           last_write_time(path, ignored).time_since_epoch().count());
    }
  }
  return content_hash(all);
}

/// Messages name the text by `origin`, and its relative paths start beside `path`.
PairFile parse_pair_file(std::string text, const std::string& origin, const Path& path,
                         const StoredSource* stored) {
  PairFile file{std::move(text)};
  toml::table parsed = parse_toml(file.text, origin);
  flatten_swaps(parsed, origin);
  const TomlTable root(parsed, origin);
  if (root.has("run"))
    throw InputError(root.origin("run") + ": this is a study; run it with `twinkern study`");
  Strings known = launch_keys;
  known.insert(known.end(), {"name", "contender", "params", "tune", "precision", "require", "bytes",
                             "flops", "defines", "includes", "tolerance", "launch", "verify",
                             "questions", "guesses", "untested", "left_out"});
  for (const Language language : languages) known.push_back(name_of(language));
  if (root.has("contender"))
    known.insert(known.end(), contender_keys.begin(), contender_keys.end());
  root.allow_only(known);

  WorkloadInfo& info = file.info;
  info.name = root.has("name") ? root.text("name") : path.stem().string();
  if (info.name.empty() || info.name.find_first_of("/\n") != std::string::npos)
    throw InputError(root.origin() + ": the name must be one line without a slash");
  info.verifies = !root.has("verify") || root.flag("verify");
  file.questions = read_texts(root, "questions");
  file.guesses = read_texts(root, "guesses");
  file.untested = read_texts(root, "untested");
  file.left_out = read_texts(root, "left_out");
  read_parameters(root, file);
  file.sides = read_contenders(root, path.parent_path(), stored);
  file.args = read_args(root, file.sides, path.parent_path());
  read_sides(root, path.parent_path(), stored, file);
  if (root.has("require")) file.requirements = read_expressions(root, "require");
  file.bytes = read_expression(root, "bytes");
  file.flops = read_expression(root, "flops");
  read_precision(root, file);
  if (info.iteration.empty()) info.iteration = "launch";
  info.summary = "the kernels of " + path.string();
  info.variants = {{variant_name, "as the pair file has them", common_block(file), true}};
  info.pair = {path, fingerprint(file)};
  return file;
}

void take_init_of(const Arg& now, Field& earlier) {
  for (const Fields& fields : now.fields) {
    const auto found = std::ranges::find(fields, earlier.name, &Field::name);
    if (found == fields.end()) continue;
    earlier.init = found->init;
    earlier.range = found->range;
    return;
  }
}

/// The earlier buffer keeps its type and length, which belong to its kernels.
void take_data_of(const Arg& now, Arg& earlier) {
  Arg taken = now;
  taken.type = std::move(earlier.type);
  taken.has_type = earlier.has_type;
  taken.is_struct = earlier.is_struct;
  taken.fields = std::move(earlier.fields);
  for (Fields& fields : taken.fields) {
    for (Field& field : fields) take_init_of(now, field);
  }
  taken.count = std::move(earlier.count);
  taken.symbol = std::move(earlier.symbol);
  for (std::optional<Expression>& count : taken.count) {
    if (!count) count = now.count.at(0);
  }
  earlier = std::move(taken);
}

}  // namespace

Expressions read_expressions(const TomlTable& table, const std::string& key) {
  Expressions expressions;
  for (const std::string& text : table.values(key))
    expressions.push_back({text, table.origin(key)});
  return expressions;
}

std::optional<Expression> read_expression(const TomlTable& table, const std::string& key) {
  if (!table.has(key)) return std::nullopt;
  if (table.has_list(key)) throw InputError(table.origin(key) + ": takes one value, and no list");
  return read_expressions(table, key).at(0);
}

void refuse_keys(const TomlTable& table, const Strings& keys, const std::string& why) {
  for (const std::string& key : keys) {
    if (table.has(key)) throw InputError(table.origin(key) + ": " + why);
  }
}

const Arg& PairFile::arg(const std::string& name) const {
  return args.at(std::ranges::find(args, name, &Arg::name) - args.begin());
}

const Side& PairFile::side_for(const CaseContext& context) const {
  // Every back end of a language runs that language's side of the short form.
  const auto found = std::ranges::find_if(sides, [&](const Side& side) {
    return side.contender.place > 0 ? side.contender.label == context.contender
                                    : side.language() == context.language;
  });
  if (found != sides.end() && found->has_source()) return *found;
  throw RuledOut("the pair file has no source for " +
                 (found == sides.end() ? context.contender : found->title()));
}

PairFile read_pair_file(const Path& path) {
  return parse_pair_file(read_file(path, std::size_t{16} << 20U), path, path, nullptr);
}

PairFile read_earlier_pair_file(const EarlierCode& code, Language language, const PairFile& today) {
  const StoredSource stored{code.source, language};
  PairFile file = parse_pair_file(code.pair_text, code.pair_origin,
                                  today.info.pair.value_or(SuppliedFile()).path, &stored);
  file.follows_precision = file.follows_precision || today.follows_precision;
  for (Arg& arg : file.args) {
    const auto now = std::ranges::find(today.args, arg.name, &Arg::name);
    if (now != today.args.end() && now->kind == Arg::Kind::buffer && arg.kind == now->kind)
      take_data_of(*now, arg);
    // Earlier kernels are held against today's, and not against a recording.
    arg.recorded.assign(file.sides.size(), {});
  }
  return file;
}

}  // namespace twinkern::pair
