#include "runner/explain/experiments/side_code.hpp"

#include <set>

#include "ptx_tools/parse/names.hpp"

namespace twinkern::experiments {
namespace {

constexpr std::size_t most_heavy_places = 3;

}  // namespace

SideCode::SideCode(const ProfiledCase& profiled) : profiled_(profiled) {
  for (const auto& [kernel, instructions] : profiled.ptx) {
    for (const PlacedInstruction& each : instructions) instructions_.emplace(each.place, &each);
  }
  const std::optional<CompiledCase>& compiled = profiled.original.compiled_case;
  for (const source::File& file : files()) {
    for (const source::Function& function : file.functions) {
      // Without line information, every function may be in use.
      if (!instructions_.empty() &&
          !has_in({file, {function.head.first, function.body.end + 1}}, any_instruction))
        continue;
      UsedFunction& used = functions_.emplace_back(UsedFunction{file, function});
      for (const KernelRecord& kernel : profiled.original.result.kernels) {
        if (ptx::plain_name(ptx::demangle(kernel.name)) != function.name || !compiled ||
            !compiled->kernels.contains(kernel.name))
          continue;
        used.kernel = &kernel;
        used.use = &compiled->kernels.at(kernel.name);
      }
    }
  }
}

std::string SideCode::option_like(const std::string& start) const {
  const Strings options = profiled_.original.result.build.value_or(Build()).options;
  for (std::size_t i = 0; i < options.size(); ++i) {
    const std::string& option = options[i];
    if (!option.starts_with('-' + start) && !option.starts_with("--" + start)) continue;
    const bool has_own_word = i + 1 < options.size() && !options[i + 1].starts_with('-');
    return has_own_word ? option + '=' + options[i + 1] : option;
  }
  return "";
}

std::vector<UsedFunction> SideCode::kernels() const {
  std::vector<UsedFunction> kernels;
  for (const UsedFunction& used : functions_) {
    if (used.kernel != nullptr) kernels.push_back(used);
  }
  return kernels;
}

bool SideCode::has_in(const Passage& passage, const InstructionTest& test) const {
  const auto& [file, range] = passage;
  const source::Place last{file.path, file.at(range.end - 1).line};
  for (auto each = instructions_.lower_bound({file.path, file.at(range.first).line});
       each != instructions_.end() && each->first <= last; ++each) {
    if (test(*each->second)) return true;
  }
  return false;
}

std::vector<Passage> SideCode::macros_in(std::vector<Passage> passages) const {
  std::multimap<std::string, Passage> unused;
  for (const source::File& file : files()) {
    for (const source::Range directive : file.directives) {
      if (file.at(directive.first + 1).is({"define"}))
        unused.emplace(file.at(directive.first + 2).text,
                       Passage{file, {directive.first + 3, directive.end}});
    }
  }
  std::vector<Passage> macros;
  for (std::size_t next = 0; next < passages.size(); ++next) {
    const Passage passage = passages[next];
    for (std::size_t i = passage.range.first; i < passage.range.end; ++i) {
      while (auto macro = unused.extract(passage.file.at(i).text)) {
        macros.push_back(macro.mapped());
        passages.push_back(macro.mapped());
      }
    }
  }
  return macros;
}

std::vector<Passage> SideCode::passages_with(const InstructionTest& test) const {
  std::vector<Passage> passages;
  for (const UsedFunction& used : functions_) {
    for (const source::Range statement : used.file.statements_in(used.function.body)) {
      if (has_in({used.file, statement}, test)) passages.push_back({used.file, statement});
    }
  }
  for (const Passage& macro : macros_in(passages)) passages.push_back(macro);
  return passages;
}

std::vector<Passage> SideCode::passages_hidden_from_host() const {
  std::vector<Passage> passages;
  for (const UsedFunction& used : functions_) {
    const source::Function& function = used.function;
    passages.push_back(
        {used.file,
         {used.kernel == nullptr ? function.head.first : function.body.first, function.body.end}});
  }
  for (const Passage& macro : macros_in(passages)) passages.push_back(macro);
  return passages;
}

std::size_t SideCode::count(const InstructionTest& test) const {
  return std::ranges::count_if(instructions_, [&](const auto& each) { return test(*each.second); });
}

std::uint64_t SideCode::executed(const InstructionTest& test) const {
  // Several kernels may call one function, whose count covers them all.
  std::map<std::uint64_t, std::uint64_t> by_ptx_line;
  for (const auto& [place, instruction] : instructions_) {
    if (test(*instruction)) by_ptx_line[instruction->number] = instruction->executed;
  }
  std::uint64_t total = 0;
  for (const auto& [line, times] : by_ptx_line) total += times;
  return total;
}

std::vector<source::Place> SideCode::heaviest_places(const InstructionTest& test) const {
  std::map<source::Place, double> shares =
      shares_of_lines(profiled_.original.result, profiled_.profile.value_or(Profile()));
  std::set<source::Place> found;
  for (const auto& [place, instruction] : instructions_) {
    if (place.line > 0 && test(*instruction)) found.insert(place);
  }
  std::vector<source::Place> places(found.begin(), found.end());
  std::ranges::stable_sort(places, std::greater(),
                           [&](const source::Place& each) { return shares[each]; });
  places.resize(std::min(places.size(), most_heavy_places));
  return places;
}

std::map<source::Place, double> shares_of_lines(const CaseResult& result, const Profile& profile) {
  std::map<source::Place, double> shares;
  double total = 0;
  for (const KernelProfile& kernel : profile.kernels) {
    const auto record = std::ranges::find(result.kernels, kernel.name, &KernelRecord::name);
    const double all_s =
        record == result.kernels.end() ? 0 : record->time.value_or(KernelTime()).all_s;
    const auto weight = static_cast<double>(kernel.weight(profile.has_samples()));
    // The samples are of one launch, and a kernel's time is that of all its launches.
    const double scale = profile.has_samples() && all_s > 0 && weight > 0 ? all_s / weight : 1;
    for (const LineProfile& line : kernel.lines)
      shares[{line.file, line.line}] +=
          scale * static_cast<double>(line.weight(profile.has_samples()));
    total += scale * weight;
  }
  for (auto& [place, share] : shares) share = total > 0 ? share / total : 0;
  return shares;
}

}  // namespace twinkern::experiments
