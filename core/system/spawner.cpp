#include "core/system/spawner.hpp"

#include <fcntl.h>

namespace twinkern {

Spawner::Spawner() {
  posix_spawn_file_actions_init(&actions_);
  posix_spawnattr_init(&attributes_);
}

Spawner::~Spawner() {
  posix_spawnattr_destroy(&attributes_);
  posix_spawn_file_actions_destroy(&actions_);
}

void Spawner::read_from(int descriptor, const Path& file) {
  posix_spawn_file_actions_addopen(&actions_, descriptor, file.c_str(), O_RDONLY, 0);
}

void Spawner::write_to(int descriptor, const Path& file) {
  posix_spawn_file_actions_addopen(&actions_, descriptor, file.c_str(), O_WRONLY | O_CREAT, 0600);
}

void Spawner::duplicate(int from, int to) { posix_spawn_file_actions_adddup2(&actions_, from, to); }

void Spawner::start_in(const Path& folder) {
  posix_spawn_file_actions_addchdir_np(&actions_, folder.c_str());
}

void Spawner::join_group(pid_t group) {
  posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes_, group);
}

int Spawner::start(pid_t& child, const std::string& program, const Strings& command,
                   char* const* variables) const {
  return posix_spawnp(&child, program.c_str(), &actions_, &attributes_,
                      argument_pointers(command).data(), variables);
}

std::vector<char*> argument_pointers(const Strings& command) {
  std::vector<char*> pointers;
  pointers.reserve(command.size() + 1);
  for (const std::string& word : command) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace twinkern
