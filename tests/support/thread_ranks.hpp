#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <mutex>

#include "core/device/ranks.hpp"

namespace twinkern::test {

/// ThreadRanks are threads of one process, of which only one runs at a time.
class ThreadRanks : public Ranks {
 public:
  static void run(int count, const std::function<void(ThreadRanks&)>& work) {
    Post post;
    std::vector<std::future<void>> threads;
    threads.reserve(count);
    for (int rank = 0; rank < count; ++rank) {
      threads.push_back(std::async(std::launch::async, [&, rank] {
        ThreadRanks own(post, rank, count);
        work(own);
      }));
    }
    for (std::future<void>& thread : threads) thread.get();
  }

  [[nodiscard]] RankPlace rank_place() const override { return {rank_, 0, rank_, count_}; }
  [[nodiscard]] int count() const override { return count_; }

  void exchange(const std::vector<Message>& out, const std::vector<Message>& in) override {
    before_exchange();
    trade(out, in);
  }

  void gather_bytes(std::span<const std::byte> own, std::span<std::byte> all) override {
    std::vector<std::byte> copy(own.begin(), own.end());
    std::vector<Message> out;
    std::vector<Message> in;
    for (int peer = 0; peer < count_; ++peer) {
      out.push_back({peer, {copy}});
      in.push_back({peer, {all.subspan(peer * own.size(), own.size())}});
    }
    trade(out, in);
  }

  std::function<void()> before_exchange = [] {};

 private:
  struct Post {
    std::mutex turn;
    std::condition_variable arrived;
    /// The key is the sender's rank and the receiver's.
    std::map<std::pair<int, int>, std::deque<std::vector<std::byte>>> boxes;
  };

  ThreadRanks(Post& post, int rank, int count)
      : post_(post), turn_(post.turn), rank_(rank), count_(count) {}

  void trade(const std::vector<Message>& out, const std::vector<Message>& in) {
    for (const Message& message : out) {
      std::vector<std::byte>& bytes = post_.boxes[{rank_, message.peer}].emplace_back();
      for (const auto& piece : message.pieces)
        bytes.insert(bytes.end(), piece.begin(), piece.end());
    }
    post_.arrived.notify_all();
    for (const Message& message : in) {
      auto& box = post_.boxes[{message.peer, rank_}];
      if (!post_.arrived.wait_for(turn_, std::chrono::seconds(200), [&] { return !box.empty(); }))
        throw std::logic_error("a message never came");
      std::span<const std::byte> rest = box.front();
      for (const auto& piece : message.pieces) {
        if (piece.size() > rest.size()) throw std::logic_error("a message is too short");
        std::ranges::copy(rest.first(piece.size()), piece.begin());
        rest = rest.subspan(piece.size());
      }
      if (!rest.empty()) throw std::logic_error("a message is too long");
      box.pop_front();
    }
  }

  Post& post_;
  std::unique_lock<std::mutex> turn_;
  int rank_;
  int count_;
};

}  // namespace twinkern::test
