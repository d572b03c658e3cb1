#include "review/proposed_version.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/cancellation.h"

namespace coa::review {

ProposedVersion::ProposedVersion(std::shared_ptr<const base::Version> published, std::string_view upserts,
                                 std::string_view removals)
    : ForwardingVersion(std::move(published)), info_(ForwardingVersion::info()) {
  using nlohmann::json;
  ++info_.number;
  for (const json& item : json::parse(removals)) {
    changes_[item.at("kind")][item.at("name")] = std::nullopt;
  }
  // Each item is dropped once it is read, since a first proposal holds the whole model.
  const auto take = [this](int depth, json::parse_event_t event, const json& item) {
    if (depth != 1 || event != json::parse_event_t::object_end) {
      return true;
    }
    base::checkpoint();
    const std::string kind = item.at("kind");
    const std::string name = item.at("name");
    changes_[kind][name] = item.at("definition").dump();
    const json mentions = item.value("mentions", json::array());
    for (const json& mention : mentions) {
      std::vector<std::string>& names = byMention_[{kind, mention}];
      if (names.empty() || names.back() != name) {
        names.push_back(name);
      }
    }
    return false;
  };
  std::ignore = json::parse(upserts, take);
}

const ProposedVersion::Changes& ProposedVersion::changesOf(std::string_view kind) const {
  static const Changes kNone;
  const auto found = changes_.find(kind);
  return found != changes_.end() ? found->second : kNone;
}

std::optional<std::string> ProposedVersion::definition(std::string_view kind, const std::string& name) const {
  const auto found = changesOf(kind).find(name);
  return found != changesOf(kind).end() ? found->second : ForwardingVersion::definition(kind, name);
}

std::vector<std::string> ProposedVersion::names(std::string_view kind) const {
  std::vector<std::string> names = ForwardingVersion::names(kind);
  std::erase_if(names, [&](const std::string& name) { return changesOf(kind).contains(name); });
  for (const auto& [name, definition] : changesOf(kind)) {
    if (definition) {
      names.push_back(name);
    }
  }
  std::ranges::sort(names);
  return names;
}

std::vector<base::Item> ProposedVersion::items(std::string_view kind) const {
  std::vector<std::string> changed;
  std::ranges::transform(changesOf(kind), std::back_inserter(changed), [](const auto& entry) { return entry.first; });
  return merged(kind, ForwardingVersion::items(kind), changed);
}

std::vector<base::Item> ProposedVersion::itemsMentioning(std::string_view kind, const std::string& mention) const {
  const auto changed = byMention_.find({std::string(kind), mention});
  return merged(kind, ForwardingVersion::itemsMentioning(kind, mention),
                changed != byMention_.end() ? changed->second : std::vector<std::string>());
}

bool ProposedVersion::isMentionedOften(std::string_view kind, const std::string& mention, std::size_t often) const {
  return itemsMentioning(kind, mention).size() > often;
}

std::vector<base::Item> ProposedVersion::merged(std::string_view kind, std::vector<base::Item> published,
                                                const std::vector<std::string>& changed) const {
  const Changes& changes = changesOf(kind);
  std::erase_if(published, [&](const base::Item& item) { return changes.contains(item.name); });
  for (const std::string& name : changed) {
    if (const std::optional<std::string>& definition = changes.at(name)) {
      published.push_back({std::string(kind), name, *definition, {}});
    }
  }
  std::ranges::sort(published, {}, &base::Item::name);
  return published;
}

}  // namespace coa::review
