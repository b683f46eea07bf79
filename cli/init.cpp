#include "cli/command.hpp"
#include "pair_file/workload.hpp"
#include "record/read/recording.hpp"
#include "report/progress.hpp"
#include "runner/draft/draft.hpp"
#include "runner/pairing/pairing.hpp"

namespace twinkern {
namespace {

DraftOptions draft_options(const Arguments& arguments) {
  const auto values = [&](const std::string& option) {
    return arguments.settings.contains(option) ? arguments.settings.at(option).values : Strings();
  };
  return {values("define"), values("include")};
}

int init(const Arguments& arguments, const Catalogue& /*catalogue*/) {
  const Path output = arguments.value("output").value_or("");
  std::error_code ignored;
  if (is_regular_file(output, ignored))
    throw InputError(output.string() + " is already there; name another file, or delete it");
  ProgressPrinter progress;
  if (std::ranges::any_of(arguments.operands, record::is_recording)) {
    if (!is_pair_path(output))
      throw InputError(
          "a recording needs -o FILE.toml, since its data go into a folder beside that");
    const auto [defines, includes] = draft_options(arguments);
    pair_recordings(
        {arguments.operands, output, arguments.value("kernel").value_or(""), defines, includes},
        progress);
    return 0;
  }
  const std::string draft = draft_pair(arguments.operands, arguments.value("kernel").value_or(""),
                                       output.parent_path(), progress, draft_options(arguments));
  if (output.empty()) {
    print(draft);
  } else {
    write_file(output, draft);
    progress.note(std::string("check each line that says ") + guess_mark + ", then: twinkern run " +
                  shell_word(output));
  }
  return 0;
}

}  // namespace

Command init_command() {
  return {
      .name = "init",
      .summary = "Write a pair file from recordings of your programs, or draft one from sources",
      .operand = "FILE",
      .operand_help = "one or two of: a recording, a .cu file, a .cl file",
      .needs_operand = true,
      .most_operands = 2,
      .options = {{"kernel", "NAME[,NAME]",
                   "the kernel, or its name in each file (default: all twins of recordings, the "
                   "first of sources)"},
                  {"define", "NAME[=VALUE]", "a macro for both sources; may be repeated", 'D'},
                  {"include", "DIR", "search it for the sources' headers; may be repeated", 'I'},
                  {"output", "FILE.toml", "a new file (default: standard output)", 'o'}},
      .examples =
          "  twinkern init cuda.rec ocl.rec -o port.toml\n"
          "  twinkern init cuda.rec new_port.cl -o port.toml\n"
          "  twinkern init saxpy.cu saxpy.cl -o saxpy.toml\n"
          "  twinkern init stream.cu stream.cl --kernel dot_kernel,stream_dot > dot.toml",
      .run = init,
      .takes_pairs = false};
}

}  // namespace twinkern
