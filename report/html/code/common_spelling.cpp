#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <unordered_map>

#include "report/html/code/source_tokens.hpp"

// A common spelling begins with `@` where it is no word of C, so that no user's name can equal it.
namespace twinkern::html {
namespace {

using TokenSpan = std::span<const SourceToken>;

/// A guard sees the tokens before a match and after it, and tells whether the rule holds there.
using SpellingGuard = bool (*)(TokenSpan before, TokenSpan after);

struct SpellingRule {
  Strings words;
  std::string common;  ///< The words are dropped where this is empty.
  SpellingGuard holds;
};

class SpellingRules {
 public:
  /// `words` are separated by blanks. Of two rules that match, the earlier one is taken.
  void add(const std::string& words, const std::string& common, SpellingGuard holds = nullptr) {
    const Strings parts = split(words, ' ');
    by_first_word_[parts[0]].push_back({parts, common, holds});
  }

  [[nodiscard]] SourceTokens apply(TokenSpan tokens) const {
    SourceTokens out;
    while (!tokens.empty()) {
      const SpellingRule* rule = find(out, tokens);
      const std::size_t length = rule == nullptr ? 1 : rule->words.size();
      if (rule == nullptr) {
        out.push_back(tokens[0]);
      } else if (!rule->common.empty()) {
        out.push_back({rule->common, tokens[0].begin, tokens[length - 1].end, true});
      }
      tokens = tokens.subspan(length);
    }
    return out;
  }

 private:
  [[nodiscard]] const SpellingRule* find(TokenSpan before, TokenSpan rest) const {
    const auto rules = by_first_word_.find(rest[0].text);
    if (rules == by_first_word_.end()) return nullptr;
    for (const SpellingRule& rule : rules->second) {
      const std::size_t length = rule.words.size();
      if (length <= rest.size() &&
          std::ranges::equal(rule.words, rest.first(length), {}, {}, &SourceToken::text) &&
          (rule.holds == nullptr || rule.holds(before, rest.subspan(length))))
        return &rule;
    }
    return nullptr;
  }

  std::unordered_map<std::string, std::vector<SpellingRule>> by_first_word_;
};

/// Gives the first of the tokens that is no name and none of those `passed`, or "".
std::string first_sign(TokenSpan tokens, const Strings& passed = {}) {
  constexpr std::size_t longest_declaration = 16;
  for (const SourceToken& token : tokens.first(std::min(tokens.size(), longest_declaration))) {
    if (!is_identifier(token.text) && !token.text.starts_with('@') && !contains(passed, token.text))
      return token.text;
  }
  return "";
}

/// CUDA's pointers name no address space, but its arrays in shared memory do.
bool declares_pointer(TokenSpan /*before*/, TokenSpan after) { return first_sign(after) == "*"; }

/// On a variable, `static` has a meaning.
bool declares_function(TokenSpan /*before*/, TokenSpan after) {
  return first_sign(after, {"*", "&"}) == "(";
}

bool follows_name(TokenSpan before, TokenSpan /*after*/) {
  return !before.empty() && before.back().text != "return" && is_identifier(before.back().text);
}

bool ends_parameters(TokenSpan before, TokenSpan after) {
  return before.size() > 1 && before.back().text == "(" && !after.empty() && after[0].text == ")" &&
         follows_name(before.first(before.size() - 1), after);
}

bool is_no_call(TokenSpan before, TokenSpan after) { return !follows_name(before, after); }

/// Gives the token before an operand. It looks past a cast, unless that can change an index's
/// value.
std::string operator_before(TokenSpan before) {
  const std::size_t size = before.size();
  const Strings narrow{"char", "short", "@uchar", "@ushort", "bool", "half", "float"};
  if (size > 3 && before[size - 1].text == ")" && before[size - 3].text == "(" &&
      !contains(narrow, before[size - 2].text))
    return before[size - 4].text;
  return size == 0 ? "" : before.back().text;
}

/// A macro's text may be put beside any operator, so a sum without brackets is no operand there.
bool is_in_macro(TokenSpan before) {
  for (std::size_t i = before.size(); i > 1; --i) {
    const std::string& text = before[i - 1].text;
    if (contains({directive_end, ";", "=", "(", "["}, text)) return false;
    if (text == "define" && before[i - 2].text == "#") return true;
  }
  return false;
}

/// In `2 * a * b + c` and in `a * b + c * 2`, the words of a global index are no operand.
bool is_whole_sum(TokenSpan before, TokenSpan after) {
  return !is_in_macro(before) &&
         !contains({"*", "/", "%", "-", "~", "!", ")"}, operator_before(before)) &&
         (after.empty() || !contains({"*", "/", "%"}, after[0].text));
}

bool is_bracketed_sum(TokenSpan before, TokenSpan after) {
  return is_whole_sum(before, after) && is_no_call(before, after);
}

bool is_whole_product(TokenSpan before, TokenSpan /*after*/) {
  return !is_in_macro(before) && !contains({"/", "%", "~", "!", ")"}, operator_before(before));
}

void add_type_rules(SpellingRules& rules) {
  for (const char* words :
       {"unsigned long long int", "unsigned long long", "unsigned long int", "unsigned long"})
    rules.add(words, "@ulong");
  for (const char* words : {"long long int", "long long", "long int"}) rules.add(words, "long");
  for (const std::string type : {"char", "short", "int"})
    rules.add("unsigned " + type, "@u" + type);
  rules.add("unsigned", "@uint");
  for (const std::string type : {"uchar", "ushort", "uint", "ulong"}) rules.add(type, '@' + type);
}

void add_qualifier_rules(SpellingRules& cuda, SpellingRules& opencl) {
  for (SpellingRules* rules : {&cuda, &opencl}) {
    for (const char* word : {"inline", "__inline__", "__inline"}) rules->add(word, "");
    for (const char* word : {"__restrict__", "__restrict"}) rules->add(word, "@restrict");
    rules->add("static", "", declares_function);
    rules->add("void", "", ends_parameters);
    add_type_rules(*rules);
  }
  opencl.add("restrict", "@restrict");
  for (const char* words : {"extern \"C\"", "__host__", "__forceinline__"}) cuda.add(words, "");
  cuda.add("__device__", "", declares_function);
  cuda.add("__global__", "@kernel");
  cuda.add("__shared__", "@shared");
  cuda.add("__constant__", "@constant");
  for (const std::string prefix : {"__", ""}) {
    opencl.add(prefix + "kernel", "@kernel");
    opencl.add(prefix + "global", "");
    opencl.add(prefix + "private", "");
    opencl.add(prefix + "local", "", declares_pointer);
    opencl.add(prefix + "local", "@shared");
    opencl.add(prefix + "constant", "@constant");
  }
  for (const char* header : {"cuda", "cuda_runtime", "device_launch_parameters"})
    cuda.add(fmt::format("# include < {} . h > \n", header), "");
  for (const char* extension : {"cl_khr_fp64", "cl_khr_fp16", "cl_khr_int64_base_atomics"}) {
    const std::string pragma = fmt::format("# pragma OPENCL EXTENSION {} : enable \n", extension);
    opencl.add(fmt::format("# ifdef {} \n {} # endif \n", extension, pragma), "");
    opencl.add(pragma, "");
  }
}

bool is_in_bounds(TokenSpan before, TokenSpan /*after*/) {
  for (std::size_t i = before.size(); i > 0; --i) {
    if (contains({"(", ")", ";", ","}, before[i - 1].text)) return false;
    if (before[i - 1].text == "@bounds(") return true;
  }
  return false;
}

/// The APIs put a kernel's `void` on different sides of its attributes.
bool is_kernels_type(TokenSpan before, TokenSpan /*after*/) {
  return !before.empty() && (before.back().text == "@kernel" || before.back().text == ")");
}

/// A required work-group size of (X, Y, 1) is spelled as a launch bound of X * Y.
void add_bounds_rules(SpellingRules& cuda, SpellingRules& opencl) {
  for (SpellingRules* rules : {&cuda, &opencl}) rules->add("void", "", is_kernels_type);
  cuda.add("__launch_bounds__ (", "@bounds(");
  opencl.add("__attribute__ ( ( reqd_work_group_size (", "@bounds(");
  for (const char* end : {", 1 , 1 ) ) )", ", 1 ) ) )", ") ) )"})
    opencl.add(end, ")", is_in_bounds);
  opencl.add(",", "*", is_in_bounds);
}

void add_thread_rules(SpellingRules& cuda, SpellingRules& opencl) {
  for (const auto& [variable, function] :
       {std::pair("threadIdx", "local_id"), std::pair("blockIdx", "group_id"),
        std::pair("blockDim", "local_size"), std::pair("gridDim", "num_groups"),
        std::pair("", "global_id"), std::pair("", "global_size")}) {
    for (const int axis : {0, 1, 2}) {
      const std::string common = fmt::format("@{}{}", function, axis);
      if (*variable != '\0') cuda.add(fmt::format("{} . {}", variable, "xyz"[axis]), common);
      opencl.add(fmt::format("get_{} ( {} )", function, axis), common);
    }
  }
  cuda.add("__syncthreads ( )", "@barrier");
  // A barrier with the global fence alone does not order shared memory, as __syncthreads does.
  for (const char* flags : {"CLK_LOCAL_MEM_FENCE", "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE",
                            "CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE"}) {
    for (const char* name : {"barrier", "work_group_barrier"})
      opencl.add(fmt::format("{} ( {} )", name, flags), "@barrier");
  }
}

void add_function_rules(SpellingRules& cuda, SpellingRules& opencl) {
  for (const std::string& name : split(
           "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc exp "
           "exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ldexp lgamma log log10 "
           "log1p log2 modf nextafter pow remainder rint round rsqrt sin sinh sinpi sqrt tan tanh "
           "tgamma trunc",
           ' '))
    cuda.add(name + 'f', name);
  // The fast intrinsics equal OpenCL's native functions, and never the exact ones.
  for (const char* name : {"cos", "exp", "exp10", "log", "log10", "log2", "sin", "tan"})
    cuda.add(fmt::format("__{}f", name), fmt::format("native_{}", name));
  // atomicInc and atomicDec wrap around, which atomic_inc and atomic_dec do not.
  for (const std::string& names :
       split("__powf native_powr,__fdividef native_divide,__popc popcount,__clz clz,__mul24 mul24,"
             "__float_as_int as_int,__float_as_uint as_uint,__int_as_float as_float,"
             "__uint_as_float as_float,atomicAdd atomic_add,atomicSub atomic_sub,"
             "atomicMin atomic_min,atomicMax atomic_max,atomicAnd atomic_and,atomicOr atomic_or,"
             "atomicXor atomic_xor,atomicExch atomic_xchg,atomicCAS atomic_cmpxchg",
             ',')) {
    const Strings both = split(names, ' ');
    cuda.add(both[0], both[1]);
    if (both[1].starts_with("atomic_")) opencl.add(replace_all(both[1], "atomic", "atom"), both[1]);
  }
  for (const char* type :
       {"float2", "float4", "double2", "double4", "int2", "int4", "uint2", "uint4"}) {
    cuda.add(fmt::format("make_{} (", type), fmt::format("@{}(", type));
    opencl.add(fmt::format("( {} ) (", type), fmt::format("@{}(", type));
  }
}

/// These rules read the common spelling, since either API can compute an index from its parts.
SpellingRules global_index_rules() {
  SpellingRules rules;
  for (const int axis : {0, 1, 2}) {
    const auto add = [&](const char* words, const char* common, SpellingGuard holds) {
      rules.add(fmt::format(fmt::runtime(words), axis), common + std::to_string(axis), holds);
    };
    for (const char* words : {"@group_id{0} * @local_size{0} + @local_id{0}",
                              "@local_size{0} * @group_id{0} + @local_id{0}",
                              "@local_id{0} + @group_id{0} * @local_size{0}",
                              "@local_id{0} + @local_size{0} * @group_id{0}",
                              "( @group_id{0} * @local_size{0} ) + @local_id{0}",
                              "( @local_size{0} * @group_id{0} ) + @local_id{0}",
                              "@local_id{0} + ( @group_id{0} * @local_size{0} )",
                              "@local_id{0} + ( @local_size{0} * @group_id{0} )"}) {
      add(words, "@global_id", *words == '(' ? is_bracketed_sum : is_whole_sum);
    }
    for (const char* words : {"@num_groups{0} * @local_size{0}", "@local_size{0} * @num_groups{0}"})
      add(words, "@global_size", is_whole_product);
  }
  return rules;
}

/// CUDA needs brackets or a cast to size_t around a global index, where OpenCL's call needs none.
SpellingRules bracket_rules() {
  SpellingRules rules;
  for (const int axis : {0, 1, 2}) {
    for (const char* name : {"@global_id", "@global_size"}) {
      const std::string common = name + std::to_string(axis);
      rules.add("( " + common + " )", common, is_no_call);
      rules.add("( size_t ) " + common, common);
    }
  }
  return rules;
}

}  // namespace

SourceTokens in_common_spelling(const SourceTokens& tokens, SourceLanguage language) {
  static const auto own = [] {
    std::pair<SpellingRules, SpellingRules> rules;
    for (const auto add :
         {add_qualifier_rules, add_bounds_rules, add_thread_rules, add_function_rules})
      add(rules.first, rules.second);
    return rules;
  }();
  static const SpellingRules indices = global_index_rules();
  static const SpellingRules brackets = bracket_rules();
  if (language == SourceLanguage::other) return tokens;
  const SpellingRules& words = language == SourceLanguage::cuda ? own.first : own.second;
  return brackets.apply(indices.apply(words.apply(tokens)));
}

}  // namespace twinkern::html
