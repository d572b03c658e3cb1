#include "metric/interchange/osi_parts.h"

#include <algorithm>
#include <array>

#include "metric/interchange/tokens.h"
#include "text/names.h"
#include "text/unicode.h"

namespace coa::metric::interchange {
namespace {

// Nearest first. The others, such as MDX, MAQL and TABLEAU, are not SQL.
constexpr std::array<std::string_view, 10> kSqlDialects = {"POSTGRESQL", "POSTGRES",   "ANSI_SQL", "REDSHIFT", "TRINO",
                                                           "SNOWFLAKE",  "DATABRICKS", "DUCKDB",   "BIGQUERY", "MYSQL"};
constexpr std::ptrdiff_t kNativeDialects = 3;

// What would run here, and give another number than in its own engine. Empty when there is none.
std::string falseFriendIn(const std::string& sql, const std::string& dialect) {
  if (dialect != "DATABRICKS" && dialect != "BIGQUERY" && dialect != "MYSQL") {
    return "";
  }
  const Tokens tokens(sql);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].is("^") || (tokens[at].is("log") && tokens[at + 1].is("("))) {
      return tokens[at].value;
    }
  }
  return "";
}

// An extension's data is JSON in a string. As JSON is YAML, it is read within the same limits.
Json dataOf(const Element& data) {
  if (data.isMapping()) {
    return toJson(data.value());
  }
  const std::string text = data.optionalText().value_or("");
  if (!text.starts_with('{') || !Json::accept(text)) {
    return Json::object();
  }
  return toJson(readYaml(text).at(0));
}

}  // namespace

std::optional<std::string> textIn(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? std::optional(found->get<std::string>()) : std::nullopt;
}

OsiParts::OsiParts(const Element& element) {
  words.place = element.place();
  words.description = element["description"].optionalText();
  words.label = element["label"].optionalText();
  for (const std::string& synonym : element["synonyms"].texts()) {
    words.addSynonym(synonym);
  }
  readContext(element["ai_context"]);
  if (element["expression"]) {
    readDialects(element["expression"]);
  }
  for (const Element& extension : element["custom_extensions"].items()) {
    readExtension(extension);
  }
  foreignSql = foreignSql || own.contains("left_out");
  if (const std::optional<std::string> type = element["datatype"].optionalText()) {
    kept["datatype"] = *type;
  }
}

void OsiParts::readContext(const Element& context) {
  if (!context.isMapping()) {
    if (const std::optional<std::string> instructions = context.optionalText()) {
      kept["ai_context"]["instructions"] = *instructions;
    }
    return;
  }
  for (const std::string& synonym : context["synonyms"].texts()) {
    words.addSynonym(synonym);
  }
  Json rest = toJson(context.value());
  for (const char* typed : {"synonyms", "instructions", "examples"}) {
    rest.erase(typed);
  }
  if (const std::optional<std::string> instructions = context["instructions"].optionalText()) {
    rest["instructions"] = *instructions;
  }
  if (context["examples"]) {
    rest["examples"] = context["examples"].texts();
  }
  if (!rest.empty()) {
    kept["ai_context"] = std::move(rest);
  }
}

void OsiParts::readDialects(const Element& element) {
  if (!element.isMapping()) {
    expression = element.text();
    return;
  }
  const std::vector<Element> entries = element["dialects"].items();
  if (entries.empty()) {
    throw element["dialects"].fault(sqlstate::kInvalidParameterValue, "an expression needs at least one dialect");
  }
  auto best = static_cast<std::ptrdiff_t>(kSqlDialects.size());
  for (const Element& entry : entries) {
    const std::string name = text::toUpper(entry["dialect"].text());
    const std::string written = entry["expression"].text();
    const std::ptrdiff_t rank = std::ranges::find(kSqlDialects, name) - kSqlDialects.begin();
    if (rank < best) {
      best = rank;
      dialect = name;
      expression = written;
    }
    if (name != "ANSI_SQL") {
      kept["dialects"].push_back({{"dialect", name}, {"expression", written}});
    }
  }
  foreignSql = best >= kNativeDialects;
}

void OsiParts::readExtension(const Element& extension) {
  const std::string vendor = extension["vendor_name"].text();
  const Element data = extension["data"];
  if (vendor == kOwnVendor) {
    const Json parsed = dataOf(data);
    if (parsed.size() == 1 && parsed.contains(kOwnKey) && parsed[kOwnKey].is_object()) {
      own = parsed[kOwnKey];
      return;
    }
  } else if (text::toUpper(vendor) == "COA") {
    aws = dataOf(data);
  } else if (vendor == "DATABRICKS") {
    databricks = dataOf(data);
  }
  kept["custom_extensions"].push_back(
      {{"vendor_name", vendor}, {"data", data.isMapping() ? dataOf(data).dump() : data.optionalText().value_or("")}});
}

const std::string& OsiParts::sql() const {
  if (!expression) {
    throw Unsupported{"it has no expression in SQL"};
  }
  if (const std::string word = falseFriendIn(*expression, dialect); !word.empty()) {
    throw Unsupported{word + " means something else in " + dialect + " than in PostgreSQL"};
  }
  return *expression;
}

bool OsiParts::isAsExported() const {
  return expression && textIn(own, "expression") && textIn(own, "exported_as") == expression;
}

void OsiParts::reportKept(const std::string& kind, const Element& element, Report& report) const {
  std::vector<std::string> parts;
  for (const Json& other : kept.value("dialects", Json::array())) {
    if (other["dialect"] != dialect) {
      parts.push_back("the " + other["dialect"].get<std::string>() + " expression");
    }
  }
  for (const Json& extension : kept.value("custom_extensions", Json::array())) {
    const std::string vendor = extension["vendor_name"];
    const bool isRead = text::toUpper(vendor) == "COA" || (vendor == "DATABRICKS" && databricks.contains("filter"));
    parts.push_back((isRead ? "the rest of the " : "the ") + vendor + " extension");
  }
  const Json context = kept.value("ai_context", Json::object());
  for (const auto& member : context.items()) {
    parts.push_back("ai_context." + member.key());
  }
  if (!parts.empty()) {
    report.add(
        {kind, element.label(), kKeptForExport, element.place(), "not applied: " + text::joinWords(parts, ", ")});
  }
}

}  // namespace coa::metric::interchange
