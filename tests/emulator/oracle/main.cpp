#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/system/process.hpp"
#include "core/util/errors.hpp"
#include "tests/emulator/oracle/answers.hpp"
#include "tests/emulator/oracle/card.hpp"
#include "tests/emulator/oracle/kernels.hpp"

// form.hpp describes this program's commands. Each gives the number of forms that failed.
namespace twinkern::oracle {
namespace {

std::size_t assemble_batch(const std::string& ptxas, const std::vector<Form>& forms,
                           const Batch& batch) {
  const TempFolder folder;
  write_file(folder.path() / "forms.ptx", module_of(forms, batch));
  const ProcessResult result =
      run_process({ptxas, "-arch=sm_90", "-O0", "forms.ptx", "-o", "forms.cubin"}, folder.path());
  if (result.status == 0) return 0;
  if (batch.size() == 1) {
    fmt::print("{}: {}\n", forms[batch[0]].name, split(result.err, '\n')[0]);
    return 1;
  }
  std::size_t failures = 0;
  for (const std::size_t index : batch) failures += assemble_batch(ptxas, forms, {index});
  return failures;
}

std::size_t assemble_forms(const std::string& ptxas, const std::vector<Form>& forms) {
  const std::optional<Path> program = find_program(ptxas);
  if (!program) throw InputError("there is no program " + ptxas);
  Batch all(forms.size());
  std::iota(all.begin(), all.end(), 0);
  std::size_t failures = 0;
  for (const Batch& batch : batches_of(forms, all))
    failures += assemble_batch(absolute(*program), forms, batch);
  return failures;
}

std::size_t record_forms(const std::string& stem, const std::vector<Form>& forms) {
  const std::vector<Cases> outputs = run_on_card(forms);
  Answers table;
  Answers raw;
  for (std::size_t index = 0; index < forms.size(); ++index) {
    if (outputs[index].empty()) continue;
    const Form& form = forms[index];
    const Cases inputs = inputs_of(form);
    table[form.name] = table_answer(form, inputs, outputs[index]);
    raw[form.name] = raw_answer(form, inputs, outputs[index]);
  }
  write_answers(stem + ".tsv", table);
  write_answers(stem + ".raw", raw);
  return forms.size() - table.size();
}

std::string in_hex(Values values) { return fmt::format("{:x}", fmt::join(values, " ")); }

bool compare_form(const Answers& raw, const Form& form) {
  constexpr std::size_t most_printed = 4;
  const Cases inputs = inputs_of(form);
  const Cases card = raw_outputs(raw, form, inputs);
  const Cases emulated = emulate(form, inputs);
  if (card == emulated) return true;
  std::size_t differences = 0;
  for (std::size_t index = 0; index < form.cases; ++index) {
    const Values given = case_at(inputs, index, form.inputs);
    const Values expected = case_at(card, index, form.outputs);
    const Values found = case_at(emulated, index, form.outputs);
    if (case_agrees(form, given, expected, found) || ++differences > most_printed) continue;
    fmt::print("  {} case {}: inputs {}, card {}, emulator {}\n", form.name, index, in_hex(given),
               in_hex(expected), in_hex(found));
  }
  if (differences > 0)
    fmt::print("{}: {} of {} cases differ\n", form.name, differences, form.cases);
  return differences == 0;
}

std::size_t compare_forms(const std::string& stem, const std::vector<Form>& forms) {
  const Answers raw = read_answers(stem + ".raw");
  std::size_t failures = 0;
  for (const Form& form : forms) {
    try {
      if (compare_form(raw, form)) continue;
    } catch (const std::exception& error) {
      fmt::print("{}: {}\n", form.name, error.what());
    }
    ++failures;
  }
  return failures;
}

std::size_t write_forms(const std::string& stem, const std::vector<Form>& forms) {
  for (std::size_t index = 0; index < forms.size(); ++index)
    write_file(fmt::format("{}-{}.ptx", stem, index), module_of(forms, {index}));
  return 0;
}

void print_form(const std::string& stem, const std::vector<Form>& forms, const std::string& name) {
  const auto form = std::ranges::find(forms, name, &Form::name);
  if (form == forms.end()) throw InputError(unknown_name("form", name, names_in(forms)));
  const Cases inputs = inputs_of(*form);
  const Cases card = raw_outputs(read_answers(stem + ".raw"), *form, inputs);
  for (std::size_t index = 0; index < form->cases; ++index) {
    fmt::print("{}\t{}\n", in_hex(case_at(inputs, index, form->inputs)),
               in_hex(case_at(card, index, form->outputs)));
  }
}

std::vector<Form> forms_of_family(const std::string& name) {
  for (const Family* family : all_families()) {
    if (family->name != name) continue;
    std::vector<Form> forms = family->forms();
    std::set<std::string> names;
    for (const Form& form : forms) {
      if (!names.insert(form.name).second) throw InputError("two forms are named " + form.name);
    }
    return forms;
  }
  throw InputError("there is no family " + name);
}

int run_oracle_command(const Strings& words) {
  if (words.size() == 4 && words[0] == "print") {
    print_form(words[1] + '/' + words[2], forms_of_family(words[2]), words[3]);
    return 0;
  }
  if (words.size() < 2 || !contains({"assemble", "record", "compare", "write"}, words[0])) {
    throw InputError(
        "usage: twinkern_oracle assemble PTXAS [FAMILY...] | record FOLDER [FAMILY...] | "
        "compare FOLDER [FAMILY...] | write FOLDER [FAMILY...] | print FOLDER FAMILY FORM");
  }
  Strings names(words.begin() + 2, words.end());
  if (names.empty()) {
    for (const Family* family : all_families()) names.emplace_back(family->name);
  }
  auto act = words[0] == "record" ? record_forms : compare_forms;
  if (words[0] == "write") act = write_forms;
  int status = 0;
  for (const std::string& name : names) {
    const std::vector<Form> forms = forms_of_family(name);
    const std::size_t failures = words[0] == "assemble" ? assemble_forms(words[1], forms)
                                                        : act(words[1] + '/' + name, forms);
    fmt::print("{}: {} forms, of which {} failed\n", name, forms.size(), failures);
    std::fflush(stdout);
    if (failures > 0) status = 1;
  }
  return status;
}

}  // namespace
}  // namespace twinkern::oracle

int main(int count, char** words) {
  try {
    return twinkern::oracle::run_oracle_command({words + 1, words + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
