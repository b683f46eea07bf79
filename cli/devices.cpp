#include "cli/command.hpp"
#include "runner/site.hpp"

namespace twinkern {

Command devices_command() {
  return {.name = "devices",
          .summary = "Devices, which ones are the same card, compilers, what is missing",
          .options = {format_option()},
          .examples = "  twinkern devices\n  twinkern devices --format json",
          .run = [](const Arguments& arguments, const Catalogue& /*catalogue*/) {
            const Style style = style_of(arguments);
            print(report_devices(survey_machine(), style));
            return 0;
          }};
}

}  // namespace twinkern
