#include "runner/profile/line_tables.hpp"

#include <array>
#include <sstream>

#include "ptx_tools/analysis/uses.hpp"
#include "ptx_tools/ir/lowering.hpp"
#include "ptx_tools/parse/parser.hpp"

namespace twinkern {
namespace {

/// Without sources, as for a program that is given as PTX, every file counts as the user's.
source::Place users_place(const std::string& file, std::uint64_t line,
                          const source::Sources& sources) {
  if (line == 0) return {};
  if (sources.files().empty()) return {file, line};
  const source::File* own = sources.find(file);
  return own == nullptr ? source::Place() : source::Place{own->path, line};
}

/// Gives the place that is in force at each line of the PTX.
std::vector<source::Place> places_by_ptx_line(const ptx::Module& module,
                                              const source::Sources& sources) {
  using Location = std::array<std::uint32_t, 3>;
  const auto location_at = [](const std::string& text) {
    Location location{};
    std::istringstream(text) >> location[0] >> location[1] >> location[2];
    return location;
  };
  std::map<Location, source::Place> known;
  const auto place_of = [&](const Location& location) {
    if (known.contains(location)) return known.at(location);
    const auto file = module.files.find(location[0]);
    return file == module.files.end() ? source::Place()
                                      : users_place(file->second, location[1], sources);
  };
  const std::string caller = "inlined_at";
  std::vector<source::Place> places(1);
  for (const std::string& raw : split(module.text, '\n')) {
    source::Place& current = places.emplace_back(source::Place(places.back()));
    const std::string line = trim(raw);
    if (line.find(".entry ") != std::string::npos || line.find(".func ") != std::string::npos)
      current = {};
    if (!line.starts_with(".loc\t") && !line.starts_with(".loc ")) continue;
    const Location location = location_at(line.substr(4));
    known.erase(location);
    source::Place place = place_of(location);
    if (const std::size_t at = line.find(caller); place.line == 0 && at != std::string::npos)
      place = place_of(location_at(line.substr(at + caller.size())));
    known[location] = place;
    // Line 0 marks code that the compiler has merged or moved.
    if (place.line > 0) current = place;
  }
  return places;
}

/// The comment has the form `//## File "a.h", line 4 inlined at "k.cu", line 9`.
source::Place place_in_comment(const std::string& comment, const source::Sources& sources) {
  const std::string between = "\", line ";
  for (std::size_t open = comment.find('"'); open != std::string::npos;) {
    const std::size_t close = comment.find(between, open + 1);
    if (close == std::string::npos) break;
    source::Place place =
        users_place(comment.substr(open + 1, close - open - 1),
                    std::strtoull(&comment[close + between.size()], nullptr, 10), sources);
    if (place.line > 0) return place;
    open = comment.find('"', close + 1);
  }
  return {};
}

}  // namespace

LineTable ptx_line_table(const std::string& ptx, const Strings& kernels,
                         const source::Sources& sources) {
  const ptx::Module module = ptx::parse(ptx);
  const ptx::Globals globals = ptx::globals_of(module);
  const std::vector<source::Place> places = places_by_ptx_line(module, sources);
  LineTable table;
  for (const std::string& kernel : kernels) {
    const ptx::NameSet used = ptx::names_used_by(module, {kernel});
    for (const ptx::Function& function : module.functions) {
      if (!function.has_body || !used.contains(module.view(function.name))) continue;
      for (const ptx::Line& line : ptx::lower_function(module, globals, function).lines) {
        if (!line.is_instruction()) continue;
        table[kernel].push_back(
            {std::string(line.opcode()), line.text,
             line.number < places.size() ? places[line.number] : source::Place(), line.number,
             line.group});
      }
    }
  }
  return table;
}

LineTable sass_line_table(const std::string& listing, const source::Sources& sources) {
  const std::string code_section = ".text.";
  LineTable table;
  std::vector<PlacedInstruction>* section = nullptr;
  source::Place current;
  bool is_placed = false;
  for (const std::string& raw : split(listing, '\n')) {
    const std::string line = trim(raw);
    if (line.starts_with(".section\t") || line.starts_with(".section ")) {
      const std::string name = trim(split(line.substr(8), ',').at(0));
      section = name.starts_with(code_section) ? &table[name.substr(code_section.size())] : nullptr;
      current = {};
    } else if (section != nullptr && line.starts_with("//## File") && !is_placed) {
      // The comments before an instruction go from the innermost function to the outermost.
      const source::Place place = place_in_comment(line, sources);
      is_placed = place.line > 0;
      if (is_placed) current = place;
    } else if (section != nullptr && line.starts_with("/*") && !line.starts_with("/* 0x")) {
      const std::size_t begin = line.find("*/") + 2;
      const std::string text = trim(line.substr(begin, line.find(';') - begin));
      section->push_back({sass_opcode(text), text, current, std::strtoull(&line[2], nullptr, 16)});
      is_placed = false;
    }
  }
  return table;
}

std::string sass_opcode(const std::string& instruction) {
  std::istringstream words(instruction);
  std::string word;
  while (words >> word && word.starts_with('@')) {
  }
  return word;
}

}  // namespace twinkern
