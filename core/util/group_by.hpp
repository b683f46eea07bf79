#pragma once

#include <functional>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

namespace twinkern {

/// Groups the items that have equal keys. Groups and items keep the order of their first
/// appearance. Where an item is a pointer, `key` is given what it points to.
template <class Item>
std::vector<std::vector<Item>> group_by(
    std::vector<Item> items,
    const std::function<std::string(const std::remove_pointer_t<Item>&)>& key) {
  std::vector<std::vector<Item>> groups;
  std::unordered_map<std::string, std::size_t> places;
  for (Item& item : items) {
    std::string name;
    if constexpr (std::is_pointer_v<Item>) {
      name = key(*item);
    } else {
      name = key(item);
    }
    const auto [place, is_new] = places.try_emplace(name, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(std::move(item));
  }
  return groups;
}

}  // namespace twinkern
