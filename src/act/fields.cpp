#include "act/fields.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "act/limits.h"
#include "text/ascii.h"
#include "text/names.h"
#include "text/suggestion.h"

namespace coa::act {
namespace {

void checkEntries(const Element& element) {
  if (element && element.value().children.size() > limits::kDeclarationEntries) {
    throw element.fault(sqlstate::kProgramLimitExceeded,
                        "there are more than " + std::to_string(limits::kDeclarationEntries) + " entries");
  }
}

}  // namespace

Fault invalid(const Element& element, std::string message, std::string hint) {
  return element.fault(sqlstate::kInvalidParameterValue, std::move(message), std::move(hint));
}

std::string checkedName(std::string name, const Element& place, std::string_view marks) {
  constexpr std::size_t kLongest = 63;
  if (name.size() > kLongest) {
    throw place.fault(sqlstate::kNameTooLong, "the name is longer than 63 bytes");
  }
  const auto isLetter = [](char c) {
    return static_cast<unsigned char>(c) > 0x7F || c == '_' || text::isAsciiLetter(c);
  };
  const auto isAllowed = [&](char c) {
    return isLetter(c) || text::isAsciiDigit(c) || marks.find(c) != std::string_view::npos;
  };
  if (name.empty() || !isLetter(name[0]) || !std::ranges::all_of(name, isAllowed)) {
    throw invalid(place, "invalid name \"" + name + "\"",
                  "Start with a letter, and go on with letters, digits and \"_" + std::string(marks) + "\".");
  }
  return name;
}

std::string nameIn(const Element& element, std::string_view marks) {
  return checkedName(element.text(), element, marks);
}

double numberIn(const Element& element, double least, double most) {
  const std::string text = element.text();
  double value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || end != text.data() + text.size() || std::isnan(value) || value < least ||
      value > most) {
    throw invalid(element, "invalid value \"" + text + "\"",
                  "Give a number from " + std::to_string(std::llround(least)) + " to " +
                      std::to_string(std::llround(most)) + ".");
  }
  return value;
}

int wholeNumberIn(const Element& element, int fallback, int least, int most) {
  const double value = element ? numberIn(element, least, most) : fallback;
  if (value != std::floor(value)) {
    throw invalid(element, "invalid value \"" + element.text() + "\"", "Give a whole number.");
  }
  return static_cast<int>(value);
}

Json textOrNull(const Element& element) {
  const std::optional<std::string> text = element.optionalText();
  return text ? Json(*text) : Json();
}

Json scalarIn(const Element& element) {
  const std::string text = element.text();
  const Json typed = element.value().quoted ? Json() : Json::parse(text, nullptr, false);
  return typed.is_number() || typed.is_boolean() ? typed : Json(text);
}

std::vector<Element> itemsOf(const Element& list) {
  checkEntries(list);
  return list.items();
}

std::vector<Element> membersOf(const Element& mapping) {
  std::vector<Element> members;
  if (!mapping) {
    return members;
  }
  if (!mapping.isMapping()) {
    throw invalid(mapping, "expected a mapping", "Write it as {name: ...}, or as indented lines of that form.");
  }
  checkEntries(mapping);
  for (const metric::interchange::YamlValue& member : mapping.value().children) {
    members.push_back(mapping[member.key]);
  }
  return members;
}

Json wordsIn(const Element& list) {
  checkEntries(list);
  return list.texts();
}

void Fields::allowKeys(const Element& mapping, const std::vector<std::string>& known) {
  if (mapping && !mapping.isMapping()) {
    throw invalid(mapping, "expected a mapping", "Its keys are " + text::joinWords(known, ", ") + ".");
  }
  for (const Element& member : membersOf(mapping)) {
    if (const std::string& key = member.value().key; std::ranges::find(known, key) == known.end()) {
      faults_.push_back(invalid(member, "unknown key \"" + key + "\"", text::suggestion(key, known, "")));
    }
  }
}

Element Fields::located(const std::string& label, const Element& element) {
  places[label] = {{"path", element.place().path}, {"line", element.place().line}};
  return element;
}

}  // namespace coa::act
