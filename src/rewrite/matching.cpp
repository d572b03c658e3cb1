#include "rewrite/matching.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "base/cancellation.h"
#include "rdf/iri.h"
#include "rewrite/loose_times.h"

namespace coa::rewrite {
namespace {

bool samePattern(const Outline& left, const Outline& right) {
  return left.pattern && right.pattern &&
         (left.pattern == right.pattern || left.pattern->fragments == right.pattern->fragments);
}

// Only a row without a key has a blank node with a template, and no query can name that.
bool mayBeOneOf(const std::vector<int>& slots, const Outline& other, Constants& constants) {
  if (other.pattern) {
    return other.kind == rdf::TermKind::Iri && std::ranges::any_of(slots, [&](int slot) {
             return constants.startsWith(slot, other.pattern->fragments[0]);
           });
  }
  const bool bothSingle = slots.size() == 1 && other.slots.size() == 1;
  return !bothSingle || constants.sameText(slots[0], other.slots[0]);
}

// Whether the first template has an integer where the second goes on with a letter, as Review{id} and Reviewer{id}.
bool partsAtAnInteger(const Form& form, const Form& other) {
  if (!form.pattern || !other.pattern || form.pattern == other.pattern) {
    return false;
  }
  const auto [own, others] = std::ranges::mismatch(form.pattern->fragments, other.pattern->fragments);
  const auto index = static_cast<std::size_t>(own - form.pattern->fragments.begin());
  if (index >= form.values.size() || others == other.pattern->fragments.end() || !others->starts_with(*own)) {
    return false;
  }
  // Both templates are invertible, so up to here they stand at the same place in any IRI that they share.
  const char next = (*others)[own->size()];
  return form.values[index]->type.isInteger() && next != '-' && (next < '0' || next > '9');
}

bool hasTextInput(TypeKind kind) {
  return kind != TypeKind::TimeTz && kind != TypeKind::Interval && kind != TypeKind::Bytea;
}

// The input text of the one value of the type that prints as this text.
std::optional<std::string> valueSpelled(std::string_view text, const Type& type) {
  if (type.kind == TypeKind::Enum) {
    const bool isLabel = std::ranges::find(type.detail->labels, text) != type.detail->labels.end();
    return isLabel ? std::optional<std::string>(text) : std::nullopt;
  }
  if (type.kind == TypeKind::Other) {
    return std::string(text);
  }
  return rdf::isCanonical(text, type.kind) ? rdf::toSqlInput(text, type.kind) : std::nullopt;
}

// The same for any spelling of the value.
std::optional<std::string> valueMeant(std::string_view text, TypeKind kind, bool isParameter) {
  return isParameter && kind >= TypeKind::Date ? looseTimeInput(text, kind) : rdf::toSqlInput(text, kind);
}

// Nobody can be expected to know the canonical form of these, as the server shows them differently: 12.50, not 12.5.
bool matchesByValue(const Form& form, const Form& constant) {
  const Type& type = form.values[0]->type;
  const bool isTime = type.kind == TypeKind::Date || type.kind == TypeKind::Time || type.kind == TypeKind::Timestamp;
  const bool isFractional = type.isNumber() && !type.isInteger() && form.space() != rdf::ValueSpace::Integer;
  return !form.pattern && form.space() != rdf::ValueSpace::String &&
         (isFractional || type.kind == TypeKind::TimestampTz || (constant.untyped && (isTime || type.isNumber())));
}

// Compares in the column's own type, so that its index serves. `extract` takes the value's text from the constant's.
ExprPtr equalsConstant(const ExprPtr& value, int slot, const std::string& purpose, const Constants::Convert& extract,
                       Constants& constants) {
  const auto comparedAs = [&](const ExprPtr& side) {
    const Type type = side->type.kind == TypeKind::Text ? Type(TypeKind::Text) : side->type;
    const ExprPtr constant = constants.bind(slot, purpose, type, [extract, type](std::string_view whole) {
      const std::optional<std::string> text = extract(whole);
      return text ? valueSpelled(*text, type) : std::nullopt;
    });
    return constant ? columnsEqual(side, constant) : sql::boolean(false);
  };
  const ExprPtr exact = comparedAs(hasTextInput(value->type.kind) ? value : lexicalOf(value));
  const ExprPtr* source = &value;
  while ((*source)->kind == sql::ExprKind::Collate || (*source)->kind == sql::ExprKind::Cast) {
    source = (*source)->arguments.data();
  }
  const Type& sourceType = (*source)->type;
  const bool hidesIndex = source != &value && sourceType.detail && sourceType.detail->looseEquality;
  return hidesIndex ? sql::allOf({comparedAs(*source), exact}) : exact;
}

ExprPtr matchesConstant(const Form& form, const Form& constant, Constants& constants) {
  const int slot = constant.slot();
  if (matchesByValue(form, constant)) {
    const TypeKind kind = form.values[0]->type.kind;
    const ExprPtr value = constants.bind(
        slot, "meant", kind,
        [kind, isParameter = constant.untyped](std::string_view text) { return valueMeant(text, kind, isParameter); });
    return value ? sql::equal(form.values[0], value) : sql::boolean(false);
  }
  if (!form.pattern) {
    const auto whole = [](std::string_view text) { return std::string(text); };
    const auto relative = [base = form.base](std::string_view iri) {
      const bool isRelative = iri.starts_with(base) && !rdf::isAbsoluteIri(iri.substr(base.size()));
      return isRelative ? std::optional<std::string>(iri.substr(base.size())) : std::nullopt;
    };
    const ExprPtr asItStands = equalsConstant(form.values[0], slot, "term", whole, constants);
    return form.base.empty() ? asItStands
                             : sql::anyOf({asItStands, equalsConstant(form.values[0], slot, "after " + form.base,
                                                                      relative, constants)});
  }
  Exprs conditions;
  for (std::size_t i = 0; i < form.values.size(); ++i) {
    const auto segment = [pattern = form.pattern, i](std::string_view iri) -> std::optional<std::string> {
      std::optional<std::vector<std::string>> values = mapping::invert(pattern->fragments, iri);
      return values ? std::optional(std::move((*values)[i])) : std::nullopt;
    };
    conditions.push_back(
        equalsConstant(form.values[i], slot, std::to_string(i) + form.pattern->text(), segment, constants));
  }
  return sql::allOf(conditions);
}

ExprPtr sameValue(const ExprPtr& left, const ExprPtr& right) {
  const auto isExactNumber = [](const Type& type) { return type.isNumber() && !type.isFloat(); };
  const bool comparable = left->type == right->type || (isExactNumber(left->type) && isExactNumber(right->type));
  return comparable ? columnsEqual(left, right) : columnsEqual(lexicalOf(left), lexicalOf(right));
}

ExprPtr sameText(const Form& left, const Form& right, Constants& constants) {
  if (left.isConstant() && right.isConstant()) {
    return sql::boolean(constants.sameText(left.slot(), right.slot()));
  }
  if (left.isConstant() || right.isConstant()) {
    return left.isConstant() ? matchesConstant(right, left, constants) : matchesConstant(left, right, constants);
  }
  if (!left.pattern && !right.pattern && left.base == right.base) {
    return sameValue(left.values[0], right.values[0]);
  }
  if (!samePattern(left, right)) {
    return sql::equal(textOf(left, constants), textOf(right, constants));
  }
  Exprs conditions;
  std::ranges::transform(left.values, right.values, std::back_inserter(conditions), sameValue);
  return sql::allOf(conditions);
}

}  // namespace

bool mayMatch(const Outline& left, const Outline& right, Constants& constants) {
  if (left.kind != right.kind) {
    return false;
  }
  if (left.kind == rdf::TermKind::Literal) {
    return true;
  }
  if (!left.slots.empty() || !right.slots.empty()) {
    return left.slots.empty() ? mayBeOneOf(right.slots, left, constants) : mayBeOneOf(left.slots, right, constants);
  }
  if (left.kind == rdf::TermKind::Blank) {
    return (!left.pattern && !right.pattern) || samePattern(left, right);
  }
  return !left.pattern || !right.pattern || left.pattern == right.pattern ||
         mapping::mayOverlap(left.pattern->fragments, right.pattern->fragments);
}

bool mayMatch(const Form& left, const Form& right, Constants& constants) {
  if (left.untyped != right.untyped) {
    const Form typed = adapted(left.untyped ? left : right, left.untyped ? right : left);
    return mayMatch(typed, left.untyped ? right : left, constants);
  }
  const bool sameLanguage = left.language.empty() || right.language.empty() || left.language == right.language;
  return left.datatype == right.datatype && sameLanguage && !partsAtAnInteger(left, right) &&
         !partsAtAnInteger(right, left) &&
         mayMatch(static_cast<const Outline&>(left), static_cast<const Outline&>(right), constants);
}

std::vector<int> overlapGroups(const std::vector<const Form*>& forms, Constants& constants) {
  // Few forms are different, and only those are compared with each other.
  std::map<std::tuple<rdf::TermKind, const mapping::Template*, std::vector<TypeKind>, int>, int> indexes;
  std::vector<Form> general;
  std::vector<int> groups;
  for (const Form* form : forms) {
    // A query's own constants count as any text, since comparing each pair of them would be quadratic.
    const bool isFixed = form->slots.size() == 1 && form->slots[0] >= constants.queryCount();
    const Exprs values = form->pattern ? form->values : Exprs();
    std::vector<TypeKind> types;
    std::ranges::transform(values, std::back_inserter(types), [](const ExprPtr& value) { return value->type.kind; });
    const auto [entry, isNew] =
        indexes.try_emplace({form->kind, form->pattern.get(), std::move(types), isFixed ? form->slots[0] : -1},
                            static_cast<int>(general.size()));
    if (isNew) {
      general.push_back({{form->kind, form->pattern, isFixed ? form->slots : std::vector<int>()}, {}, {}, values});
    }
    groups.push_back(entry->second);
  }
  std::vector<int> component(general.size());
  std::iota(component.begin(), component.end(), 0);
  for (std::size_t i = 0; i < general.size(); ++i) {
    base::checkpoint();
    for (std::size_t j = 0; j < i; ++j) {
      if (component[i] != component[j] && mayMatch(general[i], general[j], constants)) {
        const int merged = component[i];
        std::ranges::replace(component, merged, int{component[j]});
      }
    }
  }
  std::ranges::transform(groups, groups.begin(), [&](int index) { return component[index]; });
  return groups;
}

Form adapted(const Form& form, const Form& other) {
  Form result = form;
  result.untyped = false;
  const bool adapts =
      form.isNumber() ? other.isNumber()
                      : other.kind == rdf::TermKind::Iri || other.isMoment() || other.space() == rdf::ValueSpace::Time;
  if (form.untyped && adapts) {
    result.kind = other.kind;
    result.datatype = other.datatype;
  }
  return result;
}

ExprPtr columnsEqual(const ExprPtr& left, const ExprPtr& right) {
  const schema::TypeDetail* first = left->type.detail.get();
  const schema::TypeDetail* second = right->type.detail.get();
  if (first == nullptr || second == nullptr) {
    return sql::equal(left, right);
  }
  if (!first->equalityOperator.empty() && first->equalityOperator == second->equalityOperator) {
    return sql::compare(left, first->equalityOperator, right);
  }
  const bool collationsClash =
      !first->collation.empty() && !second->collation.empty() && first->collation != second->collation;
  return sql::equal(collationsClash ? sql::collate(left, "\"C\"") : left, right);
}

ExprPtr matches(const Form& left, const Form& right, Constants& constants) {
  if (!mayMatch(left, right, constants)) {
    return sql::boolean(false);
  }
  const ExprPtr text = sameText(left, right, constants);
  return left.datatype == rdf::kLangString ? sql::allOf({text, sql::equal(languageOf(left), languageOf(right))}) : text;
}

ExprPtr matches(const Term& left, const Term& right, Constants& constants) {
  Exprs cases;
  for (const Form& first : left.forms) {
    for (const Form& second : right.forms) {
      cases.push_back(matches(first, second, constants));
    }
  }
  return sql::anyOf(cases);
}

ExprPtr compatible(const Term& left, const Term& right, Constants& constants) {
  return sql::anyOf({matches(left, right, constants), sql::negate(isBound(left)), sql::negate(isBound(right))});
}

}  // namespace coa::rewrite
