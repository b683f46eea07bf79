#include "ptx_tools/parse/printer.hpp"

namespace twinkern::ptx {
namespace {

class Printer {
 public:
  explicit Printer(const Module& module) : module_(module) {}

  std::string run() {
    for (const Item& item : module_.items) {
      if (item.is_function) {
        function(module_.functions[item.index]);
      } else {
        line(module_.statements[item.index], 0);
      }
    }
    return std::move(out_);
  }

 private:
  /// Only line ends separate the rows of a .section, hence `keep_lines`. A raw token ends its line.
  void tokens(Span span, bool keep_lines = false) {
    Token before;
    for_each_token(module_.view(span), [&](const Token& token) {
      if ((keep_lines && token.starts_line) || before.kind == TokenKind::raw) {
        out_ += '\n';
      } else if (is_spaced(before, token)) {
        out_ += ' ';
      }
      out_ += token.text;
      before = token;
    });
    if (before.kind == TokenKind::raw) out_ += '\n';
  }

  void words(const Statement& statement) {
    if (statement.guard.size > 0) {
      tokens(statement.guard);
      out_ += ' ';
    }
    if (statement.kind == StatementKind::instruction) {
      out_ += opcode_of(module_, statement);
    } else {
      tokens(statement.head);
    }
    const bool is_section = module_.view(statement.head) == ".section";
    for (const std::uint32_t index : statement.operands.indices()) {
      out_ += index == statement.operands.begin ? " " : ", ";
      tokens(module_.operands[index], is_section);
    }
  }

  void line(const Statement& statement, std::size_t depth) {
    const StatementKind kind = statement.kind;
    if (kind == StatementKind::raw) {
      out_ += module_.view(statement.head);
    } else {
      if (kind != StatementKind::label) out_.append(depth, '\t');
      words(statement);
    }
    if (kind == StatementKind::label) out_ += ':';
    if (kind == StatementKind::instruction || kind == StatementKind::declaration ||
        kind == StatementKind::directive) {
      out_ += ';';
    }
    out_ += '\n';
  }

  void parameters(Range range, const char* before_each) {
    out_ += '(';
    for (const std::uint32_t index : range.indices()) {
      if (index != range.begin) out_ += ',';
      out_ += before_each;
      words(module_.statements[index]);
    }
    out_ += ')';
  }

  void function(const Function& function) {
    out_ += '\n';
    tokens(function.head);
    out_ += ' ';
    if (function.returns.size() > 0) {
      parameters(function.returns, "");
      out_ += ' ';
    }
    out_ += module_.view(function.name);
    if (function.has_parameter_list) parameters(function.parameters, "\n\t");
    out_ += '\n';
    for (const std::uint32_t index : function.attributes.indices())
      line(module_.statements[index], 0);
    if (!function.has_body) {
      out_ += ";\n";
      return;
    }
    out_ += "{\n";
    std::size_t depth = 1;
    for (const std::uint32_t index : function.body.indices()) {
      const Statement& statement = module_.statements[index];
      if (statement.kind == StatementKind::close) --depth;
      line(statement, depth);
      if (statement.kind == StatementKind::open) ++depth;
    }
    out_ += "}\n";
  }

  const Module& module_;
  std::string out_;
};

}  // namespace

bool is_spaced(const Token& before, const Token& token) {
  if (before.kind == TokenKind::end || before.is('(') || before.is('[') || before.is('{'))
    return false;
  if (token.is(',') || token.is(')') || token.is(']') || token.is('}')) return false;
  return before.is(',') || before.end() != token.text.data();
}

std::string opcode_of(const Module& module, const Statement& instruction) {
  std::string opcode;
  for_each_token(module.view(instruction.head), [&](const Token& token) { opcode += token.text; });
  return opcode;
}

std::string print(const Module& module) { return Printer(module).run(); }

}  // namespace twinkern::ptx
