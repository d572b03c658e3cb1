#include "ask/query/ontology_check.h"

#include <algorithm>

#include "ask/query/term_rules.h"
#include "base/cancellation.h"
#include "base/overloaded.h"
#include "sparql/parser.h"

namespace coa::ask {
namespace {

using sparql::Function;

BadQuery outOfBounds(const std::string& feature) {
  return BadQuery(base::notSupported(feature + " in the query of a question"));
}

sparql::Query parseQuestionQuery(const std::string& text, const base::VersionInfo& info) {
  try {
    return sparql::parse(text, {info.baseIri, info.vocabularyIri()});
  } catch (const base::Error& error) {
    throw BadQuery(error);
  }
}

std::optional<Span> spanOf(const rdf::Term& term, std::size_t offset, std::string_view text) {
  for (const std::string& spelling : {term.text, '"' + term.text + '"', '\'' + term.text + '\''}) {
    if (!term.text.empty() && text.substr(offset).starts_with(spelling)) {
      return Span{offset, offset + spelling.size()};
    }
  }
  return std::nullopt;
}

// Walks the patterns with what is known of each variable. What an optional part or one branch learns stays in it.
class PatternCheck {
 public:
  PatternCheck(const sparql::Query& query, const Session& session, bool clockIsSet, CheckedQuery& checked)
      : query_(query),
        outline_(session.knowledge.outline()),
        rules_(query, session),
        clockIsSet_(clockIsSet),
        checked_(checked) {}

  void run() {
    VariableTypes types;
    checkSelect(query_.body, types);
    for (std::size_t slot = 0; slot < query_.constantOffsets.size(); ++slot) {
      if (const rdf::Term& term = query_.constants[slot]; term.kind == rdf::TermKind::Literal) {
        QueryConstant& constant = constants_[static_cast<int>(slot)];
        constant.text = term.text;
        constant.isNumber = term.datatype == rdf::kXsdInteger || term.datatype == rdf::kXsdDecimal;
        constant.span = spanOf(term, query_.constantOffsets[slot], checked_.written.text);
        checked_.constants.push_back(constant);
      }
    }
  }

 private:
  void checkApart(const sparql::Pattern& pattern, VariableTypes types, const sparql::Expression* condition = nullptr) {
    check(pattern, types);
    if (condition != nullptr) {
      checkExpression(*condition, types);
    }
  }

  void check(const sparql::Pattern& pattern, VariableTypes& types) {
    base::checkpoint();
    std::visit(base::Overloaded{
                   [&](const sparql::Bgp& bgp) { checkTriples(bgp.triples, types); },
                   [&](const sparql::PathPattern& path) { checkPath(path.path); },
                   [&](const sparql::Join& join) {
                     std::ranges::for_each(join.operands, [&](const auto& operand) { check(*operand, types); });
                   },
                   [&](const sparql::Union& both) {
                     std::ranges::for_each(both.operands, [&](const auto& operand) { checkApart(*operand, types); });
                   },
                   [&](const sparql::LeftJoin& join) {
                     check(*join.left, types);
                     checkApart(*join.right, types, join.condition ? &*join.condition : nullptr);
                   },
                   [&](const sparql::Minus& minus) {
                     check(*minus.left, types);
                     checkApart(*minus.right, types);
                   },
                   [&](const sparql::Filter& filter) {
                     check(*filter.input, types);
                     checkExpression(filter.condition, types);
                   },
                   [&](const sparql::Extend& extend) {
                     check(*extend.input, types);
                     for (const sparql::Binding& binding : extend.bindings) {
                       checkExpression(binding.expression, types);
                     }
                   },
                   [&](const sparql::Group& group) { checkGroup(group, types); },
                   [&](const sparql::Select& select) { checkSelect(select, types); },
                   [](const sparql::Values& /*values*/) {},
                   [](const sparql::Graph& /*graph*/) { throw outOfBounds("GRAPH"); },
                   [](const sparql::Service& /*service*/) { throw outOfBounds("SERVICE"); },
               },
               pattern.node);
  }

  void checkGroup(const sparql::Group& group, VariableTypes& types) {
    check(*group.input, types);
    for (const sparql::Aggregate& aggregate : group.aggregates) {
      if (aggregate.argument) {
        checkExpression(*aggregate.argument, types);
      }
    }
  }

  void checkSelect(const sparql::Select& select, VariableTypes& outer) {
    VariableTypes inner;
    check(*select.input, inner);
    for (const sparql::OrderKey& key : select.order) {
      checkExpression(key.expression, inner);
    }
    for (const sparql::Variable variable : select.projection) {
      outer.try_emplace(variable.id, inner[variable.id]);
    }
    if (select.limit) {
      checked_.constants.push_back({std::to_string(*select.limit), true, limitSpan(*select.limit)});
    }
  }

  // The algebra does not say where a LIMIT stands, but the outermost one ends the text.
  std::optional<Span> limitSpan(std::int64_t limit) const {
    const std::string& text = checked_.written.text;
    const std::string digits = " " + std::to_string(limit);
    const bool isLast = text.ends_with(digits) && query_.body.limit == limit && query_.body.offset == 0;
    return isLast ? std::optional(Span{text.size() - digits.size() + 1, text.size()}) : std::nullopt;
  }

  // Classes go first, so that a fault is laid on the property. The second round hands back what later triples told.
  void checkTriples(std::vector<sparql::TriplePattern> triples, VariableTypes& types) {
    std::ranges::stable_partition(triples, [&](const sparql::TriplePattern& triple) {
      const rdf::Term* predicate = rules_.termOf(triple.predicate);
      return predicate != nullptr && predicate->text == rdf::kType;
    });
    for (const sparql::TriplePattern& triple : triples) {
      base::checkpoint();
      rules_.apply(triple, types);
    }
    for (const sparql::TriplePattern& triple : triples) {
      const std::vector<const Member*> members = rules_.apply(triple, types);
      for (const Member* member : members) {
        for (const auto& read : member->reads) {
          checked_.tables.insert(read.first);
        }
      }
      if (const auto* constant = std::get_if<sparql::Constant>(&triple.object)) {
        noteConstant(*constant, members, true);
      }
    }
  }

  void checkPath(const sparql::Path& path) {
    base::checkpoint();
    if (path.kind == sparql::Path::Kind::Link && path.iri != rdf::kType) {
      rules_.checkExists(path.iri, base::item_kind::kProperty);
    }
    std::ranges::for_each(path.steps, [this](const sparql::Path& step) { checkPath(step); });
  }

  void checkExpression(const sparql::Expression& expression, const VariableTypes& types) {
    base::checkpoint();
    if (const auto* exists = std::get_if<sparql::Exists>(&expression.node)) {
      checkApart(*exists->pattern, types);
    }
    const auto* call = std::get_if<sparql::Call>(&expression.node);
    if (call == nullptr) {
      return;
    }
    if (call->function == Function::Now && clockIsSet_) {
      throw outOfBounds("NOW() together with the option \"now\"");
    }
    if (call->function >= Function::Equal && call->function <= Function::NotIn) {
      checkComparison(*call, types);
    }
    for (const sparql::Expression& argument : call->arguments) {
      checkExpression(argument, types);
    }
  }

  void checkComparison(const sparql::Call& call, const VariableTypes& types) {
    const bool isOrder = call.function >= Function::Less && call.function <= Function::GreaterOrEqual;
    const VariableType* compared = nullptr;
    for (const sparql::Expression& argument : call.arguments) {
      if (const auto* variable = std::get_if<sparql::Variable>(&argument.node)) {
        compared = types.contains(variable->id) ? &types.at(variable->id) : compared;
      }
    }
    for (const sparql::Expression& argument : call.arguments) {
      const auto* constant = std::get_if<sparql::Constant>(&argument.node);
      if (constant == nullptr || compared == nullptr) {
        continue;
      }
      if (const rdf::Term& term = query_.constants.at(constant->slot);
          compared->families && term.kind == rdf::TermKind::Literal) {
        throw BadQuery(
            base::Error(sqlstate::kDatatypeMismatch, "a row is compared with the literal \"" + term.text + '"')
                .withDetail("Compare one of its properties instead."));
      }
      noteConstant(*constant, compared->valueOf, !isOrder);
      constants_[constant->slot].isExcluded = call.function == Function::NotEqual || call.function == Function::NotIn;
    }
  }

  void noteConstant(sparql::Constant constant, const std::vector<const Member*>& members, bool mustEqual) {
    const rdf::Term& term = query_.constants.at(constant.slot);
    if (const Topic* topic = term.kind == rdf::TermKind::Iri ? outline_.topicOf(term.text) : nullptr) {
      checked_.tables.insert(topic->tables.begin(), topic->tables.end());
    }
    rules_.checkComparable(term, members);
    QueryConstant& noted = constants_[constant.slot];
    noted.mustEqual = mustEqual;
    for (const Member* member : members) {
      const std::optional<ColumnName> column = member->column();
      noted.mustEqual &= column.has_value();
      if (column) {
        noted.columns.push_back(*column);
      }
    }
  }

  const sparql::Query& query_;
  const Outline& outline_;
  TermRules rules_;
  bool clockIsSet_;
  CheckedQuery& checked_;
  std::map<int, QueryConstant> constants_;
};

}  // namespace

void checkAgainstOntology(CheckedQuery& query, const Session& session, bool clockIsSet) {
  const sparql::Query parsed = parseQuestionQuery(query.written.text, session.knowledge.version().info());
  if (parsed.form != sparql::Query::Form::Select && parsed.form != sparql::Query::Form::Ask) {
    throw outOfBounds("CONSTRUCT or DESCRIBE");
  }
  if (parsed.dataset) {
    throw outOfBounds("FROM");
  }
  PatternCheck(parsed, session, clockIsSet, query).run();
}

}  // namespace coa::ask
