#include "tests/support/browser.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace twinkern::test {
namespace {

constexpr int most_polls = 500;
constexpr int poll_us = 20'000;

const Json button_down{{"type", "pointerDown"}, {"button", 0}};
const Json button_up{{"type", "pointerUp"}, {"button", 0}};

Json key_action(const char* type, const std::string& key) {
  return {{"type", type}, {"value", key}};
}

}  // namespace

Browser::Browser(BrowserKind kind, const BrowserOptions& options)
    : process_(kind, options), connection_(process_.port()) {
  call("session.new", {{"capabilities", {{"alwaysMatch", process_.capabilities()}}}});
  tab_ = call("browsingContext.getTree", Json::object()).at("contexts").at(0).at("context");
  call("session.subscribe",
       {{"events", {"log.entryAdded", "network.beforeRequestSent"}}, {"contexts", {tab_}}});
  call("browser.setDownloadBehavior",
       {{"downloadBehavior", {{"type", "allowed"}, {"destinationFolder", process_.downloads()}}}});
  // The protocol's log leaves out what a policy refuses.
  call("script.addPreloadScript",
       {{"functionDeclaration",
         "() => addEventListener('securitypolicyviolation', event => "
         "console.error('The Content Security Policy refused ' + event.blockedURI))"}});
  resize(1280);
}

Json Browser::call(const std::string& method, const Json& params) {
  connection_.send({{"id", ++id_}, {"method", method}, {"params", params}});
  for (;;) {
    const Json message = connection_.receive();
    if (message.at("type") == "error") throw std::runtime_error(method + ": " + message.dump());
    if (message.at("type") == "success") return message.at("result");
    take_note(message);
  }
}

void Browser::take_note(const Json& event) {
  const Json& params = event.at("params");
  if (event.at("method") == "log.entryAdded") {
    errors.push_back(params.dump());
    return;
  }
  const std::string address = params.at("request").at("url");
  if (!address.starts_with("data:")) requests.push_back(address);
}

void Browser::resize(int width, int height) {
  call("browsingContext.setViewport",
       {{"context", tab_}, {"viewport", {{"width", width}, {"height", height}}}});
}

void Browser::open(const Path& file) {
  call("browsingContext.navigate",
       {{"context", tab_}, {"url", "file://" + file.string()}, {"wait", "complete"}});
}

void Browser::go(int steps) {
  call("browsingContext.traverseHistory", {{"context", tab_}, {"delta", steps}});
}

// The protocol has a notation of its own for objects, so the value travels as the text of its JSON.
Json Browser::value(const std::string& script) {
  const Json target{{"context", tab_}};
  const auto checked = [](const Json& reply) {
    if (reply.at("type") != "success") throw std::runtime_error(reply.dump());
    return reply.at("result");
  };
  const Json result = checked(
      call("script.evaluate",
           {{"expression", "{const all = s => [...document.querySelectorAll(s)];" + script + '}'},
            {"target", target},
            {"awaitPromise", true},
            {"resultOwnership", "root"},
            {"serializationOptions", {{"maxObjectDepth", 0}}}}));
  if (!result.contains("handle")) return result.value("value", Json());
  const Json text = checked(
      call("script.callFunction", {{"functionDeclaration", "value => JSON.stringify(value)"},
                                   {"arguments", Json::array({{{"handle", result.at("handle")}}})},
                                   {"target", target},
                                   {"awaitPromise", false}}));
  return Json::parse(text.at("value").get<std::string>());
}

bool Browser::comes_true(const std::string& script) {
  for (int polls = 0; polls < most_polls; ++polls) {
    if (value(script) == true) return true;
    usleep(poll_us);
  }
  return false;
}

Strings Browser::texts(const std::string& selector) {
  return value("all(" + Json(selector).dump() +
               ").filter(e => e.checkVisibility()).map(e => e.textContent)");
}

void Browser::perform(const char* device, const Json& actions) {
  call("input.performActions",
       {{"context", tab_},
        {"actions", Json::array({{{"type", device}, {"id", device}, {"actions", actions}}})}});
}

Json Browser::move_to(const std::string& selector, double across, bool scrolls) {
  const Json box = value(fmt::format(
      "const e = all({})[0]; if ({}) e.scrollIntoView({{block: 'center', inline: 'center'}});"
      "e.getBoundingClientRect()",
      Json(selector).dump(), scrolls));
  const auto at = [&](const char* start, const char* size, double share) {
    return static_cast<int>(box[start].get<double>() + 2 + (box[size].get<double>() - 4) * share);
  };
  return {{"type", "pointerMove"}, {"x", at("x", "width", across)}, {"y", at("y", "height", 0.5)}};
}

void Browser::click(const std::string& selector) {
  perform("pointer", {move_to(selector, 0.5, true), button_down, button_up});
}

void Browser::drag(const std::string& from, const std::string& to) {
  const Json start = move_to(from, 0, true);
  perform("pointer",
          {start, button_down, move_to(from, 0.1, false), move_to(to, 1, false), button_up});
}

void Browser::drag_by(const std::string& selector, int x, int y) {
  const Json move{{"type", "pointerMove"}, {"origin", "pointer"}, {"x", x}, {"y", y}};
  perform("pointer", {move_to(selector, 0.5, true), button_down, move, button_up});
}

void Browser::type(const std::string& text) {
  Json actions;
  for (const char key : text) {
    for (const char* type : {"keyDown", "keyUp"}) actions.push_back(key_action(type, {key}));
  }
  perform("key", actions);
}

void Browser::press_with_control(char key) {
  const std::string control = "\uE009";
  perform("key", {key_action("keyDown", control), key_action("keyDown", {key}),
                  key_action("keyUp", {key}), key_action("keyUp", control)});
}

void Browser::press_escape() {
  const std::string escape = "\uE00C";
  perform("key", {key_action("keyDown", escape), key_action("keyUp", escape)});
}

// Only an open dialog takes the focus, so the field is put there.
std::string Browser::pasted() {
  value(
      "const field = Object.assign(document.createElement('textarea'), {id: 'pasted'});"
      "(all('dialog[open]')[0] ?? document.body).append(field); field.focus({preventScroll: "
      "true})");
  press_with_control('v');
  return value("const field = all('#pasted')[0]; field.remove(); field.value");
}

// A browser writes under another name, or leaves the file empty, until it is whole.
Path Browser::download(const std::string& selector) {
  Path file = process_.downloads() /
              value("all(" + Json(selector).dump() + ")[0].download").get<std::string>();
  click(selector);
  for (int polls = 0; polls < most_polls; ++polls) {
    if (exists(file) && file_size(file) > 0) return file;
    usleep(poll_us);
  }
  throw std::runtime_error(file.string() + " was not saved");
}

}  // namespace twinkern::test
