#include "mapping/rule_shape.h"

#include <algorithm>

namespace coa::mapping {
namespace {

// With its length in front, so that no two lists of texts give the same.
void appendPart(std::string& text, std::string_view part) {
  text.append(std::to_string(part.size())).append(":").append(part);
}

void appendFormula(Formula& whole, const Formula& part) {
  appendPart(whole.text, part.text);
  whole.cells.insert(whole.cells.end(), part.cells.begin(), part.cells.end());
}

void appendCell(std::string& text, const Cell& cell) {
  appendPart(text, std::to_string(cell.source));
  appendPart(text, cell.column);
}

std::string frameOf(const RuleShape& shape) {
  std::string frame;
  for (const RowSource& source : shape.sources) {
    appendPart(frame, source.table.schema);
    appendPart(frame, source.query != nullptr ? source.query->text : source.table.name);
  }
  for (const auto& [left, right] : shape.joins) {
    appendCell(frame, left);
    appendCell(frame, right);
  }
  for (const Formula* term : {&shape.subject, &shape.predicate, &shape.object, &shape.graph}) {
    appendPart(frame, term->text);
    std::ranges::for_each(term->cells, [&](const Cell& cell) { appendCell(frame, cell); });
  }
  return frame;
}

class ShapeBuilder {
 public:
  explicit ShapeBuilder(const Rule& rule) : rule_(rule) {}

  RuleShape build() && {
    std::ranges::for_each(rule_.tables, [this](const RuleTable& table) { open(table); });
    for (std::size_t i = 1; i < rule_.tables.size(); ++i) {
      for (const JoinCondition& condition : rule_.tables[i].joinToFirst) {
        join(valueOf(0, condition.child), valueOf(i, condition.parent));
      }
    }
    shape_.subject = termOf(rule_.subject);
    shape_.predicate = termOf(rule_.predicate);
    shape_.object = termOf(rule_.object);
    shape_.graph = rule_.graph ? termOf(*rule_.graph) : Formula{};
    std::ranges::for_each(rule_.unusedTerms, [this](const RuleTerm& term) { termOf(term); });
    for (const Requirement& requirement : rule_.requirements) {
      Formula condition{"is"};
      appendFormula(condition, termOf(requirement.term));
      appendPart(condition.text, requirement.value.text);
      appendPart(condition.text, requirement.value.datatype);
      shape_.conditions.insert(std::move(condition));
    }
    shape_.frame = frameOf(shape_);
    return std::move(shape_);
  }

 private:
  void open(const RuleTable& table) {
    const std::size_t first = firstSources_.emplace_back(shape_.sources.size());
    if (!table.query || table.query->opaque) {
      shape_.sources.push_back(table.query ? RowSource{{}, table.query.get()} : RowSource{table.name});
      return;
    }
    for (const schema::TableName& name : table.query->tables) {
      shape_.sources.push_back({name});
    }
    for (const auto& [left, right] : table.query->joins) {
      join(formulaOf({{}, {left}}, first), formulaOf({{}, {right}}, first));
    }
    for (const SqlFragment& condition : table.query->conditions) {
      shape_.conditions.insert(formulaOf(condition, first));
    }
  }

  // A bare column has no text.
  static Formula formulaOf(const SqlFragment& fragment, std::size_t firstSource) {
    Formula formula;
    std::ranges::for_each(fragment.pieces, [&](const std::string& piece) { appendPart(formula.text, piece); });
    for (const ColumnReference& column : fragment.columns) {
      formula.cells.push_back({firstSource + column.table, column.name});
    }
    return formula;
  }

  Formula valueOf(std::size_t table, const std::string& name) const {
    const SqlQuery* query = rule_.tables[table].query.get();
    if (query != nullptr && !query->opaque) {
      if (const auto found = std::ranges::find(query->columns, name, &QueryColumn::name);
          found != query->columns.end()) {
        return formulaOf(found->value, firstSources_[table]);
      }
    }
    return {{}, {{firstSources_[table], name}}};
  }

  void join(const Formula& left, const Formula& right) {
    if (left.text.empty() && right.text.empty()) {
      shape_.joins.insert(std::minmax(left.cells[0], right.cells[0]));
      shape_.notNull.insert({left.cells[0], right.cells[0]});
      return;
    }
    Formula condition{"join"};
    appendFormula(condition, left);
    appendFormula(condition, right);
    shape_.conditions.insert(std::move(condition));
  }

  void addRequired(Formula& term, std::size_t table, const std::string& name) {
    Formula value = valueOf(table, name);
    appendFormula(term, value);
    if (value.text.empty()) {
      shape_.notNull.insert(value.cells[0]);
    } else {
      shape_.conditions.insert({"present" + value.text, std::move(value.cells)});
    }
  }

  Formula termOf(const RuleTerm& term) {
    const TermMap& map = term.map;
    Formula formula{{static_cast<char>('a' + static_cast<int>(map.source)),
                     static_cast<char>('a' + static_cast<int>(map.kind)), map.keepsPadding ? 'p' : '-'}};
    for (const std::string* part : {&map.datatype, &map.language, &map.base}) {
      appendPart(formula.text, *part);
    }
    if (map.source == TermMap::Source::Constant) {
      appendPart(formula.text, map.value);
    } else if (map.source == TermMap::Source::Row) {
      formula.cells.push_back({firstSources_[term.table], {}});
    } else if (map.source == TermMap::Source::Column) {
      addRequired(formula, term.table, map.value);
    } else {
      std::ranges::for_each(term.parsed->fragments, [&](const std::string& text) { appendPart(formula.text, text); });
      formula.text += '/';
      std::ranges::for_each(term.parsed->columns, [&](const auto& name) { addRequired(formula, term.table, name); });
    }
    if (!term.languageColumn.empty()) {
      addRequired(formula, term.table, term.languageColumn);
    }
    return formula;
  }

  const Rule& rule_;
  RuleShape shape_;
  std::vector<std::size_t> firstSources_;  // For each of the rule's tables.
};

}  // namespace

bool RowSource::operator==(const RowSource& other) const {
  if (query == nullptr || other.query == nullptr) {
    return query == other.query && table == other.table;
  }
  return query == other.query || query->text == other.query->text;
}

RuleShape shapeOf(const Rule& rule) { return ShapeBuilder(rule).build(); }

const RuleShape& RuleShapes::of(const Rule& rule) {
  const auto found = shapes_.find(&rule);
  return found != shapes_.end() ? found->second : shapes_.emplace(&rule, shapeOf(rule)).first->second;
}

}  // namespace coa::mapping
