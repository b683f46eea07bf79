#include <fmt/core.h>

#include "tests/emulator/oracle/form.hpp"

// In each of these forms, %i0 is a lane's member mask and %i1 is its value.
namespace twinkern::oracle {
namespace {

/// Gives the mask of the lane's group. A warp is whole, or is split in runs or at random.
std::uint64_t group_of_lane(const Case& at) {
  const auto group = [&](std::uint64_t lane) -> std::uint64_t {
    const std::uint64_t size = at.warp_random(1) % 5;
    switch (at.warp_random(0) % 4) {
      case 0:
        return 0;
      case 1:
        return lane >> size;
      default:
        return at.warp_random(2 + lane) % (size + 2);
    }
  };
  std::uint64_t mask = 0;
  for (unsigned lane = 0; lane < 32; ++lane)
    mask |= group(lane) == group(at.lane()) ? std::uint64_t{1} << lane : 0;
  return mask;
}

/// Many warps get few different values, so that their lanes often agree.
void share_values_in_groups(const Case& at) {
  at.inputs[0] = group_of_lane(at);
  const std::uint64_t style = at.warp_random(40) % 5;
  const std::uint64_t common = at.warp_random(41);
  const std::uint64_t changed_bit = std::uint64_t{1} << (at.random(0) % 3 * 31);
  if (style == 0) at.inputs[1] = common;
  if (style == 1) at.inputs[1] = at.random(1) % 16 == 0 ? common ^ changed_bit : common;
  if (style == 2) at.inputs[1] = common ^ changed_bit;
}

Form collective_form(const std::string& name, std::string body, std::vector<Type> outputs,
                     Type value) {
  return {.name = name,
          .body = std::move(body),
          .outputs = std::move(outputs),
          .inputs = {Type::b32, value},
          .adjust = share_values_in_groups,
          .cases = 2048};
}

/// Adds a form, and its variants for a constant mask, for groups that stand at two instructions,
/// for groups of which only some run, and for lanes that are not in their own mask.
void add_collective(std::vector<Form>& forms, const std::string& opcode,
                    const std::string& operands, const std::vector<Type>& outputs, Type value) {
  const std::string name = opcode + (operands.find('!') != std::string::npos ? "/not" : "") +
                           (operands.find('|') != std::string::npos ? "/p" : "");
  const std::string line = fmt::format("{} {};", opcode, operands);
  const Form form = collective_form(name, line, outputs, value);
  forms.push_back(form);
  forms.push_back(with_constant(form, 0, "0xffffffff"));
  forms.push_back(collective_form(
      name + "/apart",
      fmt::format(".reg .pred %q; setp.lt.u32 %q, %lane, 11; @%q bra LOW; {0} bra END; "
                  "LOW: nanosleep.u32 20; {0} END:",
                  line),
      outputs, value));
  forms.push_back(collective_form(
      name + "/guarded",
      fmt::format(".reg .pred %q; .reg .b32 %m; and.b32 %m, %i0, 0x10020; setp.ne.u32 %q, %m, 0; "
                  "@%q {}",
                  line),
      outputs, value));
  // Whom a card elects from outside the mask depends on whether the mask is a constant.
  if (opcode == "elect.sync") return;
  forms.push_back(with_constant(form, 0, "0xff0"));
  forms.push_back(collective_form(
      name + "/outsiders", "shfl.sync.idx.b32 %i0, %i0, 0, 31, -1; " + line, outputs, value));
}

/// Half the warps shuffle as CUDA's functions do, and the others with any bits in each lane.
void choose_shuffle(const Case& at, bool is_up) {
  at.inputs[0] = UINT32_MAX;
  at.inputs[1] = at.random(0);
  const bool is_usual = at.warp_random(0) % 2 == 0;
  const std::uint64_t width = 32U >> (at.warp_random(1) % 6);
  at.inputs[2] = is_usual ? at.warp_random(2) % 34 : at.random(1);
  at.inputs[3] = is_usual ? ((32 - width) << 8U) | (is_up ? 0 : 31) : at.random(2);
}

void add_shuffles(std::vector<Form>& forms, const std::string& mode) {
  const auto shuffle = [&](const std::string& name, const std::string& body) {
    Form form = collective_form(name, body, {Type::b32, Type::pred}, Type::b32);
    form.inputs.resize(4, Type::b32);
    form.adjust = [is_up = mode == "up"](const Case& at) { choose_shuffle(at, is_up); };
    return form;
  };
  const std::string opcode = fmt::format("shfl.sync.{}.b32", mode);
  const Form full = shuffle(opcode + "/p", opcode + " %o0|%o1, %i1, %i2, %i3, %i0;");
  forms.push_back(full);
  forms.push_back(with_constant(with_constant(full, 2, "3"), 3, "0x181f"));
  forms.push_back(shuffle(opcode, opcode + " %o0, %i1, %i2, %i3, -1;"));
  forms.push_back(shuffle(opcode + "/in-place",
                          fmt::format("mov.b32 %o0, %i1; {} %o0, %o0, %i2, %i3, -1;", opcode)));
  forms.push_back(shuffle(opcode + "/apart",
                          fmt::format(".reg .pred %q; .reg .b32 %v; setp.lt.u32 %q, %lane, 11; "
                                      "@%q bra LOW; {0} %o0|%o1, %i1, %i2, %i3, %i0; bra END; LOW: "
                                      "not.b32 %v, %i1; {0} %o0, %v, %i2, %i3, %i0; END:",
                                      opcode)));
  Form tiles = shuffle(opcode + "/tiles", full.body);
  tiles.adjust = [is_up = mode == "up"](const Case& at) {
    const std::uint64_t width = 32U >> (at.warp_random(0) % 6);
    at.inputs[0] = ((std::uint64_t{1} << width) - 1) << (at.lane() / width * width);
    at.inputs[1] = at.random(0);
    at.inputs[2] = at.random(1) % width;
    at.inputs[3] = ((32 - width) << 8U) | (is_up ? 0 : 31);
  };
  forms.push_back(tiles);
  const std::string old = fmt::format("shfl.{}.b32", mode);
  forms.push_back(shuffle(old, old + " %o0|%o1, %i1, %i2, %i3;"));
  forms.back().target = 60;
}

void add_votes(std::vector<Form>& forms, const std::string& mode, Type result) {
  for (const std::string source : {"%i1", "!%i1"})
    add_collective(forms, "vote.sync." + mode, "%o0, " + source + ", %i0", {result}, Type::pred);
  const std::string opcode = "vote." + mode;
  forms.push_back(collective_form(opcode, opcode + " %o0, %i1;", {result}, Type::pred));
  forms.back().target = 60;
  forms.push_back(collective_form(
      opcode + "/guarded",
      fmt::format(".reg .pred %q; setp.lt.u32 %q, %lane, 11; @%q {} %o0, !%i1;", opcode), {result},
      Type::pred));
  forms.back().target = 60;
}

std::vector<Form> collective_forms() {
  std::vector<Form> forms;
  for (const char* mode : {"up", "down", "bfly", "idx"}) add_shuffles(forms, mode);
  for (const char* mode : {"all.pred", "any.pred", "uni.pred"}) add_votes(forms, mode, Type::pred);
  add_votes(forms, "ballot.b32", Type::b32);
  for (const std::string type : {"b32", "b64"}) {
    add_collective(forms, "match.any.sync." + type, "%o0, %i1, %i0", {Type::b32}, type_of(type));
    add_collective(forms, "match.all.sync." + type, "%o0, %i1, %i0", {Type::b32}, type_of(type));
    add_collective(forms, "match.all.sync." + type, "%o0|%o1, %i1, %i0", {Type::b32, Type::pred},
                   type_of(type));
  }
  for (const std::string kind : {"add.u32", "add.s32", "min.u32", "min.s32", "max.u32", "max.s32",
                                 "and.b32", "or.b32", "xor.b32"})
    add_collective(forms, "redux.sync." + kind, "%o0, %i1, %i0", {Type::b32}, Type::s32);
  add_collective(forms, "elect.sync", "%o0|%o1, %i0", {Type::b32, Type::pred}, Type::b32);
  forms.push_back(collective_form("elect.sync/sink", "elect.sync _|%o0, %i0;", {Type::pred},  //
                                  Type::b32));
  forms.push_back(collective_form("activemask", "activemask.b32 %o0;", {Type::b32}, Type::pred));
  forms.push_back(
      collective_form("activemask/guarded", "@%i1 activemask.b32 %o0;", {Type::b32}, Type::pred));
  forms.push_back(collective_form(
      "activemask/branched", "@%i1 bra END; activemask.b32 %o0; END:", {Type::b32}, Type::pred));
  return forms;
}

const Family collective_family("collective", collective_forms);

}  // namespace
}  // namespace twinkern::oracle
