#include "cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>

#include "core/util/version.hpp"

namespace twinkern {
namespace {

constexpr const char* footer = R"(Examples:
  twinkern devices                         what this machine can run
  twinkern run fdtd                        verify and time one workload in both APIs
  twinkern record -o a.rec -- ./app        record a program's kernels, with their data
  twinkern init a.cu a.cl -o a.toml        draft a pair file, to run your own kernels
  twinkern explain fdtd --size 18          why one API is faster
  twinkern study fdtd-apis -o results      repeat a published comparison
  twinkern ptx diff old.ptx new.ptx        what changed, whatever the registers are called
  twinkern run --help                      the options of one command

Exit status: 0 done; 1 a failure, a difference in PTX or a regression; 2 bad input, or nothing ran;
3 nothing is wrong, but something was not compared.)";

void declare(CLI::App& app, const Command& command) {
  CLI::App& sub = *app.add_subcommand(command.name, command.summary);
  sub.footer("Examples:\n" + command.examples);
  if (!command.operand.empty()) {
    CLI::Option& operand = *sub.add_option(command.operand, command.operand_help)->type_name("");
    if (command.most_operands > 1) operand.expected(1, -1)->allow_extra_args();
  }
  for (const Command& inner : command.subcommands) declare(sub, inner);
  for (const OptionInfo& option : command.options) {
    const std::string names =
        (option.letter != 0 ? std::string{'-', option.letter, ','} : "") + "--" + option.name;
    if (option.value.empty()) {
      sub.add_flag(names)->description(option.help)->disable_flag_override();
    } else {
      sub.add_option(names)->description(option.help)->type_name(option.value)->take_all();
    }
  }
}

void take_extras(Arguments& arguments, const Strings& extras, const Command& command) {
  Strings known{"--help"};
  for (const OptionInfo& option : command.options) known.push_back("--" + option.name);
  for (const std::string& word : extras) {
    if (std::ranges::any_of(command.passes_on,
                            [&](const std::string& start) { return word.starts_with(start); })) {
      arguments.passed_on.push_back(word);
    } else if (!word.starts_with('-') && command.takes_program) {
      throw InputError("unexpected argument '" + word + "'; write -- before the program");
    } else if (!word.starts_with('-')) {
      throw InputError("unexpected argument '" + word + "'; a list takes commas and no spaces");
    } else if (word != "--") {
      throw InputError(unknown_name("option", split(word, '=')[0], known));
    }
  }
}

Arguments read_arguments(const CLI::App& sub, const Command& command, const Strings& words) {
  Arguments arguments{words};
  take_extras(arguments, sub.remaining(), command);
  if (!command.operand.empty() && sub.count(command.operand) > 0) {
    arguments.operands = sub.get_option(command.operand)->results();
    if (arguments.operands.size() > command.most_operands) {
      throw InputError("unexpected argument '" + arguments.operands[command.most_operands] + "'; " +
                       command.name + " takes at most " + std::to_string(command.most_operands));
    }
  } else if (command.needs_operand) {
    throw InputError(command.name + " needs " + command.operand_help);
  }
  for (const OptionInfo& option : command.options) {
    const std::string name = "--" + option.name;
    if (sub.count(name) == 0) continue;
    arguments.settings[option.name] = {
        option.value.empty() ? Strings{"true"} : sub.get_option(name)->results(), name};
  }
  return arguments;
}

Invocation find_invocation(const CLI::App& app, const std::vector<Command>& commands,
                           const Strings& words) {
  const Strings names = names_in(commands);
  if (const Strings extras = app.remaining(); !extras.empty()) {
    if (!extras[0].starts_with('-')) throw InputError(unknown_name("command", extras[0], names));
    throw InputError("unexpected " + extras[0] + "; options follow the command (" +
                     join(names, ", ") + ")");
  }
  for (const Command& command : commands) {
    if (!app.got_subcommand(command.name)) continue;
    const CLI::App& sub = *app.get_subcommand(command.name);
    if (!command.subcommands.empty()) return find_invocation(sub, command.subcommands, words);
    return {&command, read_arguments(sub, command, words)};
  }
  throw InputError("a command is needed\n\n" +
                   trim(app.help(app.get_parent() == nullptr ? "" : "twinkern")));
}

/// Gives the words in reverse, as CLI11 takes them. `--name=` becomes two words, since CLI11 would
/// give it the next word for its value.
Strings words_to_parse(const Strings& words) {
  Strings parts;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    // Another program's options are passed on as they are.
    const bool stays_whole = word.starts_with("--benchmark_") ||
                             (words[i - 1].starts_with("--") && words[i - 1].ends_with("-options"));
    if (word.starts_with("--") && word.find('=') == word.size() - 1 && !stays_whole) {
      parts.insert(parts.end(), {word.substr(0, word.size() - 1), ""});
    } else {
      parts.push_back(word);
    }
  }
  if (!parts.empty() && (parts[0] == "help" || parts[0] == "version")) {
    parts.push_back("--" + parts[0]);
    parts.erase(parts.begin());
  }
  std::ranges::reverse(parts);
  return parts;
}

/// Gives the `--` after which a user's program stands, or the end of the words.
Strings::const_iterator program_separator(const Strings& words,
                                          const std::vector<Command>& commands) {
  const bool takes_program = std::ranges::any_of(commands, [&](const Command& command) {
    return command.takes_program && words.size() > 1 && command.name == words[1];
  });
  return takes_program ? std::ranges::find(words, "--") : words.end();
}

}  // namespace

Invocation parse_command_line(const Strings& words, const std::vector<Command>& commands) {
  CLI::App app("Verifies and times CUDA and OpenCL kernels on one card, with their PTX.",
               "twinkern");
  app.allow_extras()->require_subcommand(0, 1)->footer(footer);
  app.set_version_flag("--version", "twinkern " + tool_version() + " (" + tool_commit() + ")");
  app.get_formatter()->column_width(27);
  for (const Command& command : commands) declare(app, command);
  const auto separator = program_separator(words, commands);
  try {
    app.parse(words_to_parse({words.begin(), separator}));
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    app.exit(request, answer);
    print(answer.str());
    return {};
  } catch (const CLI::ParseError& error) {
    const std::string message = error.what();
    const std::size_t lack = message.find(": 1 required ");
    throw InputError(lack == std::string::npos ? message
                                               : message.substr(0, lack) + ": needs a value");
  }
  Invocation invocation = find_invocation(app, commands, words);
  if (separator != words.end()) invocation.arguments.passed_on.assign(separator + 1, words.end());
  return invocation;
}

}  // namespace twinkern
