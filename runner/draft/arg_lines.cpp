#include "runner/draft/arg_lines.hpp"

namespace twinkern::draft {

std::vector<std::pair<Language, DraftParameter>> parameters_of(const DraftArg& arg) {
  std::vector<std::pair<Language, DraftParameter>> all;
  for (const Language language : languages) {
    if (const auto& parameter = arg.parameters[language]) all.emplace_back(language, *parameter);
  }
  return all;
}

void write_by_language(const std::string& key, const Strings& values, const std::string& comment,
                       DraftLines& lines) {
  lines.add(values.front() == values.back()
                ? fmt::format("{} = {}", key, values[0])
                : fmt::format("{} = {{ cuda = {}, opencl = {} }}", key, values[0], values[1]),
            comment);
}

void write_fields(const std::vector<Strings>& fields, const std::string& comment,
                  DraftLines& lines) {
  const bool is_shared = fields.front() == fields.back();
  for (std::size_t i = 0; i < (is_shared ? 1 : fields.size()); ++i) {
    lines.add(fmt::format("fields{} = [", is_shared ? "" : '.' + name_of(languages.at(i))),
              i == 0 ? comment : "");
    for (const std::string& field : fields[i]) lines.add("  { " + field + " },");
    lines.add("]");
  }
}

}  // namespace twinkern::draft
