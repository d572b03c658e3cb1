#include "rewrite/rule_instance.h"

#include <algorithm>
#include <functional>

#include "mapping/natural.h"
#include "rewrite/logical_tables.h"
#include "rewrite/matching.h"
#include "rewrite/values.h"
#include "schema/quoting.h"
#include "text/digest.h"

namespace coa::rewrite {
namespace {

using Source = mapping::TermMap::Source;

// A label that differs from table to table.
std::shared_ptr<const mapping::Template> rowLabel(const schema::TableName& table) {
  const std::uint64_t hash = text::digestOf(schema::quoteTable(table));
  return std::make_shared<const mapping::Template>(mapping::Template{{"t" + std::to_string(hash) + "r", ""}, {"row"}});
}

// Whether the type's "=" is missing, or holds between values that print differently.
bool comparesAsText(const Type& type) {
  return type.kind == TypeKind::Other || type.kind == TypeKind::Jsonb || (type.detail && type.detail->looseEquality);
}

ExprPtr termValue(const ExprPtr& column) {
  if (!comparesAsText(column->type)) {
    return column;
  }
  const ExprPtr text = sql::cast(column, TypeKind::Text);
  const bool hasOwnCollation = column->type.detail && !column->type.detail->collation.empty();
  return hasOwnCollation ? sql::collate(text, "\"C\"") : text;
}

// A cast to text would drop it.
ExprPtr withPadding(const ExprPtr& column) {
  return sql::function("textin", {sql::function("bpcharout", {column}, TypeKind::Other)}, TypeKind::Text);
}

// Mappings often give a column a datatype that its own text does not fit, such as xsd:date for a timestamp.
ExprPtr inDeclaredType(const ExprPtr& column, std::string_view datatype) {
  const Type& type = column->type;
  const rdf::ValueSpace space = rdf::valueSpaceOf(datatype);
  if (space == rdf::ValueSpace::Date && (type.kind == TypeKind::Timestamp || type.kind == TypeKind::TimestampTz)) {
    return sql::cast(inUtc(column), TypeKind::Date);
  }
  if (space == rdf::ValueSpace::DateTime && type.kind == TypeKind::Date) {
    return sql::cast(column, TypeKind::Timestamp);
  }
  if (type.isFloat() && (space == rdf::ValueSpace::Integer || space == rdf::ValueSpace::Decimal)) {
    return sql::cast(lexicalOf(column), TypeKind::Numeric);
  }
  const bool isMoney =
      type.kind == TypeKind::Other && (type.sqlName() == "money" || type.sqlName() == "pg_catalog.money");
  return isMoney && space >= rdf::ValueSpace::Integer && space <= rdf::ValueSpace::Double
             ? sql::cast(column, TypeKind::Numeric)
             : column;
}

class RuleBuilder {
 public:
  RuleBuilder(const mapping::Rule& rule, Context& context)
      : rule_(rule), constants_(context.constants), tables_(rule, context) {}

  RuleInstance build() && {
    RuleInstance instance;
    instance.quad = {formOf(rule_.subject), formOf(rule_.predicate), formOf(rule_.object),
                     rule_.graph ? formOf(*rule_.graph) : Form{}};
    std::ranges::for_each(rule_.unusedTerms, [this](const mapping::RuleTerm& term) { formOf(term); });
    for (const mapping::Requirement& requirement : rule_.requirements) {
      const Form value = fixedForm(requirement.value, constants_);
      conditions_.push_back(matches(formOf(requirement.term), value, constants_));
    }
    instance.readable = tables_.readable();
    instance.block = std::move(tables_).block();
    std::ranges::for_each(conditions_,
                          [&](const ExprPtr& condition) { sql::addCondition(instance.block.where, condition); });
    return instance;
  }

 private:
  ExprPtr requiredColumn(std::size_t table, const std::string& name) {
    ExprPtr column = tables_.column(table, name);
    conditions_.push_back(sql::isNotNull(column));
    return column;
  }

  Form formOf(const mapping::RuleTerm& term) {
    const mapping::TermMap& map = term.map;
    Form form{outlineOf(rule_, term, constants_)};
    TypeKind natural = TypeKind::Text;
    if (map.source == Source::Constant) {
      return constantForm(form.slot(), constants_);
    }
    if (map.source == Source::Row) {
      form.values = {tables_.rowNumber(term.table)};
    } else if (map.source == Source::Column) {
      const ExprPtr column = inDeclaredType(requiredColumn(term.table, map.value), map.datatype);
      natural = column->type.kind;
      form.values = {map.keepsPadding && natural == TypeKind::Char ? withPadding(column) : termValue(column)};
      form.columnType = comparesAsText(column->type) ? std::optional(column->type) : std::nullopt;
      form.base = map.base;
    } else {
      form.values = templateValues(term, form.pattern != nullptr);
    }
    if (!term.languageColumn.empty()) {
      form.values.push_back(requiredColumn(term.table, term.languageColumn));
    }
    if (map.kind == rdf::TermKind::Literal) {
      form.language = map.language;
      form.datatype = !map.language.empty() ? rdf::kLangString : std::string_view(map.datatype);
      form.datatype = form.datatype.empty() ? mapping::naturalDatatype(natural) : form.datatype;
    }
    return form;
  }

  // The values themselves if they can be told from the result, else the result.
  Exprs templateValues(const mapping::RuleTerm& term, bool invertible) {
    Exprs values;
    for (const std::string& name : term.parsed->columns) {
      values.push_back(termValue(requiredColumn(term.table, name)));
    }
    return invertible ? values : Exprs{fillTemplate(*term.parsed, values, term.map.kind == rdf::TermKind::Iri)};
  }

  const mapping::Rule& rule_;
  Constants& constants_;
  LogicalTables tables_;
  Exprs conditions_;
};

}  // namespace

Outline outlineOf(const mapping::Rule& rule, const mapping::RuleTerm& term, Constants& constants) {
  const mapping::TermMap& map = term.map;
  if (map.source == Source::Constant) {
    return {map.kind, nullptr, {constants.fixed(mapping::constantOf(map))}};
  }
  if (map.source == Source::Row) {
    return {rdf::TermKind::Blank, rowLabel(rule.tables[term.table].name), {}};
  }
  const bool invertible = term.parsed && map.kind == rdf::TermKind::Iri && !term.parsed->columns.empty() &&
                          mapping::isInvertible(term.parsed->fragments);
  return {map.kind, invertible ? term.parsed : nullptr, {}};
}

RuleInstance instantiate(const mapping::Rule& rule, Context& context) { return RuleBuilder(rule, context).build(); }

}  // namespace coa::rewrite
