#pragma once

#include <array>
#include <string>
#include <string_view>

#include "sparql/algebra.h"
#include "sparql/parser.h"

namespace coa::sparql {

inline constexpr ParseContext kContext = {"http://x/", "http://x/schema#"};

inline Query parseQuery(std::string_view text) { return parse(text, kContext); }

// The algebra as S-expressions. Hidden variables are "_" and their number.
class AlgebraText {
 public:
  // With `slotsOnly`, a constant prints as its slot and all of it but its text.
  explicit AlgebraText(const Query& query, bool slotsOnly = false) : query_(query), slotsOnly_(slotsOnly) {}

  std::string whole() const {
    constexpr std::array kForms = {"select", "ask", "construct", "describe"};
    const Dataset dataset = query_.dataset.value_or(Dataset{});
    return list(kForms.at(static_cast<std::size_t>(query_.form)), query_.construct, query_.describe,
                optionalList("from", dataset.defaultGraphs), optionalList("named", dataset.namedGraphs), query_.body);
  }

  std::string of(const PatternPtr& pattern) const { return of(pattern->node); }

  std::string of(const Select& select) const {
    const std::string slice = select.limit ? "limit=" + std::to_string(*select.limit) : "";
    return list("project", "(" + of(select.projection) + ")", select.distinct ? "distinct" : "",
                select.reduced ? "reduced" : "", optionalList("order", select.order),
                select.offset != 0 ? "offset=" + std::to_string(select.offset) : "", slice, select.input);
  }

 private:
  static void append(std::string& out, const std::string& part) {
    out += out.empty() || part.empty() ? part : " " + part;
  }

  template <class... Parts>
  std::string list(const Parts&... parts) const {
    std::string out;
    (append(out, of(parts)), ...);
    return "(" + out + ")";
  }

  template <class Item>
  std::string optionalList(const char* name, const std::vector<Item>& items) const {
    return items.empty() ? "" : list(name, items);
  }

  template <class Item>
  std::string of(const std::vector<Item>& items) const {
    std::string out;
    for (const Item& item : items) {
      append(out, of(item));
    }
    return out;
  }

  template <class... Choices>
  std::string of(const std::variant<Choices...>& choice) const {
    return std::visit([this](const auto& node) { return this->of(node); }, choice);
  }

  static std::string of(const std::string& text) { return text; }

  static std::string shortIri(const std::string& iri) {
    if (iri.starts_with(kContext.vocabularyIri)) {
      return ":" + iri.substr(kContext.vocabularyIri.size());
    }
    for (const rdf::Prefix& prefix : rdf::kStandardPrefixes) {
      if (iri.starts_with(prefix.iri)) {
        return std::string(prefix.name) + ":" + iri.substr(prefix.iri.size());
      }
    }
    return "<" + iri + ">";
  }

  std::string of(Variable variable) const {
    const VariableInfo& info = query_.variables.at(variable.id);
    return info.hidden ? "_" + std::to_string(variable.id) : "?" + info.name;
  }

  std::string of(Constant constant) const {
    const rdf::Term& term = query_.constants.at(constant.slot);
    if (slotsOnly_) {
      return list(std::to_string(constant.slot), std::to_string(static_cast<int>(term.kind)), term.datatype,
                  term.language);
    }
    if (term.kind != rdf::TermKind::Literal) {
      return term.kind == rdf::TermKind::Iri ? shortIri(term.text) : "_:" + term.text;
    }
    if (term.datatype == rdf::kXsdInteger) {
      return term.text;
    }
    const std::string suffix = term.language.empty() ? "^^" + shortIri(term.datatype) : "@" + term.language;
    return "'" + term.text + "'" + (term.datatype == rdf::kXsdString ? "" : suffix);
  }

  std::string of(const Path& path) const {
    constexpr std::array kKinds = {"", "^", "/", "|", "*", "+", "?", "!"};
    return path.kind == Path::Kind::Link ? shortIri(path.iri)
                                         : list(kKinds.at(static_cast<std::size_t>(path.kind)), path.steps);
  }

  std::string of(const Aggregate& call) const {
    constexpr std::array kKinds = {"count", "sum", "avg", "min", "max", "sample", "concat"};
    return list(call.result, kKinds.at(static_cast<std::size_t>(call.kind)), call.distinct ? "distinct" : "",
                call.argument ? of(*call.argument) : "*", call.separator == " " ? "" : "'" + call.separator + "'");
  }

  std::string of(const Call& call) const {
    return list(call.function == Function::Custom ? shortIri(call.iri) : std::string(nameOf(call.function)),
                call.arguments);
  }

  std::string of(const LeftJoin& join) const {
    return list("leftjoin", join.left, join.right, join.condition ? of(*join.condition) : "");
  }

  std::string of(const Service& service) const {
    return list("service", service.silent ? "silent" : "", service.endpoint, service.text, service.input);
  }

  std::string of(const Expression& expression) const { return of(expression.node); }
  std::string of(const Exists& exists) const { return list("exists", exists.pattern); }
  std::string of(const TriplePattern& triple) const { return list(triple.subject, triple.predicate, triple.object); }
  std::string of(const Bgp& bgp) const { return list("bgp", bgp.triples); }
  std::string of(const PathPattern& path) const { return list("path", path.subject, path.path, path.object); }
  std::string of(const Join& join) const { return list("join", join.operands); }
  std::string of(const Filter& filter) const { return list("filter", filter.condition, filter.input); }
  std::string of(const Union& branches) const { return list("union", branches.operands); }
  std::string of(const Minus& minus) const { return list("minus", minus.left, minus.right); }
  std::string of(const Graph& graph) const { return list("graph", graph.name, graph.input); }
  std::string of(const Binding& binding) const { return list(binding.variable, binding.expression); }
  std::string of(const Extend& extend) const { return list("extend", extend.bindings, extend.input); }
  std::string of(const std::optional<Constant>& cell) const { return cell ? of(*cell) : "undef"; }
  std::string of(const std::vector<std::optional<Constant>>& row) const {
    return list(of<std::optional<Constant>>(row));
  }
  std::string of(const Values& values) const { return list("values", list(values.variables), values.rows); }
  std::string of(const Group& group) const { return list("group", list(group.keys), group.aggregates, group.input); }
  std::string of(const OrderKey& key) const {
    return key.descending ? list("desc", key.expression) : of(key.expression);
  }

  const Query& query_;
  bool slotsOnly_;
};

}  // namespace coa::sparql
