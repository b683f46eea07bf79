#include "backends/window.hpp"

#include "backends/shared_library.hpp"
#include "core/system/files.hpp"

#ifndef TK_HAS_SDL2

std::optional<std::string> twinkern::why_no_window() {
  return "this twinkern was built without SDL2 (apt install libsdl2-dev, and build again)";
}

std::unique_ptr<twinkern::Window> twinkern::open_window() {
  throw Unsupported(why_no_window().value_or(""));
}

#else

#include <SDL.h>

namespace twinkern {

namespace {

SharedLibrary open_sdl() {
  try {
    return SharedLibrary("libSDL2-2.0.so.0");
  } catch (const Unsupported&) {
    throw Unsupported("SDL2 was not found (apt install libsdl2-2.0-0)");
  }
}

#define TK_SDL(name) (*library_.get<decltype(SDL_##name)>("SDL_" #name))

class SdlWindow : public Window {
 public:
  SdlWindow() {
    TK_SDL(SetHint)(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    // OpenGL would share the card with the kernels, and a picture this small does not need it.
    TK_SDL(SetHint)(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    if (TK_SDL(Init)(SDL_INIT_VIDEO) != 0) fail("there is no display");
    // Where no display answers, SDL takes a driver that shows nothing.
    if (contains({"offscreen", "dummy"}, TK_SDL(GetCurrentVideoDriver)()))
      throw Unsupported("there is no display that answers");
  }
  SdlWindow(const SdlWindow&) = delete;
  SdlWindow& operator=(const SdlWindow&) = delete;
  ~SdlWindow() override { quit_(); }

  bool show(const Image& image, const std::string& title) override {
    const auto width = static_cast<int>(image.width);
    const auto height = static_cast<int>(image.height);
    if (texture_ == nullptr) create(width, height);
    TK_SDL(SetWindowTitle)(window_, title.c_str());
    TK_SDL(UpdateTexture)(texture_, nullptr, image.pixels.data(), 3 * width);
    TK_SDL(RenderClear)(renderer_);
    TK_SDL(RenderCopy)(renderer_, texture_, nullptr, nullptr);
    TK_SDL(RenderPresent)(renderer_);
    for (SDL_Event event; TK_SDL(PollEvent)(&event) != 0;) {
      const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
      if (event.type == SDL_QUIT || key == SDLK_ESCAPE || key == SDLK_q) return false;
    }
    return true;
  }

 private:
  [[noreturn]] void fail(const std::string& what) const {
    throw Unsupported(what + " (" + TK_SDL(GetError)() + ")");
  }

  void create(int width, int height) {
    window_ = TK_SDL(CreateWindow)("twinkern", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                                   width, height, SDL_WINDOW_RESIZABLE);
    if (window_ != nullptr) renderer_ = TK_SDL(CreateRenderer)(window_, -1, SDL_RENDERER_SOFTWARE);
    if (renderer_ != nullptr) {
      texture_ = TK_SDL(CreateTexture)(renderer_, SDL_PIXELFORMAT_RGB24,
                                       SDL_TEXTUREACCESS_STREAMING, width, height);
    }
    if (texture_ == nullptr) fail("the window cannot be opened");
    TK_SDL(RenderSetLogicalSize)(renderer_, width, height);
  }

  SharedLibrary library_ = open_sdl();
  /// SDL_Quit frees the window, the renderer and the texture.
  decltype(&SDL_Quit) quit_ = &TK_SDL(Quit);
  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
  SDL_Texture* texture_ = nullptr;
};

#undef TK_SDL

}  // namespace

std::optional<std::string> why_no_window() try {
  open_sdl();
  return std::nullopt;
} catch (const Unsupported& error) {
  return error.what();
}

std::unique_ptr<Window> open_window() {
  if (environment("DISPLAY").empty() && environment("WAYLAND_DISPLAY").empty())
    throw Unsupported("there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set");
  return std::make_unique<SdlWindow>();
}

}  // namespace twinkern

#endif
