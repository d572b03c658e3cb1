#include "rewrite/constants.h"

#include <algorithm>
#include <set>

namespace coa::rewrite {

std::optional<std::vector<std::string>> Specialization::parametersFor(const ConstantTerms& constants) const {
  for (const auto& [slot, pin] : pins_) {
    const std::string& text = constants[slot].text;
    if (pin.whole ? text != pin.prefix : !text.starts_with(pin.prefix)) {
      return std::nullopt;
    }
  }
  std::vector<std::string> parameters;
  parameters.reserve(types_.size());
  for (const Step& step : steps_) {
    std::optional<std::string> value = step.derive(constants);
    if (value.has_value() == (step.outcome == Outcome::Failed)) {
      return std::nullopt;
    }
    if (value && step.outcome == Outcome::Parameter) {
      parameters.push_back(std::move(*value));
    }
  }
  return parameters;
}

std::size_t Specialization::bytes() const {
  std::size_t total = steps_.size() * sizeof(Step);
  for (const auto& [slot, pin] : pins_) {
    total += sizeof(Pin) + pin.prefix.size();
  }
  return total;
}

int Constants::fixed(const rdf::Term& term) {
  const auto [entry, isNew] = fixedSlots_.try_emplace(term, queryCount() + static_cast<int>(fixed_.size()));
  if (isNew) {
    fixed_.push_back(term);
  }
  return entry->second;
}

int Constants::firstEqual(int slot) {
  const int first = firstSlots_.try_emplace(term(slot), slot).first->second;
  return sameText(first, slot) ? first : slot;
}

const std::string& Constants::pin(int slot) {
  if (!isFixed(slot)) {
    specialization_.pins_[slot] = {term(slot).text, true};
  }
  return term(slot).text;
}

// The answer rests on the bytes up to the first that differs, so one pin serves for any number of prefixes.
bool Constants::startsWith(int slot, std::string_view prefix) {
  const std::string& text = term(slot).text;
  const auto common = static_cast<std::size_t>(std::ranges::mismatch(text, prefix).in1 - text.begin());
  const bool starts = common == prefix.size();
  if (!isFixed(slot)) {
    const std::size_t examined = starts ? common : common + 1;
    Specialization::Pin& pinned = specialization_.pins_[slot];
    if (!pinned.whole && examined > pinned.prefix.size()) {
      pinned = {text.substr(0, examined), examined > text.size()};
    }
  }
  return starts;
}

bool Constants::sameText(int left, int right) {
  if (left == right) {
    return true;
  }
  if (left > right) {
    std::swap(left, right);
  }
  if (isFixed(right)) {
    return startsWith(left, term(right).text) && pin(left) == term(right).text;
  }
  const auto [entry, isNew] = compared_.try_emplace({left, right});
  if (isNew) {
    entry->second = holds([left, right](const ConstantTerms& terms) { return terms[left].text == terms[right].text; });
  }
  return entry->second;
}

bool Constants::allDifferent(const std::vector<int>& slots) {
  return holds([slots](const ConstantTerms& terms) {
    std::set<rdf::Term> seen;
    return std::ranges::all_of(slots, [&](int slot) { return seen.insert(terms[slot]).second; });
  });
}

relational::ExprPtr Constants::bind(int slot, const std::string& purpose, const schema::Type& type, Convert convert) {
  const auto [entry, isNew] = bound_.try_emplace({slot, purpose + " " + type.sqlName()});
  if (!isNew) {
    return entry->second;
  }
  std::optional<std::string> value = convert(term(slot).text);
  if (isFixed(slot)) {
    return entry->second = value ? relational::literal(std::move(*value), type) : nullptr;
  }
  specialization_.steps_.push_back(
      {[slot, convert = std::move(convert)](const ConstantTerms& terms) { return convert(terms[slot].text); },
       value ? Specialization::Outcome::Parameter : Specialization::Outcome::Failed});
  if (value) {
    entry->second = relational::parameter(static_cast<int>(specialization_.types_.size()), type);
    specialization_.types_.push_back(type);
  }
  return entry->second;
}

bool Constants::holds(std::function<bool(const ConstantTerms&)> test) {
  const bool held = test(terms_);
  specialization_.steps_.push_back({[test = std::move(test)](const ConstantTerms& terms) {
                                      return test(terms) ? std::optional<std::string>("") : std::nullopt;
                                    },
                                    held ? Specialization::Outcome::Held : Specialization::Outcome::Failed});
  return held;
}

}  // namespace coa::rewrite
