#include "emulator/decode/declaration.hpp"

#include <bit>

#include "emulator/decode/errors.hpp"
#include "emulator/decode/operand_syntax.hpp"
#include "ptx_tools/parse/directives.hpp"

namespace twinkern::emulator {
namespace {

Declaration read_qualifiers(std::string_view head, std::uint32_t line) {
  constexpr std::uint64_t most_alignment = 1U << 16U;
  Declaration common{.line = line};
  // What follows .ptr describes the memory that a parameter points to, and not the parameter.
  bool is_of_pointee = false;
  bool is_alignment = false;
  ptx::for_each_token(head, [&](const ptx::Token& token) {
    const std::string_view word = token.text;
    if (is_alignment && !is_of_pointee) common.alignment = ptx::integer_value(word).value_or(0);
    is_alignment = word == ".align";
    if (token.kind != ptx::TokenKind::directive) return;
    is_of_pointee = is_of_pointee || word == ".ptr";
    common.is_extern = common.is_extern || word == ".extern";
    if (common.space.empty() && ptx::is_state_space(word)) common.space = word;
    if (word == ".v2" || word == ".v4") common.vector_length = word[2] - '0';
    if (const auto type = type_named(word.substr(1))) common.type = type;
    // A texture reference is a variable that holds the handle of the texture that is bound to it.
    if (word == ".texref" && common.space == ".global") common.type = Type::u64;
  });
  if (!std::has_single_bit(common.alignment) || common.alignment > most_alignment)
    reject_at(line, "an alignment must be a power of two, up to 65536");
  common.alignment = std::max(common.alignment, common.element_bytes() * common.vector_length);
  return common;
}

void read_declarator(std::string_view text, Declaration& declaration) {
  ptx::Cursor cursor(text);
  declaration.name = cursor.take().text;
  if (cursor.accept('<')) {
    declaration.range = ptx::integer_value(cursor.take().text).value_or(0);
    cursor.expect('>', "'>'");
  }
  while (cursor.accept('[')) {
    declaration.dimensions.push_back(cursor.at(']') ? 0 : read_term(cursor).value);
    cursor.expect(']', "']'");
  }
  if (cursor.accept('=')) {
    declaration.initialiser = text.substr(cursor.token().begin() - text.data());
  } else {
    cursor.expect(ptx::TokenKind::end, "the end of the declaration");
  }
}

}  // namespace

std::uint64_t Declaration::bytes() const {
  constexpr std::uint64_t cap = std::uint64_t{1} << 40U;
  std::uint64_t total = element_bytes() * vector_length;
  for (const std::uint64_t dimension : dimensions)
    total = dimension != 0 && total > cap / dimension ? cap : total * dimension;
  return total;
}

std::vector<Declaration> declarations_of(const ptx::Module& module,
                                         const ptx::Statement& statement) {
  std::vector<Declaration> all(statement.operands.size(),
                               read_qualifiers(module.view(statement.head), statement.line));
  for (std::uint32_t k = 0; k < all.size(); ++k) {
    const std::string_view text = module.operand(statement, k);
    all[k].id = statement.operands.begin + k;
    read_at(statement.line, text, [&] { read_declarator(text, all[k]); });
    // The host sets all that a texture reference's initialiser can.
    if (module.view(statement.head).find(".texref") != std::string_view::npos)
      all[k].initialiser = {};
  }
  return all;
}

std::vector<Declaration> declarations_in(const ptx::Module& module, ptx::Range statements,
                                         std::string_view space) {
  std::vector<Declaration> found;
  for (const std::uint32_t index : statements.indices()) {
    const ptx::Statement& statement = module.statements[index];
    if (statement.kind != ptx::StatementKind::declaration ||
        module.view(statement.head).find(space) == std::string_view::npos)
      continue;
    for (Declaration& declaration : declarations_of(module, statement)) {
      if (declaration.space == space) found.push_back(std::move(declaration));
    }
  }
  return found;
}

}  // namespace twinkern::emulator
