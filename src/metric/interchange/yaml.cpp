#include "metric/interchange/yaml.h"

#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "base/cancellation.h"
#include "base/error.h"
#include "metric/interchange/limits.h"
#include "text/ascii.h"
#include "text/unicode.h"

namespace coa::metric::interchange {
namespace {

using Kind = YamlValue::Kind;

base::Error invalidYaml(const std::string& fault, int line) {
  return base::Error(sqlstate::kSyntaxError, "invalid YAML at line " + std::to_string(line) + ": " + fault);
}

base::Error documentTooLarge() {
  return base::Error(sqlstate::kProgramLimitExceeded, "the document is too large")
      .withDetail("With its aliases written out, it may have " + std::to_string(limits::kMetricDocumentBytes) +
                  " bytes and " + std::to_string(limits::kMetricDocumentValues) + " values.");
}

void checkDepth(std::size_t depth) {
  if (depth > limits::kMetricDocumentNesting) {
    throw base::Error(sqlstate::kStatementTooComplex, "the document is nested too deeply")
        .withDetail("The limit is " + std::to_string(limits::kMetricDocumentNesting) + " levels.");
  }
}

class Budget {
 public:
  void spend(const YamlValue& value, std::size_t depth) {
    base::checkpoint();
    bytes_ += value.key.size() + value.text.size();
    if (++values_ > limits::kMetricDocumentValues || bytes_ > limits::kMetricDocumentBytes) {
      throw documentTooLarge();
    }
    checkDepth(depth);
  }

  void spendOnChildren(const YamlValue& value, std::size_t depth) {
    for (const YamlValue& child : value.children) {
      spend(child, depth + 1);
      spendOnChildren(child, depth + 1);
    }
  }

 private:
  std::size_t bytes_ = 0;
  std::size_t values_ = 0;
};

// Builds the tree from the parser's events, which lets it stop at a limit before the memory is spent.
class TreeBuilder : public YAML::EventHandler {
 public:
  std::vector<YamlValue> takeDocuments() { return std::move(documents_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma the parser reports empty documents without end.
    if (mark.pos == documentStart_) {
      throw invalidYaml("unexpected character", mark.line + 1);
    }
    documentStart_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({.line = mark.line + 1}, anchor); }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (value.find('\0') != std::string::npos || !isUtf8(value)) {
      throw invalidYaml("an escape that gives no valid character", mark.line + 1);
    }
    add({.kind = Kind::Scalar, .quoted = tag != "?", .line = mark.line + 1, .text = value}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      throw invalidYaml("an alias inside its own anchor", mark.line + 1);
    }
    forTree_.spendOnChildren(found->second, open_.size());
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    begin(Kind::List, mark, anchor);
  }
  void OnSequenceEnd() override { end(); }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    begin(Kind::Mapping, mark, anchor);
  }
  void OnMapEnd() override { end(); }

 private:
  struct Open {
    YamlValue value;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<YamlValue> key;
    std::set<std::string> keys;
    std::vector<YamlValue> merged;
  };

  static bool isUtf8(const std::string& value) {
    using Json = nlohmann::json;
    return text::isAscii(value) || Json(value).dump(-1, ' ', false, Json::error_handler_t::ignore) ==
                                       Json(value).dump(-1, ' ', false, Json::error_handler_t::replace);
  }

  void begin(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    checkDepth(open_.size());
    open_.push_back({.value = {.kind = kind, .line = mark.line + 1}, .anchor = anchor});
  }

  void end() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    for (YamlValue& member : closed.merged) {
      if (closed.keys.insert(member.key).second) {
        closed.value.children.push_back(std::move(member));
      }
    }
    add(std::move(closed.value), closed.anchor);
  }

  void add(YamlValue value, YAML::anchor_t anchor) {
    forTree_.spend(value, open_.size());
    if (anchor != YAML::NullAnchor) {
      forAnchors_.spend(value, 0);
      forAnchors_.spendOnChildren(value, 0);
      anchors_[anchor] = value;
    }
    if (open_.empty()) {
      if (value.kind != Kind::Null) {
        documents_.push_back(std::move(value));
      }
    } else if (Open& parent = open_.back(); parent.value.kind == Kind::List) {
      parent.value.children.push_back(std::move(value));
    } else if (parent.key) {
      addMember(parent, *std::exchange(parent.key, std::nullopt), std::move(value));
    } else if (value.kind == Kind::Scalar) {
      parent.key = std::move(value);
    } else {
      throw invalidYaml("a key must be text", value.line).withHint("Put quotes around a value that starts with {{.");
    }
  }

  void addMember(Open& parent, const YamlValue& key, YamlValue value) {
    if (key.text == "<<" && !key.quoted) {
      merge(parent, std::move(value));
      return;
    }
    if (!parent.keys.insert(key.text).second) {
      if (open_.size() > 1) {
        throw invalidYaml("key \"" + key.text + "\" appears twice", key.line);
      }
      documents_.push_back(std::exchange(parent.value, {.kind = Kind::Mapping, .line = key.line}));
      parent.keys = {key.text};
    }
    value.key = key.text;
    value.line = key.line;
    parent.value.children.push_back(std::move(value));
  }

  static void merge(Open& parent, YamlValue value) {
    if (value.kind != Kind::Mapping && value.kind != Kind::List) {
      throw invalidYaml("only mappings can be merged", value.line);
    }
    for (YamlValue& child : value.children) {
      if (value.kind == Kind::List) {
        merge(parent, std::move(child));
      } else {
        parent.merged.push_back(std::move(child));
      }
    }
  }

  std::vector<YamlValue> documents_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, YamlValue> anchors_;
  Budget forTree_;
  Budget forAnchors_;  // Their copies, which multiply where anchors nest.
  int documentStart_ = -1;
};

// Concatenated files may each start with a byte order mark. The parser keeps the CR of a CRLF in some scalars.
std::string withPlainLines(std::string_view stream) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  std::string plain;
  plain.reserve(stream.size());
  for (std::size_t i = 0; i < stream.size(); ++i) {
    if ((plain.empty() || plain.back() == '\n') && stream.substr(i).starts_with(kMark)) {
      i += kMark.size() - 1;
    } else if (!stream.substr(i).starts_with("\r\n")) {
      plain += stream[i] == '\r' ? '\n' : stream[i];
    }
  }
  return plain;
}

// What pasting from an editor or a web page brings along, and the parser's messages do not name.
std::string likelyCause(const std::string& stream) {
  const auto has = [&](const char* part) { return stream.find(part) != std::string::npos; };
  if (stream.starts_with("```") || has("\n```")) {
    return "Remove the lines with ``` around the document.";
  }
  if (has("\xC2\xA0")) {
    return "The document has no-break spaces, which YAML does not take for spaces.";
  }
  return has("\n\t") || has(" \t") ? "Indent with spaces: YAML allows no tabs there." : "";
}

// Whether every YAML version reads this as text when it has no quotes.
bool isPlainWord(const std::string& word) {
  static const std::set<std::string> kTyped = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
  return !word.empty() && text::isAsciiLetter(word[0]) && !kTyped.contains(text::toLower(word)) &&
         std::ranges::all_of(word, [](char c) { return c >= ' ' && c <= '~'; });
}

void emit(YAML::Emitter& out, const nlohmann::ordered_json& value) {
  base::checkpoint();
  if (value.is_object()) {
    out << YAML::BeginMap;
    for (const auto& member : value.items()) {
      emit(out << YAML::Key, member.key());
      emit(out << YAML::Value, member.value());
    }
    out << YAML::EndMap;
  } else if (value.is_array()) {
    const bool flat = std::ranges::none_of(value, &nlohmann::ordered_json::is_structured);
    out << (flat ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
    for (const auto& item : value) {
      emit(out, item);
    }
    out << YAML::EndSeq;
  } else if (value.is_string()) {
    const auto& word = value.get_ref<const std::string&>();
    out << (isPlainWord(word) ? YAML::Auto : YAML::DoubleQuoted) << word;
  } else if (value.is_null()) {
    out << YAML::Null;
  } else {
    out << value.dump();
  }
}

}  // namespace

std::vector<YamlValue> readYaml(std::string_view stream) {
  // The parser queues the tokens of a whole bracketed line before its first event, so those are counted beforehand.
  const auto opensValue = [](char c) { return c == '[' || c == '{' || c == ','; };
  if (stream.size() > limits::kMetricDocumentBytes ||
      std::cmp_greater(std::ranges::count_if(stream, opensValue), limits::kMetricDocumentValues)) {
    throw documentTooLarge();
  }
  std::istringstream input(withPlainLines(stream));
  TreeBuilder builder;
  try {
    YAML::Parser parser(input);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    std::string fault = error.msg;
    std::erase_if(fault, [](char c) { return c < ' ' || c > '~'; });  // It may quote half a character.
    throw invalidYaml(fault, error.mark.line + 1).withHint(likelyCause(input.str()));
  }
  return builder.takeDocuments();
}

nlohmann::ordered_json toJson(const YamlValue& value) {
  using Json = nlohmann::ordered_json;
  if (value.kind == Kind::Scalar) {
    const Json typed = value.quoted ? Json() : Json::parse(value.text, nullptr, false);
    return (typed.is_number() || typed.is_boolean()) && typed.dump() == value.text ? typed : Json(value.text);
  }
  Json json = value.kind == Kind::Null ? Json() : (value.kind == Kind::List ? Json::array() : Json::object());
  for (const YamlValue& child : value.children) {
    if (value.kind == Kind::List) {
      json.push_back(toJson(child));
    } else {
      // Keys are unique already, and inserting by key would search them all.
      json.get_ref<Json::object_t&>().emplace_back(child.key, toJson(child));
    }
  }
  return json;
}

std::string writeYaml(const nlohmann::ordered_json& document) {
  YAML::Emitter out;
  emit(out, document);
  return std::string(out.c_str()) + "\n";
}

}  // namespace coa::metric::interchange
