#include "ask/change/report.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "llm/json.h"
#include "text/names.h"
#include "text/unicode.h"
#include "text/words.h"

namespace coa::ask {
namespace {

constexpr std::size_t kOtherViews = 3;
constexpr std::size_t kListedDimensions = 8;
constexpr std::size_t kValueCharacters = 80;

// The rows keep every digit.
std::string roundedNumber(double number, int decimals = 2) {
  constexpr int kSignificant = 3;
  std::array<char, 400> digits{};
  if (number != 0 && std::abs(number) < 1 && decimals > 0) {
    decimals = std::min(kSignificant - 1 - static_cast<int>(std::floor(std::log10(std::abs(number)))), 12);
  }
  std::string text(digits.data(),
                   std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed, decimals).ptr);
  if (decimals > 0) {
    text.erase(text.find_last_not_of('0') + 1);
    text.resize(text.size() - (text.ends_with('.') ? 1 : 0));
  }
  return text == "-0" ? "0" : text;
}

std::string withSign(double number, int decimals = 2) {
  return (number > 0 ? "+" : "") + roundedNumber(number, decimals);
}
std::string asPercentage(double share) { return roundedNumber(100 * share, 0) + "%"; }

}  // namespace

void ChangeReport::add(std::string_view key, std::initializer_list<std::string_view> arguments) {
  addSentence(text_, words_.say(key, arguments));
}

std::string ChangeReport::sayFigure(const std::optional<double>& figure) const {
  return figure ? roundedNumber(*figure) : words_.say("none");
}

void ChangeReport::addWhole(const Subject& subject, const Comparison& periods, const Contribution& whole, int premise) {
  const double before = whole.figures[0].value_or(0);
  const double after = whole.figures[1].value_or(0);
  if (premise != 0 && premise * whole.amount <= 0) {
    add(premise > 0 ? "notUp" : "notDown");
  }
  std::string label = subject.label();
  label.replace(0, 1, text::isAscii(label.substr(0, 1)) ? text::toUpper(label.substr(0, 1)) : label.substr(0, 1));
  const std::string relative = before > 0 ? " (" + withSign(100 * whole.amount / before, 1) + "%)" : "";
  add(whole.amount > 0   ? "rose"
      : whole.amount < 0 ? "fell"
                         : "same",
      {label, roundedNumber(before), sayPeriod(periods.earlier, words_), roundedNumber(after),
       sayPeriod(periods.later, words_), withSign(whole.amount) + relative});
  // Two standard deviations of the difference of two Poisson counts.
  if (subject.countsRows() && whole.amount != 0 && std::abs(whole.amount) < 2 * std::sqrt(before + after)) {
    add("withinChance");
  }
}

std::string ChangeReport::sayValue(const Splitter& splitter, const Contribution& part) const {
  if (!part.value) {
    return words_.say("none");
  }
  std::string value = clipped(*part.value, kValueCharacters);
  if (splitter.column == nullptr || !splitter.column->said.meanings.contains(value)) {
    return value;
  }
  const std::vector<std::string>& meanings = splitter.column->said.meanings.at(value);
  const auto own =
      std::ranges::find_if(meanings, [&](const std::string& one) { return text::usesScript(one, words_.script); });
  return meanings.empty() ? value : value + " = " + (own == meanings.end() ? meanings[0] : *own);
}

std::string ChangeReport::sayPart(const Finding& finding, const Contribution& part, const Contribution& whole) const {
  return words_.say(finding.breakdown.isRatio() ? "ratioPart" : "part",
                    {sayValue(finding.breakdown.splitter(), part), sayFigure(part.figures[0]),
                     sayFigure(part.figures[1]), withSign(part.amount), asPercentage(part.amount / whole.amount),
                     asPercentage(part.weights[0]), asPercentage(part.weights[1])});
}

void ChangeReport::addFindings(const std::vector<Finding>& findings, const Contribution& whole) {
  const Finding& best = findings[0];
  const std::string& label = best.breakdown.splitter().label;
  std::vector<std::string> parts;
  if (best.named == 0) {
    for (const Finding& finding : findings) {
      if (parts.size() <= kListedDimensions && std::ranges::count(parts, finding.breakdown.splitter().label) == 0) {
        parts.push_back(parts.size() < kListedDimensions ? finding.breakdown.splitter().label : "...");
      }
    }
    add("spread", {text::joinWords(parts, ", "), label, sayPart(best, best.split.largest[0], whole)});
    return;
  }
  for (const Contribution& part : std::span(best.split.largest).first(best.named)) {
    parts.push_back(sayPart(best, part, whole));
  }
  add("dominant", {label, text::joinWords(parts, words_.say("and"))});
  if (asPercentage(best.share) != "100%" && best.share > 1) {
    add("offset", {withSign(whole.amount * (1 - best.share))});
  }
  parts.clear();
  std::set<std::string> said = {sayValue(best.breakdown.splitter(), best.split.largest[0])};
  for (const Finding& other : findings) {
    const std::string value = sayValue(other.breakdown.splitter(), other.split.largest[0]);
    if (other.named == 1 && !other.breakdown.splitter().isBareKey() && parts.size() < kOtherViews &&
        said.insert(value).second) {
      parts.push_back(words_.say("alsoPart", {other.breakdown.splitter().label, value, asPercentage(other.share)}));
    }
  }
  if (!parts.empty()) {
    add("also", {text::joinWords(parts, ", ")});
  }
}

std::string contributionChart(const std::string& dimension, const ChangeWords& words) {
  const auto number = [&](const char* field) {
    return llm::Json{{"field", field}, {"type", "quantitative"}, {"title", words.say(field)}};
  };
  const llm::Json value = {{"field", "value"}, {"type", "nominal"}, {"title", dimension}};
  llm::Json encoding = {
      {"y", value},
      {"x", number("contribution")},
      {"tooltip", llm::Json::array({value, number("before"), number("after"), number("contribution")})}};
  encoding["y"]["sort"] = nullptr;
  return llm::dump(
      {{"$schema", "https://vega.github.io/schema/vega-lite/v5.json"}, {"mark", "bar"}, {"encoding", encoding}});
}

}  // namespace coa::ask
