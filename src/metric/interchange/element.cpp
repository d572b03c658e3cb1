#include "metric/interchange/element.h"

#include <algorithm>

#include "base/cancellation.h"
#include "text/names.h"
#include "text/suggestion.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::metric::interchange {
namespace {

// Equal but for case and one letter that is added, lost, changed or swapped with its neighbour.
bool isSlipFor(const std::string& given, std::string_view known) {
  const std::string lower = text::toLower(given);
  std::string_view a = lower;
  for (; !a.empty() && !known.empty() && a.front() == known.front(); a.remove_prefix(1)) {
    known.remove_prefix(1);
  }
  for (; !a.empty() && !known.empty() && a.back() == known.back(); a.remove_suffix(1)) {
    known.remove_suffix(1);
  }
  return (a.size() <= 1 && known.size() <= 1) || (a.size() == 2 && known == std::string{a[1], a[0]});
}

bool isEmpty(const YamlValue& value) { return value.text.empty() && std::ranges::all_of(value.children, isEmpty); }

}  // namespace

Element Element::operator[](std::string_view key) const {
  Place place{place_.path + (place_.path.empty() ? "" : ".") + std::string(key), place_.line};
  if (!*this) {
    return {nullptr, std::move(place)};
  }
  if (!isMapping()) {
    throw fault(sqlstate::kInvalidParameterValue, "expected a mapping");
  }
  const auto member = std::ranges::find(value_->children, key, &YamlValue::key);
  if (member == value_->children.end()) {
    return {nullptr, std::move(place)};
  }
  place.line = member->line;
  return {&*member, std::move(place)};
}

std::vector<Element> Element::items() const {
  if (!*this) {
    return {};
  }
  if (value_->kind != YamlValue::Kind::List) {
    return {*this};
  }
  std::vector<Element> items;
  for (const YamlValue& child : value_->children) {
    base::checkpoint();
    items.emplace_back(&child, Place{place_.path + "[" + std::to_string(items.size()) + "]", child.line});
  }
  return items;
}

std::optional<std::string> Element::optionalText() const {
  if (!*this) {
    return std::nullopt;
  }
  if (value_->kind != YamlValue::Kind::Scalar) {
    throw fault(sqlstate::kInvalidParameterValue,
                std::string("expected text, but found a ") + (isMapping() ? "mapping" : "list"));
  }
  return text::isBlank(value_->text) ? std::nullopt : std::optional(text::trimmed(value_->text));
}

std::string Element::text() const {
  std::optional<std::string> found = optionalText();
  if (!found) {
    throw fault(sqlstate::kInvalidParameterValue, "a value is required");
  }
  return std::move(*found);
}

std::vector<std::string> Element::texts() const {
  std::vector<std::string> found;
  for (const Element& item : items()) {
    if (std::optional<std::string> entry = item.optionalText()) {
      found.push_back(std::move(*entry));
    }
  }
  return found;
}

bool Element::flag(bool fallback) const {
  if (!*this) {
    return fallback;
  }
  const std::string word = choice({"true", "false", "yes", "no", "on", "off"});
  return word == "true" || word == "yes" || word == "on";
}

std::string Element::choice(std::initializer_list<std::string_view> words) const {
  std::string word = text::toLower(text());
  if (std::ranges::find(words, word) == words.end()) {
    const std::string listed = text::joinWords({words.begin(), words.end()}, ", ");
    throw fault(sqlstate::kInvalidParameterValue, "invalid value \"" + text() + "\"", "It can be: " + listed + ".");
  }
  return word;
}

std::string Element::label() const {
  const Element named = isMapping() ? (*this)["name"] : *this;
  return named ? named.value_->text : "";
}

void Element::expectKeys(const std::vector<std::string_view>& known, Report& report) const {
  if (!isMapping()) {
    return;
  }
  for (const YamlValue& member : value_->children) {
    base::checkpoint();
    if (std::ranges::find(known, member.key) != known.end() || isEmpty(member)) {
      continue;
    }
    const Element stray(&member, {place_.path + (place_.path.empty() ? "" : ".") + member.key, member.line});
    const auto meant = std::ranges::find_if(known, [&](std::string_view key) { return isSlipFor(member.key, key); });
    if (meant != known.end()) {
      report.add(stray.fault(sqlstate::kInvalidParameterValue, "unknown key \"" + member.key + "\"",
                             "Did you mean " + std::string(*meant) + "?"));
    } else {
      report.add({"property", member.key, kNotImported, stray.place(), "coa has nothing that corresponds to it"});
    }
  }
}

Fault Element::fault(std::string_view sqlState, std::string message, std::string hint) const {
  return {place_, base::Error(sqlState, std::move(message)).withHint(std::move(hint))};
}

Fault Element::unknown(const std::string& kind, const std::string& given, const std::vector<std::string>& known) const {
  return fault(sqlstate::kUndefinedObject, kind + " \"" + given + "\" does not exist", text::suggestion(given, known));
}

}  // namespace coa::metric::interchange
