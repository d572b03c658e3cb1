#include "ask/model/prompt.h"

#include <algorithm>

#include "ask/limits.h"
#include "llm/json.h"
#include "rdf/percent_encoding.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::ask {
namespace {

constexpr std::size_t kShownValues = 30;
constexpr std::size_t kShownQueryCharacters = 4000;

std::string note(std::string_view text) { return clipped(text, limits::kPromptNoteCharacters); }

// What is worth the model's time, after a name: `name -- description; also called a, b; codes: 'R' = recalled`.
std::string annotated(const std::string& name, const ontology::Words& words, std::vector<std::string> values = {}) {
  std::vector<std::string> notes;
  if (!words.description.empty()) {
    notes.push_back(note(words.description));
  }
  if (!words.synonyms.empty()) {
    notes.push_back("also called " + note(text::joinWords(words.synonyms, ", ")));
  }
  std::vector<std::string> codes;
  for (const auto& [code, meanings] : words.meanings) {
    codes.push_back(schema::quoteString(code) + " = " + note(text::joinWords(meanings, " / ")));
    std::erase(values, code);
  }
  for (const std::string& value : values) {
    codes.push_back(schema::quoteString(note(value)));
  }
  if (!codes.empty()) {
    const bool isCut = codes.size() > kShownValues;
    codes.resize(std::min(codes.size(), kShownValues));
    notes.push_back("values " + text::joinWords(codes, ", ") + (isCut ? ", ..." : ""));
  }
  return notes.empty() ? name : name + " -- " + text::joinWords(notes, "; ");
}

std::string spellColumn(const schema::TableName& table, const std::string& column) {
  return schema::quoteIdentifier(table.name) + "." + schema::quoteIdentifier(column);
}

class MessageWriter {
 public:
  MessageWriter(const Inquiry& inquiry, const Slice& slice, QueryLanguage language)
      : inquiry_(inquiry),
        slice_(slice),
        language_(language),
        outline_(inquiry.session.knowledge.outline()),
        catalog_(inquiry.session.database.catalog()) {}

  std::string write() {
    language_ == QueryLanguage::Sql ? addTables() : addClasses();
    addMetrics();
    addExamples();
    addContext();
    message_["now"] = inquiry_.session.now;
    message_["question"] = inquiry_.question;
    return llm::dump(message_);
  }

 private:
  std::string describeColumn(const std::string& name, const Member* member, const ColumnName& column) {
    auto shared = sharedValues_.find(column.table);
    if (shared == sharedValues_.end()) {
      shared = sharedValues_.emplace(column.table, inquiry_.session.database.sharedValues(column.table)).first;
    }
    if (member == nullptr) {
      return annotated(name, {}, shared->second[column.column]);
    }
    const ontology::PropertyShape& shape = member->shape;
    // A label that the scan spelled out, as for CUST_NM.
    ontology::Words words = shape.words;
    if (!std::ranges::includes(indexWords(column.column), indexWords(shape.label))) {
      words.synonyms.insert(words.synonyms.begin(), shape.label);
    }
    return annotated(name, words, shape.allowedValues.empty() ? shared->second[column.column] : shape.allowedValues);
  }

  void addTables() {
    std::set<schema::TableName> shown;
    for (const Topic* topic : slice_.topics) {
      if (topic->term.condition) {
        addSubset(*topic);
      }
      for (const schema::TableName& table : topic->tables) {
        const Topic& owner = topic->term.condition ? *outline_.topicOf(topic->term.superClasses.at(0)) : *topic;
        if (mayRead({{table, {}}}, catalog_) && shown.insert(table).second) {
          addTable(owner, table);
        }
      }
    }
    for (const Topic* topic : slice_.topics) {
      for (const Member& member : topic->members) {
        const std::optional<ontology::LinkTarget>& link = member.shape.link;
        if (link && !link->junction && !member.shape.columns.empty() && shown.contains(link->table) &&
            mayRead(member.reads, catalog_)) {
          addJoin(topic->induced ? topic->term.table : member.reads.begin()->first, member.shape);
        }
      }
    }
  }

  void addTable(const Topic& topic, const schema::TableName& table) {
    const std::set<std::string>& published = inquiry_.session.knowledge.publishedColumns().at(table);
    std::set<std::string> wanted;
    for (const Member* member : shownMembers(topic, slice_, catalog_)) {
      wanted.insert(member->shape.columns.begin(), member->shape.columns.end());
    }
    llm::Json entry = {{"table", annotated(schema::quoteTable(table), topic.term.words)}};
    for (const schema::Column& column : catalog_.table(table)->columns) {
      if (column.readable && published.contains(column.name) &&
          (published.size() <= limits::kPromptProperties || !topic.induced || wanted.contains(column.name))) {
        const bool isKey = topic.term.key == std::vector{column.name};
        entry["columns"].push_back(
            describeColumn(schema::quoteIdentifier(column.name) + " " + column.type.sqlName() + (isKey ? " key" : ""),
                           outline_.memberAt({table, column.name}), {table, column.name}));
      }
    }
    message_["tables"].push_back(std::move(entry));
  }

  void addSubset(const Topic& topic) {
    const ontology::Condition& condition = *topic.term.condition;
    if (mayRead({{topic.term.table, {condition.columns.begin(), condition.columns.end()}}}, catalog_)) {
      message_["definitions"].push_back(
          annotated(topic.term.label + " means " + condition.sql(schema::quoteIdentifier(topic.term.table.name)),
                    topic.term.words));
    }
  }

  void addJoin(const schema::TableName& child, const ontology::PropertyShape& shape) {
    std::vector<std::string> pairs;
    for (std::size_t i = 0; i < std::min(shape.columns.size(), shape.link->columns.size()); ++i) {
      pairs.push_back(spellColumn(child, shape.columns[i]) + " = " +
                      spellColumn(shape.link->table, shape.link->columns[i]));
    }
    message_["joins"].push_back(text::joinWords(pairs, " AND "));
  }

  bool isShown(const std::string& classIri) const {
    return std::ranges::count(slice_.topics, outline_.topicOf(classIri)) > 0;
  }

  void addClasses() {
    for (const Topic* topic : slice_.topics) {
      llm::Json entry;
      if (!topic->term.iri.empty()) {
        entry["class"] = annotated(outline_.spell(topic->term.iri), topic->term.words);
      }
      for (const std::string& above : topic->term.superClasses) {
        if (isShown(above)) {
          entry["subclass_of"].push_back(outline_.spell(above));
        }
      }
      std::set<std::string> seen;
      for (const Member* member : shownMembers(*topic, slice_, catalog_)) {
        if (seen.insert(member->iri()).second) {
          addProperty(*member, entry);
        }
      }
      message_["classes"].push_back(std::move(entry));
    }
  }

  void addProperty(const Member& member, llm::Json& entry) {
    const ontology::PropertyShape& shape = member.shape;
    const std::string name = outline_.spell(member.iri());
    if (shape.link && (shape.link->classIri.empty() || isShown(shape.link->classIri))) {
      const std::string& target = shape.link->classIri;
      entry["links"].push_back(annotated(name + (target.empty() ? "" : " -> " + outline_.spell(target)), shape.words));
    } else if (!shape.link) {
      const std::string typed = name + (shape.datatype.empty() ? "" : " " + outline_.spell(shape.datatype));
      const std::optional<ColumnName> column = member.column();
      entry["properties"].push_back(column ? describeColumn(typed, &member, *column) : annotated(typed, shape.words));
    }
  }

  void addMetrics() {
    for (const metric::Definition* metric : slice_.metrics) {
      const std::string formula = metric->name + " = " + clipped(metric->expression, kShownQueryCharacters) +
                                  (metric->filter ? " over the rows where " + *metric->filter : "") +
                                  (metric->timeColumn ? ", dated by " + *metric->timeColumn : "");
      message_["metrics"].push_back(annotated(formula, {metric->description.value_or(""), metric->synonyms}));
    }
  }

  // SQL can stand for a query in SPARQL, but not the other way round.
  void addExamples() {
    std::size_t shown = 0;
    for (const Example& example : slice_.examples) {
      const WrittenQuery& written = example.query.written;
      if ((written.language == language_ || language_ == QueryLanguage::Sql) && shown++ < limits::kPromptExamples) {
        const std::string& text = written.language == language_ ? written.text : example.query.statement.sql;
        message_["verified_examples"].push_back({{"question", example.question}, {"query", text}});
      }
    }
  }

  // SQL knows no IRIs, so the row of an induced class goes by its key.
  std::string describeRow(const std::string& iri) const {
    for (const Topic* topic : slice_.topics) {
      const ontology::Class& term = topic->term;
      const std::string start = inquiry_.session.knowledge.version().info().baseIri + term.rowPath;
      if (term.key.empty() || !iri.starts_with(start + '/') ||
          !mayRead({{term.table, {term.key.begin(), term.key.end()}}}, catalog_)) {
        continue;
      }
      std::vector<std::string> tests;
      for (std::string_view rest = std::string_view(iri).substr(start.size());
           !rest.empty() && tests.size() < term.key.size();) {
        const std::string_view segment = rest.substr(1, rest.find('/', 1) - 1);
        rest.remove_prefix(segment.size() + 1);
        tests.push_back(schema::quoteIdentifier(term.key[tests.size()]) + " = " +
                        schema::quoteString(rdf::decodeIriSegment(segment).value_or(std::string(segment))));
      }
      return schema::quoteTable(term.table) + " where " + text::joinWords(tests, " AND ");
    }
    return iri;
  }

  void addContext() {
    const Options& options = inquiry_.options;
    // The words are the user's own, so no stored value leaves the database here.
    for (const reader::FoundValue& value : slice_.values) {
      const Member* member = outline_.memberAt({value.table, value.column});
      message_["words_that_are_values"][value.words].push_back(language_ == QueryLanguage::Sparql && member != nullptr
                                                                   ? outline_.spell(member->iri())
                                                                   : spellColumn(value.table, value.column));
    }
    for (const Turn& earlier : inquiry_.recentTurns()) {
      llm::Json turn = {{"question", earlier.question}};
      if (!earlier.query.empty() && language_ == QueryLanguage::Sql) {
        turn["query"] = clipped(earlier.query, kShownQueryCharacters);
      }
      message_["earlier_questions"].push_back(std::move(turn));
    }
    for (const std::string& iri : options.selection) {
      message_["selected_rows"].push_back(note(language_ == QueryLanguage::Sql ? describeRow(iri) : '<' + iri + '>'));
    }
    for (const reader::Dimension& dimension : options.dimensions) {
      message_["required_filters"][dimension.name] = dimension.values;
    }
  }

  const Inquiry& inquiry_;
  const Slice& slice_;
  QueryLanguage language_;
  const Outline& outline_;
  schema::Catalog& catalog_;
  std::map<schema::TableName, std::map<std::string, std::vector<std::string>>> sharedValues_;
  llm::Json message_;
};

}  // namespace

std::string questionMessage(const Inquiry& inquiry, const Slice& slice, QueryLanguage language) {
  return MessageWriter(inquiry, slice, language).write();
}

// Hints stay out, since they may name what the caller cannot read. So does whatever an error may quote from a row.
std::string repairMessage(const BadQuery& fault) {
  std::string error = messageWithDetail(fault);
  if (dynamic_cast<const FailedRun*>(&fault) != nullptr) {
    const bool isBuiltIn = fault.sqlState().starts_with("22") || fault.sqlState().starts_with("21");
    error = (isBuiltIn ? error.substr(0, error.find_first_of(":\"0123456789.")) : "the query failed as it ran") +
            " (SQLSTATE " + fault.sqlState() + ")";
  }
  return llm::dump({{"error", clipped(error, kShownQueryCharacters)}});
}

}  // namespace coa::ask
