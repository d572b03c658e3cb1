#include "reader/language/korean.h"

namespace coa::reader {

std::string_view koreanRules() {
  return R"(
# Numbers and periods
Num = Num.1 Scale > scale
Num = '$' Num.1
Num = Num.1 Money|Unit > unit
Counted = Num.1 Counter?
Period = Num.1 Year > year
Period = Num.1 > year @20
Period = Num.1 Numbered > part
Period = Part > part
Period = Period.1 Num.2 '일' > day
Period = Period.2 Period.1 > within
Period = Relative > shift
Period = Shift Grain > shift
Period = Num.1 Grain Ago > shift @5
Period = Past Num.1 Grain Span? > rolling
Period = Num.1 Decade > decade
Period = Period.1 Edge Num.2? Grain > edge

# Comparisons
Operand = Counted|Period.1
Cmp = Operand.1
Cmp = Operand.1 Op > compare
Cmp = Operand.1 Than Much > compare
Cmp = Operand.1 From Operand.2 Till > range
Cmp = Operand.1 '~' Operand.2 > range
Cmp = Average Op > compare
Cmp = Average Than Much > compare
Cmp = NP.1 Than Much > compare @10
Cmp = NP.1 Op > compare @20
Cmp = Text.1 Search > compare
Cmps = Cmp.1
Cmps = Cmp.1 And|Or|Also? Cmps.2 > joinComparisons @8

# Conditions
Cond = N.1 Cmps.2 > test
Cond = NP.1 Cmps.2 > testAmount @3
Cond = Cmps.2 Field.1 Does > test
Cond = Cmps.2 N.1 > testAmount @25
Cond = Cmps.1 > implyTest @3
Ages = Num.1 Aged Op? > compare
Cond = Ages.1 > implyTest @3
Pick = Most NP.1 Much > best @3
Pick = NP.1 Most Much > best
Pick = Most Much NP.1 > best @10
Pick = Most Much Field.1 Does > best
Pick = NP.1 Basis? Top Counted.2 > best
Pick = NP.1 Much Order? Top? Counted.2 > best @10
Implied = Most Much > implyBest

# Values
V = Value.1
V = Value.1 Value.2 > compound
V = Value.1 And|Or V.2 > joinThings
V = Value.1 '아닌' > denyValue @20
V = Field.1 V.2 > valued
V = V.2 Field.1 > valued
V = Thing.1 V.2 > named @5
V = Num.2 '번' Thing.1 > numbered

# Nouns
N = Thing|Field|V|Chosen|Earlier.1
N = Chosen.2 Thing.1 > named
N = N.1 N.2 > compound @8
N = Thing.1 Details > everything
N = Distinct N.1 > distinct
N = Field.1 Kinds > distinct
N = Aggregate N.1 > aggregate
N = Aggregate And N.1 > alsoAggregate
N = N.1 Count > count
N = N.1 AggregateAfter > aggregate
N = N.1 Trend
N = Most Much N.1 > extreme @15
N = Implied.2 N.1 > qualify
N = Most Common N.1 > commonest @10
N = Top Counted.2 N.1 > limit
N = Counted.2 N.1 > limit @10
N = Grain > timePart
N = Field.1 Grain > timePart @10
NL = N.1
NL = N.1 And NL.2 > list
NL = Aggregate NL.1 > aggregate @5
NP = NL.1
NP = NPm.1
NPm = Mod.2 NL.1 > attach
NPm = Mod.2 NPm.1 > attach @8
NP = NP.1 Among Mod.2 Ones > attach
NP = NP.1 Top? Counted.2 > limit @10
NP = NP.1 Total? Count Counter? > count @5
NP = NP.1 AggregateAfter > aggregate @5
NP = NP.1 Among Mod.2 Ones? Share > share
NP = NP.1 Among NP.2 Share > shareOf
NP = NP.1 Share > share
NP = NP.2 Against NP.1 Share > formula
NP = NP.1 And NP.2 Difference > formula
NP = NP.1 And NP.2 > list @25

# What is said of a noun
Doing = NounVia Does
Doing = Event Does +Relating +Verb
Linking = Have|Link|Except|Doing
Linking = Idle +Relating
Object = NP|Cond|Pick.1
M = Object.1 Linking > restrict
M = Cond|Pick|Implied.1 > restrict
M = NP.1 Among? > restrict @12
M = V.1 Does > restrict
M = NounVia Does > happened @10
M = Event Does > nothing
M = Idle > nothing
M = Group.1 > restrict +Relating
Group = NP.1 Per > group
Group = Each NP.1 Per? > group
Cycle = Periodic > timePart
Group = Cycle.1 > group +Breakdown
Sorting = NP.1 Much? Order Sorted? > ordering
Sorting = NP.1 Basis? Way Sorted? > ordering
Sorting = NP.1 Basis? Sorted > ordering
Sorting = Much Order Sorted? > ordering
Sorting = Much Order Sorted? > implyOrdering
Sorting = Way Sorted? > ordering
M = Sorting.1
M = NP.1 Basis > ordering +Breakdown
Mod = M.1
Mod = M.1 Also|Or Mod.2 > joinModifiers @3

# Questions
Clause = NP|Person.1
Clause = Clause.1 Sorting.2 > attach @5
Clause = NP|Person.1 Said.2 > attach @25
Said = Pick|Implied|Group.1 Linking? > restrict
Said = Event Does > nothing
Said = Idle > nothing
Question = Clause.1

FollowUp = Lead? Mod.1 Tail? > refine
FollowUp = Lead? NP.1 Tail? > remeasure @30
FollowUp = Lead? Top Counted.1 Tail? > relimit
FollowUp = Lead? Preceding Grain > adjacent
FollowUp = Lead Clause.1 @60
)";
}

}  // namespace coa::reader
