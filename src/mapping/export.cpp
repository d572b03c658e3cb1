// R2RML has no blank node per row and no subject that comes from a join, so maps with either get an rr:sqlQuery.
// So do those with a filter or condition.

#include "mapping/export.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/cancellation.h"
#include "mapping/import_document.h"
#include "mapping/published_tables.h"
#include "mapping/template.h"
#include "rdf/turtle_writer.h"
#include "text/names.h"

namespace coa::mapping {
namespace {

using text::delimited;
using ColumnSet = std::set<std::string>;

std::string rr(const char* name) { return std::string(rdf::kRr) + name; }

std::string extension(const char* name) { return std::string(kExtension) + name; }

template <class Rename>
TermMap withColumnsRenamed(TermMap term, Rename rename) {
  if (term.source == TermMap::Source::Column) {
    term.value = rename(term.value);
  } else if (term.source == TermMap::Source::Template) {
    Template parsed = Template::parse(term.value);
    for (std::string& column : parsed.columns) {
      column = rename(column);
    }
    term.value = parsed.text();
  }
  return term;
}

std::string takeFreeAlias(const std::string& stem, ColumnSet& taken) {
  for (int number = 1;; ++number) {
    if (const auto [alias, isNew] = taken.insert(stem + std::to_string(number)); isNew) {
      return *alias;
    }
  }
}

std::vector<std::string> qualifiedColumns(const std::string& alias, const ColumnSet& columns) {
  std::vector<std::string> list;
  for (const std::string& column : columns) {
    list.push_back(alias + '.' + delimited(column));
  }
  return list;
}

// What a map reads and its subject, in terms that R2RML has.
struct LogicalTable {
  std::string query;  // Empty when the table itself will do.
  TermMap subject;
};

class MappingExporter {
 public:
  explicit MappingExporter(const base::Version& version)
      : vocabulary_(version.info().vocabularyIri()),
        filters_(ontology::tableFilters(version)),
        out_({{"", vocabulary_}, {"rr", rdf::kRr}, {"xsd", rdf::kXsd}, {"coa", kExtension}}) {
    for (const base::Item& item : version.items(base::item_kind::kTriplesMap)) {
      base::checkpoint();
      noteColumnsUsed(maps_.emplace(item.name, triplesMapFrom(item.name, item.definition)).first->second, columns_);
    }
  }

  std::string document() && {
    for (const auto& [name, map] : maps_) {
      writeMap(map);
    }
    return std::move(out_).finish();
  }

 private:
  std::string filteredRows(const schema::TableName& table, const std::string& alias) const {
    const auto filter = filters_.find(table);
    return ontology::tableMention(table) + " AS " + alias +
           (filter == filters_.end() ? "" : " WHERE " + filter->second.sql(alias));
  }

  // The map of the class that a condition narrows.
  const TriplesMap& unconditionalTwin(const TriplesMap& map) const {
    const auto twin = std::ranges::find_if(maps_, [&](const auto& entry) {
      const TriplesMap& other = entry.second;
      return other.table == map.table && other.subject == map.subject && !other.condition && !other.subjectReference;
    });
    return twin == maps_.end() ? map : twin->second;
  }

  // Rows are numbered in an order that every run of the query agrees on. Rows that tie are alike in all that is mapped.
  LogicalTable numberedRows(const TriplesMap& asked) const {
    const TriplesMap& map = asked.condition ? unconditionalTwin(asked) : asked;
    ColumnSet taken = columns_.at(map.name);
    std::vector<std::string> list = qualifiedColumns("t", taken);
    const std::string order = "CAST(ROW(" + text::joinWords(list, ", ") + ") AS text)";
    const std::string number = takeFreeAlias("row_", taken);
    list.push_back("row_number() OVER (ORDER BY " + order + ") AS " + delimited(number));
    const std::string passes = asked.condition ? delimited(takeFreeAlias("passes_", taken)) : "";
    if (asked.condition) {
      list.push_back(asked.condition->sql("t") + " AS " + passes);
    }
    const std::string rows = "SELECT " + text::joinWords(list, ", ") + " FROM " + filteredRows(map.table, "t");
    return {asked.condition ? "SELECT * FROM (" + rows + ") AS numbered WHERE " + passes : rows,
            {TermMap::Source::Template, rdf::TermKind::Blank, Template{{map.name + '/', ""}, {number}}.text()}};
  }

  LogicalTable ownRows(const TriplesMap& map) const {
    if (map.subject.source == TermMap::Source::Row) {
      return numberedRows(map);
    }
    const bool filtered = filters_.contains(map.table);
    if (map.query || (!filtered && !map.condition)) {
      return {map.query ? map.query->text : "", map.subject};
    }
    return {"SELECT " + text::joinWords(qualifiedColumns("t", columns_.at(map.name)), ", ") + " FROM " +
                filteredRows(map.table, "t") +
                (map.condition ? (filtered ? " AND " : " WHERE ") + map.condition->sql("t") : ""),
            map.subject};
  }

  LogicalTable rowsJoinedToSubject(const TriplesMap& map, const Reference& reference) const {
    const TriplesMap& parentMap = maps_.at(reference.parentMap);
    const LogicalTable parent = ownRows(parentMap);
    ColumnSet taken = columns_.at(map.name);
    std::vector<std::string> list = qualifiedColumns("child", taken);
    TermMap subject = withColumnsRenamed(parent.subject, [&](const std::string& column) {
      std::string alias = takeFreeAlias("subject_", taken);
      list.push_back("parent." + delimited(column) + " AS " + delimited(alias));
      return alias;
    });
    std::vector<std::string> conditions;
    conditions.reserve(reference.conditions.size());
    for (const JoinCondition& condition : reference.conditions) {
      conditions.push_back("child." + delimited(condition.child) + " = parent." + delimited(condition.parent));
    }
    if (const auto filter = filters_.find(map.table); filter != filters_.end()) {
      conditions.push_back(filter->second.sql("child"));
    }
    return {"SELECT " + text::joinWords(list, ", ") + " FROM " + ontology::tableMention(map.table) + " AS child JOIN " +
                (parent.query.empty() ? ontology::tableMention(parentMap.table) : '(' + parent.query + ')') +
                " AS parent ON " + text::joinWords(conditions, " AND "),
            std::move(subject)};
  }

  // `implied` is the kind that R2RML assumes for this term map, which then goes unsaid.
  void writeTerm(const TermMap& term, rdf::TermKind implied) {
    if (term.source == TermMap::Source::Constant) {
      out_.add(rr("constant"), constantOf(term));
      return;
    }
    out_.addText(rr(term.source == TermMap::Source::Column ? "column" : "template"),
                 withColumnsRenamed(term, delimited).value);
    if (term.kind != implied) {
      const char* const literalOrIri = term.kind == rdf::TermKind::Literal ? "Literal" : "IRI";
      out_.addIri(rr("termType"), rr(term.kind == rdf::TermKind::Blank ? "BlankNode" : literalOrIri));
    }
    if (!term.language.empty()) {
      out_.addText(rr("language"), term.language);
    } else if (!term.datatype.empty()) {
      out_.addIri(rr("datatype"), term.datatype);
    }
  }

  void writeReference(const Reference& reference) {
    out_.addIri(rr("parentTriplesMap"), reference.parentMap);
    for (const JoinCondition& condition : reference.conditions) {
      out_.addNested(rr("joinCondition"), [&] {
        out_.addText(rr("child"), delimited(condition.child));
        out_.addText(rr("parent"), delimited(condition.parent));
      });
    }
  }

  void writeGraphs(const std::vector<TermMap>& graphs) {
    for (const TermMap& graph : graphs) {
      out_.addNested(rr("graphMap"), [&] { writeTerm(graph, rdf::TermKind::Iri); });
    }
  }

  // What coa needs to read the map back as it is.
  void writeExtensions(const TriplesMap& map, bool readsTable) {
    std::string base;
    bool trimsPadding = false;
    const auto note = [&](const TermMap& term) {
      base = term.base.empty() ? base : term.base;
      trimsPadding |=
          term.source == TermMap::Source::Column && term.kind == rdf::TermKind::Literal && !term.keepsPadding;
    };
    note(map.subject);
    std::ranges::for_each(map.graphs, note);
    for (const PredicateObjectMap& pair : map.predicateObjects) {
      note(pair.predicate);
      note(pair.object);
      std::ranges::for_each(pair.graphs, note);
    }
    if (!base.empty()) {
      out_.addIri(extension("base"), base);
    }
    if (trimsPadding) {
      out_.add(extension("trimsPadding"), rdf::Term::literal("true", rdf::kXsdBoolean));
    }
    for (std::size_t i = 0; readsTable && i < map.assertedKeys.size(); ++i) {
      out_.addNested(extension("key"), [&] {
        for (const std::string& column : map.assertedKeys[i]) {
          out_.addText(extension("column"), delimited(column));
        }
      });
    }
  }

  void writePair(const PredicateObjectMap& pair) {
    if (pair.predicate.source == TermMap::Source::Constant) {
      out_.addIri(rr("predicate"), pair.predicate.value);
    } else {
      out_.addNested(rr("predicateMap"), [&] { writeTerm(pair.predicate, rdf::TermKind::Iri); });
    }
    out_.addNested(rr("objectMap"), [&] {
      if (pair.reference) {
        writeReference(*pair.reference);
      } else {
        writeTerm(pair.object,
                  pair.object.source == TermMap::Source::Column ? rdf::TermKind::Literal : rdf::TermKind::Iri);
      }
    });
    writeGraphs(pair.graphs);
  }

  void writeMap(const TriplesMap& map) {
    const LogicalTable table = map.subjectReference ? rowsJoinedToSubject(map, *map.subjectReference) : ownRows(map);
    out_.describe(map.name);
    out_.addIri(rdf::kType, rr("TriplesMap"));
    writeExtensions(map, table.query.empty());
    out_.addNested(rr("logicalTable"), [&] {
      if (table.query.empty()) {
        out_.addText(rr("tableName"), ontology::tableMention(map.table));
      } else {
        out_.addText(rr("sqlQuery"), table.query);
      }
    });
    out_.addNested(rr("subjectMap"), [&] {
      writeTerm(table.subject, rdf::TermKind::Iri);
      for (const std::string& iri : map.classes) {
        out_.addIri(rr("class"), iri);
      }
      writeGraphs(map.graphs);
    });
    for (const PredicateObjectMap& pair : map.predicateObjects) {
      out_.addNested(rr("predicateObjectMap"), [&] { writePair(pair); });
    }
  }

  std::string vocabulary_;
  std::map<schema::TableName, ontology::Condition> filters_;
  rdf::TurtleWriter out_;
  std::map<std::string, TriplesMap> maps_;
  ColumnsByMap columns_;
};

}  // namespace

std::string exportTurtle(const base::Version& version) { return MappingExporter(version).document(); }

}  // namespace coa::mapping
