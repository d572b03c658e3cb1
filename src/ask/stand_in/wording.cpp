#include "ask/stand_in/wording.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>

namespace coa::ask {
namespace {

// In the order of Evidence. Each step away from the steward's own name for a metric leaves more room for a misreading.
constexpr std::array kConfidence = {1.0, 0.95, 0.9, 0.85};
constexpr std::array kRationales = {&Sentences::byName, &Sentences::bySynonym, &Sentences::byCountedName,
                                    &Sentences::byClass};

std::string inQuotes(const std::string& words) { return '"' + words + '"'; }

template <class Items, class Word>
std::string joined(const Items& items, std::string_view separator, Word word) {
  std::string out;
  for (const auto& item : items) {
    out.append(out.empty() ? "" : separator).append(word(item));
  }
  return out;
}

std::string metricsOf(const Reading& reading) {
  return joined(distinctMentions(reading), reading.language->sentences.andSeparator,
                [](const Mention* mention) { return mention->metric().name; });
}

// The words that matched; for a class, the metric's first name or synonym in the question's script.
std::string labelOf(const Mention& mention, const Language& language) {
  std::string label = mention.choices[0]->phrase;
  if (label.empty()) {
    const metric::Definition& metric = mention.metric();
    const auto inScript = [&](const std::string& name) { return text::usesScript(name, language.script); };
    const auto synonym = std::ranges::find_if(metric.synonyms, inScript);
    label = inScript(metric.name) || synonym == metric.synonyms.end() ? metric.name : *synonym;
  }
  std::ranges::replace(label, '_', ' ');
  return label;
}

// The long fraction of a quotient is cut to four significant places. The rows keep every digit.
std::string sayValue(const Sentences& sentences, const std::string& label, std::string value) {
  constexpr std::size_t kPlaces = 4;
  const std::size_t point = value.find('.');
  const bool plainNumber = value.find_first_not_of("-.0123456789") == std::string::npos && point == value.rfind('.');
  if (!plainNumber || point == std::string::npos || value.size() - point - 1 <= kPlaces) {
    return say(sentences.value, {label, value});
  }
  value.erase(value.find_last_not_of('0') + 1);
  const std::size_t firstDigit = value.find_first_of("123456789");
  const std::size_t places =
      kPlaces + (firstDigit != std::string::npos && firstDigit > point ? firstDigit - point - 1 : 0);
  constexpr std::size_t kDigitsOfDouble = 15;
  if (value.size() - point - 1 <= places || point + kPlaces > kDigitsOfDouble || places > kDigitsOfDouble) {
    return say(sentences.value, {label, value.ends_with('.') ? value.substr(0, point) : value});
  }
  double number = 0;
  std::from_chars(value.data(), value.data() + value.size(), number);
  std::array<char, 4 * kDigitsOfDouble> digits{};
  const auto written =
      std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed, static_cast<int>(places));
  return say(sentences.roundedValue, {label, std::string_view(digits.begin(), written.ptr)});
}

std::string sayUnknown(const Reading& reading, const Lexicon& lexicon) {
  const Sentences& sentences = reading.language->sentences;
  const std::string why = reading.leftovers.empty()
                              ? say(sentences.noMetricNamed)
                              : say(sentences.unknownWords, {joined(reading.leftovers, ", ", inQuotes)});
  if (lexicon.metricCount() == 0) {
    return why + " " + say(sentences.noMetricsYet);
  }
  const std::vector<std::string> nearest = lexicon.nearestMetrics(reading.likelyName);
  return why + " " + say(sentences.nearest, {joined(nearest, ", ", std::identity())});
}

// Empty when there is no reason to decline.
std::string whyNot(const Reading& reading, const Lexicon& lexicon) {
  const Sentences& sentences = reading.language->sentences;
  if (reading.empty && reading.leftovers.empty()) {
    return say(sentences.empty);
  }
  if (reading.mentions.empty()) {
    return sayUnknown(reading, lexicon);
  }
  if (!reading.leftovers.empty()) {
    return say(sentences.leftoverWords, {joined(reading.leftovers, ", ", inQuotes), metricsOf(reading)});
  }
  if (reading.unconnected) {
    const auto words = [](const Mention& mention) { return inQuotes(mention.words); };
    return say(sentences.unconnected, {joined(reading.mentions, sentences.andSeparator, words)});
  }
  for (const Mention& mention : reading.mentions) {
    if (!mention.misfit.empty()) {
      return say(sentences.misfit, {inQuotes(mention.misfit), mention.metric().name, mention.metric().expression});
    }
  }
  return {};
}

void clarify(const Mention& mention, const Sentences& sentences, Answer& answer) {
  const std::string choices = joined(mention.choices, sentences.orSeparator, [](const MetricSense* choice) {
    const metric::Definition& metric = *choice->metric;
    return inQuotes(metric.name) + " (" + metric.description.value_or(metric.expression) + ")";
  });
  answer.status = Status::Clarify;
  answer.sentence = say(sentences.choose, {inQuotes(mention.words), choices});
  answer.reading = say(sentences.ambiguouslyRead, {inQuotes(mention.words), choices});
  answer.confidence = 1.0 / static_cast<double>(mention.choices.size());
  answer.rationale = say(sentences.equallyLikely, {std::to_string(mention.choices.size())});
}

void accept(const Reading& reading, Answer& answer) {
  const Sentences& sentences = reading.language->sentences;
  const std::vector<const Mention*> mentions = distinctMentions(reading);
  answer.status = Status::Answered;
  answer.reading = say(sentences.reading, {joined(mentions, sentences.andSeparator, [&](const Mention* mention) {
                         const metric::Definition& metric = mention->metric();
                         return metric.filter
                                    ? say(sentences.filtered, {metric.name, metric.expression, *metric.filter})
                                    : say(sentences.definition, {metric.name, metric.expression});
                       })});
  if (char& initial = answer.reading[0]; initial >= 'a' && initial <= 'z') {
    initial = static_cast<char>(initial - 'a' + 'A');
  }
  answer.confidence = 1;
  for (const Mention* mention : mentions) {
    const auto evidence = static_cast<std::size_t>(mention->choices[0]->evidence);
    answer.confidence = std::min(answer.confidence, kConfidence.at(evidence));
    answer.rationale +=
        say(sentences.*kRationales.at(evidence), {inQuotes(mention->words), mention->metric().name}) + " ";
  }
  answer.rationale += say(sentences.allWordsUsed);
}

}  // namespace

std::vector<const Mention*> distinctMentions(const Reading& reading) {
  std::vector<const Mention*> mentions;
  std::set<const metric::Definition*> seen;
  for (const Mention& mention : reading.mentions) {
    if (seen.insert(&mention.metric()).second) {
      mentions.push_back(&mention);
    }
  }
  return mentions;
}

void judge(const Reading& reading, const Lexicon& lexicon, Answer& answer) {
  const Sentences& sentences = reading.language->sentences;
  answer.sentence = whyNot(reading, lexicon);
  if (!answer.sentence.empty()) {
    answer.status = Status::NoAnswer;
    answer.reading =
        reading.mentions.empty() ? say(sentences.nothingRead) : say(sentences.partlyRead, {metricsOf(reading)});
    answer.rationale = say(sentences.declined);
    return;
  }
  answer.tier = 1;
  const auto ambiguous =
      std::ranges::find_if(reading.mentions, [](const Mention& mention) { return mention.choices.size() > 1; });
  if (ambiguous != reading.mentions.end()) {
    clarify(*ambiguous, sentences, answer);
  } else {
    accept(reading, answer);
  }
}

std::vector<std::string> labelsOf(const Reading& reading) {
  std::vector<std::string> labels;
  for (const Mention* mention : distinctMentions(reading)) {
    labels.push_back(labelOf(*mention, *reading.language));
  }
  return labels;
}

std::string sayCell(const Sentences& sentences, const std::string& label, const std::optional<std::string>& value) {
  return value ? sayValue(sentences, label, *value) : say(sentences.noValue, {label});
}

}  // namespace coa::ask
