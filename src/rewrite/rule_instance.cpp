#include "rewrite/rule_instance.h"

#include <algorithm>
#include <functional>

#include "mapping/natural.h"
#include "rewrite/matching.h"
#include "rewrite/vocabulary.h"
#include "schema/quoting.h"

namespace coa::rewrite {
namespace {

using Source = mapping::TermMap::Source;

rdf::Term constantOf(const mapping::TermMap& map) {
  if (map.kind != rdf::TermKind::Literal) {
    return {map.kind, map.value, {}, {}};
  }
  return map.language.empty() ? rdf::Term::literal(map.value, map.datatype.empty() ? rdf::kXsdString : map.datatype)
                              : rdf::Term::tagged(map.value, map.language);
}

// A label that differs from table to table.
std::shared_ptr<const mapping::Template> rowLabel(const schema::TableName& table) {
  const std::size_t hash = std::hash<std::string>()(schema::quoteTable(table));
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
  return hasOwnCollation ? sql::collate(text, "\"default\"") : text;
}

class RuleBuilder {
 public:
  RuleBuilder(const mapping::Rule& rule, Context& context) : rule_(rule), context_(context) {}

  RuleInstance build() && {
    std::ranges::for_each(rule_.tables, [this](const mapping::RuleTable& table) { open(table); });
    for (std::size_t i = 1; i < rule_.tables.size(); ++i) {
      for (const mapping::JoinCondition& condition : rule_.tables[i].joinToFirst) {
        const ExprPtr child = columnOf(0, condition.child);
        sql::addCondition(instance_.block.where, joinCondition(child, columnOf(i, condition.parent)));
      }
    }
    instance_.triple = {formOf(rule_.subject), formOf(rule_.predicate), formOf(rule_.object)};
    for (sql::Scan& scan : scans_) {
      instance_.block.from.push_back(sql::makeRelation(std::move(scan)));
    }
    return std::move(instance_);
  }

 private:
  // A steward may join columns of types that the server does not compare, such as text and integer.
  static ExprPtr joinCondition(const ExprPtr& child, const ExprPtr& parent) {
    const auto family = [](const Type& type) {
      if (type.isNumber()) {
        return TypeKind::Numeric;
      }
      if (type.kind == TypeKind::Date || type.kind == TypeKind::TimestampTz) {
        return TypeKind::Timestamp;
      }
      return type.kind == TypeKind::Char ? TypeKind::Text : type.kind;
    };
    const bool builtIn = child->type.kind < TypeKind::Enum;
    const bool comparable = child->type == parent->type || (builtIn && family(child->type) == family(parent->type));
    return comparable ? columnsEqual(child, parent) : columnsEqual(lexicalOf(child), lexicalOf(parent));
  }

  void open(const mapping::RuleTable& mapped) {
    const schema::TablePtr table = context_.catalog.table(mapped.name);
    sql::Scan& scan = scans_.emplace_back(
        context_.ids.scan(table ? table : std::make_shared<const schema::Table>(schema::Table{mapped.name})));
    if (!table) {
      refuse(scan, sqlstate::kUndefinedTable, "table " + schema::quoteTable(mapped.name) + " no longer exists");
    } else if (!table->readable) {
      refuse(scan, sqlstate::kInsufficientPrivilege, "permission denied for table " + schema::quoteTable(mapped.name));
    }
    for (const std::vector<std::string>& names : mapped.assertedKeys) {
      std::vector<int> key;
      std::ranges::transform(names, std::back_inserter(key),
                             [&](const std::string& name) { return scan.table->find(name).value_or(-1); });
      if (std::ranges::find(key, -1) == key.end()) {
        scan.assertedKeys.push_back(std::move(key));
      }
    }
  }

  void refuse(sql::Scan& scan, std::string_view sqlState, std::string message) {
    const bool denied = sqlState == sqlstate::kInsufficientPrivilege;
    instance_.readable = instance_.readable && !denied;
    if (scan.refusal) {
      return;
    }
    const std::string term = abbreviate(termOf(rule_), context_);
    scan.refusal = std::make_shared<const base::Error>(
        base::Error(sqlState, std::move(message))
            .withDetail("The query needs it for " + term + ".")
            .withHint(denied ? "coa reads with your own rights: you need USAGE on the schema, and SELECT on the "
                               "term's columns and on the keys of its tables."
                             : "A steward can run coa.scan(), then accept a new coa.induce()."));
  }

  ExprPtr columnOf(std::size_t table, const std::string& name) {
    sql::Scan& scan = scans_[table];
    const std::optional<int> index = scan.table->find(name);
    if (!index || !scan.table->columns[*index].readable) {
      const std::string column =
          "column " + schema::quoteIdentifier(name) + " of table " + schema::quoteTable(scan.table->name);
      refuse(scan, index ? sqlstate::kInsufficientPrivilege : sqlstate::kUndefinedColumn,
             index ? "permission denied for " + column : column + " no longer exists");
    }
    return index ? scan.columnAt(*index) : sql::column(context_.ids.next(), TypeKind::Text);
  }

  ExprPtr requiredColumn(std::size_t table, const std::string& name) {
    ExprPtr column = columnOf(table, name);
    sql::addCondition(instance_.block.where, sql::isNotNull(column));
    return column;
  }

  Form formOf(const mapping::RuleTerm& term) {
    const mapping::TermMap& map = term.map;
    Form form{outlineOf(rule_, term, context_.constants)};
    TypeKind natural = TypeKind::Text;
    if (map.source == Source::Constant) {
      return constantForm(form.slot(), context_.constants);
    }
    if (map.source == Source::Row) {
      form.values = {sql::column(scans_[term.table].rowNumberId(), TypeKind::BigInt)};
    } else if (map.source == Source::Column) {
      const ExprPtr column = requiredColumn(term.table, map.value);
      form.values = {termValue(column)};
      form.columnType = comparesAsText(column->type) ? std::optional(column->type) : std::nullopt;
      natural = column->type.kind;
    } else {
      form.values = templateValues(term, form.pattern != nullptr);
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
  Context& context_;
  std::vector<sql::Scan> scans_;
  RuleInstance instance_;
};

}  // namespace

Outline outlineOf(const mapping::Rule& rule, const mapping::RuleTerm& term, Constants& constants) {
  const mapping::TermMap& map = term.map;
  if (map.source == Source::Constant) {
    return {map.kind, nullptr, {constants.fixed(constantOf(map))}};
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
