#include "runner/plan/supplied_ptx.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "backends/registry.hpp"
#include "ptx_tools/analysis/signature.hpp"
#include "ptx_tools/parse/limits.hpp"
#include "runner/compile/ptx_provenance.hpp"
#include "runner/plan/axes.hpp"
#include "runner/plan/cases.hpp"
#include "runner/plan/compile_settings.hpp"
#include "runner/plan/contenders.hpp"
#include "runner/ptx/files.hpp"

namespace twinkern {
namespace {

std::string describe(const PtxProvenance& provenance) {
  std::string text = fmt::format("{} --variant {} --precision {} --block {}", provenance.workload,
                                 provenance.variant, provenance.precision, provenance.block);
  if (!provenance.contender.empty()) text += " --contender " + shell_word(provenance.contender);
  for (const auto& [name, value] : provenance.numbers)
    text += fmt::format(" --set {}={}", name, value);
  for (const auto& [name, value] : provenance.compile_settings.labels())
    text += fmt::format(", {} {}", name, value);
  return text;
}

const std::string& label_in(const PtxProvenance& provenance) {
  return provenance.contender.empty() ? provenance.api : provenance.contender;
}

SuppliedPtx as_in_provenance(const std::string& path, const std::string& text,
                             const PtxProvenance& provenance) {
  return {unedited_label,       path, text, provenance.producer, provenance.compiler_options,
          provenance.retargeted};
}

/// Searches the dump's copies, and then the edited file's own folder, in case the user edited a
/// copy.
std::optional<SuppliedPtx> find_original(const Path& edited, const PtxProvenance& provenance) {
  const Path folder = edited.has_parent_path() ? edited.parent_path() : ".";
  std::error_code ignored;
  for (const Path& place : {folder / originals_folder, folder}) {
    for (const auto& entry : std::filesystem::directory_iterator(place, ignored)) {
      if (entry.path().extension() != ".ptx" || !entry.is_regular_file(ignored)) continue;
      try {
        const std::string text = read_file(entry.path(), ptx::max_file_bytes);
        if (is_unedited(text, provenance)) return as_in_provenance(entry.path(), text, provenance);
      } catch (const InputError&) {
        continue;  // The user did not name this file, so its fault is no error.
      }
    }
  }
  return std::nullopt;
}

class SuppliedCaseBuilder {
 public:
  SuppliedCaseBuilder(Request request, const Catalogue& catalogue, const Hardware& hardware)
      : request_(std::move(request)),
        catalogue_(catalogue),
        hardware_(hardware),
        axes_(read_axes(request_, catalogue, hardware)) {
    request_.settings.erase("ptx");
    if (has("baselines")) throw InputError("--baselines: does not go with --ptx");
  }

  void add(const ptx::Listing& listing) {
    const std::optional<PtxProvenance> provenance =
        read_provenance(listing.module.text, listing.path);
    if (!provenance) {
      add_plain(listing);
    } else if (is_wanted(*provenance)) {
      with_origin(listing.path, [&] { add_with_provenance(listing, *provenance); });
    } else {
      passed_over_.push_back(listing.path + " is for " + describe(*provenance));
    }
  }

  std::vector<CaseSpec> finish() {
    if (originals_.empty()) {
      throw InputError(
          "none of the PTX was made for this workload and these axes. Leave the axes out, or "
          "delete a file's last line to run it with others:\n  " +
          join(passed_over_, "\n  "));
    }
    // Several files for one case are told apart by their names or, failing that, by their paths.
    for (const bool in_full : {false, true}) {
      std::map<std::string, int> uses;
      for (const CaseSpec& spec : edits_) ++uses[spec.id];
      for (CaseSpec& spec : edits_) {
        if (uses[spec.id] == 1 || !spec.compile_settings.ptx) continue;
        spec.compile_settings.ptx->label =
            in_full ? spec.compile_settings.ptx->path
                    : Path(spec.compile_settings.ptx->path).filename().string();
        spec = named(spec, axes_.workload);
      }
    }
    std::ranges::move(edits_, std::back_inserter(originals_));
    std::ranges::stable_sort(originals_, {}, [&](const CaseSpec& spec) {
      const std::string& size = axes_.workload.size;
      return std::pair(spec.setup.numbers.contains(size) ? spec.setup.numbers.at(size) : 0,
                       spec.contender_place);
    });
    return std::move(originals_);
  }

 private:
  [[nodiscard]] bool has(const std::string& option) const {
    return request_.settings.contains(option);
  }

  [[nodiscard]] bool is_wanted(const PtxProvenance& provenance) const {
    const auto allows = [&](const std::string& option, const auto& values, const std::string& value,
                            const auto& text_of) {
      return !has(option) || std::ranges::count(values, value, text_of) > 0;
    };
    const auto allows_number = [&](const std::string& name) {
      if (axes_.words.contains(name))
        return !provenance.words.contains(name) ||
               contains(axes_.words.at(name), provenance.words.at(name));
      return !provenance.numbers.contains(name) ||
             std::ranges::count(axes_.numbers.at(name), provenance.numbers.at(name)) > 0;
    };
    const Language language = find_backend(provenance.api).languages.at(0);
    const std::vector<CompileSettings> asked = read_compile_settings(request_.settings, language);
    const CompileSettings& made = provenance.compile_settings;
    const bool allows_compile_settings =
        allows(options_option(language), asked, made.options, &CompileSettings::options) &&
        (language != Language::cuda ||
         (allows("arch", asked, made.arch, &CompileSettings::arch) &&
          allows("compiler", asked, made.compiler, &CompileSettings::compiler) &&
          allows("toolkit", asked, made.toolkit, &CompileSettings::toolkit)));
    const bool allows_contender =
        !is_listed() ||
        std::ranges::count(axes_.contenders, label_in(provenance), &Contender::label) > 0;
    return provenance.workload == axes_.workload.name && allows_compile_settings &&
           allows_contender &&
           allows("variant", axes_.variants, provenance.variant, &Variant::name) &&
           allows("precision", axes_.precisions, provenance.precision, name_of<Precision>) &&
           allows("block", axes_.blocks, provenance.block, format_dim) &&
           std::ranges::all_of(axes_.given_parameters, allows_number);
  }

  [[nodiscard]] bool is_listed() const { return !axes_.workload.contenders.empty(); }

  /// Returns the cases of one contender's code. Where the contenders are the back ends, --api or
  /// --contender names the runtimes in which that code runs.
  [[nodiscard]] std::vector<CaseSpec> cases_of(Request request, const std::string& label) const {
    request.settings.erase("api");
    request.settings["contender"] = {{label}, "contender"};
    std::vector<CaseSpec> owns = expand_cases({request}, catalogue_, hardware_);
    if (is_listed() || (!has("api") && !has("contender"))) return owns;
    std::vector<CaseSpec> cases;
    for (const CaseSpec& own : owns) {
      for (const Contender& runtime : axes_.contenders) {
        CaseSpec& spec = cases.emplace_back(own);
        if (runtime.label != label) spec.cross_to(runtime);
      }
    }
    return cases;
  }

  /// Returns the label of the contender whose code a file without provenance replaces.
  [[nodiscard]] std::string owner_of(const ptx::Listing& listing) const {
    const Language language = ptx::is_opencl(listing.module) ? Language::opencl : Language::cuda;
    if (!is_listed()) return backend_for(language).name;
    Strings labels;
    for (const Contender& each : axes_.contenders) {
      if (each.language == language) labels.push_back(each.label);
    }
    if (labels.size() == 1) return labels[0];
    throw InputError(fmt::format(
        "{} is {}'s PTX, and {} contenders are in that language; pick one with --contender",
        listing.path, language_title(language), labels.size()));
  }

  void push(std::vector<CaseSpec>& cases, CaseSpec spec, std::optional<SuppliedPtx> ptx) const {
    spec.compile_settings.ptx = std::move(ptx);
    cases.push_back(named(std::move(spec), axes_.workload));
  }

  void add_with_provenance(const ptx::Listing& listing, const PtxProvenance& provenance) {
    Request request = request_;
    Strings replaced = input_options();
    replaced.insert(replaced.end(), {"size", "set"});
    for (const Language language : languages)
      std::ranges::move(compile_option_names(language), std::back_inserter(replaced));
    for (const std::string& option : replaced) request.settings.erase(option);
    request.settings["variant"] = {{provenance.variant}, "variant"};
    request.settings["precision"] = {{provenance.precision}, "precision"};
    request.settings["block"] = {{provenance.block}, "block"};
    Params params(provenance.numbers.begin(), provenance.numbers.end());
    params.insert(provenance.words.begin(), provenance.words.end());

    for (const auto& [name, value] : params)
      request.settings.try_emplace("set", Setting{{}, "numbers"})
          .first->second.values.push_back(fmt::format("{}={}", name, format_value(value)));
    SuppliedPtx ptx = as_in_provenance(listing.path, listing.module.text, provenance);
    const bool edited = !is_unedited(ptx.text, provenance);
    const std::optional<SuppliedPtx> original =
        edited ? find_original(listing.path, provenance) : ptx;
    if (edited) ptx.producer += ", edited";
    ptx.label = "edited";
    for (CaseSpec& spec : cases_of(request, label_in(provenance))) {
      const std::string code = spec.compile_settings.code;
      spec.compile_settings = provenance.compile_settings;
      spec.compile_settings.code = code;
      // Where one case has two different dumps, as from two compilers, the later is compared with
      // the first.
      const bool is_different_dump =
          original &&
          hashes_.try_emplace(named(spec, axes_.workload).id, provenance.hash).first->second !=
              provenance.hash;
      if (!is_different_dump) push(originals_, spec, original);
      if (is_different_dump && !edited) ptx.label = Path(ptx.path).filename();
      if (edited || is_different_dump) push(edits_, spec, ptx);
    }
  }

  /// A file without provenance is treated as an edit of the PTX that the axes compile to.
  void add_plain(const ptx::Listing& listing) {
    const SuppliedPtx ptx{Path(listing.path).filename(), listing.path, listing.module.text,
                          listing.producer.empty() ? "a file" : listing.producer + ", from a file"};
    const Workload& workload = find_workload(catalogue_, request_.workload);
    std::set<std::string> wanted;
    const std::size_t before = edits_.size();
    for (const CaseSpec& spec : cases_of(with_one_size(request_, catalogue_), owner_of(listing))) {
      const Strings kernels = workload.plan(spec.setup_on_any_card()).program.kernels;
      wanted.insert(spec.setup.variant + " has " + join(kernels, ", "));
      const auto is_there = [&](const std::string& name) {
        return ptx::find_entry(listing.module, name) != nullptr;
      };
      if (!has("variant") && !spec.pair && std::ranges::none_of(kernels, is_there)) continue;
      push(originals_, spec, std::nullopt);
      push(edits_, spec, ptx);
    }
    if (edits_.size() == before) {
      throw InputError(fmt::format("{} has no kernel of {}: {}", listing.path, request_.workload,
                                   join({wanted.begin(), wanted.end()}, "; ")));
    }
  }

  Request request_;
  const Catalogue& catalogue_;
  Hardware hardware_;
  Axes axes_;
  std::vector<CaseSpec> originals_;
  std::vector<CaseSpec> edits_;
  /// The map gives the hash of the first dump of each case, by the case's id.
  std::map<std::string, std::string> hashes_;
  Strings passed_over_;
};

}  // namespace

std::vector<CaseSpec> supplied_cases(const Request& request, const Catalogue& catalogue,
                                     const Hardware& hardware) {
  SuppliedCaseBuilder builder(request, catalogue, hardware);
  const Setting& setting = request.settings.at("ptx");
  return with_origin(setting.origin, [&] {
    for (const std::string& path : setting.values) {
      if (path.empty()) throw InputError("is empty");
      for (const ptx::Listing& listing : read_listings(path, "")) builder.add(listing);
    }
    return builder.finish();
  });
}

}  // namespace twinkern
