#include "cli/command.hpp"
#include "runner/execute/run_environment.hpp"

namespace twinkern {

Command devices_command() {
  return {.name = "devices",
          .summary = "Devices, which ones are the same card, compilers, what is missing",
          .options = {{"measure", "", "Measure the ratio of f64 to f32 speed on each device"},
                      format_option()},
          .examples = "  twinkern devices\n  twinkern devices --format json",
          .run = [](const Arguments& arguments, const Catalogue& /*catalogue*/) {
            const Style style = style_of(arguments);
            Inventory inventory = survey_machine();
            add_missing_extras(inventory);
            if (arguments.flag("measure")) measure_f64_ratios(inventory);
            print(report_devices(inventory, style));
            return 0;
          }};
}

}  // namespace twinkern
