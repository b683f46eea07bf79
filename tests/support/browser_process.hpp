#pragma once

#include <sys/types.h>

#include "core/system/files.hpp"
#include "core/util/json.hpp"

namespace twinkern::test {

enum class BrowserKind : std::uint8_t { chromium, firefox };
inline Strings enum_names(BrowserKind /*tag*/) { return {"Chromium", "Firefox"}; }

/// WebDriver BiDi cannot change these in both browsers, so they are fixed at the start.
struct BrowserOptions {
  bool is_dark = false;
  bool runs_scripts = true;
};

/// Says which program is missing for the browser, or gives "" where it can be driven.
std::string why_absent(BrowserKind kind);

/// This starts a headless browser's WebDriver BiDi server, and ends it with all that it started.
/// Firefox is its own server, and Chromium's is chromedriver.
class BrowserProcess {
 public:
  BrowserProcess(BrowserKind kind, const BrowserOptions& options);
  ~BrowserProcess();
  BrowserProcess(const BrowserProcess&) = delete;
  BrowserProcess& operator=(const BrowserProcess&) = delete;

  /// Waits until the server listens.
  [[nodiscard]] int port() const;
  [[nodiscard]] const Json& capabilities() const { return capabilities_; }
  [[nodiscard]] Path downloads() const { return folder_.path() / "downloads"; }

 private:
  Strings chromium_command(const BrowserOptions& options);
  Strings firefox_command(const BrowserOptions& options);

  TempFolder folder_;
  Json capabilities_ = Json::object();
  pid_t process_ = 0;
};

}  // namespace twinkern::test
