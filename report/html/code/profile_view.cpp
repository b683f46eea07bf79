#include "report/html/code/profile_view.hpp"

#include <fmt/core.h>

#include "core/results/remedy_text.hpp"
#include "core/util/json.hpp"
#include "ptx_tools/parse/names.hpp"
#include "report/html/code/code_parts.hpp"
#include "report/html/markup.hpp"

namespace twinkern::html {
namespace {

constexpr std::size_t most_listed_lines = 4000;
constexpr std::size_t most_listing_bytes = std::size_t{64} << 20U;

class ListingWriter {
 public:
  ListingWriter(const KernelListing& listing, const std::vector<SourceCause>& causes)
      : listing_(listing), causes_(causes) {
    for (const ListedLine& line : listing.source) {
      const auto number = places_.size() + 1;
      places_.try_emplace({line.file, line.line}, number, line.weight);
    }
  }

  [[nodiscard]] std::string html(const std::string& unit) const {
    return element("div", R"(class="listing")",
                   pane("Source, with its share of the " + unit, listing_.source, true) +
                       pane("PTX", listing_.ptx, false) + pane("SASS", listing_.sass, false));
  }

 private:
  [[nodiscard]] bool is_cause(const ListedLine& line) const {
    return std::ranges::any_of(causes_, [&](const SourceCause& cause) {
      return cause.file == line.file && std::ranges::count(cause.lines, line.line) > 0;
    });
  }

  [[nodiscard]] std::pair<std::size_t, std::uint64_t> source_of(const ListedLine& line) const {
    const auto found = places_.find({line.file, line.line});
    return found == places_.end() ? std::pair<std::size_t, std::uint64_t>() : found->second;
  }

  /// Code without weights of its own, as PTX has no samples, takes the shade of its source line.
  [[nodiscard]] std::string pane(const std::string& title, const std::vector<ListedLine>& lines,
                                 bool is_source) const {
    if (lines.empty()) return "";
    double total = 0;
    for (const ListedLine& line : lines) total += static_cast<double>(line.weight);
    const auto weight_of = [&](const ListedLine& line) {
      return static_cast<double>(total > 0 ? line.weight : source_of(line).second);
    };
    const double most = std::max(weight_of(std::ranges::max(lines, {}, weight_of)), 1.0);
    std::string rows;
    std::string file;
    for (const ListedLine& line : lines | std::views::take(most_listed_lines)) {
      if (is_source && std::exchange(file, line.file) != line.file)
        rows += text_in("h5", "", Path(file).filename().string());
      const double share = total > 0 ? weight_of(line) / total : 0;
      rows += element("div",
                      fmt::format(R"(data-at="{}" style="--heat:{:.0f}%"{})", source_of(line).first,
                                  55 * weight_of(line) / most,
                                  is_source && is_cause(line) ? R"( class="cause")" : ""),
                      text_in("b", "", line.line == 0 ? "" : std::to_string(line.line)) +
                          text_in("i", "", share < 0.005 ? "" : format_share(share)) +
                          escape(line.text));
    }
    if (lines.size() > most_listed_lines)
      rows += text_in("h5", "", fmt::format("and {} lines more", lines.size() - most_listed_lines));
    return element(
        "section", "",
        text_in("h4", "", title) + element("div", R"(class="lines" tabindex="0")", rows));
  }

  const KernelListing& listing_;
  const std::vector<SourceCause>& causes_;
  /// Each source line has a number, which links the panes, and its weight.
  std::map<std::pair<std::string, std::uint64_t>, std::pair<std::size_t, std::uint64_t>> places_;
};

}  // namespace

std::string profile_view(const CaseResult& result, const Run& run,
                         const std::vector<SourceCause>& causes) {
  const std::optional<Profile>& profile = result.profile;
  if (!profile || profile->listing.empty() || run.lacks_code) return "";
  std::vector<KernelListing> listings;
  try {
    listings = decode<std::vector<KernelListing>>(
        Json::parse(read_file(run.stored.locate(profile->listing), most_listing_bytes)));
  } catch (const InputError& error) {
    return remark(std::string("The lines cannot be shown: ") + error.what());
  } catch (const Json::exception&) {
    return remark("The lines cannot be shown: " + profile->listing + " is damaged.");
  }
  std::string out;
  for (const KernelListing& listing : listings) {
    out += element("details", "open",
                   text_in("summary", "",
                           fmt::format("{}, {}, line by line", contender_title(result),
                                       ptx::source_name(listing.name))) +
                       ListingWriter(listing, causes)
                           .html(profile->has_samples() ? "samples" : "instructions"));
  }
  return out;
}

}  // namespace twinkern::html
