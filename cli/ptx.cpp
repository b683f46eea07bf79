#include <unistd.h>

#include "cli/command.hpp"
#include "core/system/file_kinds.hpp"
#include "report/progress.hpp"
#include "report/ptx/report.hpp"
#include "runner/ptx/jobs.hpp"

namespace twinkern {
namespace {

constexpr const char* inputs = "PTX, a .cu or .cl file, a binary, a folder of PTX, or a workload";

PtxRequest request_of(const Arguments& arguments) {
  return {arguments.operands, arguments.settings};
}

std::vector<OptionInfo> with_input_options(std::vector<OptionInfo> options) {
  for (const OptionInfo& option : ptx_input_options()) options.push_back(option);
  return options;
}

OptionInfo kernel_option() {
  return {"kernel", "LIST", "these functions and all that they use, by name; * is any text"};
}

int count(const Arguments& arguments, const Catalogue& catalogue) {
  const Style style = style_of(arguments);
  const PtxRequest request = request_of(arguments);
  const std::vector<ptx::Listing> listings = listings_to_count(request, catalogue);
  print(report_counts(listings, request.selection(), style));
  for (const ptx::Listing& listing : listings) {
    // Formats other than CSV have a place for the reason in the report itself.
    if (style.format == Format::csv && !listing.no_assembly_reason.empty())
      ProgressPrinter().note("no registers: " + listing.no_assembly_reason);
  }
  return 0;
}

DiffLayout layout_of(const Arguments& arguments, const Style& style) {
  if (arguments.flag("unified") && arguments.flag("side-by-side"))
    throw InputError("--unified and --side-by-side exclude each other");
  DiffLayout layout;
  layout.unified = arguments.flag("unified") ||
                   (style.format != Format::table && !arguments.flag("side-by-side"));
  layout.summary_only = arguments.flag("summary");
  layout.context = arguments.value("context") == "all"
                       ? SIZE_MAX
                       : arguments.number("context", 0).value_or(layout.context);
  layout.width =
      arguments.number("width", 40).value_or(terminal_width(stdout).value_or(layout.width));
  return layout;
}

int diff(const Arguments& arguments, const Catalogue& catalogue) {
  const Style style = style_of(arguments);
  const DiffLayout layout = layout_of(arguments, style);
  const PtxDiffs result = diff_ptx(request_of(arguments), catalogue);
  print(report_diffs(result.diffs, layout, style));
  if (std::ranges::any_of(result.diffs, &ptx::ModuleDiff::differs)) return 1;
  // A binary often has an empty module beside those that hold its kernels.
  if (std::ranges::any_of(result.diffs, &ptx::ModuleDiff::is_complete)) return 0;
  if (style.format == Format::csv) ProgressPrinter().note("no code of this kind was compared");
  return 3;
}

int graph(const Arguments& arguments, const Catalogue& catalogue) {
  const Path output = arguments.value("output").value_or("");
  const std::string ending =
      output.has_extension() ? lower(output.extension().string().substr(1)) : "dot";
  const std::string format = arguments.value("format").value_or(ending == "gv" ? "dot" : ending);
  if (output.empty() && (format == "png" || format == "pdf") && isatty(STDOUT_FILENO) != 0)
    throw InputError("name a file for the " + format + " with -o");
  const std::string picture = draw_ptx(request_of(arguments), catalogue, format);
  if (output.empty()) {
    print(picture);
  } else {
    require_replaceable(output, format, {arguments.operands.begin(), arguments.operands.end()});
    write_file(output, picture);
  }
  return 0;
}

int dump(const Arguments& arguments, const Catalogue& catalogue) {
  ProgressPrinter progress;
  print(
      dump_ptx(request_of(arguments), catalogue, arguments.value("output").value_or(""), progress));
  return 0;
}

Command subcommand(Command command, std::size_t most_operands) {
  command.operand = "INPUT";
  command.operand_help = inputs;
  command.needs_operand = true;
  command.most_operands = most_operands;
  command.options = with_input_options(command.options);
  return command;
}

}  // namespace

Command ptx_command() {
  const OptionInfo sass{"sass", "", "the machine code too, from the toolkit's ptxas and nvdisasm"};
  const OptionInfo ptxas{"ptxas-options", "TEXT", "further options of ptxas: --maxrregcount=32"};
  const Command counting{
      .name = "count",
      .summary = "Instructions of each function by opcode and class; registers and occupancy",
      .options = {kernel_option(),
                  sass,
                  ptxas,
                  {"shared-bytes", "N", "dynamic shared memory of a block, for occupancy"},
                  {"no-ptxas", "", "leave out registers, which take ptxas's time"},
                  format_option()},
      .examples =
          "  twinkern ptx count kernel.ptx\n"
          "  twinkern ptx count a.out --kernel 'reduce*' --block 256 --sass\n"
          "  twinkern ptx count saxpy.cu saxpy.cl -D REAL=float --format json",
      .run = count};
  const Command diffing{
      .name = "diff",
      .summary = "What differs between two modules, whatever their names; exits with 1 if any does",
      .options = {kernel_option(),
                  sass,
                  ptxas,
                  {"unified", "", "one column (the default for markdown and latex)", 'u'},
                  {"side-by-side", "", "two columns (the default for table)", 'y'},
                  {"summary", "", "the findings and classes, without the instructions"},
                  {"context", "N", "unchanged lines around a change, or all (default: 3)"},
                  {"width", "N", "of the two columns together (default: the terminal's, or 160)"},
                  colour_option(),
                  format_option()},
      .examples =
          "  twinkern ptx diff old.ptx new.ptx\n"
          "  twinkern ptx diff saxpy.cu saxpy.cl --line-info --sass\n"
          "  twinkern ptx diff fdtd --variant matched --kernel fdtd_ez\n"
          "  twinkern ptx diff fdtd --api cuda --variant matched,index64 --summary",
      .run = diff};
  const Command drawing{
      .name = "graph",
      .summary = "Draw the data flow or the control flow; two modules stand side by side",
      .options = {kernel_option(),
                  {"kind", "KIND", "dataflow (default) or cfg", 0, drawing_kinds()},
                  {"format", "FORMAT",
                   "dot, svg, png or pdf (default: by the ending of -o, or dot)", 0,
                   drawing_formats()},
                  {"output", "FILE", "in place of standard output", 'o'}},
      .examples =
          "  twinkern ptx graph fdtd --kernel fdtd_ez -o ez.svg\n"
          "  twinkern ptx graph kernel.ptx --kind cfg > cfg.dot",
      .run = graph};
  const Command dumping{
      .name = "dump",
      .summary = "Write the PTX of a workload, a source file or a binary",
      .options = {{"output", "DIR", "or FILE.ptx for one module (default: standard output)", 'o'},
                  {"reprint", "", "as parsed: one statement a line, and no comments"}},
      .examples =
          "  twinkern ptx dump fdtd --variant matched --size 18,1026 -o ptx\n"
          "  twinkern ptx dump saxpy.cl -I include -D REAL=float\n"
          "  twinkern ptx dump a.out -o ptx",
      .run = dump};
  return {.name = "ptx",
          .summary = "Count, diff, draw and dump PTX; it needs no GPU",
          .examples = "  twinkern ptx diff fdtd\n  twinkern ptx count --help",
          .subcommands = {subcommand(counting, SIZE_MAX), subcommand(diffing, 2),
                          subcommand(drawing, 2), subcommand(dumping, SIZE_MAX)}};
}

}  // namespace twinkern
