#include "ptx_tools/ir/opcodes.hpp"

#include <array>
#include <unordered_map>

#include "ptx_tools/parse/directives.hpp"
#include "ptx_tools/parse/lexer.hpp"

namespace twinkern::ptx {
namespace {

struct Root {
  Category category;
  Effect effect;
};

/// All arithmetic is listed as `integer`; `arithmetic_category` then classes it by its type.
const std::unordered_map<std::string_view, Root>& roots() {
  static const auto table = [] {
    std::unordered_map<std::string_view, Root> all;
    const auto add = [&](Category category, Effect effect, std::string_view words) {
      for_each_token(words, [&](const Token& word) { all[word.text] = {category, effect}; });
    };
    using enum Category;
    add(integer, Effect::writes,
        "add sub mul mad fma div rem abs neg min max addc subc madc mul24 mad24 sad popc clz bfind "
        "fns brev bfe bfi szext bmsk dp4a dp2a clmad copysign rcp sqrt rsqrt sin cos lg2 ex2 tanh "
        "and or xor not cnot lop3 shf shl shr prmt vadd vsub vabsdiff vmin vmax vshl vshr vmad "
        "vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4");
    add(compare, Effect::writes, "set setp selp slct testp isspacep vset vset2 vset4");
    add(address, Effect::writes, "cvta mapa");
    add(conversion, Effect::writes, "cvt");
    add(move, Effect::writes, "mov");
    add(load, Effect::writes, "ld ldu ldmatrix");
    add(store, Effect::reads, "st stmatrix");
    add(atomic, Effect::writes, "atom multimem");
    add(atomic, Effect::reads, "red");
    add(copy, Effect::reads, "cp prefetch prefetchu");
    add(texture, Effect::writes, "tex tld4 txq suld suq istypep");
    add(texture, Effect::reads, "sust sured");
    add(control, Effect::reads, "bra brx call ret exit trap brkpt");
    add(synchronisation, Effect::reads, "bar barrier membar fence griddepcontrol nanosleep");
    add(synchronisation, Effect::may_write, "mbarrier");
    add(warp, Effect::writes, "shfl vote match activemask redux elect");
    add(tensor, Effect::writes, "mma wmma movmatrix");
    add(tensor, Effect::may_write, "wgmma tcgen05");
    add(other, Effect::writes, "alloca stacksave createpolicy getctarank");
    add(other, Effect::may_write, "clusterlaunchcontrol");
    add(other, Effect::reads, "stackrestore pmevent setmaxnreg applypriority discard tensormap");
    return all;
  }();
  return table;
}

Space space_of(std::string_view opcode) {
  Space space = Space::generic;
  for_each_modifier(opcode, [&](std::string_view modifier) {
    modifier = modifier.substr(0, modifier.find(':'));
    if (modifier == "global") space = Space::global;
    if (modifier == "shared") space = Space::shared;
    if (modifier == "local") space = Space::local;
    if (modifier == "const") space = Space::constant;
    if (modifier == "param") space = Space::param;
  });
  return space;
}

/// The first type decides, which is the result's where there are two, as in add.f32.f16.
Category arithmetic_category(std::string_view opcode) {
  std::string_view type;
  for_each_modifier(opcode, [&](std::string_view modifier) {
    if (type.empty() && type_bits(modifier) > 0) type = modifier;
  });
  if (type == "pred") return Category::compare;
  if (!is_float_type(type)) return Category::integer;
  if (type == "f64") return Category::float64;
  return type.starts_with("f32") ? Category::float32 : Category::float16;
}

void describe_access(OpcodeInfo& info, std::string_view opcode) {
  const std::string_view root = root_of(opcode);
  info.group.space = space_of(opcode);
  info.bytes = vector_length(opcode) * type_bits(type_of(opcode)) / 8;
  if (root.ends_with("matrix")) {
    // An 8x8 matrix of 16-bit elements is 4 bytes a thread. Other shapes are packed or padded, and
    // are classed as tensor instructions.
    const int matrices = has_modifier(opcode, "x4") ? 4 : (has_modifier(opcode, "x2") ? 2 : 1);
    info.group.space = Space::shared;
    info.bytes = 4 * matrices;
    if (!has_modifier(opcode, "m8n8")) info = {{Category::tensor}, info.effect};
  } else if (root == "multimem" && has_modifier(opcode, "st")) {
    info.group.category = Category::store;
  } else if (has_modifier(opcode, "bulk")) {
    info = {{Category::copy}, info.effect};
  }
}

}  // namespace

std::string Class::name() const {
  constexpr std::array categories{"float16",    "float32", "float64", "integer", "address",
                                  "conversion", "compare", "move",    "load",    "store",
                                  "atomic",     "copy",    "texture", "control", "synchronisation",
                                  "warp",       "tensor",  "other",   "unknown"};
  constexpr std::array spaces{"", ".global", ".shared", ".local", ".const", ".param", ".generic"};
  return std::string(categories.at(static_cast<std::size_t>(category))) +
         spaces.at(static_cast<std::size_t>(space));
}

bool has_modifier(std::string_view opcode, std::string_view modifier) {
  bool found = false;
  for_each_modifier(opcode, [&](std::string_view each) { found = found || each == modifier; });
  return found;
}

std::uint32_t type_bits(std::string_view type) {
  if (type == "pred") return 1;
  if (type.starts_with("bf") || type.starts_with("tf")) type.remove_prefix(1);
  if (type.size() < 2 || std::string_view("bsuf").find(type[0]) == std::string_view::npos) return 0;
  type.remove_prefix(1);
  const bool is_pair = type.ends_with("x2");
  if (is_pair) type.remove_suffix(2);
  if (!is_any(type, {"8", "16", "32", "64", "128"})) return 0;
  return integer_value(type).value_or(0) * (is_pair ? 2 : 1);
}

bool is_float_type(std::string_view type) {
  return type_bits(type) > 0 && type.substr(0, 2).find('f') != std::string_view::npos;
}

std::string_view type_of(std::string_view opcode) {
  std::string_view type;
  for_each_modifier(opcode, [&](std::string_view modifier) {
    if (type_bits(modifier) > 0) type = modifier;
  });
  return type;
}

std::uint32_t vector_length(std::string_view opcode) {
  std::uint32_t length = 1;
  for_each_modifier(opcode, [&](std::string_view modifier) {
    if (is_any(modifier, {"v2", "v4", "v8"})) length = modifier[1] - '0';
  });
  return length;
}

OpcodeInfo describe_opcode(std::string_view opcode) {
  const std::string_view root = root_of(opcode);
  const auto found = roots().find(root);
  if (found == roots().end()) return {};
  OpcodeInfo info{{found->second.category}, found->second.effect};
  const Category category = info.group.category;
  if (category == Category::integer) {
    info.group.category = arithmetic_category(opcode);
  } else if (category >= Category::load && category <= Category::atomic) {
    describe_access(info, opcode);
  } else if (is_any(root, {"bar", "barrier"}) && has_modifier(opcode, "red")) {
    info.effect = Effect::writes;
  } else if (category == Category::copy || category == Category::tensor) {
    for_each_modifier(opcode, [&](std::string_view modifier) {
      if (modifier.starts_with("wait") || modifier.starts_with("commit") ||
          modifier.starts_with("fence") || modifier == "mbarrier") {
        info.group.category = Category::synchronisation;
      }
    });
  }
  return info;
}

}  // namespace twinkern::ptx
