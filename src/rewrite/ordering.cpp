#include "rewrite/ordering.h"

#include <algorithm>
#include <map>

#include "rewrite/calendar.h"
#include "rewrite/unify.h"
#include "rewrite/values.h"

namespace coa::rewrite {
namespace {

// Terms of one rank are sorted by value, and all come before those of the next.
enum class Rank : std::uint8_t { Blank, Iri, Number, Boolean, Moment, Time, Duration, Text };

Rank rankOf(const Form& form) {
  if (form.kind != rdf::TermKind::Literal) {
    return form.kind == rdf::TermKind::Blank ? Rank::Blank : Rank::Iri;
  }
  if (form.isNumber() || form.isMoment()) {
    return form.isNumber() ? Rank::Number : Rank::Moment;
  }
  if (form.space() == rdf::ValueSpace::Boolean || form.space() == rdf::ValueSpace::Time) {
    return form.space() == rdf::ValueSpace::Boolean ? Rank::Boolean : Rank::Time;
  }
  return isDuration(form) ? Rank::Duration : Rank::Text;
}

bool sortsAsText(Rank rank) { return rank <= Rank::Iri || rank == Rank::Text; }

using Ranked = std::map<Rank, std::vector<Form>>;

Ranked byRank(const std::vector<Form>& forms) {
  Ranked ranked;
  std::ranges::for_each(forms, [&](const Form& form) { ranked[rankOf(form)].push_back(form); });
  return ranked;
}

// In the one type that all the forms of its rank share.
ExprPtr sortValue(const Form& form, const std::vector<Form>& peers, Constants& constants) {
  const Rank rank = rankOf(form);
  if (sortsAsText(rank) || rank == Rank::Duration) {
    return rank == Rank::Duration ? intervalOf(form, constants) : textOf(form, constants);
  }
  if (peers.size() > 1 && rank == Rank::Number) {
    const bool isExact =
        std::ranges::all_of(peers, [](const Form& peer) { return peer.space() <= rdf::ValueSpace::Decimal; });
    return numberIn(isExact ? rdf::ValueSpace::Decimal : rdf::ValueSpace::Double, form, constants);
  }
  const ExprPtr value = valueOf(form, constants);
  return peers.size() > 1 && rank == Rank::Moment ? sql::cast(inUtc(value), TypeKind::Timestamp) : value;
}

ExprPtr sortValue(Rank rank, const std::vector<Form>& forms, Context& context) {
  // The text of a UUID sorts as the UUID does.
  if (forms.size() == 1 && !forms[0].pattern && forms[0].values[0]->type.kind == TypeKind::Uuid) {
    return forms[0].values[0];
  }
  Exprs values;
  std::ranges::transform(forms, std::back_inserter(values),
                         [&](const Form& form) { return sortValue(form, forms, context.constants); });
  return sortsAsText(rank) ? sortable(sql::coalesce(values), context) : sql::coalesce(values);
}

Form extremeOfForm(const Form& form, bool greatest, Context& context) {
  const auto of = [greatest](const ExprPtr& value) {
    const bool isBoolean = value->type.kind == TypeKind::Boolean;
    const char* name = greatest ? "max" : "min";
    const char* booleanName = greatest ? "bool_or" : "bool_and";
    return sql::aggregate(isBoolean ? booleanName : name, {value}, value->type.kind);
  };
  Form result = form;
  result.pattern = nullptr;
  const Rank rank = rankOf(form);
  if ((rank == Rank::Moment || rank == Rank::Time) && form.values[0]->type.kind == TypeKind::Text) {
    // Its value would lose the zone.
    const ExprPtr valid = sql::when(sql::isNotNull(valueOf(form, context.constants)), form.values[0]);
    result.values = {sql::aggregate(greatest ? "coa_runtime.latest" : "coa_runtime.earliest", {valid}, TypeKind::Text)};
    return result;
  }
  if (!sortsAsText(rank)) {
    result.values = {of(sortValue(form, {form}, context.constants))};
    return result;
  }
  const ExprPtr text = textOf(form, context.constants);
  if (form.kind != rdf::TermKind::Literal || form.values.size() == 1) {
    result.values = {of(sortable(text, context))};
    return result;
  }
  // The language tag rides behind the text, after a character that sorts before any other.
  const ExprPtr separator = sql::function("chr", {sql::integerLiteral(1)}, TypeKind::Text);
  const ExprPtr both = of(sortable(concatenate(concatenate(text, separator), form.values[1]), context));
  for (int part = 0; part < 2; ++part) {
    result.values[part] = sql::function("split_part", {both, separator, sql::integerLiteral(part + 1)}, TypeKind::Text);
  }
  return result;
}

// Whether one form's extreme stays ahead of another's.
ExprPtr beats(const Form& form, const Form& rival, bool greatest, bool onTie, Context& context) {
  const ExprPtr rivalIsAbsent = sql::negate(sql::isNotNull(rival.values[0]));
  if (rankOf(form) != rankOf(rival)) {
    return (rankOf(form) > rankOf(rival)) == greatest ? sql::boolean(true) : rivalIsAbsent;
  }
  const auto valueOfSide = [&](const Form& side) {
    const ExprPtr value = sortValue(side, {form, rival}, context.constants);
    return sortsAsText(rankOf(side)) ? sortable(value, context) : value;
  };
  const std::string name = std::string(greatest ? ">" : "<") + (onTie ? "=" : "");
  return sql::anyOf({rivalIsAbsent, sql::compare(valueOfSide(form), name, valueOfSide(rival))});
}

}  // namespace

// Each rank is a key that is null for all other terms. With nulls first, the last rank must be the first key.
std::vector<sql::SortKey> sortKeys(const Term& term, bool descending, Context& context) {
  if (term.certain && term.forms[0].isConstant()) {
    return {};
  }
  std::vector<sql::SortKey> keys;
  for (const auto& [rank, forms] : byRank(term.forms)) {
    keys.insert(keys.begin(), {sortValue(rank, forms, context), descending,
                               descending ? sql::NullOrder::Last : sql::NullOrder::First});
  }
  return keys;
}

Term extreme(const Term& term, bool greatest, Context& context) {
  std::vector<Form> extremes;
  std::ranges::transform(term.forms, std::back_inserter(extremes),
                         [&](const Form& form) { return extremeOfForm(form, greatest, context); });
  std::vector<Form> winners;
  for (std::size_t i = 0; i < extremes.size(); ++i) {
    Exprs wins;
    for (std::size_t j = 0; j < extremes.size(); ++j) {
      wins.push_back(i == j ? sql::boolean(true) : beats(extremes[i], extremes[j], greatest, i < j, context));
    }
    winners.push_back(guarded(extremes[i], sql::allOf(wins), context.constants));
  }
  return combine(std::move(winners), context.constants);
}

}  // namespace coa::rewrite
