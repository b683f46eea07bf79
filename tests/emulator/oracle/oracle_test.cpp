#include <gmock/gmock.h>

#include "core/system/process.hpp"
#include "tests/emulator/oracle/answers.hpp"
#include "tests/emulator/oracle/kernels.hpp"
#include "tests/support/devices.hpp"

namespace twinkern::oracle {
namespace {

using OutputsOfForm = std::function<Cases(const Form&, const Cases& inputs)>;

void expect_the_tables_answers(const Family& family, const OutputsOfForm& outputs_of) {
  const Answers table = read_answers(std::string("tests/data/oracle/") + family.name + ".tsv");
  const std::vector<Form> forms = family.forms();
  EXPECT_EQ(table.size(), forms.size());
  for (const Form& form : forms) {
    try {
      const Cases inputs = inputs_of(form);
      EXPECT_TRUE(agrees_with_table(table, form, inputs, outputs_of(form, inputs))) << form.name;
    } catch (const std::runtime_error& error) {
      ADD_FAILURE() << form.name << ": " << error.what();
    }
  }
}

std::string name_of_family(const testing::TestParamInfo<const Family*>& info) {
  return info.param->name;
}

using EmulatedForms = testing::TestWithParam<const Family*>;
using FormsOnCard = testing::TestWithParam<const Family*>;

TEST_P(EmulatedForms, GiveTheAnswersThatACardGave) {
  expect_the_tables_answers(*GetParam(), emulate);
}

TEST_P(FormsOnCard, GiveTheAnswersInTheTable) {
  const auto card = test::find_device("cuda", true);
  if (!card) return test::skip_for_want_of_a_gpu();
  if (card->architecture != 90) GTEST_SKIP() << "the tables hold the answers of sm_90";
  const TempFolder folder;
  const Path program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("twinkern_oracle");
  const ProcessResult result = run_process({program, "record", folder.path(), GetParam()->name});
  ASSERT_EQ(result.status, 0) << result.err;
  const Answers raw = read_answers(folder.path() / (std::string(GetParam()->name) + ".raw"));
  expect_the_tables_answers(*GetParam(), [&](const Form& form, const Cases& inputs) {
    return raw_outputs(raw, form, inputs);
  });
}

INSTANTIATE_TEST_SUITE_P(Cpu, EmulatedForms, testing::ValuesIn(all_families()), name_of_family);
INSTANTIATE_TEST_SUITE_P(Gpu, FormsOnCard, testing::ValuesIn(all_families()), name_of_family);

TEST(OracleTable, TellsAWrongBitFromAChangedForm) {
  const Form form = plain_form("add.s32", Type::s32, {Type::s32, Type::s32});
  const Cases inputs = inputs_of(form);
  Cases outputs = emulate(form, inputs);
  const Answers table{{form.name, table_answer(form, inputs, outputs)}};
  EXPECT_TRUE(agrees_with_table(table, form, inputs, outputs));
  outputs.back() ^= 1U;
  EXPECT_FALSE(agrees_with_table(table, form, inputs, outputs));
  EXPECT_THAT([&] { agrees_with_table(table, form, Cases(inputs.size()), outputs); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("have changed")));
}

TEST(OracleTable, HoldsAnApproximateFormToItsBound) {
  Form form = plain_form("mov.b32", Type::u32, {Type::u32});
  form.is_within_bound = [](Values /*inputs*/, Values card, Values emulated) {
    return (card[0] ^ emulated[0]) == 1;
  };
  const Cases inputs = inputs_of(form);
  const Answers table{{form.name, table_answer(form, inputs, inputs)}};
  for (const std::uint64_t error : {0, 1, 2}) {
    Cases outputs = inputs;
    for (std::uint64_t& output : outputs) output ^= error;
    EXPECT_EQ(agrees_with_table(table, form, inputs, outputs), error < 2) << error;
  }
}

}  // namespace
}  // namespace twinkern::oracle
