#include "reader/meaning/joining.h"

#include <algorithm>

#include "reader/meaning/amounts.h"
#include "reader/meaning/finish.h"
#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

// Down to a child and back up is the same parent. Up and back down is a sibling, unless the rows are said to be one.
Path continued(const Model& model, Path start, const Path& rest, bool sameRows) {
  std::size_t next = 0;
  while (next < rest.size() && !start.empty() && rest[next] == opposite(start.back()) &&
         (sameRows || !isToMany(model, rest[next]))) {
    start.pop_back();
    ++next;
  }
  return start.append(rest, next);
}

// Moves the frame so that its rows at `from` are those at `to`.
Frame grafted(const Model& model, Frame frame, const Path& from, const Path& to, bool sameRows) {
  if (from != to) {
    const auto move = [&](Path& path) {
      path = continued(model, to, from.empty() ? path : between(from, path), sameRows);
    };
    forAllTerms(frame, [&](Term& term) { move(term.path); });
    if (frame.thing) {
      move(*frame.thing);
    }
  }
  frame.port.clear();
  return frame;
}

// "from Oslo" does not lead there by a destination, where the same table has an origin too.
bool leadsToOtherEnd(const Model& model, const Path& way, const Relation& relation) {
  const std::string_view notion = relation.sense.notion;
  for (auto hop = way.rbegin(); hop != way.rend() && !notion.empty(); ++hop) {
    const Link& link = linkOf(model, *hop);
    const auto isMeant = [&](int twin) {
      return model.links[twin].parent == link.parent && isEndFor(model, twin, notion);
    };
    if (std::ranges::any_of(model.tables[link.child].parents, isMeant)) {
      return !goesDown(*hop) && !isMeant(*hop / 2) && *hop / 2 != relation.viaLink;
    }
  }
  return false;
}

bool isPassive(const Sense& sense) {
  return (sense.has(Agent) || (sense.has(Copula) && sense.has(Participle))) != sense.has(Inverted);
}

// Between rows of one table, the voice of the verb tells which end is which.
bool suitsVoice(const Model& model, const Path& path, const Relation& relation) {
  const Sense& sense = relation.sense;
  if (path.size() == 1) {
    return (goesDown(path[0]) != (sense.has(Preposition) != sense.has(Agent))) != sense.has(Inverted);
  }
  return linkOf(model, path[0]).isObject == isPassive(sense);
}

// Nothing, when the route is not one that the words allow.
std::optional<double> costUnder(const Model& model, int from, const Route& route, const Relation& relation) {
  bool passes = relation.viaTable == from || (relation.viaTable < 0 && relation.viaLink < 0);
  double cost = route.cost;
  for (const Hop hop : route.path) {
    const Link& link = linkOf(model, hop);
    const bool named =
        hop / 2 == relation.viaLink || link.child == relation.viaTable || link.parent == relation.viaTable;
    passes |= named;
    cost -= named ? 0.1 : 0;
  }
  const bool returns = !route.path.empty() && tableAt(model, from, route.path) == from;
  const bool hasVerb = relation.viaTable >= 0 || relation.viaLink >= 0;
  // "who are liked" are at the other end of the table from "who like".
  const bool endsInPairs = route.path.size() == 1 && !returns && goesDown(route.path[0]) && hasVerb &&
                           std::ranges::any_of(model.tables[linkOf(model, route.path[0]).child].parents,
                                               [&](int link) { return model.links[link].isObject; });
  if (!passes || (endsInPairs && linkOf(model, route.path[0]).isObject != isPassive(relation.sense)) ||
      (returns && !(hasVerb && suitsVoice(model, route.path, relation)))) {
    return std::nullopt;
  }
  return cost;
}

struct Anchor {
  Path path;
  double cost = 0;
  bool isPort = false;
};

std::vector<Anchor> anchorsOf(const Context& context, const Frame& head, const Frame& other, int target,
                              const Relation& relation, bool sameRows) {
  // "mentors who speak Polish" do so themselves. "Managers in Sales" may be in it, or manage those who are.
  const Link* role = head.port.empty() ? nullptr : &linkOf(context.model, head.port.back());
  const bool mayBeOwn = role != nullptr && role->child == role->parent && target != role->child;
  const bool takesPort = role != nullptr && other.isThing() && !(mayBeOwn && relation.sense.has(Verb | Having)) &&
                         (!other.isValue || namesRow(context, other.conditions.back().subject));
  std::vector<Anchor> anchors = {{mainPathOf(head), takesPort && !mayBeOwn ? 0.3 : 0}};
  const auto add = [&](const Path& path, double cost) {
    if (std::ranges::find(anchors, path, &Anchor::path) == anchors.end()) {
      anchors.push_back({path, cost});
    }
  };
  if (takesPort) {
    anchors.push_back({head.port, 0, true});
  }
  for (const Term& output : head.outputs) {
    forTermsOf(output, [&](const Term& term) {
      // "the hours of Kim" are a total, though no word says so.
      const bool isFigure = term.isAggregated() || (isAdditive(context, term) &&
                                                    isToMany(context.model, between(mainPathOf(head), term.path)));
      add(term.path, head.thing && !isFigure ? 0.3 : 0.02);
    });
  }
  if (sameRows) {
    forAllTerms(head, [&](const Term& term) {
      if (tableAt(context.model, head.root, term.path) == target) {
        add(term.path, 0.05);
      }
    });
  }
  return anchors;
}

struct Way {
  Path from;
  Path to;
  double cost = 0;
  bool isGuess = false;
  bool usesPort = false;
};

void addWays(const Context& context, const Frame& head, const Frame& other, const Path& from, const Relation& relation,
             bool sameRows, std::vector<Way>& ways) {
  const Model& model = context.model;
  const int target = tableAt(model, other.root, from);
  for (const Anchor& anchor : anchorsOf(context, head, other, target, relation, sameRows)) {
    const int table = tableAt(model, head.root, anchor.path);
    const auto consider = [&](const Route& route) {
      const bool turnsBack =
          !route.path.empty() && ((anchor.isPort && route.path[0] == opposite(anchor.path.back())) ||
                                  (from == other.port && !from.empty() && route.path.back() == from.back()));
      const std::optional<double> cost = costUnder(model, table, route, relation);
      if (!cost || turnsBack) {
        return;
      }
      if (Path to = continued(model, anchor.path, route.path, true);
          !leadsToOtherEnd(model, between(mainPathOf(head), to), relation)) {
        ways.push_back({from, std::move(to), anchor.cost + *cost, route.isGuess, anchor.isPort});
      }
    };
    if (table == target) {
      consider({});
    }
    std::ranges::for_each(context.routes.between(table, target), consider);
  }
}

// An instructor does not "teach" students just by being their advisor. Where the shortest way is a role that the verb
// does not name, the next ways with no role are as likely.
void doubtRole(const Model& model, const Path& from, std::vector<Way>& ways) {
  constexpr double kWithin = 0.6;
  const auto isPlain = [&](const Way& way) {
    return !way.isGuess &&
           std::ranges::all_of(between(from, way.to), [&](Hop hop) { return linkOf(model, hop).role.empty(); });
  };
  const auto plain = std::ranges::find_if(ways, isPlain);
  if (plain != ways.end() && plain != ways.begin() && !ways[0].usesPort && plain->cost < ways[0].cost + kWithin) {
    const double cost = plain->cost;
    ways[0].cost = cost;
    const auto isWorse = [&](const Way& way) { return !isPlain(way) || way.cost > cost; };
    ways.erase(std::remove_if(ways.begin() + 1, ways.end(), isWorse), ways.end());
  }
}

bool adoptTests(const Context& context, const Frame& head, Conditions& conditions) {
  for (Condition& condition : conditions) {
    if (condition.kind == ConditionKind::Test && !condition.owner) {
      Term& subject = condition.subject;
      const bool isAmount = std::exchange(subject.isTally, false) && isAdditive(context, subject);
      if (isAmount && (isToMany(context.model, between(mainPathOf(head), subject.path)) ||
                       (isTakings(context, subject) && addsUpFor(context, head, subject)))) {
        subject.aggregate = Aggregate::Sum;
      }
      condition.owner = subject.isAggregated() ? ownerIn(context, head, subject.path, true) : std::nullopt;
      if (subject.isAggregated() && !condition.owner) {
        return false;
      }
    } else if (!condition.owner && !adoptTests(context, head, condition.parts)) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool isEndFor(const Model& model, int link, std::string_view notion) {
  const Words& words = model.columns[model.links[link].from[0]].words;
  return std::ranges::any_of(partsOf(notion, ' '), [&](std::string_view word) { return hasWord(words, word); });
}

Path mainPathOf(const Frame& frame) {
  if (frame.thing) {
    return *frame.thing;
  }
  return !frame.outputs.empty() ? frame.outputs[0].path : !frame.groups.empty() ? frame.groups[0].path : Path();
}

bool saysItIs(const Model& model, const Frame& head, const Frame& other, const Relation& relation) {
  return relation.sense.has(Copula) && !relation.sense.has(Relating | Inverted) && head.outputs.size() == 1 &&
         head.outputs[0].kind == TermKind::Row && other.isThing() && !other.isValue && head.port.empty() &&
         tableAt(model, head.root, mainPathOf(head)) == tableAt(model, other.root, mainPathOf(other));
}

std::vector<Joined> joinsOf(const Context& context, const Frame& head, const Frame& other, const Relation& relation,
                            bool sameRows) {
  constexpr std::size_t kMost = 2;
  constexpr double kWithin = 0.2;
  std::vector<Way> ways;
  // "the name of the manager" is the manager's own, and "employees with a manager" are at the other end.
  const bool ownsHead = !head.thing && tableAt(context.model, head.root, mainPathOf(head)) == other.root;
  const bool byPort =
      !other.port.empty() && !(ownsHead && !other.outputs.empty()) && !saysItIs(context.model, head, other, relation);
  addWays(context, head, other, byPort ? other.port : mainPathOf(other), relation, sameRows, ways);
  std::ranges::stable_sort(ways, {}, &Way::cost);
  // "the consultants on Apollo" are not just its one lead.
  const Path first = ways.empty() ? Path() : between(mainPathOf(head), ways[0].to);
  const bool holdsRole = head.isThing() && head.isPlural && other.isValue && first.size() == 1 && goesDown(first[0]);
  if ((relation.sense.has(Verb) || holdsRole) && relation.viaLink < 0 && relation.viaTable < 0 && !byPort) {
    doubtRole(context.model, mainPathOf(head), ways);
  }
  std::vector<Joined> joins;
  // A choice that is offered should not lack a way that is just as good.
  const auto hasRoom = [&](const Way& way) { return joins.size() < kMost + (way.cost == ways[0].cost ? 1 : 0); };
  for (auto way = ways.begin(); way != ways.end() && hasRoom(*way) && way->cost <= ways[0].cost + kWithin; ++way) {
    if (std::ranges::find(ways.begin(), way, way->to, &Way::to) == way) {
      Frame moved = grafted(context.model, other, way->from, way->to, sameRows);
      moved.root = head.root;
      Path at = continued(context.model, way->to, between(way->from, mainPathOf(other)), sameRows);
      joins.push_back({std::move(moved), std::move(at), way->cost, way->isGuess, way->usesPort});
    }
  }
  return joins;
}

std::optional<Term> ownerIn(const Context& context, const Frame& head, const Path& target, bool needsMany) {
  const Term* plain = nullptr;
  for (const std::vector<Term>* terms : {&head.groups, &head.outputs}) {
    const auto found = std::ranges::find_if(*terms, [](const Term& term) { return term.isPlain() || term.isRow(); });
    plain = found == terms->end() ? plain : &*found;
  }
  // "how many towns have no school" is about each town.
  if (plain == nullptr && !head.thing && head.isField() && head.outputs[0].kind == TermKind::Column &&
      head.outputs[0].aggregate == Aggregate::Count && head.outputs[0].filter.empty()) {
    Frame values{.root = head.root, .outputs = head.outputs};
    values.outputs[0].aggregate = values.outputs[0].overGroups = Aggregate::None;
    values.outputs[0].distinct = false;
    return ownerIn(context, values, target, needsMany);
  }
  const bool countsThing = plain != nullptr && std::ranges::any_of(head.outputs, &Term::isAggregated);
  const bool byThing = head.thing && !countsThing;
  const Path node = byThing || plain == nullptr ? mainPathOf(head) : plain->path;
  const bool isRow = byThing || plain == nullptr || namesRow(context, *plain);
  if (isRow && (!needsMany || isToMany(context.model, between(node, target)))) {
    return rowOf(context.model, head.root, node);
  }
  if (plain == nullptr || !plain->isPlain()) {
    return std::nullopt;
  }
  // Rows that share a key are one row.
  const std::vector<int>& key = context.model.tables[context.columnOf(*plain).table].key;
  if (needsMany && key.size() == 1 && key[0] == plain->id && !isToMany(context.model, between(plain->path, target))) {
    return std::nullopt;
  }
  Term owner = *plain;
  owner.isTally = false;
  return owner;
}

bool adopt(const Context& context, const Frame& head, Frame& other) {
  if (other.pick && !other.pick->owner) {
    Term& measure = other.pick->key.term;
    if (isAdditive(context, measure)) {
      measure.aggregate = addsUpFor(context, head, measure) ? Aggregate::Sum : Aggregate::None;
    }
    measure.isTally = false;
    const Path main = mainPathOf(head);
    other.pick->owner =
        measure.isAggregated() ? ownerIn(context, head, measure.path, true) : rowOf(context.model, head.root, main);
    if (!other.pick->owner) {
      return false;
    }
  }
  return adoptTests(context, head, other.conditions);
}

void seal(Frame& frame) {
  for (Term& output : frame.outputs) {
    forAggregatesOf(output, [&](Term& term) {
      Conditions own = frame.conditions;
      std::erase_if(own, [&](const Condition& condition) {
        return condition.kind == ConditionKind::Present && condition.subject.path == term.path;
      });
      addConditions(term.filter, std::move(own));
    });
  }
  frame.conditions.clear();
  frame.isValue = frame.impliesTime = frame.guessesTime = false;
}

bool closePick(const Context& context, Frame& frame) {
  if (!frame.pick || !frame.pick->owner) {
    return frame.limit == 0;
  }
  Term owner = *frame.pick->owner;
  Frame inner{.root = frame.root, .outputs = {owner}, .conditions = frame.conditions, .pick = frame.pick};
  inner.limit = frame.limit;
  inner.fromBottom = frame.fromBottom;
  std::optional<Finished> finished = finish(context, std::move(inner), {.isInner = true, .isPick = true});
  if (!finished) {
    return false;
  }
  frame.conditions.push_back({.kind = ConditionKind::Among,
                              .owner = std::move(owner),
                              .query = std::make_shared<const Query>(std::move(finished->query))});
  frame.pick.reset();
  frame.limit = 0;
  return true;
}

bool merge(Frame& head, Frame other) {
  if ((head.pick && other.pick && hashOf(head.pick->key.term) != hashOf(other.pick->key.term)) ||
      (head.pick && other.pick &&
       (head.pick->key.descending != other.pick->key.descending || head.pick->nth != other.pick->nth)) ||
      (head.limit != 0 && other.limit != 0 && head.limit != other.limit)) {
    return false;
  }
  addConditions(head.conditions, std::move(other.conditions));
  for (Term& group : other.groups) {
    addTerm(head.groups, std::move(group));
  }
  head.order.insert(head.order.end(), other.order.begin(), other.order.end());
  if (!head.pick) {
    head.pick = std::move(other.pick);
  }
  head.limit = std::max(head.limit, other.limit);
  head.fromBottom |= other.fromBottom;
  head.isBreakdown |= other.isBreakdown;
  return true;
}

void negate(Condition& condition) {
  const bool ordered = condition.kind == ConditionKind::Test && condition.op >= Op::Less && condition.op <= Op::AtLeast;
  if (!ordered) {
    condition.negated = !condition.negated;
    return;
  }
  constexpr Op kOpposites[] = {Op::AtLeast, Op::Greater, Op::AtMost, Op::Less};
  condition.op = kOpposites[static_cast<int>(condition.op) - static_cast<int>(Op::Less)];
}

Condition negationOf(Term owner, Conditions conditions) {
  if (owner.isRow()) {
    std::erase_if(conditions, [&](const Condition& condition) {
      return condition.kind == ConditionKind::Present && condition.subject.path == owner.path;
    });
  }
  if (conditions.size() == 1) {
    Condition& only = conditions[0];
    const bool isOwn = only.owner
                           ? samePlace(*only.owner, owner)
                           : only.kind == ConditionKind::Test && owner.isRow() && only.subject.path == owner.path;
    if (isOwn) {
      negate(only);
      return std::move(only);
    }
  }
  return {.kind = ConditionKind::Scope, .negated = true, .owner = std::move(owner), .parts = std::move(conditions)};
}

Condition alternativesOf(std::vector<Conditions> alternatives) {
  Condition any{.kind = ConditionKind::Any};
  for (Conditions& all : alternatives) {
    Condition next =
        all.size() == 1 ? std::move(all[0]) : Condition{.kind = ConditionKind::All, .parts = std::move(all)};
    const auto isList = [](const Condition& test) {
      return test.kind == ConditionKind::Test && test.op == Op::Equal && !test.negated && !test.query && !test.owner &&
             test.values[0].kind != ConstantKind::Period;
    };
    const auto twin = std::ranges::find_if(any.parts, [&](const Condition& part) {
      return isList(part) && isList(next) && samePlace(part.subject, next.subject);
    });
    if (twin == any.parts.end()) {
      any.parts.push_back(std::move(next));
    } else {
      twin->values.insert(twin->values.end(), next.values.begin(), next.values.end());
    }
  }
  return any.parts.size() == 1 ? std::move(any.parts[0]) : any;
}

}  // namespace coa::reader
