#include "tests/support/browser_process.hpp"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "core/system/process.hpp"
#include "core/system/spawner.hpp"

namespace twinkern::test {
namespace {

/// On Ubuntu, a browser's program may be a stub that asks for a snap.
bool answers(const std::string& program) {
  return find_program(program) && run_process({program, "--version"}).status == 0;
}

}  // namespace

std::string why_absent(BrowserKind kind) {
  for (const std::string& program : kind == BrowserKind::firefox
                                        ? Strings{"firefox-esr"}
                                        : Strings{"chromium", "chromedriver"}) {
    if (!answers(program)) return "there is no " + program + "; `scripts/setup test` installs it";
  }
  return "";
}

Strings BrowserProcess::chromium_command(const BrowserOptions& options) {
  // Chromium's sandbox cannot start in a container. No names are resolved, so it reaches no host.
  const Strings arguments{
      "--headless",
      "--no-sandbox",
      "--disable-gpu",
      "--disable-dev-shm-usage",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND",
      "--remote-debugging-pipe",
      fmt::format("--blink-settings=preferredColorScheme={}", options.is_dark ? 0 : 1),
      "--user-data-dir=" + (folder_.path() / "profile").string()};
  constexpr int blocked = 2;
  Json preferences = Json::object();
  if (!options.runs_scripts)
    preferences["profile.managed_default_content_settings.javascript"] = blocked;
  capabilities_["goog:chromeOptions"] = {{"binary", find_program("chromium").value_or("")},
                                         {"args", arguments},
                                         {"prefs", preferences}};
  return {"chromedriver", "--port=0"};
}

Strings BrowserProcess::firefox_command(const BrowserOptions& options) {
  // No names are resolved, so Firefox reaches no host. The last settings spare it idle processes.
  const Json preferences{
      {"network.dns.disabled", true},
      {"network.proxy.type", 0},
      {"javascript.enabled", options.runs_scripts},
      {"layout.css.prefers-color-scheme.content-override", options.is_dark ? 0 : 1},
      {"browser.download.open_pdf_attachments_inline", false},
      {"browser.download.viewableInternally.enabledTypes", ""},
      {"browser.download.alwaysOpenPanel", false},
      {"dom.ipc.processPrelaunch.enabled", false},
      {"extensions.webextensions.remote", false},
      {"network.process.enabled", false},
      {"browser.newtab.preload", false}};
  std::string script;
  for (const auto& [name, value] : preferences.items())
    script += fmt::format("user_pref(\"{}\", {});\n", name, value.dump());
  write_file(folder_.path() / "profile/user.js", script);
  return {"firefox-esr", "--headless",
          "--no-remote", "--remote-debugging-port=0",
          "--profile",   folder_.path() / "profile"};
}

BrowserProcess::BrowserProcess(BrowserKind kind, const BrowserOptions& options) {
  create_directory(downloads());
  // Whatever the browser writes lies in the folder, so that it can be killed and leave nothing.
  // The time limit ends a browser whose test was itself killed.
  Strings command{"timeout",
                  "--signal=KILL",
                  "900",
                  "env",
                  "HOME=" + folder_.path().string(),
                  "TMPDIR=" + folder_.path().string()};
  std::ranges::move(
      kind == BrowserKind::firefox ? firefox_command(options) : chromium_command(options),
      std::back_inserter(command));
  write_file(folder_.path() / "log", "");
  Spawner spawner;
  spawner.write_to(STDERR_FILENO, folder_.path() / "log");
  spawner.duplicate(STDERR_FILENO, STDOUT_FILENO);
  spawner.join_group(0);
  if (spawner.start(process_, command[0], command, environ) != 0)
    throw std::runtime_error("the browser does not start");
}

BrowserProcess::~BrowserProcess() {
  kill(-process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

int BrowserProcess::port() const {
  std::string log;
  for (int waits = 0; waits < 6000; ++waits) {
    log = read_file(folder_.path() / "log");
    for (const std::string_view words : {"listening on ws://127.0.0.1:", "successfully on port "}) {
      const std::size_t at = log.find(words);
      if (at != std::string::npos && log.find('\n', at) != std::string::npos)
        return std::stoi(log.substr(at + words.size()));
    }
    if (waitpid(process_, nullptr, WNOHANG) != 0) break;
    usleep(20'000);
  }
  throw std::runtime_error("the browser does not listen: " + log);
}

}  // namespace twinkern::test
