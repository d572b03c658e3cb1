#include "rewrite/unify.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/cancellation.h"
#include "rewrite/matching.h"

namespace coa::rewrite {
namespace {

// Each template kept apart costs columns in every branch of a union. Past this many, IRIs are built early instead.
constexpr std::size_t kMostTemplates = 8;

// Numbers the forms so that those which can give the same term share a number, counting from 0.
std::vector<std::size_t> groupsOf(const std::vector<Form>& forms, Constants& constants) {
  std::vector<const Form*> pointers;
  pointers.reserve(forms.size());
  std::ranges::transform(forms, std::back_inserter(pointers), [](const Form& form) { return &form; });
  std::vector<int> overlaps = overlapGroups(pointers, constants);
  std::set<int> withTemplate;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    if (forms[i].pattern) {
      withTemplate.insert(overlaps[i]);
    }
  }
  std::map<std::tuple<rdf::TermKind, std::string, int>, std::size_t> numbers;
  std::vector<std::size_t> groups;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    const bool apart = withTemplate.size() <= kMostTemplates && withTemplate.contains(overlaps[i]);
    groups.push_back(numbers.try_emplace({forms[i].kind, forms[i].datatype, apart ? overlaps[i] : -1}, numbers.size())
                         .first->second);
  }
  return groups;
}

std::string collationOf(const Type& type) { return type.detail ? type.detail->collation : ""; }

// Gives the values at one position a single type, in which equality is still that of their terms.
void unifyPosition(const std::vector<Form*>& group, std::size_t position) {
  const Type first = group[0]->values[position]->type;
  TypeKind widest = first.kind;
  bool sameType = true;
  bool exactNumbers = true;
  std::set<std::string> collations;
  for (const Form* form : group) {
    const Type& type = form->values[position]->type;
    sameType = sameType && type == first;
    exactNumbers = exactNumbers && type.isNumber() && !type.isFloat();
    widest = std::max(widest, type.kind);
    collations.insert(collationOf(type));
  }
  for (Form* form : group) {
    ExprPtr& value = form->values[position];
    if (!sameType || collations.size() > 1) {
      value = exactNumbers ? sql::cast(value, widest) : lexicalOf(value);
    }
    if (collations.size() > 1) {
      value = sql::collate(value, "\"C\"");
    }
  }
}

// Rewrites the forms of a group to differ in their values alone, and returns what they have in common.
Form unifyGroup(const std::vector<Form*>& group, Constants& constants) {
  Form common = *group[0];
  const auto all = [&](const auto& holds) {
    return std::ranges::all_of(group, [&](const Form* form) { return holds(*form); });
  };
  if (!all([&](const Form& form) {
        return form.pattern && common.pattern && common.pattern->fragments == form.pattern->fragments;
      })) {
    common.pattern = nullptr;
  }
  if (!all([&](const Form& form) { return form.language == common.language; })) {
    common.language.clear();
  }
  if (!all([&](const Form& form) { return form.columnType == common.columnType; })) {
    common.columnType.reset();
  }
  if (!all([&](const Form& form) { return form.base == common.base; })) {
    common.base.clear();
  }
  common.slots.clear();
  const bool allConstants = all([](const Form& form) { return !form.slots.empty(); });
  for (Form* form : group) {
    if (allConstants) {
      common.slots.insert(common.slots.end(), form->slots.begin(), form->slots.end());
    }
    if ((form->pattern && !common.pattern) || form->base != common.base) {
      form->values = {textOf(*form, constants)};
    }
    if (form->language != common.language) {
      form->values.push_back(sql::when(sql::isNotNull(form->values[0]), languageOf(*form)));
    }
  }
  common.values.clear();
  for (std::size_t position = 0; position < group[0]->values.size(); ++position) {
    unifyPosition(group, position);
    common.values.push_back(sql::null(group[0]->values[position]->type));
  }
  return common;
}

}  // namespace

Unified unify(const std::vector<Term>& terms, Constants& constants) {
  std::vector<Form> forms;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    for (const Form& form : terms[i].forms) {
      base::checkpoint();
      forms.push_back(materialized(form, constants));
      owners.push_back(i);
    }
  }
  const std::vector<std::size_t> numbers = groupsOf(forms, constants);
  std::vector<std::vector<Form*>> groups;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    groups.resize(std::max(groups.size(), numbers[i] + 1));
    groups[numbers[i]].push_back(&forms[i]);
  }

  Unified result;
  Exprs nulls;
  std::vector<std::size_t> starts;
  for (const std::vector<Form*>& group : groups) {
    const Form& common = result.forms.emplace_back(unifyGroup(group, constants));
    starts.push_back(nulls.size());
    nulls.insert(nulls.end(), common.values.begin(), common.values.end());
  }
  result.rows.assign(terms.size(), nulls);
  for (std::size_t i = 0; i < forms.size(); ++i) {
    for (std::size_t position = 0; position < forms[i].values.size(); ++position) {
      ExprPtr& cell = result.rows[owners[i]][starts[numbers[i]] + position];
      cell = sql::coalesce({cell, forms[i].values[position]});
    }
  }
  return result;
}

std::vector<Form> withValues(std::vector<Form> forms, const Exprs& row) {
  auto cell = row.begin();
  for (Form& form : forms) {
    std::ranges::generate(form.values, [&] { return *cell++; });
  }
  return forms;
}

Term combine(std::vector<Form> forms, Constants& constants) {
  std::erase_if(forms, [](const Form& form) { return !form.isConstant() && sql::isNull(form.values[0]); });
  if (forms.size() <= 1) {
    return forms.empty() ? Term{} : computedTerm(std::move(forms[0]));
  }
  Unified unified = unify({Term{std::move(forms)}}, constants);
  return {withValues(std::move(unified.forms), unified.rows[0]), false};
}

Term firstBound(const Term& first, const Term& second, Constants& constants) {
  if (first.certain || second.forms.empty() || first.forms.empty()) {
    return first.forms.empty() ? second : first;
  }
  Unified unified = unify({first, second}, constants);
  const ExprPtr firstIsUnbound = sql::negate(isBound(first));
  Exprs row;
  std::ranges::transform(
      unified.rows[0], unified.rows[1], std::back_inserter(row), [&](const ExprPtr& value, const ExprPtr& fallback) {
        return sql::coalesce({value, unified.forms.size() == 1 ? fallback : sql::when(firstIsUnbound, fallback)});
      });
  return {withValues(std::move(unified.forms), row), second.certain};
}

}  // namespace coa::rewrite
