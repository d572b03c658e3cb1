#include "act/condition.h"

#include <algorithm>
#include <set>

#include "base/cancellation.h"
#include "base/error.h"
#include "base/overloaded.h"
#include "rdf/vocabulary.h"
#include "text/suggestion.h"

namespace coa::act {
namespace {

// The parser has bounded the depth.
class ConditionWalker {
 public:
  explicit ConditionWalker(const sparql::Query& query) : query_(query) {}

  ConditionTraits walkQuery() {
    visit(query_.body);
    for (const int id : read_) {
      if (const sparql::VariableInfo& variable = query_.variables.at(id); !variable.hidden && !bound_.contains(id)) {
        traits_.unbound.push_back(variable.name);
      }
    }
    return std::move(traits_);
  }

 private:
  void walk(const sparql::PatternPtr& pattern) {
    base::checkpoint();
    std::visit([this](const auto& node) { visit(node); }, pattern->node);
  }

  void visit(const sparql::Bgp& bgp) {
    for (const sparql::TriplePattern& triple : bgp.triples) {
      traits_.isAboutTargetAlone &= isTarget(triple.subject);
      if (isTarget(triple.subject) || isTarget(triple.object)) {
        traits_.triplesOfTarget.push_back(triple);
      }
      bind({triple.subject, triple.predicate, triple.object});
    }
  }
  void visit(const sparql::PathPattern& path) {
    traits_.isAboutTargetAlone = false;
    bind({path.subject, path.object});
  }
  void visit(const sparql::Join& join) { walkEach(join.operands); }
  void visit(const sparql::Union& either) { walkEach(either.operands); }
  void visit(const sparql::LeftJoin& optional) {
    traits_.restsOnAbsence = true;
    walkEach({optional.left, optional.right});
    if (optional.condition) {
      read(*optional.condition);
    }
  }
  void visit(const sparql::Minus& minus) {
    traits_.restsOnAbsence = true;
    walkEach({minus.left, minus.right});
  }
  void visit(const sparql::Filter& filter) {
    walk(filter.input);
    read(filter.condition, true);
  }
  void visit(const sparql::Graph& graph) {
    bind({graph.name});
    walk(graph.input);
  }
  void visit(const sparql::Service& service) { walk(service.input); }
  void visit(const sparql::Extend& extend) {
    walk(extend.input);
    for (const sparql::Binding& binding : extend.bindings) {
      bind({binding.variable});
      read(binding.expression);
    }
  }
  void visit(const sparql::Values& values) {
    for (const sparql::Variable variable : values.variables) {
      bind({variable});
    }
  }
  void visit(const sparql::Group& group) {
    traits_.restsOnAbsence = true;
    walk(group.input);
    for (const sparql::Aggregate& aggregate : group.aggregates) {
      bind({aggregate.result});
      if (aggregate.argument) {
        read(*aggregate.argument);
      }
    }
  }
  void visit(const sparql::Select& select) {
    traits_.restsOnAbsence |= select.limit.has_value() || select.offset > 0;
    walk(select.input);
  }

  bool isTarget(const sparql::Node& node) const {
    const auto* variable = std::get_if<sparql::Variable>(&node);
    return variable != nullptr && query_.variables.at(variable->id).name == "target";
  }

  void walkEach(const std::vector<sparql::PatternPtr>& patterns) {
    for (const sparql::PatternPtr& pattern : patterns) {
      walk(pattern);
    }
  }

  void bind(std::initializer_list<sparql::Node> nodes) {
    for (const sparql::Node& node : nodes) {
      if (const auto* variable = std::get_if<sparql::Variable>(&node)) {
        bound_.insert(variable->id);
      }
    }
  }

  // `isRequired`: the filter can only gain from its being true.
  void read(const sparql::Expression& expression, bool isRequired = false) {
    const auto readCall = [&](const sparql::Call& call) {
      const bool passesOn = call.function == sparql::Function::And || call.function == sparql::Function::Or;
      for (const sparql::Expression& argument : call.arguments) {
        read(argument, isRequired && passesOn);
      }
    };
    const auto readExists = [&](const sparql::Exists& exists) {
      traits_.restsOnAbsence |= !isRequired;
      walk(exists.pattern);
    };
    std::visit(base::Overloaded{[this](sparql::Variable variable) { read_.insert(variable.id); },
                                [](sparql::Constant) {}, readCall, readExists},
               expression.node);
  }

  const sparql::Query& query_;
  ConditionTraits traits_;
  std::set<int> bound_;
  std::set<int> read_;
};

}  // namespace

ConditionTraits traitsOf(const sparql::Query& ask) { return ConditionWalker(ask).walkQuery(); }

bool mentions(const sparql::Query& query, const std::string& variable) {
  return std::ranges::any_of(query.variables,
                             [&](const sparql::VariableInfo& info) { return !info.hidden && info.name == variable; });
}

sparql::Query triplesAskedOf(sparql::Query ask, const std::string& type) {
  const auto constant = [&](std::string_view iri) {
    ask.constants.push_back(rdf::Term::iri(std::string(iri)));
    ask.constantOffsets.push_back(0);
    return sparql::Constant{static_cast<int>(ask.constants.size()) - 1};
  };
  const auto target = std::ranges::find(ask.variables, "target", &sparql::VariableInfo::name);
  const sparql::TriplePattern isMember = {sparql::Variable{static_cast<int>(target - ask.variables.begin())},
                                          constant(rdf::kType), constant(type)};
  sparql::Union each;
  each.operands.push_back(std::make_shared<const sparql::Pattern>(sparql::Pattern{sparql::Bgp{{isMember}}}));
  for (const sparql::TriplePattern& triple : traitsOf(ask).triplesOfTarget) {
    each.operands.push_back(std::make_shared<const sparql::Pattern>(sparql::Pattern{sparql::Bgp{{isMember, triple}}}));
  }
  ask.body = {.input = std::make_shared<const sparql::Pattern>(sparql::Pattern{std::move(each)})};
  ask.shape += " of " + type;
  return ask;
}

void checkVariables(const sparql::Query& ask, std::vector<std::string> parameters) {
  parameters.emplace_back("target");
  for (const std::string& name : traitsOf(ask).unbound) {
    if (std::ranges::find(parameters, name) == parameters.end()) {
      throw base::Error(sqlstate::kUndefinedParameter, "nothing gives ?" + name + " a value")
          .withHint("Bind it in a pattern, or declare it under parameters." +
                    (parameters.size() > 1 ? " " + text::suggestion(name, parameters, "") : ""));
    }
  }
}

}  // namespace coa::act
