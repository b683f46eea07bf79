#pragma once

#include "report/html/page.hpp"
#include "report/html/sections.hpp"

namespace twinkern::html {

/// What a click on a row shows, as data for code.js. Each piece of markup is held once.
struct CodeViews {
  std::string json;  ///< with no `<` in it, so that it can stand in a script element
  Strings warnings;
};

CodeViews write_code_views(const Runs& runs, const PageOptions& options);

}  // namespace twinkern::html
