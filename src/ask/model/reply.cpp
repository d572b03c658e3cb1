#include "ask/model/reply.h"

#include <algorithm>

#include "ask/limits.h"
#include "ask/prose.h"
#include "base/cancellation.h"
#include "llm/json.h"
#include "text/ascii.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::ask {
namespace {

constexpr std::size_t kMostChoices = 5;

using text::withoutSurrounding;

bool startsWithWord(std::string_view line, std::string_view upperCase) {
  return text::toUpper(line.substr(0, upperCase.size())) == upperCase &&
         (line.size() == upperCase.size() || !text::isAsciiLetterOrDigit(line[upperCase.size()]));
}

// What follows "LABEL:", with or without the marks of Markdown.
std::optional<std::string_view> afterLabel(std::string_view line, std::string_view label) {
  line = withoutSurrounding(line, " \t\r*#");
  if (!startsWithWord(line, label) || !withoutSurrounding(line.substr(label.size()), "*").starts_with(':')) {
    return std::nullopt;
  }
  return withoutSurrounding(line.substr(line.find(':') + 1), " \t*");
}

bool startsQuery(std::string_view line) {
  const std::initializer_list<std::string_view> keywords = {"SELECT", "WITH", "PREFIX", "ASK"};
  // In prose they have only a first capital.
  return line.size() > 1 && text::isAsciiUpper(line[0]) == text::isAsciiUpper(line[1]) &&
         std::ranges::any_of(keywords, [&](std::string_view keyword) { return startsWithWord(line, keyword); });
}

std::string_view lastFence(std::string_view text) {
  constexpr std::string_view kFence = "```";
  std::string_view block;
  for (std::size_t open = text.find(kFence); open != std::string_view::npos; open = text.find(kFence)) {
    base::checkpoint();
    text.remove_prefix(open + kFence.size());
    const std::size_t close = std::min(text.find(kFence), text.size());
    std::string_view body = text.substr(0, close);
    text.remove_prefix(std::min(close + kFence.size(), text.size()));
    if (!startsQuery(body)) {
      body.remove_prefix(std::min(body.find_first_of(" \t\r\n"), body.size()));  // The name of its language.
    }
    block = text::isBlank(body) ? block : withoutSurrounding(body);
  }
  return block;
}

std::string queryInJson(std::string_view text) {
  const std::optional<llm::Json> object = llm::parseUntrusted(text);
  for (const char* name : {"query", "sql", "sparql"}) {
    if (object && object->contains(name) && object->at(name).is_string()) {
      return object->at(name);
    }
  }
  return "";
}

std::vector<std::string> splitChoices(std::string_view list) {
  std::vector<std::string> choices;
  while (!list.empty() && choices.size() < kMostChoices) {
    const std::size_t bar = std::min(list.find('|'), list.size());
    if (std::string choice = clipped(list.substr(0, bar), limits::kPromptNoteCharacters); !choice.empty()) {
      choices.push_back(std::move(choice));
    }
    list.remove_prefix(std::min(bar + 1, list.size()));
  }
  return choices.size() > 1 ? choices : std::vector<std::string>{};
}

}  // namespace

Reply parseReply(std::string_view text) {
  constexpr std::string_view kEndOfThought = "</think>";
  if (const std::size_t end = text.rfind(kEndOfThought); end != std::string_view::npos) {
    text.remove_prefix(end + kEndOfThought.size());
  }
  Reply reply;
  std::string_view query = lastFence(text);
  std::string_view unfenced;
  for (std::string_view rest = text; !rest.empty();) {
    base::checkpoint();
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (const auto reading = afterLabel(line, "READING")) {
      reply.reading = clipped(*reading, limits::kPromptNoteCharacters);
    } else if (const auto unknown = afterLabel(line, "UNKNOWN")) {
      reply.unknown = clipped(*unknown, limits::kPromptNoteCharacters);
    } else if (const auto choices = afterLabel(line, "AMBIGUOUS")) {
      reply.choices = splitChoices(*choices);
    } else if (unfenced.empty() && startsQuery(withoutSurrounding(line))) {
      unfenced = rest.substr(0, std::min(rest.find("```"), rest.find(";\n")));
    }
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  reply.query = queryInJson(query.empty() ? text : query);
  if (reply.query.empty()) {
    reply.query = query.empty() ? unfenced : query;
  }
  reply.query = text::trimmed(reply.query, " \t\r\n;");
  return reply;
}

}  // namespace coa::ask
