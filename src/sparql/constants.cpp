#include "sparql/constants.h"

#include "base/cancellation.h"
#include "sparql/walker.h"

namespace coa::sparql {
namespace {

class ConstantCollector : public Walker<ConstantCollector> {
 public:
  using Walker::operator();

  ConstantUses uses;

  void operator()(const Constant& constant) { uses.asValues.push_back(constant.slot); }
  void operator()(const Call& call) { (*this)(call.arguments); }
  void operator()(const Exists& exists) { (*this)(exists.pattern); }
  void operator()(const Join& join) { (*this)(join.operands); }
  void operator()(const Union& alternatives) { (*this)(alternatives.operands); }
  void operator()(const LeftJoin& join) { each(join.left, join.right, join.condition); }
  void operator()(const Filter& filter) { each(filter.input, filter.condition); }
  void operator()(const Minus& minus) { each(minus.left, minus.right); }
  void operator()(const Graph& graph) {
    uses.graphs.push_back(graph.name);
    bind(graph.name);
    (*this)(graph.input);
  }
  void operator()(const Extend& extend) { each(extend.input, extend.bindings); }
  void operator()(const Binding& binding) {
    bind(binding.variable);
    (*this)(binding.expression);
  }
  void operator()(const Values& values) {
    bindAll(values.variables);
    (*this)(values.rows);
  }
  void operator()(const Group& group) { each(group.input, group.aggregates); }
  void operator()(const Aggregate& aggregate) { (*this)(aggregate.argument); }
  void operator()(const Select& select) { each(select.input, select.order); }
  void operator()(const OrderKey& key) { (*this)(key.expression); }
  void operator()(const Variable& /*variable*/) {}
  void operator()(const Bgp& bgp) {
    for (const TriplePattern& triple : bgp.triples) {
      uses.predicates.push_back(triple.predicate);
      for (const Node& node : {triple.subject, triple.predicate, triple.object}) {
        bind(node);
        if (const auto* constant = std::get_if<Constant>(&node)) {
          uses.inTriples.push_back(constant->slot);
        }
      }
    }
  }
  void operator()(const PathPattern& pattern) {
    bind(pattern.subject);
    bind(pattern.object);
    (*this)(pattern.path);
  }
  void operator()(const Path& path) {
    base::checkpoint();
    if (path.kind == Path::Kind::Link) {
      uses.pathLinks.push_back(path.iri);
    } else if (path.kind != Path::Kind::NegatedSet) {
      (*this)(path.steps);
    }
  }
  void operator()(const Service& service) {
    ConstantCollector remote;
    remote(service.input);
    bindAll(remote.uses.bound);
  }

 private:
  void bind(const Node& node) {
    if (const auto* variable = std::get_if<Variable>(&node)) {
      uses.bound.push_back(*variable);
    }
  }
  void bindAll(const std::vector<Variable>& variables) {
    uses.bound.insert(uses.bound.end(), variables.begin(), variables.end());
  }
};

}  // namespace

ConstantUses constantUsesOf(const Query& query) {
  ConstantCollector collector;
  collector(query.body);
  return std::move(collector.uses);
}

}  // namespace coa::sparql
