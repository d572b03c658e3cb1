#pragma once

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/version.h"

namespace coa::base {

// A version in memory, with the base IRI http://x/.
class ListedVersion final : public Version {
 public:
  explicit ListedVersion(std::vector<Item> items) : items_(std::move(items)) {
    std::ranges::sort(items_, {}, &Item::name);
  }

  const VersionInfo& info() const override { return info_; }

  std::optional<std::string> definition(std::string_view kind, const std::string& name) const override {
    const auto found = std::ranges::find_if(items_, [&](const Item& i) { return i.kind == kind && i.name == name; });
    return found == items_.end() ? std::nullopt : std::optional(found->definition);
  }

  std::vector<std::string> names(std::string_view kind) const override {
    std::vector<std::string> result;
    std::ranges::transform(items(kind), std::back_inserter(result), &Item::name);
    return result;
  }

  std::vector<Item> items(std::string_view kind) const override {
    std::vector<Item> result;
    std::ranges::copy_if(items_, std::back_inserter(result), [&](const Item& item) { return item.kind == kind; });
    return result;
  }

  std::vector<Item> itemsMentioning(std::string_view kind, const std::string& mention) const override {
    std::vector<Item> result = items(kind);
    std::erase_if(result, [&](const Item& item) { return std::ranges::count(item.mentions, mention) == 0; });
    return result;
  }

 private:
  VersionInfo info_{"x", "http://x/", 1};
  std::vector<Item> items_;
};

}  // namespace coa::base
