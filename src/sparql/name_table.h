#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string_view>
#include <utility>

namespace coa::sparql {

// A map from names in the query text that does not allocate for the few names of a usual query.
template <class Value>
class NameTable {
 public:
  Value* find(std::string_view name) {
    for (std::size_t i = 0; i < count_; ++i) {
      if (first_[i].first == name) {
        return &first_[i].second;
      }
    }
    const auto found = rest_.find(name);
    return found == rest_.end() ? nullptr : &found->second;
  }

  // The name must be new.
  void add(std::string_view name, Value value) {
    if (count_ < first_.size()) {
      first_[count_++] = {name, value};
    } else {
      rest_.emplace(name, value);
    }
  }

 private:
  std::array<std::pair<std::string_view, Value>, 12> first_;
  std::size_t count_ = 0;
  std::map<std::string_view, Value> rest_;
};

}  // namespace coa::sparql
