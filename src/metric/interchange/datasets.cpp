#include "metric/interchange/datasets.h"

#include <algorithm>

#include "metric/prefer.h"
#include "schema/quoting.h"
#include "sqltext/shorthand.h"
#include "text/suggestion.h"
#include "text/unicode.h"

namespace coa::metric::interchange {
namespace {

using TableEntries = std::vector<const PublishedTables::value_type*>;

// Warehouses allow what SQL does not in the front parts, as in my-project.sales.orders and $schema.orders.
std::vector<NamePart> partsOfSource(const std::string& source) {
  std::vector<NamePart> parts(1);
  bool inQuotes = false;
  for (std::size_t i = 0; i < source.size(); ++i) {
    const char c = source[i];
    if (c == '"' && inQuotes && source[i + 1] == '"') {
      parts.back().text += source[i++];
    } else if (c == '"') {
      inQuotes = !inQuotes;
      parts.back().quoted = true;
    } else if (c == '.' && !inQuotes) {
      parts.emplace_back();
    } else if (inQuotes || (c != '`' && c != '[' && c != ']')) {
      parts.back().text += c;
    }
  }
  return parts;
}

}  // namespace

Sources::Sources(const PublishedTables& published, std::map<std::string, std::string> chosen,
                 std::optional<std::string> schema)
    : chosen_(std::move(chosen)), schema_(std::move(schema)) {
  for (const auto& table : published) {
    byFoldedName_.emplace(text::foldCase(table.first.name), &table);
  }
}

const PublishedTables::value_type& Sources::tableOf(const std::string& dataset, const std::string& source) {
  asked_.insert(dataset);
  if (const auto choice = chosen_.find(dataset); choice != chosen_.end()) {
    return find(partsOfSource(choice->second), false);
  }
  std::vector<NamePart> name = partsOfSource(source);
  if (sqltext::isSelect(source)) {
    const std::optional<SimpleSelect> select = asSimpleSelect(source);
    if (!select || select->value != "*" || select->condition) {
      throw Unsupported{"the source of dataset " + dataset +
                        " is a query; publish it as a view, and name that in the option \"tables\""};
    }
    name = select->table;
  }
  return schema_ ? find({{*schema_}, name.back()}, false) : find(name, true);
}

const PublishedTables::value_type& Sources::find(const std::vector<NamePart>& name, bool anySchema) const {
  const std::string& table = name.back().text;
  const std::string schema = name.size() > 1 ? name[name.size() - 2].text : "";
  TableEntries found;
  for (auto [entry, end] = byFoldedName_.equal_range(text::foldCase(table)); entry != end; ++entry) {
    found.push_back(entry->second);
  }
  const auto inSchema = [&](const auto* entry) {
    return text::foldCase(entry->first.schema) == text::foldCase(schema);
  };
  if (!anySchema && !schema.empty()) {
    std::erase_if(found, std::not_fn(inSchema));
  }
  prefer(found, inSchema);
  prefer(found, [&](const auto* entry) { return entry->first.name == table; });
  prefer(found, [&](const auto* entry) { return entry->first.schema == schema; });
  if (found.empty()) {
    std::vector<std::string> known;
    for (const auto& [folded, entry] : byFoldedName_) {
      known.push_back(entry->first.name);
    }
    throw base::Error(sqlstate::kUndefinedTable,
                      "table \"" + (anySchema || schema.empty() ? table : schema + "." + table) + "\" is not published")
        .withHint(text::suggestion(table, known) + " The option \"tables\" gives a dataset another table.");
  }
  if (found.size() > 1) {
    throw base::Error(sqlstate::kAmbiguousAlias, "table \"" + table + "\" is ambiguous")
        .withDetail("It could be " + schema::quoteTable(found[0]->first) + " or " +
                    schema::quoteTable(found[1]->first) + ".")
        .withHint("Choose with the option \"schema\" or \"tables\".");
  }
  return *found[0];
}

bool Sources::isPublished(const std::string& table) const { return byFoldedName_.contains(text::foldCase(table)); }

std::string Sources::spell(const schema::TableName& table) const {
  return byFoldedName_.count(text::foldCase(table.name)) > 1 ? schema::quoteTable(table)
                                                             : schema::quoteIdentifier(table.name);
}

void Sources::checkChoicesUsed() const {
  for (const auto& [dataset, table] : chosen_) {
    if (!asked_.contains(dataset)) {
      throw base::Error(sqlstate::kInvalidParameterValue,
                        "option \"tables\" names dataset \"" + dataset + "\", which the document does not have")
          .withHint(text::suggestion(dataset, {asked_.begin(), asked_.end()}));
    }
  }
}

Dataset::Dataset(std::string name, const Element& source, const std::string& sourceText, Sources& sources)
    : name_(std::move(name)) {
  try {
    table_ = &sources.tableOf(name_, sourceText);
  } catch (const base::Error& error) {
    failure_ = std::make_exception_ptr(Fault{source.place(), error});
    return;
  } catch (const Unsupported&) {
    failure_ = std::current_exception();
    return;
  }
  spelled_ = sources.spell(table_->first);
  for (const std::string& known : table_->second) {
    columnsByFoldedName_.emplace(text::foldCase(known), known);
  }
}

const PublishedTables::value_type& Dataset::published() const {
  if (table_ == nullptr) {
    std::rethrow_exception(failure_);
  }
  return *table_;
}

const std::string& Dataset::spelledTable() const {
  published();
  return spelled_;
}

std::optional<std::string> Dataset::column(const NamePart& name) const {
  for (const std::string& exact : {name.quoted ? name.text : text::toLower(name.text), name.text}) {
    if (published().second.contains(exact)) {
      return exact;
    }
  }
  const auto found = columnsByFoldedName_.find(text::foldCase(name.text));
  return found == columnsByFoldedName_.end() ? std::nullopt : std::optional(found->second);
}

const Dataset::Field* Dataset::fieldNamed(const NamePart& name) const {
  if (const auto exact = fields_.find(name.text); exact != fields_.end()) {
    return &exact->second;
  }
  const auto folded = fieldsByFoldedName_.find(text::foldCase(name.text));
  return folded == fieldsByFoldedName_.end() ? nullptr : &fields_.at(folded->second);
}

std::optional<Planned> Dataset::declare(const std::string& field, const std::string& expression, const Words& words,
                                        Plan& plan) {
  const std::vector<NamePart> name = asName(expression);
  const bool own = name.size() == 1 || (name.size() == 2 && text::foldCase(name[0].text) == text::foldCase(name_));
  const std::optional<std::string> same = column({field, true});
  const std::optional<std::string> plain = own ? column(name.back()) : (expression == field ? same : std::nullopt);
  // A column cannot be hidden, so a field that redefines one needs another name.
  const std::string dimension = same ? name_ + "_" + field : field;
  if (!fields_.emplace(field, Field{plain.value_or(dimension), !plain}).second) {
    throw base::Error(sqlstate::kDuplicateObject, "\"" + field + "\" is defined twice in \"" + name_ + "\"");
  }
  fieldsByFoldedName_.emplace(text::foldCase(field), field);
  if (plain) {
    plan.addWords(table(), *plain, words);
  }
  if (plain && plain == same) {
    return std::nullopt;
  }
  return Planned{.name = dimension,
                 .table = table(),
                 .words = words,
                 .detail = same ? "renamed, because the table has a column " + *same + " that differs from it" : ""};
}

base::Error Dataset::unknownColumn(const std::string& name) const {
  std::vector<std::string> known(published().second.begin(), published().second.end());
  for (const auto& [field, meaning] : fields_) {
    if (field != name) {
      known.push_back(field);
    }
  }
  return base::Error(sqlstate::kUndefinedColumn, "table " + spelled_ + " has no published column \"" + name + "\"")
      .withHint(text::suggestion(name, known));
}

std::string Dataset::spell(const NamePart& name, std::set<std::string>& uses, bool columnFirst) const {
  std::optional<std::string> found = column(name);
  if (const Field* field = fieldNamed(name); field != nullptr && !(found && columnFirst)) {
    found = field->column;
    if (field->computed) {
      uses.insert(Planned::dimensionId(table(), field->column));
    }
  }
  if (!found) {
    throw unknownColumn(name.text);
  }
  return spelled_ + "." + schema::quoteIdentifier(*found);
}

std::string Dataset::keyColumn(const std::string& name) const {
  const std::vector<NamePart> parts = name.starts_with('"') ? asName(name) : std::vector<NamePart>();
  const NamePart part = parts.size() == 1 ? parts[0] : NamePart{name, true};
  if (std::optional<std::string> found = column(part)) {
    return *found;
  }
  const Field* field = fieldNamed(part);
  if (field == nullptr) {
    throw unknownColumn(name);
  }
  if (field->computed) {
    throw Unsupported{name + " is an expression, and keys and joins are made of columns"};
  }
  return field->column;
}

std::optional<schema::TypeKind> Dataset::typeOf(const std::string& field, schema::Catalog& catalog) const {
  const Field* found = fieldNamed({field, true});
  const schema::TablePtr live = found == nullptr || found->computed ? nullptr : catalog.table(table());
  const std::optional<int> index = live ? live->find(found->column) : std::nullopt;
  return index ? std::optional(live->columns[*index].type.kind) : std::nullopt;
}

std::string Dataset::qualify(const std::string& sql, std::set<std::string>& uses) const {
  const auto inFull = [&](const Reference& name) -> std::optional<std::string> {
    return name.star ? spelledTable() + ".*" : spell(name.parts.back(), uses, true);
  };
  return rewriteSql(sql, {.name = inFull});
}

}  // namespace coa::metric::interchange
