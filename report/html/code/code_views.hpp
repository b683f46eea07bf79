#pragma once

#include "report/html/page.hpp"
#include "report/html/sections.hpp"

namespace twinkern::html {

/// The views are the data from which code.js shows a row's code. Each piece of markup is held once.
struct CodeViews {
  std::string json;  ///< It has no `<`, so that it can stand in a script element.
  Strings warnings;
};

CodeViews write_code_views(const Runs& runs, const PageOptions& options);

}  // namespace twinkern::html
