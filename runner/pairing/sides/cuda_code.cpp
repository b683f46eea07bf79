#include <regex>

#include "ptx_tools/analysis/signature.hpp"
#include "ptx_tools/parse/names.hpp"
#include "ptx_tools/rewrite/merging.hpp"
#include "runner/pairing/sides/recorded_ptx.hpp"
#include "runner/pairing/sides/side.hpp"

namespace twinkern::pairing {
namespace {

using record::ArgumentKind;
using record::Id;

draft::TypeLayout layout_of_element(const std::optional<ElementType>& element) {
  if (!element) return {};
  return {element->bytes(Language::cuda), {{.type = *element}}};
}

class CudaCode : public SideCode {
 public:
  CudaCode(const record::Recording& recording, const record::Trace& trace)
      : recording_(recording), trace_(trace), ptx_(recording, trace) {}

  const Parameters& parameters(Id kernel) override {
    const auto [entry, is_new] = parameters_.try_emplace(kernel);
    Parameters& all = entry->second;
    if (!is_new) return all;
    const std::string& name = trace_.kernel(kernel).name;
    for (const std::string& type : ptx::parameter_types(ptx::demangle(name))) {
      all.push_back({.kind = type.ends_with('*') ? Parameter::Kind::buffer : Parameter::Kind::value,
                     .declaration = type,
                     .layout = layout_of_element(element_type_in_source(type))});
    }
    const ptx::Module* module = ptx_.module_of(kernel);
    if (module == nullptr) return all;
    const auto declared = ptx::parameters_of(*module, *ptx::find_entry(*module, name));
    // The name does not tell the parameters of extern "C", nor those of a template's pack.
    if (all.size() != declared.size()) all.assign(declared.size(), {});
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (declared[i].is_pointer) all[i].kind = Parameter::Kind::buffer;
      if (declared[i].type == ".f32" || declared[i].type == ".f64")
        all[i].layout =
            layout_of_element(parse_element_type(std::string(declared[i].type.substr(1))));
    }
    return all;
  }

  void correct(record::LaunchEvent& launch) override {
    const Uses& uses = uses_of(launch.kernel);
    // A module's variables and texture references come with each of its kernels.
    std::erase_if(launch.arguments, [&](const record::Argument& argument) {
      return !argument.name.empty() && uses.is_known && !uses.words.contains(argument.name);
    });
    const Parameters& declared = parameters(launch.kernel);
    bool has_texture = false;
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
      record::Argument& argument = launch.arguments[i];
      if (argument.kind == ArgumentKind::variable && !is_identifier(argument.name))
        launch.obstacle =
            "it uses the variable " + argument.name + ", which a pair file cannot name";
      if (argument.kind != ArgumentKind::texture && argument.kind != ArgumentKind::surface)
        continue;
      // A handle is a small number, so a size may equal one.
      const bool is_other_type = i < declared.size() && !declared[i].declaration.empty() &&
                                 declared[i].declaration != "unsigned long long";
      if (argument.name.empty() && (is_other_type || (uses.is_known && !uses.has_textures))) {
        argument = {ArgumentKind::value, argument.bytes};
      } else {
        has_texture = true;
      }
    }
    if (uses.has_textures && !has_texture && launch.obstacle.empty())
      launch.obstacle =
          "its texture lies inside a struct, or has layers, mipmaps, a view or a border's colour";
  }

  std::string take(Id kernel) override {
    const auto [entry, is_new] = obstacles_.try_emplace(kernel);
    if (is_new) entry->second = add(kernel);
    return entry->second;
  }

  std::string name_in_file(Id kernel) override {
    const std::string& name = trace_.kernel(kernel).name;
    const std::string plain = ptx::source_name(name);
    const auto has_name = [&](const std::string& other) {
      return ptx::name_matches(other, ptx::demangle(other), plain);
    };
    // The name in the source lets a user put that source in the place of the PTX.
    const bool is_enough =
        !modules_.empty() && is_identifier(plain) && std::ranges::count_if(names_, has_name) == 1;
    return is_enough ? plain : name;
  }

  Strings write(const DataFolder& to) override {
    const std::string file = modules_.empty() ? "kernels.cubin" : "kernels.ptx";
    write_file(to.folder / file, modules_.empty()
                                     ? recording_.read(cubin_)
                                     : ptx::merge_kernels(modules_, names_).value_or(""));
    return {"source = " + toml_string(Path(to.name) / file)};
  }

 private:
  /// Uses tell what a kernel, and any function that it may call, refers to.
  struct Uses {
    bool is_known = false;
    bool has_textures = false;
    std::set<std::string, std::less<>> words{};
  };

  const Uses& uses_of(Id kernel) {
    const auto [entry, is_new] = uses_.try_emplace(kernel);
    Uses& uses = entry->second;
    const ptx::Module* module = is_new ? ptx_.module_of(kernel) : nullptr;
    if (module == nullptr) return uses;
    uses.is_known = true;
    add_uses(*module, trace_.kernel(kernel).name, uses);
    return uses;
  }

  static void add_uses(const ptx::Module& module, std::string_view name, Uses& uses) {
    static const std::regex word(R"([A-Za-z_$][\w$]*)");
    const auto function = std::ranges::find_if(module.functions, [&](const ptx::Function& each) {
      return each.has_body && module.view(each.name) == name;
    });
    if (function == module.functions.end()) return;
    for (const std::uint32_t index : function->body.indices()) {
      const ptx::Statement& statement = module.statements[index];
      const std::string_view head = module.view(statement.head);
      uses.has_textures = uses.has_textures || contains({"tex", "tld4", "txq", "suld", "sust"},
                                                        head.substr(0, head.find('.')));
      for (std::uint32_t i = 0; i < statement.operands.size(); ++i) {
        const std::string_view operand = module.operand(statement, i);
        if (operand.starts_with('%')) continue;
        for (std::cregex_iterator found(operand.begin(), operand.end(), word), end; found != end;
             ++found) {
          if (uses.words.insert(found->str()).second) add_uses(module, found->str(), uses);
        }
      }
    }
  }

  std::string add(Id kernel) {
    const record::Kernel& wanted = trace_.kernel(kernel);
    const ptx::Module* module = ptx_.module_of(kernel);
    if (names_.empty()) cubin_ = wanted.cubin;
    if (module == nullptr || (modules_.empty() && !names_.empty())) {
      if (wanted.cubin.bytes == 0) return "its code was not recorded";
      if (wanted.cubin != cubin_ || !modules_.empty())
        return "it lies in another module than the first kernel, and one of them has no PTX";
    } else if (std::ranges::count(modules_, module) == 0) {
      std::vector<const ptx::Module*> all = modules_;
      all.push_back(module);
      if (names_.contains(wanted.name)) return "another module has a kernel of its name";
      if (!modules_.empty() && !ptx::merge_kernels(all, names_))
        return "its module and the first kernel's use one name for different things";
      modules_ = all;
    }
    names_.insert(wanted.name);
    return {};
  }

  const record::Recording& recording_;
  const record::Trace& trace_;
  RecordedPtx ptx_;
  std::map<Id, Parameters> parameters_;
  std::map<Id, Uses> uses_;
  std::map<Id, std::string> obstacles_;
  std::set<std::string, std::less<>> names_;
  std::vector<const ptx::Module*> modules_;
  record::Blob cubin_;
};

}  // namespace

std::unique_ptr<SideCode> cuda_code_of(const record::Recording& recording,
                                       const record::Trace& trace) {
  return std::make_unique<CudaCode>(recording, trace);
}

}  // namespace twinkern::pairing
