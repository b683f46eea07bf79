#pragma once

#include <fmt/core.h>

#include "tests/support/program.hpp"

namespace twinkern::test {

/// Each kernel is given as its name, its parameters and its body, which sees its index as `i`.
inline std::string opencl_kernel(const std::string& name, std::string parameters,
                                 const std::string& body) {
  parameters = replace_all(parameters, "*", "__global float* ");
  return fmt::format("__kernel void {}({}) {{ int i = get_global_id(0); {} }}\n", name, parameters,
                     body);
}

class Pairing : public InFolder {
 protected:
  /// The script has the commands of scripted_program, with semicolons between them.
  void record(const std::string& name, const std::string& source, const std::string& script,
              const std::string& options = "") const {
    write_file(path(name + ".cl"), source);
    Strings words;
    for (const std::string& command : split(script, ';')) words.push_back(shell_word(command));
    const ProcessResult result =
        run(fmt::format("twinkern record -o {0}.rec {1} -- scripted_program {0}.cl {2}", name,
                        options, join(words, " ")));
    ASSERT_EQ(result.status, 0) << result.err;
  }

  /// Gives the run of the pair file that `init` writes, whose text is then in `file`.
  ProcessResult judge(const std::string& operands = "a.rec b.rec") {
    const ProcessResult init =
        run("rm -rf p.toml p.data; twinkern init " + operands + " -o p.toml");
    EXPECT_EQ(init.status, 0) << init.err;
    file = read_file(path("p.toml"));
    ProcessResult result = run("twinkern run p.toml --no-ceilings" + on_cpu);
    result.out += result.err + file;
    return result;
  }

  std::string file;
};

#define EXPECT_STATUS(expression, expected)           \
  do {                                                \
    const ProcessResult judged = expression;          \
    EXPECT_EQ(judged.status, expected) << judged.out; \
  } while (false)

inline const std::string three_buffers = "new x 1024; new y 1024; new z 1024; ";

}  // namespace twinkern::test
