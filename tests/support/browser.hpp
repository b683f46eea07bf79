#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "core/system/process.hpp"
#include "core/system/spawner.hpp"
#include "core/util/json.hpp"

namespace twinkern::test {

/// Browser drives headless Chromium, with one tab, by the DevTools protocol over a pair of sockets.
class Browser {
 public:
  /// On Ubuntu, `chromium` may be a stub that asks for a snap.
  static bool is_here() {
    return find_program("chromium") && run_process({"chromium", "--version"}).status == 0;
  }

  Browser() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw std::runtime_error("there is no socket for Chromium");
    socket_.reset(ends[0]);
    start(Descriptor(ends[1]));
    call("Browser.setDownloadBehavior", {{"behavior", "allow"}, {"downloadPath", downloads()}});
    const Json tab = call("Target.createTarget", {{"url", "about:blank"}});
    session_ = call("Target.attachToTarget", {{"targetId", tab["targetId"]}, {"flatten", true}})
                   .at("sessionId");
    for (const std::string domain : {"Page", "Runtime", "Log", "Network"}) call(domain + ".enable");
    resize(1280);
  }
  ~Browser() {
    // Chromium removes its temporary files if it is given the time to close.
    constexpr std::string_view close = R"({"id":0,"method":"Browser.close"})";
    send(socket_.get(), close.data(), close.size() + 1, MSG_NOSIGNAL);
    for (int waits = 0; waits < 200; ++waits) {
      if (waitpid(process_, nullptr, WNOHANG) != 0) return;
      usleep(50'000);
    }
    kill(-process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  Json call(const std::string& method, const Json& params = Json::object()) {
    Json message{{"id", ++id_}, {"method", method}, {"params", params}};
    if (!session_.empty()) message["sessionId"] = session_;
    const std::string text = message.dump() + '\0';
    if (send(socket_.get(), text.data(), text.size(), MSG_NOSIGNAL) != std::ssize(text))
      throw std::runtime_error("Chromium does not listen");
    const Json reply = until([&](const Json& each) { return each.value("id", 0) == id_; });
    if (reply.contains("error")) throw std::runtime_error(method + ": " + reply.dump());
    return reply.at("result");
  }

  void resize(int width) {
    call("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", 900}, {"deviceScaleFactor", 1}, {"mobile", false}});
  }

  void open(const Path& file) {
    loaded_ = false;
    call("Page.navigate", {{"url", "file://" + file.string()}});
    if (!loaded_) until([&](const Json& /*message*/) { return loaded_; });
  }

  /// Evaluates JavaScript in which `all(selector)` gives an array of elements.
  Json value(const std::string& expression) {
    const Json result = call(
        "Runtime.evaluate",
        {{"expression", "{const all = s => [...document.querySelectorAll(s)];" + expression + '}'},
         {"returnByValue", true},
         {"awaitPromise", true}});
    if (result.contains("exceptionDetails")) throw std::runtime_error(result.dump());
    return result.at("result").value("value", Json());
  }
  Strings texts(const std::string& selector) {
    return value("all(" + Json(selector).dump() + ").filter(e => e.checkVisibility())" +
                 ".map(e => e.textContent)");
  }

  /// The click is made with the mouse, so that a hidden or covered element cannot be clicked.
  void click(const std::string& selector) {
    const Json box = value("const e = all(" + Json(selector).dump() +
                           ")[0]; e.scrollIntoView({block: 'center', inline: 'center'});"
                           "e.getBoundingClientRect().toJSON()");
    for (const char* type : {"mousePressed", "mouseReleased"}) {
      call("Input.dispatchMouseEvent",
           {{"type", type},
            {"x", box["x"].get<double>() + box["width"].get<double>() / 2},
            {"y", box["y"].get<double>() + box["height"].get<double>() / 2},
            {"button", "left"},
            {"clickCount", 1}});
    }
  }

  /// Clicks the element, and returns the file that is saved as a result.
  Path download(const std::string& selector) {
    downloaded_ = false;
    click(selector);
    if (!downloaded_) until([&](const Json& /*message*/) { return downloaded_; });
    return downloads() / download_name_;
  }

  Strings errors;    ///< The errors come from scripts, and from whatever the page's policy refused.
  Strings requests;  ///< Every requested address is listed, except for `data:` addresses.

 private:
  [[nodiscard]] Path downloads() const { return folder_.path() / "downloads"; }

  void start(const Descriptor& socket) {
    // Chromium's sandbox cannot start in a container. No names are resolved, so Chromium reaches no
    // host.
    const Strings command{"chromium",
                          "--headless",
                          "--no-sandbox",
                          "--disable-gpu",
                          "--disable-dev-shm-usage",
                          "--no-first-run",
                          "--remote-debugging-pipe",
                          "--disable-background-networking",
                          "--no-proxy-server",
                          "--host-resolver-rules=MAP * ~NOTFOUND",
                          "--user-data-dir=" + (folder_.path() / "profile").string()};
    Spawner spawner;
    for (const int end : {3, 4}) spawner.duplicate(socket.get(), end);
    spawner.write_to(STDERR_FILENO, "/dev/null");
    spawner.join_group(0);
    const int error = spawner.start(process_, "chromium", command, environ);
    if (error != 0) throw std::runtime_error("Chromium does not start");
  }

  void take_note(const Json& message) {
    const std::string method = message.value("method", "");
    const Json params = message.value("params", Json());
    if (method == "Page.loadEventFired") loaded_ = true;
    if (method == "Page.downloadWillBegin") download_name_ = params.at("suggestedFilename");
    if (method == "Page.downloadProgress") downloaded_ = params.at("state") == "completed";
    if (method == "Runtime.exceptionThrown" || method == "Log.entryAdded")
      errors.push_back(params.dump());
    if (method != "Network.requestWillBeSent") return;
    const std::string address = params.at("request").at("url");
    if (!address.starts_with("data:")) requests.push_back(address);
  }

  Json until(const std::function<bool(const Json&)>& is_awaited) {
    for (;;) {
      const std::size_t end = received_.find('\0');
      if (end == std::string::npos) {
        std::array<char, 65536> chunk{};
        pollfd ready{socket_.get(), POLLIN, 0};
        const ssize_t count =
            poll(&ready, 1, 120'000) > 0 ? read(socket_.get(), chunk.data(), chunk.size()) : 0;
        if (count <= 0) throw std::runtime_error("Chromium does not answer");
        received_.append(chunk.data(), count);
        continue;
      }
      Json message = Json::parse(received_.substr(0, end));
      received_.erase(0, end + 1);
      take_note(message);
      if (is_awaited(message)) return message;
    }
  }

  TempFolder folder_;
  Descriptor socket_;
  pid_t process_ = 0;
  int id_ = 0;
  std::string session_;
  std::string received_;
  std::string download_name_;
  bool loaded_ = false;
  bool downloaded_ = false;
};

}  // namespace twinkern::test
