#include "metric/entries.h"

#include "base/error.h"
#include "metric/functions.h"
#include "metric/grains.h"
#include "schema/quoting.h"
#include "sqltext/shorthand.h"

namespace coa::metric {

MetricEntry readMetricEntry(const std::string& text, Library& library) {
  if (const Metric* whole = library.find(text)) {
    return {whole, schema::quoteIdentifier(whole->definition.name), ""};
  }
  const sqltext::Suffixed split = sqltext::splitSuffixes(text);
  const std::string expression = split.expression + (split.grain.empty() ? "" : ":" + split.grain);
  const Metric* named = library.find(expression);
  return {named, named != nullptr ? schema::quoteIdentifier(named->definition.name) : expression, split.alias};
}

sqltext::Aliased parseDimension(const std::string& text) {
  using sqltext::NodeKind;
  sqltext::Aliased parsed = sqltext::parseAliased(text, "dimension");
  sqltext::Node& node = parsed.expression;
  const sqltext::Node time{.kind = NodeKind::Name, .name = {std::string(kMetricTime)}};
  const std::string prefix = std::string(kMetricTime) + "__";
  if (isMetricTime(node)) {
    node = {NodeKind::Grain, "day", {time}};
  } else if (node.kind == NodeKind::Name && node.name.size() == 1 && node.name[0].starts_with(prefix)) {
    parsed.alias = parsed.alias.value_or(node.name[0]);
    node = {NodeKind::Grain, node.name[0].substr(prefix.size()), {time}};
  }
  return parsed;
}

DimensionEntry readDimensionEntry(const std::string& text) {
  using sqltext::NodeKind;
  const sqltext::Aliased parsed = parseDimension(text);
  const sqltext::Node& node = parsed.expression;
  const bool hasGrain = node.kind == NodeKind::Grain;
  const std::string grain(hasGrain ? nameOf(grainNamed(node.text)) : "");
  if (const sqltext::Node& operand = hasGrain ? node.arguments[0] : node; operand.kind == NodeKind::Name) {
    return {sqltext::spell(operand), grain};
  }
  const sqltext::Suffixed split = sqltext::splitSuffixes(text);
  if (parsed.alias && split.alias.empty()) {
    throw base::Error(sqlstate::kSyntaxError, "the alias \"" + *parsed.alias + "\" needs AS before it");
  }
  if (hasGrain && !split.grain.empty()) {
    return {split.expression, grain};
  }
  // As in 7 + day:month, a grain at the end may belong to the last operand alone.
  return {"(" + split.expression + (split.grain.empty() ? "" : ":" + split.grain) + ")", ""};
}

}  // namespace coa::metric
