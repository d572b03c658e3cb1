#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metric/interchange/report.h"
#include "metric/interchange/yaml.h"

namespace coa::metric::interchange {

// A value of the document, or the absence of one, with its place. A value of the wrong shape throws a Fault.
class Element {
 public:
  Element() = default;
  Element(const YamlValue* value, Place place) : value_(value), place_(std::move(place)) {}

  const Place& place() const { return place_; }
  const YamlValue& value() const { return *value_; }
  explicit operator bool() const { return value_ != nullptr && value_->kind != YamlValue::Kind::Null; }
  bool isMapping() const { return value_ != nullptr && value_->kind == YamlValue::Kind::Mapping; }
  // This one if it is there.
  Element orElse(const Element& other) const { return *this ? *this : other; }

  Element operator[](std::string_view key) const;
  // A lone value counts as a list of one.
  std::vector<Element> items() const;

  // Without the space around it, and never empty.
  std::string text() const;
  std::optional<std::string> optionalText() const;
  std::vector<std::string> texts() const;
  bool flag(bool fallback = false) const;
  // One of these lower-case words, written in any case.
  std::string choice(std::initializer_list<std::string_view> words) const;
  // The name of an entry that is either a name or a mapping with one.
  std::string name() const { return isMapping() ? (*this)["name"].text() : text(); }
  // The same for a report, so it never throws.
  std::string label() const;

  // Reports every other key as not imported. One that looks like a slip for a known key is a fault instead, because a
  // filter that is passed over gives a wrong number.
  void expectKeys(const std::vector<std::string_view>& known, Report& report) const;

  Fault fault(std::string_view sqlState, std::string message, std::string hint = "") const;
  Fault unknown(const std::string& kind, const std::string& given, const std::vector<std::string>& known) const;

 private:
  const YamlValue* value_ = nullptr;
  Place place_;
};

}  // namespace coa::metric::interchange
