#pragma once

#include "tests/support/browser_connection.hpp"
#include "tests/support/browser_process.hpp"

namespace twinkern::test {

/// Browser drives headless Chromium or Firefox, with one tab, by the WebDriver BiDi protocol.
class Browser {
 public:
  explicit Browser(BrowserKind kind, const BrowserOptions& options = {});

  void resize(int width, int height = 900);
  void open(const Path& file);
  /// Presses the browser's Back button for -1, and Forward for 1.
  void go(int steps);

  /// Evaluates JavaScript in which `all(selector)` gives an array of elements.
  Json value(const std::string& script);
  /// Evaluates the script until it gives true, and tells whether it did within ten seconds.
  bool comes_true(const std::string& script);
  /// Gives the texts of the visible elements.
  Strings texts(const std::string& selector);

  /// The click is made with the mouse, so that a hidden or covered element cannot be clicked.
  void click(const std::string& selector);
  /// Drags the mouse from the left edge of one element to the right edge of another.
  void drag(const std::string& from, const std::string& to);
  /// Drags the mouse from the middle of the element, by that many pixels.
  void drag_by(const std::string& selector, int x, int y);
  /// Types ASCII text.
  void type(const std::string& text);
  void press_with_control(char key);
  void press_escape();
  /// Gives what the clipboard holds, by pasting it into a field.
  std::string pasted();

  /// Clicks the element, and returns the file that is saved as a result.
  Path download(const std::string& selector);

  Strings errors;  ///< The errors come from scripts, and from whatever the page's policy refused.
  Strings
      requests;  ///< Every address that the browser reports is listed, except `data:` addresses.

 private:
  Json call(const std::string& method, const Json& params);
  void take_note(const Json& event);
  void perform(const char* device, const Json& actions);
  /// Gives the move to a place in the element, whose left edge is at 0 and right edge at 1.
  Json move_to(const std::string& selector, double across, bool scrolls);

  BrowserProcess process_;
  BrowserConnection connection_;
  int id_ = 0;
  std::string tab_;
};

}  // namespace twinkern::test
