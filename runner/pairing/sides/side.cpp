#include "runner/pairing/sides/side.hpp"

#include "core/util/json.hpp"
#include "record/read/kernel_twins.hpp"

namespace twinkern::pairing {

std::string Side::kernel_title(record::Id kernel) const {
  return title + "'s " + record::plain_kernel_name(trace.kernel(kernel).name);
}

const Parameter& Side::parameter(const record::Launch& launch, std::size_t index) const {
  static const Parameter unknown;
  const Parameters& all = code->parameters(launch.kernel);
  return index < all.size() ? all[index] : unknown;
}

// A JSON string is a TOML string too, once DEL is escaped.
std::string toml_string(const std::string& text) {
  return replace_all(dump_json(text), "\x7f", "\\u007f");
}

std::string toml_list(Strings texts) {
  for (std::string& text : texts) text = toml_string(text);
  return '[' + join(texts, ", ") + ']';
}

}  // namespace twinkern::pairing
