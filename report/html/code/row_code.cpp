#include "report/html/code/row_code.hpp"

#include <fmt/core.h>

#include "ptx_tools/parse/names.hpp"
#include "report/html/code/source_diff.hpp"
#include "report/html/markup.hpp"
#include "report/run/cells.hpp"

namespace twinkern::html {
namespace {

constexpr std::size_t most_unread_named = 5;

constexpr const char* left_out =
    "The code of some rows was left out, to keep the report small. `twinkern report --all-code` "
    "holds it all.";

std::string files_of(const Pair& pair) {
  Strings files;
  for (const CaseResult* side : pair.sides) {
    if (side != nullptr) files.push_back(ptx_file(*side));
  }
  std::erase(files, "");
  return join(files, " and ");
}

std::string origin_of(const CaseResult& result, const ptx::Listing& listing) {
  return describe_listing(listing) + (result.kernels.at(0).executed
                                          ? ". It is the code that was timed."
                                          : ". It was not executed.");
}

std::size_t bytes_of(const ptx::Listing& listing) {
  std::size_t bytes = listing.module.text.size();
  if (!listing.assembly || !listing.assembly->sass) return bytes;
  for (const auto& [name, routine] : *listing.assembly->sass) bytes += 40 * routine.lines.size();
  return bytes;
}

/// This holds each side's listing, or null where the side lacks what a tab shows.
using Present = ptx::Both<const ptx::Listing*>;

void with_diff(const Present& sides, const ptx::Both<std::string>& names, const Strings& launched,
               const std::function<void(const ShownDiff&)>& use) {
  if (sides[0] == nullptr && sides[1] == nullptr) return;
  const std::size_t first = sides[0] != nullptr ? 0 : 1;
  const std::size_t last = sides[1] != nullptr ? 1 : 0;
  const ptx::ModuleDiff diff(*sides.at(first), *sides.at(last), {names.at(first), names.at(last)});
  Strings ran = launched;
  for (const ptx::Listing* listing : diff.listings) {
    for (const std::string_view name :
         ptx::names_used_by(listing->module, {launched.begin(), launched.end()}))
      ran.emplace_back(name);
  }
  use({diff, first == last, ran});
}

/// Says how much of two sources differs, and what was not compared.
std::string source_summary(const SourceDiff& diff) {
  const std::size_t lines =
      diff.entries.size() - std::ranges::count(diff.entries, ' ', &DiffEntry::mark);
  const std::string count = lines == 0 ? "No line" : count_of(lines, "line");
  return element(
      "p", R"(class="differences")",
      text_in("b", "", count + (lines > 1 ? " differ." : " differs.")) +
          (diff.is_across_apis
               ? " Spacing, comments and each API's own words for the same thing are not "
                 "compared, and are grey."
               : " Spacing and comments are not compared."));
}

/// A run records SASS only where a driver or an experiment has made it, but any PTX can be
/// assembled.
std::string how_to_get_sass(const Pair& pair, const Present& with_ptx) {
  Strings files;
  for (const int side : {0, 1}) {
    if (with_ptx[side] != nullptr) add_unique(files, shell_word(ptx_file(*pair.sides[side])));
  }
  const bool is_diff = files.size() > 1;
  return text_in("p", "",
                 fmt::format("To {}, run this in the result folder. It needs the CUDA toolkit's "
                             "ptxas and nvdisasm, but no GPU.",
                             is_diff ? "compare the SASS of both sides"
                                     : "count the SASS instructions by opcode")) +
         command_html(fmt::format("twinkern ptx {} {} --sass", is_diff ? "diff" : "count",
                                  join(files, " ")));
}

void append(Fragments& out, const Fragments& more) {
  out.insert(out.end(), more.begin(), more.end());
}

}  // namespace

bool RowCode::has_room(std::size_t spent) {
  const bool fits = spent < budget_.bytes;
  left_out_ = left_out_ || !fits;
  return fits;
}

std::string RowCode::unread(const std::string& name, const std::string& why) {
  if (unread_.size() < most_unread_named) {
    add_unique(unread_, why + '.');
  } else if (!contains(unread_, why + '.')) {
    ++unread_count_;
  }
  return remark(fmt::format("{}: {}.", name, why));
}

Fragments RowCode::source(const StoredRun& run, const Pair& pair,
                          const ptx::Both<std::string>& names) {
  if (!has_room(source_bytes_)) return {remark(left_out)};
  Fragments out;
  Strings titles;
  std::vector<SourceFile> files;
  Strings kernels;
  for (const int side : {0, 1}) {
    const CaseResult* result = pair.sides[side];
    if (result == nullptr) continue;
    if (result->kernels.empty()) {
      out.push_back(remark(names[side] + " has no source here: the case was not compiled."));
      continue;
    }
    try {
      files.push_back({result->kernels[0].source, read_stored(run, result->kernels[0].source)});
      titles.push_back(names[side] + ": " + result->kernels[0].source);
      source_bytes_ += files.back().text.size();
      for (const KernelRecord& kernel : result->kernels)
        add_unique(kernels, ptx::plain_name(ptx::demangle(kernel.name)));
    } catch (const InputError& error) {
      out.push_back(unread(names[side], error.what()));
    }
  }
  if (files.empty()) return out;
  if (files.size() == 2 && files[0].text == files[1].text) {
    out.push_back(
        text_in("p", "", "Both sides have this source. The first tab has their options."));
    titles.pop_back();
  }
  const SourceDiff diff = diff_sources({files.front(), files.back()}, kernels);
  if (titles.size() == 2) out.push_back(source_summary(diff));
  titles.resize(2);
  add_diff(out, {titles[0], titles[1]}, diff.entries, diff.kernel_entry);
  return out;
}

std::array<Fragments, 3> RowCode::compiled(const StoredRun& run, const Pair& pair,
                                           const ptx::Both<std::string>& names) {
  if (!files_of(pair).empty() && !has_room(compiled_bytes_)) {
    const Fragments note{remark(left_out)};
    return {note, note, note};
  }
  std::array<Fragments, 3> tabs;
  ptx::Both<StoredCode> code;
  Present with_ptx{};
  Present with_sass{};
  Strings origins;
  Strings launched;
  for (const int side : {0, 1}) {
    const CaseResult* result = pair.sides[side];
    if (result == nullptr) continue;
    const auto& [listing, no_ptx, no_sass] = code[side] = load_code(run, *result, reader_);
    const KernelRecord first = result->kernels.empty() ? KernelRecord() : result->kernels[0];
    const auto lacks = [&](const char* what, bool is_named, const std::string& why) {
      const std::string subject = fmt::format("{} has no {}", names[side], what);
      return is_named ? unread(subject, why) : remark(fmt::format("{}: {}.", subject, why));
    };
    if (!listing) {
      for (Fragments& tab : tabs) tab.push_back(lacks("PTX", first.ptx && first.target, no_ptx));
      continue;
    }
    with_ptx[side] = &*listing;
    compiled_bytes_ += bytes_of(*listing);
    origins.push_back(names[side] + ": " + origin_of(*result, *listing));
    for (const KernelRecord& kernel : result->kernels) launched.push_back(kernel.name);
    if (listing->assembly) {
      with_sass[side] = &*listing;
    } else {
      tabs[1].push_back(lacks("SASS", first.sass.has_value(), no_sass));
    }
  }
  tabs[0].push_back(to_html({Bullets{origins}}));
  const auto add_sass = [&](const ShownDiff& shown) { append(tabs[1], sass_tab(shown)); };
  try {
    with_diff(with_ptx, names, launched, [&](const ShownDiff& shown) {
      append(tabs[0], ptx_tab(shown));
      append(tabs[2], graphs_.tab(shown));
      if (with_sass == with_ptx) add_sass(shown);
    });
    if (with_sass == with_ptx) return tabs;
    tabs[1].push_back(how_to_get_sass(pair, with_ptx));
    with_diff(with_sass, names, launched, add_sass);
  } catch (const std::runtime_error& error) {
    tabs.fill({unread("There is no diff", files_of(pair) + ": " + error.what())});
  }
  return tabs;
}

Strings RowCode::warnings() const {
  Strings all = unread_;
  if (unread_count_ > 0) all.emplace_back("More files could not be read; their rows say which.");
  if (left_out_) all.emplace_back(left_out);
  all.insert(all.end(), graphs_.warnings().begin(), graphs_.warnings().end());
  return all;
}

}  // namespace twinkern::html
