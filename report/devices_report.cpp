#include <fmt/format.h>

#include "core/results/result_fields.hpp"
#include "core/util/json.hpp"
#include "report/document/csv.hpp"
#include "report/document/render.hpp"
#include "report/run/cells.hpp"

namespace twinkern {
namespace {

/// Names the devices of other APIs that are this very card.
Strings twins_of(const DeviceInfo& device, const Inventory& inventory) {
  Strings twins;
  for (const DeviceInfo& other : inventory.devices) {
    if (other.api != device.api && same_hardware(device, other))
      twins.push_back(other.api + ' ' + other.selector);
  }
  return twins;
}

std::string devices_to_json(const Inventory& inventory) {
  Json json = encode(inventory);
  for (std::size_t i = 0; i < inventory.devices.size(); ++i) {
    json["devices"][i]["same_card_as"] = twins_of(inventory.devices[i], inventory);
  }
  return dump_json(json, 1) + '\n';
}

std::string devices_to_csv(const Inventory& inventory) {
  const auto figure = [](const std::optional<double>& value) {
    return value ? fmt::to_string(*value) : "";
  };
  std::string out =
      "api,selector,name,kind,runtime,uuid,memory_bytes,cache_bytes,has_f64,same_card_as,ecc,f64_"
      "to_f32,f64_to_f32_measured\n";
  for (const DeviceInfo& device : inventory.devices) {
    out += csv_line({device.api, device.selector, device.name, name_of(device.kind), device.runtime,
                     device.uuid, std::to_string(device.memory_bytes),
                     std::to_string(device.cache_bytes), device.has_f64 ? "true" : "false",
                     join(twins_of(device, inventory), ";"),
                     device.ecc ? fmt::to_string(*device.ecc) : "", figure(device.f64_to_f32),
                     figure(device.f64_to_f32_measured)});
  }
  return out;
}

std::string describe_arithmetic(const DeviceInfo& device) {
  Strings ratios;
  if (device.f64_to_f32)
    ratios.push_back(fmt::format("1:{:.3g} by the driver", 1 / *device.f64_to_f32));
  if (device.f64_to_f32_measured)
    ratios.push_back(fmt::format("1:{:.2f} measured", 1 / *device.f64_to_f32_measured));
  if (ratios.empty())
    ratios.emplace_back(device.has_f64 ? "not reported; --measure finds it" : "none");
  const char* const known = device.ecc == true ? "on" : "off";
  return fmt::format("ECC: {}. Ratio of f64 to f32 speed: {}", device.ecc ? known : "not reported",
                     join(ratios, ", "));
}

std::string describe_device(const DeviceInfo& device, const Inventory& inventory) {
  std::string text = fmt::format(
      "--{}-device {}: {} ({})\n{}\n{} of memory{}, {}{} of cache, {} compute units, {} threads a "
      "block, {}",
      device.api, device.selector, device.name, name_of(device.kind), device.runtime,
      format_bytes(static_cast<double>(device.memory_bytes)),
      device.integrated ? " shared with the host" : "", device.cache_understated ? "at least " : "",
      format_bytes(static_cast<double>(device.cache_bytes)), device.compute_units,
      device.max_block_threads, device.has_f64 ? "f64" : "no f64");
  text += '\n' + describe_arithmetic(device);
  const Strings twins = twins_of(device, inventory);
  if (!twins.empty())
    text += fmt::format("\nthe same card as {} (UUID {})", join(twins, " and "), device.uuid);
  return text;
}

}  // namespace

std::string report_devices(const Inventory& inventory, const Style& style) {
  if (style.format == Format::json) return devices_to_json(inventory);
  if (style.format == Format::csv) return devices_to_csv(inventory);
  std::map<std::string, Strings> devices;
  for (const DeviceInfo& device : inventory.devices)
    devices[device.api].push_back(describe_device(device, inventory));
  Strings compilers;
  for (const CompilerInfo& compiler : inventory.compilers)
    compilers.push_back(compiler.purpose + ": " + compiler.producer);
  Strings missing;
  for (const Missing& one : inventory.missing) missing.push_back(one.what + ": " + one.remedy);

  Document document;
  for (const auto& [api, lines] : devices) add_list(document, api_title(api) + " devices", lines);
  add_list(document, "Compilers", compilers);
  add_list(document, "Missing", missing);
  return render(document, style);
}

}  // namespace twinkern
