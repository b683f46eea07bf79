#include <fmt/core.h>

#include "tests/emulator/oracle/form.hpp"

// Each lane has an mbarrier of its own, which awaits %i0 arrivals. It arrives several times, and
// notes after each whether a phase is over. A token is opaque, so none is ever an output.
namespace twinkern::oracle {
namespace {

Form mbarrier_form(const std::string& name, const std::string& space, const std::string& arrival,
                   const std::string& test) {
  std::string body = fmt::format(
      ".shared .align 8 .b64 barriers[32]; .reg .b64 %at, %token; .reg .pred %over;\n"
      "mov.u64 %at, barriers; {1} mad.wide.u32 %at, %lane, 8, %at;\n"
      "mbarrier.init{0}.b64 [%at], %i0; mbarrier.arrive.noComplete{0}.b64 %token, [%at], 2;\n"
      "mbarrier.pending_count.b64 %o1, %token;\n",
      space, space.empty() ? "cvta.shared.u64 %at, %at;" : "");
  for (unsigned round = 0; round < 12; ++round) {
    body += fmt::format("{}; {}; @%over or.b32 %o0, %o0, {};\n",
                        fmt::format(fmt::runtime(arrival), space),
                        fmt::format(fmt::runtime(test), space), 1U << round);
  }
  return {.name = name + space,
          .body = body + fmt::format("mbarrier.inval{}.b64 [%at];", space),
          .outputs = {Type::b32, Type::b32},
          .inputs = {Type::b32, Type::b32},
          .adjust =
              [](const Case& at) {
                at.inputs[0] = 4 + at.random(0) % 4 * 2;
                at.inputs[1] = at.random(1) % 2;
              },
          .cases = 64};
}

std::vector<Form> mbarrier_forms() {
  const std::string arrive = "mbarrier.arrive{0}.b64 %token, [%at]";
  const std::string by_token = "mbarrier.test_wait{0}.b64 %over, [%at], %token";
  const std::string by_parity = "mbarrier.test_wait.parity{0}.b64 %over, [%at], %i1";
  std::vector<Form> forms;
  for (const char* space : {"", ".shared", ".shared::cta"}) {
    forms.push_back(mbarrier_form("test_wait", space, arrive, by_token));
    forms.push_back(mbarrier_form("test_wait.parity", space, arrive, by_parity));
    forms.push_back(mbarrier_form("try_wait", space, arrive,
                                  "mbarrier.try_wait.acquire.cta{0}.b64 %over, [%at], %token, 9"));
    forms.push_back(mbarrier_form("try_wait.parity", space, arrive,
                                  "mbarrier.try_wait.parity{0}.b64 %over, [%at], %i1, 9"));
    forms.push_back(mbarrier_form("arrive/count", space,
                                  "mbarrier.arrive.release.cta{0}.b64 _, [%at], 2", by_parity));
    forms.push_back(
        mbarrier_form("arrive_drop", space,
                      "setp.lt.u32 %over, %o1, 99; "
                      "@%over mbarrier.arrive_drop{0}.b64 _, [%at]; add.u32 %o1, %o1, 50; " +
                          arrive,
                      by_token));
    // No phase may end while bytes are awaited, which would add 100 to the second output.
    const std::string completion =
        "; " + by_token +
        "; @%over add.u32 %o1, %o1, 100; mbarrier.complete_tx.relaxed.cta{0}.b64 [%at], 8";
    forms.push_back(mbarrier_form("arrive.expect_tx", space,
                                  "mbarrier.arrive.expect_tx{0}.b64 %token, [%at], 8" + completion,
                                  by_token));
    const std::string expectation = "mbarrier.expect_tx.relaxed.cta{0}.b64 [%at], 8; " + arrive;
    forms.push_back(mbarrier_form("expect_tx", space, expectation + completion, by_token));
  }
  return forms;
}

const Family mbarrier_family("mbarrier", mbarrier_forms);

}  // namespace
}  // namespace twinkern::oracle
