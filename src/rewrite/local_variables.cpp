#include "rewrite/local_variables.h"

#include <algorithm>
#include <map>
#include <utility>

#include "sparql/walker.h"

namespace coa::rewrite {
namespace {

// For each variable, whether anything but one basic graph pattern names it.
using Mentions = std::map<int, bool>;

void mergeMentions(Mentions& into, Mentions other, bool areAlternatives) {
  if (into.size() < other.size()) {
    into.swap(other);
  }
  for (const auto& [variable, shared] : other) {
    const auto [entry, isNew] = into.emplace(variable, shared);
    entry->second = entry->second || shared || (!isNew && !areAlternatives);
  }
}

bool ignoresDuplicates(const sparql::Aggregate& aggregate) {
  using Kind = sparql::Aggregate::Kind;
  return aggregate.distinct || aggregate.kind == Kind::Min || aggregate.kind == Kind::Max ||
         aggregate.kind == Kind::Sample;
}

bool differsEachTime(sparql::Function function) {
  using sparql::Function;
  return function == Function::Rand || function == Function::BNode || function == Function::Uuid ||
         function == Function::StrUuid;
}

class UseCollector : public sparql::Walker<UseCollector> {
 public:
  using Walker::operator();

  explicit UseCollector(const sparql::Query& query) : query_(query) {}

  PatternUses collect() && {
    const sparql::Select& body = query_.body;
    if (query_.form == sparql::Query::Form::Select) {
      (*this)(body);
    } else {
      asSet_ = query_.form != sparql::Query::Form::Construct && !body.limit && body.offset == 0;
      each(body.input, body.order, query_.construct, query_.describe);
    }
    for (const auto& [variable, shared] : mentions_) {
      if (!shared) {
        uses_.localVariables.insert(variable);
      }
    }
    if (isVolatile_) {
      uses_.asSets.clear();
    }
    return std::move(uses_);
  }

  void operator()(const sparql::Bgp& bgp) {
    Mentions own;
    for (const sparql::TriplePattern& triple : bgp.triples) {
      for (const sparql::Node* node : {&triple.subject, &triple.predicate, &triple.object}) {
        if (const auto* variable = std::get_if<sparql::Variable>(node)) {
          own.emplace(variable->id, false);
        }
      }
    }
    mergeMentions(mentions_, std::move(own), false);
    if (asSet_) {
      uses_.asSets.insert(&bgp);
    }
  }

  void operator()(const sparql::Union& alternatives) {
    Mentions all;
    for (const sparql::PatternPtr& operand : alternatives.operands) {
      mergeMentions(all, apart(operand, asSet_), true);
    }
    mergeMentions(mentions_, std::move(all), false);
  }

  void operator()(const sparql::Select& select) {
    within(select.input, select.distinct || select.reduced || (asSet_ && !select.limit && select.offset == 0));
    each(select.order, select.projection);
  }

  void operator()(const sparql::Group& group) {
    Mentions inside = apart(group.input, std::ranges::all_of(group.aggregates, ignoresDuplicates));
    // COUNT(*) counts whole solutions.
    if (std::ranges::any_of(group.aggregates, [](const sparql::Aggregate& call) { return !call.argument; })) {
      for (auto& [variable, shared] : inside) {
        shared = shared || !query_.variables[variable].hidden;
      }
    }
    mergeMentions(mentions_, std::move(inside), false);
    each(group.keys, group.aggregates);
  }

  void operator()(const sparql::Call& call) {
    isVolatile_ = isVolatile_ || differsEachTime(call.function);
    (*this)(call.arguments);
  }

  void operator()(const sparql::Minus& minus) {
    (*this)(minus.left);
    within(minus.right, true);
  }

  void operator()(const sparql::Exists& exists) { within(exists.pattern, true); }
  void operator()(const sparql::Variable& variable) { mentions_[variable.id] = true; }
  void operator()(const sparql::Constant& /*constant*/) {}
  void operator()(const sparql::Node& node) { std::visit(*this, node); }
  void operator()(const sparql::TriplePattern& triple) { each(triple.subject, triple.predicate, triple.object); }
  void operator()(const sparql::PathPattern& path) { each(path.subject, path.object); }
  void operator()(const sparql::Join& join) { (*this)(join.operands); }
  void operator()(const sparql::LeftJoin& join) { each(join.left, join.right, join.condition); }
  void operator()(const sparql::Filter& filter) { each(filter.input, filter.condition); }
  void operator()(const sparql::Graph& graph) { each(graph.name, graph.input); }
  void operator()(const sparql::Service& service) { each(service.endpoint, service.input); }
  void operator()(const sparql::Extend& extend) { each(extend.input, extend.bindings); }
  void operator()(const sparql::Binding& binding) { each(binding.variable, binding.expression); }
  void operator()(const sparql::Values& values) { (*this)(values.variables); }
  void operator()(const sparql::Aggregate& aggregate) { (*this)(aggregate.argument); }
  void operator()(const sparql::OrderKey& key) { (*this)(key.expression); }

 private:
  void within(const sparql::PatternPtr& pattern, bool asSet) {
    const bool around = std::exchange(asSet_, asSet);
    (*this)(pattern);
    asSet_ = around;
  }

  Mentions apart(const sparql::PatternPtr& pattern, bool asSet) {
    Mentions around = std::exchange(mentions_, {});
    within(pattern, asSet);
    return std::exchange(mentions_, std::move(around));
  }

  const sparql::Query& query_;
  Mentions mentions_;
  PatternUses uses_;
  bool asSet_ = false;
  bool isVolatile_ = false;
};

}  // namespace

PatternUses patternUsesOf(const sparql::Query& query) { return UseCollector(query).collect(); }

}  // namespace coa::rewrite
