#include "ptx_tools/ir/lowering.hpp"

#include <cctype>
#include <unordered_set>

#include "ptx_tools/ir/opcodes.hpp"
#include "ptx_tools/ir/values.hpp"
#include "ptx_tools/parse/directives.hpp"
#include "ptx_tools/parse/printer.hpp"

namespace twinkern::ptx {
namespace {

std::string number_shape(std::string_view text) {
  if (const auto value = integer_value(text))
    return std::to_string(*value) + (text.ends_with('U') ? "U" : "");
  std::string shape(text);
  for (char& c : shape) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return shape;
}

Jump jump_of(std::string_view root) {
  if (is_any(root, {"bra", "brx"})) return Jump::branch;
  return is_any(root, {"ret", "exit", "trap"}) ? Jump::leave : Jump::never;
}

bool is_debug_information(const Module& module, const Statement& statement) {
  const std::string_view head = module.view(statement.head);
  if (statement.kind == StatementKind::raw) {
    const bool marks_line = head.starts_with("#line") ||
                            (head.size() > 2 && head[1] == ' ' && integer_value(head.substr(2, 1)));
    return marks_line || head.starts_with("@@");
  }
  if (head != ".section") return is_debug(head);
  return declared_name(module.operand(statement, 0)).find("debug") != std::string_view::npos;
}

class Lowering {
 public:
  Lowering(const Module& module, const Globals& globals)
      : module_(module), scopes_(module, globals, routine_.symbols) {}

  Routine function(const Function& function) {
    routine_.name = module_.view(function.name);
    routine_.is_entry = function.is_entry;
    routine_.lines.reserve(function.body.size() + function.parameters.size() + 1);
    scopes_.declare_all(function);
    LineWriter writer = begin(LineKind::directive, function.line);
    literal(writer, function.head);
    writer.begin_field(" ");
    writer.add(routine_.name, "");
    for (const Range range : {function.returns, function.parameters, function.attributes}) {
      for (const std::uint32_t index : range.indices()) statement(index);
    }
    for (std::uint32_t index = function.body.begin; index < function.body.end; ++index) {
      const Statement& next = module_.statements[index];
      scopes_.pass(next);
      if (next.kind == StatementKind::label && names_table(module_, function, index)) {
        table(index++);
      } else if (!declares_registers(next)) {
        statement(index);
      }
    }
    trace_values(routine_);
    return std::move(routine_);
  }

  Routine outside(const Globals& globals) {
    std::unordered_set<std::string_view> declared;
    for (const Item& item : module_.items) {
      if (!item.is_function) {
        statement(item.index);
        continue;
      }
      const Function& function = module_.functions[item.index];
      const std::string_view name = module_.view(function.name);
      if (!globals.contains(name) && declared.insert(name).second) prototype(function);
    }
    trace_values(routine_);
    return std::move(routine_);
  }

 private:
  [[nodiscard]] bool declares_registers(const Statement& statement) const {
    return statement.kind == StatementKind::declaration &&
           declared_name(module_.view(statement.head)) == ".reg";
  }

  /// Starts a new line, and writes it up to the start of its opcode.
  LineWriter begin(LineKind kind, std::uint32_t number, Span guard = {}, std::size_t operands = 0) {
    Line& line = routine_.lines.emplace_back(Line{.kind = kind, .number = number});
    line.fields.reserve(first_operand_field + operands);
    line.refs.reserve(operands + (guard.size > 0 ? 1 : 0));
    line.text.reserve(16 + 10 * operands);
    line.shape.reserve(16 + 10 * operands);
    if (kind == LineKind::instruction) line.source = source_;
    LineWriter writer(line);
    writer.begin_field("");
    tokens(writer, module_.view(guard), Role::read);
    writer.begin_field(guard.size > 0 ? " " : "");
    return writer;
  }

  void literal(LineWriter& writer, Span span) {
    tokens(writer, module_.view(span), Role::read, false);
  }

  void name(LineWriter& writer, std::string_view text, Role role) {
    const std::string_view base = root_of(text);
    // The part is a suffix such as .x of a vector or .h0 of a word.
    const std::string_view part = text.substr(base.size());
    std::uint32_t symbol = scopes_.find(base, position_);
    const bool is_instruction = routine_.lines.back().is_instruction();
    if (symbol == none && role == Role::write && is_instruction && base[0] == '%') {
      symbol = scopes_.add_register(base);
    }
    if (symbol == none) return writer.add(text, text);
    if (role == Role::write && (!part.empty() || routine_.lines.back().is_guarded())) {
      role = Role::update;
    }
    // A carriage return marks a symbol in a shape. Like the newline, it cannot come from a token.
    writer.add("", "\r");
    writer.add_ref(base, routine_.symbols[symbol].shape, symbol, role);
    writer.add(part, part);
  }

  /// `role` applies to the names outside square brackets and before any `=`.
  void tokens(LineWriter& writer, std::string_view text, Role role, bool resolve = true) {
    std::string& shape = routine_.lines.back().shape;
    Token before;
    std::size_t depth = 0;
    for_each_token(text, [&](const Token& token) {
      if (is_spaced(before, token)) writer.add(" ", "");
      if (token.is('[')) ++depth;
      if (token.is(']')) --depth;
      if (token.is('=')) role = Role::read;
      if (token.is(']') && shape.ends_with(" + 0 ")) shape.resize(shape.size() - 4);
      if (token.kind == TokenKind::name && resolve) {
        name(writer, token.text, depth > 0 ? Role::address : role);
      } else if (token.kind == TokenKind::number) {
        writer.add(token.text, number_shape(token.text));
      } else {
        writer.add(token.text, token.text);
      }
      shape += ' ';
      before = token;
    });
  }

  void operands(LineWriter& writer, const Statement& statement, Role first_role) {
    for (std::uint32_t i = 0; i < statement.operands.size(); ++i) {
      writer.begin_field(i == 0 ? " " : ", ");
      tokens(writer, module_.operand(statement, i), i == 0 ? first_role : Role::read);
    }
  }

  void instruction(const Statement& statement) {
    auto [known, is_new] = opcodes_.try_emplace(module_.view(statement.head));
    auto& [opcode, info] = known->second;
    if (is_new) {
      opcode = opcode_of(module_, statement);
      info = describe_opcode(opcode);
    }
    LineWriter writer =
        begin(LineKind::instruction, statement.line, statement.guard, statement.operands.size());
    Line& line = routine_.lines.back();
    line.group = info.group;
    line.bytes = info.bytes;
    line.jump = jump_of(root_of(opcode));
    writer.add(opcode, opcode);
    Role role = info.effect == Effect::writes ? Role::write : Role::update;
    if (info.effect == Effect::reads) role = Role::read;
    if (root_of(opcode) == "call" && statement.operands.size() > 1 &&
        module_.operand(statement, 0).starts_with('(')) {
      role = Role::write;
    }
    operands(writer, statement, role);
  }

  void declaration(const Statement& statement) {
    for (std::uint32_t i = 0; i < statement.operands.size(); ++i) {
      LineWriter writer = begin(LineKind::declaration, statement.line);
      literal(writer, statement.head);
      writer.begin_field(" ");
      tokens(writer, module_.operand(statement, i), Role::write);
    }
  }

  void locate(const Statement& statement) {
    Lexer numbers(module_.operand(statement, 0));
    source_.file = integer_value(numbers.next().text).value_or(0);
    source_.line = integer_value(numbers.next().text).value_or(0);
  }

  void statement(std::uint32_t index) {
    position_ = index;
    const Statement& statement = module_.statements[index];
    if (statement.kind == StatementKind::instruction) return instruction(statement);
    if (statement.kind == StatementKind::declaration) return declaration(statement);
    if (statement.kind == StatementKind::open || statement.kind == StatementKind::close) return;
    if (statement.kind == StatementKind::label) {
      LineWriter writer = begin(LineKind::label, statement.line);
      tokens(writer, module_.view(statement.head), Role::write);
      return writer.add(":", "");
    }
    if (module_.view(statement.head) == ".loc") return locate(statement);
    if (is_debug_information(module_, statement)) return;
    LineWriter writer = begin(LineKind::directive, statement.line);
    literal(writer, statement.head);
    operands(writer, statement, Role::read);
  }

  void table(std::uint32_t label) {
    position_ = label;
    const Statement& directive = module_.statements[label + 1];
    LineWriter writer = begin(LineKind::declaration, module_.statements[label].line);
    tokens(writer, module_.view(module_.statements[label].head), Role::write);
    writer.add(": ", "");
    literal(writer, directive.head);
    operands(writer, directive, Role::read);
  }

  void prototype(const Function& function) {
    LineWriter writer = begin(LineKind::declaration, function.line);
    literal(writer, function.head);
    writer.begin_field(" ");
    literal(writer, function.name);
    for (const Range range : {function.returns, function.parameters, function.attributes}) {
      writer.begin_field(" ");
      writer.add("(", "");
      for (const std::uint32_t index : range.indices()) {
        const Statement& part = module_.statements[index];
        if (index != range.begin) writer.add(", ", ",");
        literal(writer, part.head);
        for (std::uint32_t i = 0; i < part.operands.size(); ++i) {
          std::string_view text = module_.operand(part, i);
          if (part.kind == StatementKind::declaration)
            text.remove_prefix(declared_name(text).size());
          if (!text.empty()) writer.add(" ", "");
          tokens(writer, text, Role::read, false);
        }
      }
      writer.add(")", "");
    }
  }

  const Module& module_;
  Routine routine_;
  Scopes scopes_;
  std::unordered_map<std::string_view, std::pair<std::string, OpcodeInfo>> opcodes_;
  std::uint32_t position_ = 0;
  SourceLine source_;
};

}  // namespace

Globals globals_of(const Module& module) {
  Globals globals;
  for (const Item& item : module.items) {
    if (item.is_function) {
      const Function& function = module.functions[item.index];
      if (function.has_body) globals[module.view(function.name)] = SymbolKind::function;
      continue;
    }
    const Statement& statement = module.statements[item.index];
    if (statement.kind != StatementKind::declaration) continue;
    for (std::uint32_t i = 0; i < statement.operands.size(); ++i)
      globals[declared_name(module.operand(statement, i))] = SymbolKind::global;
  }
  return globals;
}

Routine lower_function(const Module& module, const Globals& globals, const Function& function) {
  return Lowering(module, globals).function(function);
}

Routine lower_outside(const Module& module, const Globals& globals) {
  return Lowering(module, globals).outside(globals);
}

}  // namespace twinkern::ptx
