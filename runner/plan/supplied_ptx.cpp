#include "runner/plan/supplied_ptx.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "ptx_tools/analysis/signature.hpp"
#include "ptx_tools/parse/limits.hpp"
#include "runner/compile/ptx_provenance.hpp"
#include "runner/plan/axes.hpp"
#include "runner/plan/cases.hpp"
#include "runner/ptx/files.hpp"

namespace twinkern {
namespace {

std::string describe(const PtxProvenance& provenance) {
  std::string text = fmt::format("{} --variant {} --precision {} --block {}", provenance.workload,
                                 provenance.variant, provenance.precision, provenance.block);
  for (const auto& [name, value] : provenance.numbers)
    text += fmt::format(" --set {}={}", name, value);
  for (const auto& [name, value] : provenance.compile_settings.labels())
    text += fmt::format(", {} {}", name, value);
  return text;
}

SuppliedPtx as_in_provenance(const std::string& path, const std::string& text,
                             const PtxProvenance& provenance) {
  return {unedited_label,       path, text, provenance.producer, provenance.compiler_options,
          provenance.retargeted};
}

/// Among the dump's copies, or beside a file that was copied before it was edited.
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
        continue;  // the user did not name it
      }
    }
  }
  return std::nullopt;
}

class Supply {
 public:
  Supply(Request request, const Catalogue& catalogue, bool on_gpu)
      : request_(std::move(request)),
        catalogue_(catalogue),
        on_gpu_(on_gpu),
        axes_(read_axes(request_, catalogue, on_gpu)) {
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
    // Several files for one case are told apart by their names, or failing that by their paths.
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
      return spec.setup.numbers.contains(size) ? spec.setup.numbers.at(size) : 0;
    });
    return std::move(originals_);
  }

 private:
  [[nodiscard]] bool has(const std::string& option) const {
    return request_.settings.contains(option);
  }

  [[nodiscard]] bool is_wanted(const PtxProvenance& provenance) const {
    const auto allows = [&](const char* option, const auto& values, const std::string& value,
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
    const std::vector<CompileSettings>& cuda = axes_.all_compile_settings.at("cuda");
    const CompileSettings& compile_settings = provenance.compile_settings;
    const bool allows_compile_settings =
        provenance.api == "cuda"
            ? allows("arch", cuda, compile_settings.arch, &CompileSettings::arch) &&
                  allows("compiler", cuda, compile_settings.compiler, &CompileSettings::compiler) &&
                  allows("toolkit", cuda, compile_settings.toolkit, &CompileSettings::toolkit) &&
                  allows("cuda-options", cuda, compile_settings.options, &CompileSettings::options)
            : allows("opencl-options", axes_.all_compile_settings.at("opencl"),
                     compile_settings.options, &CompileSettings::options);
    return provenance.workload == axes_.workload.name && allows_compile_settings &&
           allows("variant", axes_.variants, provenance.variant, &Variant::name) &&
           allows("precision", axes_.precisions, provenance.precision, name_of<Precision>) &&
           allows("block", axes_.blocks, provenance.block, format_dim) &&
           std::ranges::all_of(axes_.given_numbers, allows_number);
  }

  /// The cases of `request` for one API's code, in the runtimes of --api, or else in its own.
  [[nodiscard]] std::vector<CaseSpec> cases_of(Request request, const std::string& code_api) const {
    request.settings["api"] = {{code_api}, "api"};
    std::vector<CaseSpec> cases;
    for (const CaseSpec& own : expand_cases({request}, catalogue_, on_gpu_)) {
      for (const std::string& api : has("api") ? axes_.apis : Strings{code_api}) {
        CaseSpec& spec = cases.emplace_back(own);
        spec.api = api;
        if (api != code_api) spec.compile_settings.code = code_api;
      }
    }
    return cases;
  }

  void push(std::vector<CaseSpec>& cases, CaseSpec spec, std::optional<SuppliedPtx> ptx) const {
    spec.compile_settings.ptx = std::move(ptx);
    cases.push_back(named(std::move(spec), axes_.workload));
  }

  void add_with_provenance(const ptx::Listing& listing, const PtxProvenance& provenance) {
    Request request = request_;
    for (const char* option :
         {"size", "set", "matrix", "arch", "compiler", "cuda-options", "opencl-options", "toolkit"})
      request.settings.erase(option);
    request.settings["variant"] = {{provenance.variant}, "variant"};
    request.settings["precision"] = {{provenance.precision}, "precision"};
    request.settings["block"] = {{provenance.block}, "block"};
    Params params(provenance.numbers.begin(), provenance.numbers.end());
    params.insert(provenance.words.begin(), provenance.words.end());
    // A stamp that gives no count of steps is on a kernel that takes one.
    const Parameter* fuse = fusing_parameter(axes_.workload);
    if (fuse != nullptr && provenance.variant == fuse->variant)
      params.try_emplace(fuse->name, std::int64_t{1});
    for (const auto& [name, value] : params)
      request.settings.try_emplace("set", Setting{{}, "numbers"})
          .first->second.values.push_back(fmt::format("{}={}", name, format_value(value)));
    SuppliedPtx ptx = as_in_provenance(listing.path, listing.module.text, provenance);
    const bool edited = !is_unedited(ptx.text, provenance);
    const std::optional<SuppliedPtx> original =
        edited ? find_original(listing.path, provenance) : ptx;
    if (edited) ptx.producer += ", edited";
    ptx.label = "edited";
    for (CaseSpec& spec : cases_of(request, provenance.api)) {
      const std::string code = spec.compile_settings.code;
      spec.compile_settings = provenance.compile_settings;
      spec.compile_settings.code = code;
      // Two dumps of one case, as from two compilers: the later is set against the first.
      const bool is_rival =
          original &&
          hashes_.try_emplace(named(spec, axes_.workload).id, provenance.hash).first->second !=
              provenance.hash;
      if (!is_rival) push(originals_, spec, original);
      if (is_rival && !edited) ptx.label = Path(ptx.path).filename();
      if (edited || is_rival) push(edits_, spec, ptx);
    }
  }

  /// It is taken for an edit of what the axes compile to.
  void add_plain(const ptx::Listing& listing) {
    const SuppliedPtx ptx{Path(listing.path).filename(), listing.path, listing.module.text,
                          listing.producer.empty() ? "a file" : listing.producer + ", from a file"};
    const Workload& workload = find_workload(catalogue_, request_.workload);
    std::set<std::string> wanted;
    const std::size_t before = edits_.size();
    for (const CaseSpec& spec : cases_of(with_one_size(request_, catalogue_),
                                         ptx::is_opencl(listing.module) ? "opencl" : "cuda")) {
      const Strings kernels = workload.plan(spec.setup_on({})).program.kernels;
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
  bool on_gpu_;
  Axes axes_;
  std::vector<CaseSpec> originals_;
  std::vector<CaseSpec> edits_;
  std::map<std::string, std::string> hashes_;  ///< of the first dump of each case
  Strings passed_over_;
};

}  // namespace

std::vector<CaseSpec> supplied_cases(const Request& request, const Catalogue& catalogue,
                                     bool on_gpu) {
  Supply supply(request, catalogue, on_gpu);
  const Setting& setting = request.settings.at("ptx");
  return with_origin(setting.origin, [&] {
    for (const std::string& path : setting.values) {
      if (path.empty()) throw InputError("is empty");
      for (const ptx::Listing& listing : read_listings(path, "")) supply.add(listing);
    }
    return supply.finish();
  });
}

}  // namespace twinkern
