#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "ptx_tools/analysis/addresses.hpp"
#include "ptx_tools/graph/graph.hpp"
#include "ptx_tools/ir/flow.hpp"
#include "ptx_tools/ir/opcodes.hpp"
#include "ptx_tools/parse/directives.hpp"
#include "ptx_tools/parse/lexer.hpp"

namespace twinkern::ptx {
namespace {

/// Turns a floating-point literal into the shortest decimal with the same bits, as
/// 0d3FE0000000000000 into 0.5. Any other operand stays as it is.
std::string readable(std::string_view operand) {
  if (operand.size() < 10 || operand[0] != '0') return std::string(operand);
  const auto bits = integer_value("0x" + std::string(operand.substr(2)));
  if (bits && operand.size() == 10 && (operand[1] == 'f' || operand[1] == 'F'))
    return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(*bits)));
  if (bits && operand.size() == 18 && (operand[1] == 'd' || operand[1] == 'D'))
    return fmt::format("{}", std::bit_cast<double>(*bits));
  return std::string(operand);
}

/// Returns a text such as "a × 0.5 + b", or a list of the operands where the opcode has no symbol.
std::string formula(const Line& line, const std::vector<std::string>& x) {
  const std::string_view root = root_of(line.opcode());
  const std::map<std::string_view, const char*> signs{
      {"add", "+"}, {"sub", "−"}, {"mul", "×"}, {"div", "/"}};
  if (!has_modifier(line.opcode(), "hi")) {
    if (x.size() == 2 && signs.contains(root))
      return fmt::format("{} {} {}", x[0], signs.at(root), x[1]);
    if (x.size() == 3 && is_any(root, {"fma", "mad"}))
      return fmt::format("{} × {} + {}", x[0], x[1], x[2]);
  }
  if (x.size() == 3 && root == "selp") return fmt::format("{} ? {} : {}", x[2], x[0], x[1]);
  std::string list;
  for (const std::string& operand : x) list += (list.empty() ? "" : ", ") + operand;
  return list;
}

class DataFlowBuilder {
 public:
  explicit DataFlowBuilder(const Routine& routine)
      : routine_(routine),
        block_of_(control_flow(routine).block_of),
        addresses_(describe_addresses(routine)),
        node_of_(routine.lines.size() + routine.writers.size(), none) {
    // Arguments and results of calls pass through .param variables.
    for (std::uint32_t index = 0; index < routine.lines.size(); ++index) {
      const Line& line = routine.lines[index];
      if (root_of(line.opcode()) == "call") calls_.push_back(index);
      if (line.group != Class{Category::store, Space::param} || line.refs.empty()) continue;
      const auto slot = std::ranges::find(line.refs, Role::address, &Ref::role);
      if (slot != line.refs.end()) stores_[slot->value].push_back(index);
    }
  }

  Graph run() {
    for (std::uint32_t index = 0; index < routine_.lines.size(); ++index) {
      const Line& line = routine_.lines[index];
      const Category category = line.group.category;
      if (line.is_instruction() && (category == Category::store || category == Category::atomic ||
                                    is_any(root_of(line.opcode()), {"call", "sust", "sured"}) ||
                                    has_modifier(line.opcode(), "store"))) {
        node(index);
      }
    }
    while (!pending_.empty()) {
      const std::uint32_t source = pending_.back();
      pending_.pop_back();
      if (source < routine_.lines.size()) {
        describe_line(source);
      } else {
        describe_merge(source);
      }
    }
    return std::move(graph_);
  }

 private:
  // A source is a line, or the merge of all writes of one value, numbered after the lines.
  std::uint32_t node(std::uint32_t source) {
    if (node_of_[source] == none) {
      node_of_[source] = graph_.nodes.size();
      graph_.nodes.emplace_back();
      pending_.push_back(source);
    }
    return node_of_[source];
  }

  /// Returns the register that a plain move copies, or null for any other line.
  [[nodiscard]] const Ref* copied(const Line& line) const {
    const bool is_copy = root_of(line.opcode()) == "mov" && line.refs.size() == 2 &&
                         line.refs[0].role == Role::write &&
                         line.refs[1].field != line.refs[0].field &&
                         routine_.kind_of(line.refs[1]) == SymbolKind::reg;
    return is_copy ? &line.refs[1] : nullptr;
  }

  [[nodiscard]] std::uint32_t writer_of(std::uint32_t value, std::uint32_t reader) const {
    const auto& writers = routine_.writers[value];
    if (writers.size() == 1) return writers[0];
    const auto later = std::ranges::lower_bound(writers, reader);
    if (later != writers.begin() && block_of_[*(later - 1)] == block_of_[reader] &&
        !routine_.lines[*(later - 1)].is_guarded()) {
      return *(later - 1);
    }
    return routine_.lines.size() + value;
  }

  [[nodiscard]] std::uint32_t through_moves(std::uint32_t source) const {
    constexpr int most_moves = 32;  // The limit is needed because moves can form a cycle.
    for (int i = 0; i < most_moves && source < routine_.lines.size(); ++i) {
      const Ref* original = copied(routine_.lines[source]);
      if (original == nullptr) break;
      source = writer_of(original->value, source);
    }
    return source;
  }

  void connect(std::uint32_t source, std::uint32_t to, const std::string& label) {
    const std::uint32_t from = node(through_moves(source));
    graph_.edges.push_back({from, node_of_[to], label});
  }

  void describe_merge(std::uint32_t source) {
    const auto& writers = routine_.writers[source - routine_.lines.size()];
    graph_.nodes[node_of_[source]] = {NodeKind::merge, {writers.empty() ? "undefined" : "one of"}};
    for (const std::uint32_t writer : writers) connect(writer, source, "");
  }

  /// Old compilers use one variable for all calls, so only the stores since the last call count.
  void connect_arguments(const std::vector<std::uint32_t>& stores, std::uint32_t index,
                         const std::string& name) {
    const auto call = std::ranges::lower_bound(calls_, index);
    auto store = std::ranges::lower_bound(stores, call == calls_.begin() ? 0 : *(call - 1));
    for (; store != stores.end() && *store < index; ++store) connect(*store, index, name);
  }

  /// Adds the edges from what one operand reads, and returns the operand's name in the formula.
  std::string connect_operand(std::uint32_t index, std::uint32_t field, char& letter) {
    const Line& line = routine_.lines[index];
    const std::string name(1, letter);
    std::string text = readable(line.field(field));
    const std::size_t edges = graph_.edges.size();
    for (const Ref& ref : std::ranges::equal_range(line.refs, field, {}, &Ref::field)) {
      if (!ref.reads()) continue;
      if (routine_.kind_of(ref) == SymbolKind::reg) {
        connect(writer_of(ref.value, index), index, name);
      } else if (const auto stores = stores_.find(ref.value); stores != stores_.end()) {
        connect_arguments(stores->second, index, name);
      } else {
        text = short_name(routine_.symbols[ref.symbol]);
      }
    }
    if (graph_.edges.size() == edges) return text;
    if (letter < 'z') ++letter;
    return line.field(field).starts_with('!') ? '!' + name : name;
  }

  /// Connects a load of a call's result to that call.
  void connect_result(std::uint32_t index) {
    for (const Ref& ref : routine_.lines[index].refs) {
      if (ref.role != Role::address || routine_.kind_of(ref) != SymbolKind::variable) continue;
      const auto& writers = routine_.writers[ref.value];
      const auto later = std::ranges::lower_bound(writers, index);
      if (later != writers.begin() && routine_.lines[*(later - 1)].is_instruction())
        connect(*(later - 1), index, "");
    }
  }

  void describe_line(std::uint32_t index) {
    const Line& line = routine_.lines[index];
    const bool has_result = std::ranges::any_of(line.refs, &Ref::writes);
    const std::size_t first_edge = graph_.edges.size();
    std::vector<std::string> operands;
    char letter = 'a';
    for (std::uint32_t field = first_operand_field + (has_result ? 1 : 0);
         field < line.fields.size(); ++field) {
      if (!line.field(field).starts_with('['))
        operands.push_back(connect_operand(index, field, letter));
    }
    if (line.group == Class{Category::load, Space::param}) connect_result(index);
    const bool is_leaf = graph_.edges.size() == first_edge;
    const bool is_plain = operands == std::vector<std::string>{"a"};
    if (letter == 'b' && graph_.edges.size() == first_edge + 1) graph_.edges.back().label.clear();

    Node made{NodeKind::operation, {std::string(line.opcode())}};
    if (line.group.space != Space::none) {
      made.kind = line.group.category == Category::load ? NodeKind::load : NodeKind::store;
      made.text.push_back(addresses_[index]);
    }
    if (!operands.empty() && !is_plain) made.text.push_back(formula(line, operands));
    if (is_leaf && made.text.size() > 1 &&
        (line.group == Class{Category::load, Space::param} ||
         line.group.category == Category::move)) {
      made = {NodeKind::input, {made.text[1]}};
    }
    if (line.is_guarded()) made.text.emplace_back("under a guard");
    made.line = index;
    graph_.nodes[node_of_[index]] = std::move(made);
  }

  const Routine& routine_;
  std::vector<std::uint32_t> block_of_;
  std::vector<std::string> addresses_;
  /// `stores_` lists the lines that store to each .param variable.
  std::map<std::uint32_t, std::vector<std::uint32_t>> stores_;
  std::vector<std::uint32_t> node_of_;  ///< `node_of_` is indexed by source.
  std::vector<std::uint32_t> pending_;
  std::vector<std::uint32_t> calls_;
  Graph graph_;
};

}  // namespace

Graph data_flow_graph(const Routine& routine) { return DataFlowBuilder(routine).run(); }

}  // namespace twinkern::ptx
