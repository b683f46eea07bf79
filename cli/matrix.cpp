#include "cli/command.hpp"
#include "report/matrix_report.hpp"
#include "workloads/matrix/survey.hpp"

namespace twinkern {
namespace {

int describe(const Arguments& arguments, const Catalogue& /*catalogue*/) {
  const Style style = style_of(arguments);
  const std::vector<MatrixFacts> matrices = survey_matrices(arguments.operands);
  // A folder gives a list even where it holds one matrix, so that scripts can rely on the form.
  const bool as_list = matrices.size() > 1 || matrices.at(0).source != arguments.operands.at(0);
  print(report_matrices(matrices, as_list, style));
  return 0;
}

}  // namespace

Command matrix_command() {
  return {.name = "matrix",
          .summary = "Show what a matrix file holds",
          .operand = "MATRIX",
          .operand_help =
              "a .mtx, .mtx.gz or .tar.gz file, a folder of them, laplace2d:N, laplace3d:N or "
              "powerlaw:N[:SEED]",
          .needs_operand = true,
          .most_operands = SIZE_MAX,
          .options = {format_option()},
          .examples =
              "  twinkern matrix bcsstk18.tar.gz\n"
              "  twinkern matrix matrices/ --format csv\n"
              "  twinkern matrix laplace3d:200 powerlaw:2Mi",
          .run = describe,
          .takes_pairs = false};
}

}  // namespace twinkern
