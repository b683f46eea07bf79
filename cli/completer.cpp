#include "cli/completer.hpp"

#include <algorithm>
#include <sstream>

#include "pair_file/workload.hpp"
#include "runner/plan/study.hpp"

namespace twinkern {
namespace {

/// Gives each choice that begins with `typed`, with `kept` in front.
Strings going_on(const std::string& typed, const Strings& choices, const std::string& kept = "") {
  Strings offers;
  for (const std::string& choice : choices) {
    if (choice.starts_with(typed)) offers.push_back(kept + choice);
  }
  return offers;
}

/// Completes the last item of a comma-separated list.
Strings going_on_list(const std::string& typed, const Strings& choices, const std::string& kept) {
  const std::size_t last = typed.rfind(',') + 1;
  return going_on(typed.substr(last), choices, kept + typed.substr(0, last));
}

/// A TypedLine reads the words before the last as the parser would.
class TypedLine {
 public:
  TypedLine(const Strings& words, const std::vector<Command>& commands, const Catalogue& catalogue)
      : inner_(&commands), catalogue_(catalogue) {
    for (const std::string& word : words) {
      if (awaited_ != nullptr) {
        awaited_ = nullptr;
      } else if (word == "--" && command_ != nullptr && command_->takes_program) {
        is_in_program_ = true;
      } else if (word.starts_with('-')) {
        awaited_ = option_with_value(word);
      } else if (const auto found = std::ranges::find(*inner_, word, &Command::name);
                 found != inner_->end()) {
        command_ = &*found;
        inner_ = &found->subcommands;
      } else {
        operands_.push_back(word);
      }
    }
  }

  [[nodiscard]] Strings offers(const std::string& typed) const {
    if (is_in_program_) return {};
    if (awaited_ != nullptr) return values(*awaited_, typed, "");
    if (typed.starts_with('-')) return options(typed);
    if (!inner_->empty()) return operands_.empty() ? going_on(typed, names_in(*inner_)) : Strings();
    return operands_.size() < command_->most_operands ? operands(typed) : Strings();
  }

 private:
  [[nodiscard]] const OptionInfo* option_with_value(const std::string& word) const {
    if (command_ == nullptr) return nullptr;
    for (const OptionInfo& option : command_->options) {
      if (!option.value.empty() &&
          (word == "--" + option.name || word == std::string{'-', option.letter}))
        return &option;
    }
    return nullptr;
  }

  [[nodiscard]] Strings options(const std::string& typed) const {
    if (const std::size_t sign = typed.find('='); sign != std::string::npos) {
      const OptionInfo* option = option_with_value(typed.substr(0, sign));
      if (option == nullptr) return {};
      return values(*option, typed.substr(sign + 1), typed.substr(0, sign + 1));
    }
    Strings names = command_ == nullptr ? Strings{"version"} : names_in(command_->options);
    names.emplace_back("help");
    for (std::string& name : names) name.insert(0, "--");
    return going_on(typed, names);
  }

  [[nodiscard]] Strings operands(const std::string& typed) const {
    const std::string& kind = command_->operand;
    Strings names;
    if (kind == "SHELL") return going_on(typed, shell_names());
    if (kind == "STUDY") {
      for (const auto& [name, title] : builtin_studies()) names.push_back(name);
    } else if (contains({"TARGET", "WORKLOAD", "INPUT"}, kind)) {
      for (const auto& workload : catalogue_) names.push_back(workload->info().name);
    }
    names = going_on(typed, names);
    if (names.empty()) return names;
    // A shell completes file names only where nothing is offered, so the files that fit are offered
    // too.
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(".", ignored)) {
      const std::string name = entry.path().filename();
      const bool suits = is_pair_path(name) || (kind == "INPUT" && name.ends_with(".ptx")) ||
                         (!typed.empty() && entry.is_directory(ignored));
      if (suits && name.starts_with(typed)) add_unique(names, name);
    }
    return names;
  }

  [[nodiscard]] WorkloadInfo workload() const {
    if (operands_.empty() || command_->operand == "STUDY") return {};
    try {
      return find_workload(with_pairs(catalogue_, Strings{operands_[0]}), operands_[0]).info();
    } catch (const InputError&) {
      return {};  // The command itself will report what is wrong with the target.
    }
  }

  [[nodiscard]] Strings values(const OptionInfo& option, const std::string& typed,
                               const std::string& kept) const {
    if (option.name == "variant") return going_on_list(typed, names_in(workload().variants), kept);
    if (option.name != "set") return going_on_list(typed, option.choices, kept);
    Strings starts;
    for (const WorkloadInfo info = workload(); const Parameter& parameter : info.parameters) {
      const std::string& start = starts.emplace_back(parameter.name + '=');
      if (typed.starts_with(start))
        return going_on_list(typed.substr(start.size()), parameter.choices, kept + start);
    }
    return going_on(typed, starts, kept);
  }

  const Command* command_ = nullptr;
  const std::vector<Command>* inner_;
  const Catalogue& catalogue_;
  const OptionInfo* awaited_ = nullptr;  ///< The next word is this option's value.
  Strings operands_;
  bool is_in_program_ = false;  ///< The words belong to a user's program.
};

}  // namespace

Strings complete(const std::string& line, const std::vector<Command>& commands,
                 const Catalogue& catalogue) {
  const std::size_t last = line.find_last_of(" \t") + 1;
  std::istringstream before(line.substr(0, last));
  Strings words;
  std::string word;
  before >> word;  // The first word is the program's name.
  while (before >> word) words.push_back(word);
  return TypedLine(words, commands, catalogue).offers(line.substr(last));
}

}  // namespace twinkern
