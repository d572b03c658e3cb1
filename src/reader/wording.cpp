#include "reader/wording.h"

#include <algorithm>

#include "reader/meaning/comparison.h"
#include "reader/sql/expressions.h"
#include "text/names.h"
#include "text/words.h"

namespace coa::reader {
namespace {

std::string keyOfFormula(const Term& term) {
  return term.operation == kElapsed ? std::string(unitName(term.id)) : std::string(1, term.operation);
}

}  // namespace

std::string Wording::inLanguage(const std::string& label, const std::vector<std::string>& synonyms) const {
  const auto fits = [&](const std::string& name) {
    return synonyms.empty() || text::usesScript(name, language_.script.c_str());
  };
  const auto synonym = std::ranges::find_if(synonyms, fits);
  std::string name = fits(label) || synonym == synonyms.end() ? label : *synonym;
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string Wording::ofTable(int table) const {
  return inLanguage(model_.tables[table].label, model_.tables[table].said.synonyms);
}

// A table, with the links that lead to it where they have roles or pass other tables.
std::string Wording::ofPlace(int root, const Path& path, const Path& home) const {
  const Path way = between(home, path);
  std::vector<std::string> passed;
  for (std::size_t i = 0; i < way.size(); ++i) {
    const Link& link = linkOf(model_, way[i]);
    if (!link.role.empty()) {
      const std::string& column = model_.columns[link.from[0]].name;
      passed.push_back(link.child == link.parent && goesDown(way[i]) ? say(language_, "inverse", {column}) : column);
    }
    if (i + 1 < way.size()) {
      passed.push_back(ofTable(goesDown(way[i]) ? link.child : link.parent));
    }
  }
  const std::string table = ofTable(tableAt(model_, root, path));
  return passed.empty() ? table : say(language_, "through", {table, text::joinWords(passed, ", ")});
}

std::string Wording::withAggregates(const Term& term, std::string text) const {
  if (term.grain != Grain::None) {
    text = say(language_, grainName(term.grain), {text});
  }
  if (term.aggregate != Aggregate::None) {
    text = say(language_, term.distinct ? "countDistinct" : aggregateName(term.aggregate), {text});
  }
  if (term.overGroups == Aggregate::None) {
    return text;
  }
  return say(language_, term.overGroups == Aggregate::Sum ? "whole" : aggregateName(term.overGroups), {text});
}

std::string Wording::labelOf(const Term& term) const {
  const Condition* test = term.filter.empty() ? nullptr : &term.filter.back();
  const bool isNamed = test != nullptr && test->op == Op::Equal && !test->negated && test->values.size() == 1;
  return plainLabelOf(term) + (isNamed ? " (" + ofConstant(test->subject, test->values[0]) + ")" : "");
}

std::string Wording::plainLabelOf(const Term& term) const {
  switch (term.kind) {
    case TermKind::Metric: {
      const metric::Definition& definition = model_.metrics[term.id].definition;
      return withAggregates(term, inLanguage(definition.name, definition.synonyms));
    }
    case TermKind::Column:
      return withAggregates(term, inLanguage(model_.columns[term.id].label, model_.columns[term.id].said.synonyms));
    case TermKind::Formula:
      return withAggregates(term,
                            say(language_, keyOfFormula(term), {labelOf(term.operands[0]), labelOf(term.operands[1])}));
    default:
      return withAggregates(term, ofTable(term.id));
  }
}

std::string Wording::ofTerm(int root, const Term& term, const Path& home) const {
  std::string text;
  if (term.kind == TermKind::Metric) {
    const metric::Definition& definition = model_.metrics[term.id].definition;
    const std::string formula =
        definition.expression + (definition.filter ? " FILTER (WHERE " + *definition.filter + ")" : "");
    text = say(language_, "metric", {definition.name, formula});
  } else if (term.kind == TermKind::Column) {
    const Column& column = model_.columns[term.id];
    text = say(language_, "column", {inLanguage(column.label, column.said.synonyms), ofPlace(root, term.path, home)});
  } else if (term.kind == TermKind::Formula) {
    text = say(language_, keyOfFormula(term),
               {ofTerm(root, term.operands[0], home), ofTerm(root, term.operands[1], home)});
  } else {
    text = ofPlace(root, term.path, home);
  }
  text = withAggregates(term, std::move(text));
  const std::string filter = ofConditions(root, term.filter, term.path);
  return filter.empty() ? text : "(" + say(language_, "where", {text, filter}) + ")";
}

std::string Wording::ofTerms(int root, const std::vector<Term>& terms, const Path& home) const {
  std::vector<std::string> parts;
  std::ranges::transform(terms, std::back_inserter(parts), [&](const Term& term) { return ofTerm(root, term, home); });
  return text::joinWords(parts, ", ");
}

std::string Wording::ofConstant(const Term& subject, const Constant& constant) const {
  if (constant.kind == ConstantKind::Period) {
    return constant.high == constant.low + 1
               ? dayText(constant.low)
               : say(language_, "period", {dayText(constant.low), dayText(constant.high - 1)});
  }
  std::string text = constant.kind == ConstantKind::Number ? constant.text : '"' + constant.text + '"';
  if (subject.kind == TermKind::Column) {
    const auto& meanings = model_.columns[subject.id].said.meanings;
    if (const auto found = meanings.find(constant.text); found != meanings.end() && !found->second.empty()) {
      text += " (" + inLanguage(found->second[0], found->second) + ")";
    }
  }
  return text;
}

std::string Wording::ofTest(int root, const Condition& test, const Path& home) const {
  constexpr std::string_view kKeys[] = {
      "=", "<", "<=", ">", ">=", "between", "contains", "startsWith", "endsWith", "known"};
  const std::string_view key = kKeys[static_cast<int>(test.op)];
  if (test.subject.operation == kCompared) {
    return say(language_, key,
               {ofTerm(root, test.subject.operands[0], home), ofTerm(root, test.subject.operands[1], home)});
  }
  if (test.op != Op::Equal && !test.values.empty() && test.values[0].kind == ConstantKind::Period) {
    const bool isFromStart = test.op == Op::Less || test.op == Op::AtLeast;
    return say(language_, key,
               {ofTerm(root, test.subject, home), dayText(isFromStart ? test.values[0].low : test.values[0].high - 1)});
  }
  std::vector<std::string> values;
  std::ranges::transform(test.values, std::back_inserter(values),
                         [&](const Constant& value) { return ofConstant(test.subject, value); });
  const std::string other = test.query && !test.within.empty() ? say(language_, "own", {ofQuery(*test.query)})
                            : test.query                       ? "[" + ofQuery(*test.query) + "]"
                            : test.op == Op::Between           ? say(language_, "period", {values[0], values[1]})
                                                     : text::joinWords(values, " " + say(language_, "or") + " ");
  return say(language_, key, {ofTerm(root, test.subject, home), other});
}

std::string Wording::ofCondition(int root, const Condition& condition, const Path& home) const {
  std::string text;
  switch (condition.kind) {
    case ConditionKind::Present:
      text = say(language_, "present", {ofPlace(root, condition.subject.path, home)});
      break;
    case ConditionKind::Test:
      text = ofTest(root, condition, home);
      break;
    case ConditionKind::InClass: {
      const ontology::Class& term = model_.classes[condition.subject.id].term;
      text = say(language_, "inClass", {ofPlace(root, condition.subject.path, home), term.label, term.condition->text});
      break;
    }
    case ConditionKind::Among:
      text = say(language_, "among", {ofTerm(root, *condition.owner, home), ofQuery(*condition.query)});
      break;
    default:
      text = ofConditions(root, condition.parts, home, condition.kind == ConditionKind::Any ? "or" : "and");
      text = condition.negated ? text : "(" + text + ")";
  }
  const bool isAboutOthers =
      condition.kind == ConditionKind::Scope && condition.parts.back().kind != ConditionKind::Present;
  return condition.negated ? say(language_, isAboutOthers ? "never" : "not", {text}) : text;
}

std::string Wording::ofConditions(int root, const Conditions& conditions, const Path& home,
                                  std::string_view separator) const {
  std::vector<std::string> parts;
  for (const Condition& condition : conditions) {
    const Path way = between(home, condition.subject.path);
    const auto implies = [&](const Condition& other) {
      return other.kind == ConditionKind::Test && separator == "and" &&
             between(home, other.subject.path).starts_with(way);
    };
    if (condition.kind != ConditionKind::Present || (!way.empty() && std::ranges::none_of(conditions, implies))) {
      parts.push_back(ofCondition(root, condition, home));
    }
  }
  return text::joinWords(parts, " " + say(language_, separator) + " ");
}

std::string Wording::ofQuery(const Query& query) const {
  const auto aggregate = std::ranges::find_if(query.outputs, &Term::isAggregated);
  const Path home = (aggregate == query.outputs.end() ? query.outputs[0] : *aggregate).path;
  std::vector<Term> shown = query.outputs;
  std::erase_if(shown,
                [&](const Term& term) { return aggregate != query.outputs.end() && hasTerm(query.groups, term); });
  Conditions conditions = query.conditions;
  std::erase_if(conditions, [&](const Condition& condition) {
    bool isShown = false;
    for (const std::vector<Term>* terms : {&query.outputs, &query.groups}) {
      isShown |= std::ranges::any_of(*terms, [&](const Term& term) { return term.path == condition.subject.path; });
    }
    return condition.kind == ConditionKind::Present && isShown;
  });
  std::string text = ofTerms(query.root, shown, home);
  const auto add = [&](std::string_view key, const std::string& more) {
    text = more.empty() ? text : say(language_, key, {text, more});
  };
  text = query.distinct ? say(language_, "distinct", {text}) : text;
  add("where", ofConditions(query.root, conditions, home));
  const bool isOneFigure = !query.outputs.empty() && query.outputs[0].overGroups != Aggregate::None;
  add(isOneFigure ? "overGroups" : "groups", ofTerms(query.root, query.groups, home));
  add("having", ofConditions(query.root, query.having, home));
  for (const SortKey& key : query.order) {
    const bool isSaid = key.term.isAggregated() && hasTerm(query.outputs, key.term);
    add(key.descending ? "descending" : "ascending", isSaid ? labelOf(key.term) : ofTerm(query.root, key.term, home));
  }
  add(query.nth > 0    ? "nth"
      : query.withTies ? "firstWithTies"
                       : "first",
      query.limit == 0 ? "" : std::to_string(std::max(query.nth, query.limit)));
  add("rounded", query.decimals ? std::to_string(*query.decimals) : "");
  add("partition", ofTerms(query.root, query.partition, home));
  return query.asksWhether ? say(language_, "whether", {text}) : text;
}

}  // namespace coa::reader
