// This file writes the `ptx` commands' reports as JSON and CSV.
#include "core/util/json.hpp"
#include "report/document/csv.hpp"
#include "report/ptx/parts.hpp"

namespace twinkern {
namespace {

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of(const ptx::Listing& listing) {
  Json json{{"path", listing.path},
            {"version", listing.module.version},
            {"target", listing.module.target},
            {"producer", or_null(listing.producer)},
            {"options", listing.options},
            {"assembler", nullptr},
            {"architecture", nullptr},
            {"assembler_options", nullptr}};
  if (listing.assembly) {
    json["assembler"] = listing.assembly->assembler;
    json["architecture"] = listing.assembly->architecture;
    json["assembler_options"] = listing.assembly->options;
  }
  return json;
}

Json json_of(const ptx::Count& count) {
  Json json{{"instructions", count.instructions},
            {"opcodes", count.opcodes},
            {"classes", Json::object()},
            {"bytes", Json::object()}};
  for (const auto& [group, tally] : count.classes) {
    json["classes"][group.name()] = tally.instructions;
    if (tally.bytes > 0) json["bytes"][group.name()] = tally.bytes;
  }
  return json;
}

Json json_of(const std::optional<ptx::Resources>& used) {
  if (!used) return {};
  return {{"registers", encode(used->registers)},
          {"spill_store_bytes", used->spill_store_bytes},
          {"spill_load_bytes", used->spill_load_bytes},
          {"stack_bytes", used->stack_bytes},
          {"shared_bytes", used->registers ? Json(used->shared_bytes) : Json()}};
}

Json identity_of(const std::string& name, bool is_entry) {
  return {
      {"name", name}, {"demangled", ptx::demangle(name)}, {"kind", is_entry ? "entry" : "func"}};
}

Json json_of(const CountedFunction& function) {
  Json json = identity_of(function.ptx.name, function.ptx.is_entry);
  json.update(json_of(function.ptx.count));
  json["resources"] = json_of(function.resources);
  json["occupancy"] = nullptr;
  if (const auto& occupancy = function.occupancy) {
    json["occupancy"] = {{"threads", occupancy->threads},
                         {"blocks", occupancy->blocks},
                         {"fraction", occupancy->fraction},
                         {"limited_by", occupancy->limited_by}};
  }
  json["sass"] = function.sass ? json_of(*function.sass) : Json();
  return json;
}

constexpr std::array side_keys{"a", "b"};

/// Calls `visit` with each difference and its line on each side, or null. A move comes once.
template <class Visit>
void for_each_change(const ptx::CodeDiff& code, const Visit& visit) {
  for (const ptx::Row& row : code.rows) {
    if (row.change == ptx::Change::same ||
        (row.change == ptx::Change::moved && row.lines[0] == ptx::none))
      continue;
    const auto line = [&](int side, std::uint32_t index) {
      return index == ptx::none ? nullptr : &code.routines[side]->lines[index];
    };
    visit(row.change, ptx::Both<const ptx::Line*>{
                          line(0, row.lines[0]),
                          line(1, row.change == ptx::Change::moved ? row.twin : row.lines[1])});
  }
}

Json changes_of(const ptx::CodeDiff& code, const ptx::ModuleDiff& module) {
  Json changes = Json::array();
  for_each_change(code, [&](ptx::Change change, const ptx::Both<const ptx::Line*>& lines) {
    Json& entry = changes.emplace_back(
        Json{{"change", name_of_change(change)}, {"a", nullptr}, {"b", nullptr}});
    for (const int side : {0, 1}) {
      if (lines[side] == nullptr) continue;
      entry[side_keys.at(side)] = {
          {code.routines[side]->is_sass ? "address" : "line", lines[side]->number},
          {"text", lines[side]->text},
          {"source", or_null(source_place(*module.listings[side], lines[side]->source))}};
    }
  });
  return changes;
}

Json json_of(const ptx::Finding& finding, const ptx::CodeDiff& code) {
  Json json{{"kind", finding.kind}, {"text", finding.text}};
  for (const int side : {0, 1}) {
    Json& lines = json[std::string(side_keys.at(side)) + "_lines"] = Json::array();
    for (const std::uint32_t index : finding.lines[side])
      lines.push_back(code.routines[side]->lines[index].number);
  }
  return json;
}

Json json_of(const ptx::FunctionDiff& function, const ptx::ModuleDiff& module) {
  Json json{{"differs", function.ptx.differs()},
            {"a", nullptr},
            {"b", nullptr},
            {"findings", Json::array()},
            {"changes", changes_of(function.ptx, module)},
            {"sass", nullptr}};
  for (const int side : {0, 1}) {
    const ptx::Routine* routine = function.ptx.routines[side];
    if (routine == nullptr) continue;
    Json& entry = json[side_keys.at(side)] = identity_of(routine->name, routine->is_entry);
    entry.update(json_of(ptx::count_routine(*routine)));
    const auto& assembly = module.listings[side]->assembly;
    entry["resources"] = assembly ? json_of(assembly->resources_of(routine->name)) : Json();
  }
  for (const ptx::Finding& finding : function.findings)
    json["findings"].push_back(json_of(finding, function.ptx));
  if (const auto& sass = function.sass) {
    json["sass"] = {{"verdict", ptx::name_of_verdict(function.verdict)},
                    {"a", json_of(ptx::count_routine(*sass->routines[0]))},
                    {"b", json_of(ptx::count_routine(*sass->routines[1]))},
                    {"changes", changes_of(*sass, module)}};
  }
  return json;
}

/// Adds a line for each number or word under `json`, with the keys that lead to it.
void add_csv_lines(std::string& out, const Strings& start, const Json& json) {
  for (const auto& [measure, value] : json.items()) {
    const Json parts = value.is_object() ? value : Json{{"", value}};
    for (const auto& [name, part] : parts.items()) {
      if (part.is_null()) continue;
      Strings fields = start;
      fields.insert(fields.end(),
                    {measure, name, part.is_string() ? part.get<std::string>() : part.dump()});
      out += csv_line(fields);
    }
  }
}

void add_csv_changes(std::string& out, const char* level, const ptx::CodeDiff& code,
                     const ptx::ModuleDiff& module) {
  ptx::Both<std::string> names;
  for (const int side : {0, 1}) {
    if (code.routines[side] != nullptr) names[side] = ptx::demangle(code.routines[side]->name);
  }
  for_each_change(code, [&](ptx::Change change, const ptx::Both<const ptx::Line*>& lines) {
    Strings fields{level, name_of_change(change)};
    for (const int side : {0, 1}) {
      const ptx::Line* line = lines[side];
      fields.insert(fields.end(), {module.listings[side]->path, names[side],
                                   line != nullptr ? std::to_string(line->number) : "",
                                   line != nullptr ? line->text : ""});
    }
    out += csv_line(fields);
  });
}

}  // namespace

std::string counts_to_json(const std::vector<CountedFile>& files) {
  Json all = Json::array();
  for (const CountedFile& file : files) {
    Json& json = all.emplace_back(json_of(*file.listing));
    json["no_assembler_reason"] = or_null(file.listing->no_assembly_reason);
    json["unknown_directives"] = file.unknown_directives;
    Json& functions = json["functions"] = Json::array();
    for (const CountedFunction& function : file.functions) functions.push_back(json_of(function));
  }
  return dump_json({{"files", std::move(all)}}, 1) + '\n';
}

std::string counts_to_csv(const std::vector<CountedFile>& files) {
  std::string out = "path,function,kind,level,measure,name,value\n";
  for (const CountedFile& file : files) {
    for (const CountedFunction& function : file.functions) {
      const auto add = [&](const char* level, const Json& json) {
        add_csv_lines(out,
                      {file.listing->path, ptx::demangle(function.ptx.name),
                       function.ptx.is_entry ? "entry" : "func", level},
                      json);
      };
      const Json json = json_of(function);
      add("ptx", json_of(function.ptx.count));
      add("sass", {{"resources", json["resources"]}, {"occupancy", json["occupancy"]}});
      if (function.sass) add("sass", json["sass"]);
    }
  }
  return out;
}

std::string diffs_to_json(const std::deque<ptx::ModuleDiff>& diffs) {
  Json all = Json::array();
  for (const ptx::ModuleDiff& module : diffs) {
    Json functions = Json::array();
    for (const ptx::FunctionDiff& function : module.functions)
      functions.push_back(json_of(function, module));
    all.push_back({{"differs", module.differs()},
                   {"compared", module.is_complete()},
                   {"a", json_of(*module.listings[0])},
                   {"b", json_of(*module.listings[1])},
                   {"changes", changes_of(module.outside, module)},
                   {"renamed_variables", module.renamed_variables},
                   {"functions", std::move(functions)}});
  }
  const bool differs = std::ranges::any_of(diffs, &ptx::ModuleDiff::differs);
  const bool compared = std::ranges::any_of(diffs, &ptx::ModuleDiff::is_complete);
  return dump_json({{"differs", differs}, {"compared", compared}, {"diffs", std::move(all)}}, 1) +
         '\n';
}

std::string diffs_to_csv(const std::deque<ptx::ModuleDiff>& diffs) {
  std::string out =
      "level,change,a_path,a_function,a_line,a_text,b_path,b_function,b_line,b_text\n";
  for (const ptx::ModuleDiff& module : diffs) {
    add_csv_changes(out, "ptx", module.outside, module);
    for (const ptx::FunctionDiff& function : module.functions) {
      add_csv_changes(out, "ptx", function.ptx, module);
      if (function.sass) add_csv_changes(out, "sass", *function.sass, module);
    }
  }
  return out;
}

}  // namespace twinkern
