// Only this file links to MPI. It is built as a plugin, so that twinkern starts without MPI.

#include <mpi.h>

#include <array>
#include <chrono>
#include <climits>
#include <cstdlib>
#include <list>
#include <map>
#include <stdexcept>
#include <thread>

#include "backends/mpi/world.hpp"
#include "core/system/host.hpp"

namespace twinkern {
namespace {

/// This limit ends the ranks that a launcher leaves behind. --timeout ends a case far sooner.
constexpr double longest_wait_s = 3600;

void check(int status, const char* action) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw std::runtime_error(std::string("MPI could not ") + action + ": " + text.data());
}

int length_of(std::size_t bytes) {
  if (bytes > INT_MAX) throw std::runtime_error("MPI takes less than 2 GiB in one piece");
  return static_cast<int>(bytes);
}

/// MPI's own waits spin, and cannot be interrupted. This wait spins for `spin_s`, and then sleeps
/// for 1% of the time that has passed, so that ranks which share cores let each other work.
void poll_until(const std::function<bool()>& is_done, double spin_s) {
  for (const Stopwatch watch; !is_done();) {
    const double waited_s = watch.elapsed_s();
    if (waited_s > longest_wait_s)
      throw std::runtime_error("no word from the other ranks for an hour");
    if (waited_s < spin_s) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::duration<double>(std::min(waited_s / 100, 5e-3)));
    }
  }
}

bool have_ended(std::span<MPI_Request> requests) {
  int done = 0;
  check(MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE),
        "move a message");
  return done != 0;
}

/// Describes a message's pieces by their absolute addresses, for use with MPI_BOTTOM.
MPI_Datatype type_of(const Message& message) {
  std::vector<int> lengths;
  std::vector<MPI_Aint> addresses;
  for (const std::span<std::byte>& piece : message.pieces) {
    lengths.push_back(length_of(piece.size()));
    MPI_Get_address(piece.data(), &addresses.emplace_back());
  }
  MPI_Datatype type = MPI_DATATYPE_NULL;
  check(MPI_Type_create_hindexed(static_cast<int>(lengths.size()), lengths.data(), addresses.data(),
                                 MPI_BYTE, &type),
        "describe a message");
  check(MPI_Type_commit(&type), "describe a message");
  return type;
}

class Group : public Ranks {
 public:
  Group(const World& world, int count) : world_(world), count_(count) {
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group some = MPI_GROUP_NULL;
    int range[1][3] = {{0, count - 1, 1}};
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Group_range_incl(all, 1, range, &some);
    check(MPI_Comm_create_group(MPI_COMM_WORLD, some, group_tag, &own_), "form a group");
    MPI_Group_free(&some);
    MPI_Group_free(&all);
  }

  [[nodiscard]] RankPlace rank_place() const override { return world_.rank_place(); }
  [[nodiscard]] int count() const override { return count_; }

  void exchange(const std::vector<Message>& out, const std::vector<Message>& in) override {
    std::vector<MPI_Request> requests;
    const auto start = [&](const auto& call, const Message& message) {
      MPI_Datatype type = message.pieces.empty() ? MPI_BYTE : type_of(message);
      check(call(MPI_BOTTOM, message.pieces.empty() ? 0 : 1, type, message.peer, 0, own_,
                 &requests.emplace_back()),
            "start an exchange");
      if (!message.pieces.empty()) MPI_Type_free(&type);
    };
    for (const Message& message : in) start(MPI_Irecv, message);
    for (const Message& message : out) start(MPI_Isend, message);
    wait(requests);
  }

  void gather_bytes(std::span<const std::byte> own, std::span<std::byte> all) override {
    MPI_Request request = MPI_REQUEST_NULL;
    const int length = length_of(own.size());
    check(
        MPI_Iallgather(own.data(), length, MPI_BYTE, all.data(), length, MPI_BYTE, own_, &request),
        "gather");
    wait({&request, 1});
  }

 private:
  static constexpr int group_tag = 1;

  /// A large message moves only while both ends call MPI, so this wait spins long before it sleeps.
  void wait(std::span<MPI_Request> requests) const {
    poll_until(
        [&] {
          if (have_ended(requests)) return true;
          world_.waiting();
          return false;
        },
        0.1);
  }

  const World& world_;
  int count_;
  MPI_Comm own_ = MPI_COMM_NULL;
};

class MpiWorld : public World {
 public:
  MpiWorld() {
    // The launcher or the parent reports a crash in one line, so Open MPI's backtrace is off.
    setenv("OMPI_MCA_opal_signal", "", 0);
    int given = 0;
    check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &given), "start");
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_place_.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Comm node = MPI_COMM_NULL;
    check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_place_.rank, MPI_INFO_NULL,
                              &node),
          "find the ranks of this node");
    MPI_Comm_rank(node, &rank_place_.rank_on_node);
    MPI_Comm_size(node, &rank_place_.ranks_on_node);
    rank_place_.node = rank_place_.rank;
    check(MPI_Bcast(&rank_place_.node, 1, MPI_INT, 0, node), "number the nodes");
    MPI_Comm_free(&node);
  }

  [[nodiscard]] RankPlace rank_place() const override { return rank_place_; }
  [[nodiscard]] int count() const override { return count_; }

  Ranks& first(int count) override {
    return groups_.try_emplace(count, *this, count).first->second;
  }

  void send(int peer, const std::string& message) override {
    all_posted();
    auto& [text, request] = posted_.emplace_back(message, MPI_REQUEST_NULL);
    check(
        MPI_Isend(text.data(), length_of(text.size()), MPI_CHAR, peer, 0, MPI_COMM_WORLD, &request),
        "send");
  }

  std::optional<std::string> try_receive() override {
    int found = 0;
    MPI_Status status;
    check(MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &status), "look for a message");
    if (found == 0) return std::nullopt;
    int length = 0;
    MPI_Get_count(&status, MPI_CHAR, &length);
    std::string message(length, '\0');
    check(MPI_Recv(message.data(), length, MPI_CHAR, status.MPI_SOURCE, 0, MPI_COMM_WORLD,
                   MPI_STATUS_IGNORE),
          "receive");
    return message;
  }

  std::string receive() override {
    std::optional<std::string> message;
    poll_until(
        [&] {
          message = try_receive();
          return message.has_value();
        },
        0);
    return message.value_or("");
  }

  void finalize() override {
    const Stopwatch watch;
    poll_until([&] { return all_posted() || watch.elapsed_s() > 2; }, 0);
    MPI_Finalize();
  }

 private:
  /// Forgets the posted messages that have been sent, and returns whether none is left.
  bool all_posted() {
    posted_.remove_if([](auto& message) { return have_ended({&message.second, 1}); });
    return posted_.empty();
  }

  RankPlace rank_place_;
  int count_ = 1;
  std::map<int, Group> groups_;
  std::list<std::pair<std::string, MPI_Request>> posted_;
};

}  // namespace
}  // namespace twinkern

extern "C" [[gnu::visibility("default")]] twinkern::World* twinkern_join_world() {
  return new twinkern::MpiWorld();
}
