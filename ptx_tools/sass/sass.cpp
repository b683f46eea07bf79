#include "ptx_tools/sass/sass.hpp"

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <unordered_set>

#include "ptx_tools/ir/values.hpp"
#include "ptx_tools/parse/directives.hpp"
#include "ptx_tools/parse/lexer.hpp"
#include "ptx_tools/parse/text_lines.hpp"
#include "ptx_tools/sass/sass_opcodes.hpp"

namespace twinkern::ptx {
namespace {

using Lines = std::vector<std::string_view>;
using Files = std::map<std::uint32_t, std::string>;

bool is_word_letter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$';
}

/// Returns "UR" for "UR4", and "" for a word that is no register.
std::string_view register_file(std::string_view word) {
  const std::string_view file = word.substr(0, word.find_last_not_of("0123456789") + 1);
  return file.size() < word.size() && is_any(file, {"R", "UR", "P", "UP", "B"}) ? file : "";
}

bool is_predicate(std::string_view operand) {
  return is_any(operand, {"PT", "UPT"}) || register_file(operand).ends_with('P');
}

bool is_label(std::string_view line) { return line.ends_with(':') && !line.starts_with('/'); }

/// Returns how many of the first operands are results. There are two in each of
/// `ISETP P0, PT, ...`, `IADD3 R0, P0, ...` and `SHFL PT, R0, ...`.
std::size_t result_count(std::string_view root, const std::vector<std::string_view>& operands) {
  if (operands.size() > 1 && is_predicate(operands[0])) {
    return is_any(root, {"LOP3", "SHFL", "ATOM", "ATOMG"}) || is_predicate(operands[1]) ? 2 : 1;
  }
  std::size_t count = 1;
  while (count + 1 < operands.size() && is_predicate(operands[count])) ++count;
  return count;
}

Jump sass_jump_of(std::string_view root) {
  if (is_any(root, {"BRA", "BRX", "BRXU", "JMP", "JMX", "JMXU"})) return Jump::branch;
  return is_any(root, {"EXIT", "RET"}) ? Jump::leave : Jump::never;
}

class SectionReader {
 public:
  SectionReader(std::string_view name, const Files& files)
      : routine_{.name = std::string(name), .is_sass = true}, files_(files) {}

  Routine read(const Lines& lines, const Lines& constants) {
    for (const std::string_view line : lines) {
      if (is_label(line)) labels_.insert(line.substr(0, line.size() - 1));
    }
    for (const std::string_view line : constants) {
      if (line.starts_with("/*")) constant(line.substr(2));
    }
    for (const std::string_view line : lines) {
      if (line.starts_with("//## File \"")) {
        locate(after(line, "\""));
      } else if (line.starts_with("/* 0x")) {
        routine_.encoding += line;
      } else if (line.starts_with("/*")) {
        instruction(line.substr(2));
      } else if (is_label(line)) {
        LineWriter writer = begin({.kind = LineKind::label}, "");
        add_symbol(writer, line.substr(0, line.size() - 1), Role::write);
        writer.add(":", "");
      } else if (line.find("STO_CUDA_ENTRY") != std::string_view::npos) {
        routine_.is_entry = true;
      }
    }
    drop_padding();
    trace_values(routine_);
    return std::move(routine_);
  }

 private:
  void locate(std::string_view text) {
    const std::string_view path = take_until(text, "\", line ");
    const auto file =
        std::ranges::find_if(files_, [&](const auto& each) { return each.second == path; });
    source_ = {};
    if (file == files_.end()) return;
    source_ = {file->first,
               static_cast<std::uint32_t>(integer_value(take_until(text, " ")).value_or(0))};
  }

  LineWriter begin(Line line, std::string_view guard) {
    LineWriter writer(routine_.lines.emplace_back(std::move(line)));
    writer.begin_field("");
    words(writer, guard, Role::read);
    writer.begin_field(guard.empty() ? "" : " ");
    return writer;
  }

  std::uint32_t symbol_of(std::string_view name) {
    const auto [place, is_new] = symbols_.try_emplace(std::string(name), routine_.symbols.size());
    if (is_new && labels_.contains(name)) {
      routine_.symbols.push_back({place->first, SymbolKind::label, "\r$label"});
    } else if (is_new) {
      routine_.symbols.push_back(
          {place->first, SymbolKind::reg, '\r' + std::string(register_file(name))});
    }
    return place->second;
  }

  void add_symbol(LineWriter& writer, std::string_view text, Role role) {
    const std::uint32_t symbol = symbol_of(text.substr(0, text.rfind(".reuse")));
    writer.add_ref(text, routine_.symbols[symbol].shape, symbol, role);
  }

  void words(LineWriter& writer, std::string_view text, Role role) {
    while (!text.empty()) {
      std::size_t size = 1;
      if (is_word_letter(text[0]) || text.starts_with(".L")) {
        while (size < text.size() && is_word_letter(text[size])) ++size;
      }
      const std::string_view word = text.substr(0, size);
      if (word == "[") role = Role::address;
      if (labels_.contains(word)) {
        add_symbol(writer, word, Role::read);
      } else if (!register_file(word).empty()) {
        // .reuse is a hint to the operand cache. Like the register's number it is the allocator's
        // choice, so it stays out of the shape.
        if (text.substr(size).starts_with(".reuse")) size += 6;
        add_symbol(writer, text.substr(0, size), role);
      } else if (word != " " || !routine_.lines.back().text.ends_with(' ')) {
        writer.add(word, word);
      }
      text.remove_prefix(size);
    }
  }

  /// The further registers of a wide result are written too, though the text does not name them.
  void add_unnamed_results(LineWriter& writer, std::string_view first, std::uint32_t count,
                           Role role) {
    const std::string_view file = register_file(first);
    if (!file.ends_with('R')) return;
    const std::uint64_t number = integer_value(first.substr(file.size())).value_or(0);
    for (std::uint32_t i = 1; i < count; ++i)
      writer.add_ref("", "", symbol_of(std::string(file) + std::to_string(number + i)), role);
  }

  /// `text` is what follows the first "/*" of a line such as:
  /// /*0040*/ @P0 IADD3 R0, R0, 0x1, RZ ; /* 0x0123 */
  void instruction(std::string_view text) {
    const auto address = integer_value("0x" + std::string(take_until(text, "*/")));
    std::string_view code = strip(take_until(text, "/* 0x"), " \t;{}");
    routine_.encoding += text;
    if (!address || code.empty()) return;
    const std::string_view guard = code.starts_with('@') ? take_until(code, " ") : "";
    const std::string_view opcode = take_until(code, " ");
    std::vector<std::string_view> operands;
    while (!code.empty()) operands.push_back(strip(take_until(code, ",")));

    const OpcodeInfo info = describe_sass_opcode(opcode);
    LineWriter writer = begin({LineKind::instruction, sass_jump_of(root_of(opcode)), info.group,
                               info.bytes, static_cast<std::uint32_t>(*address), source_},
                              guard);
    writer.add(opcode, opcode);
    const std::size_t results =
        info.effect == Effect::reads ? 0 : result_count(root_of(opcode), operands);
    const Role writing =
        guard.empty() && info.effect == Effect::writes ? Role::write : Role::update;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      writer.begin_field(i == 0 ? " " : ", ");
      words(writer, operands[i], i < results ? writing : Role::read);
      if (i < results)
        add_unnamed_results(writer, operands[i], result_registers(opcode, info), writing);
    }
  }

  /// Literals and jump tables that are too large for an instruction lie in constant bank 2.
  void constant(std::string_view text) {
    const std::string place = "c[0x2][0x" + std::string(take_until(text, "*/")) + "]:";
    LineWriter writer = begin({.kind = LineKind::directive}, "");
    writer.add(place, place);
    text = strip(text);
    std::string data(take_until(text, "\t"));
    writer.begin_field(" ");
    words(writer, data.append(" ").append(text), Role::read);
  }

  /// ptxas ends a section with a jump to itself and fills it up with NOPs. None of that runs.
  void drop_padding() {
    auto& lines = routine_.lines;
    std::size_t end = lines.size();
    while (end > 0 && (lines[end - 1].kind == LineKind::label || lines[end - 1].text == "NOP"))
      --end;
    if (end < 2) return;
    const Line& last = lines[end - 1];
    const Line& label = lines[end - 2];
    if (last.opcode() == "BRA" && last.refs.size() == 1 && label.kind == LineKind::label &&
        label.refs[0].symbol == last.refs[0].symbol) {
      lines.resize(end - 1);
    }
  }

  Routine routine_;
  const Files& files_;
  std::unordered_set<std::string_view> labels_;
  std::unordered_map<std::string, std::uint32_t> symbols_;
  SourceLine source_;
};

}  // namespace

std::vector<Routine> read_sass(std::string_view listing, const Files& files) {
  std::map<std::string_view, Lines> sections;
  Lines* section = nullptr;
  while (!listing.empty()) {
    const std::string_view line = strip(take_until(listing, "\n"));
    if (line.starts_with(".section\t") || line.starts_with(".section ")) {
      std::string_view name = strip(after(line, ".section"));
      name = take_until(name, ",");
      section = name.starts_with(".text.") || name.starts_with(".nv.constant2.") ? &sections[name]
                                                                                 : nullptr;
    } else if (section != nullptr) {
      section->push_back(line);
    }
  }
  std::vector<Routine> routines;
  for (const auto& [title, lines] : sections) {
    if (!title.starts_with(".text.")) continue;
    const std::string name(after(title, ".text."));
    const auto constants = sections.find(".nv.constant2." + name);
    routines.push_back(SectionReader(name, files)
                           .read(lines, constants == sections.end() ? Lines() : constants->second));
  }
  return routines;
}

}  // namespace twinkern::ptx
