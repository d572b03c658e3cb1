#include "reader/language/english.h"

namespace coa::reader {

std::string_view englishRules() {
  return R"(
# Numbers and periods
Num = Num.1 Scale > scale
Num = Money Num.1 > unit
Num = Num.1 Money|Unit > unit
Period = Num.1 > year @2
Period = Year Period.1
Period = Part > part
Period = Ordinal Grain > part
Period = Num.1 Nth Grain > part
Period = Period.1 Num.2 Nth? > day
Period = Num.2 Nth? 'of'? Period.1 > day
Period = Period.1 'of'|','|'in'? Period.2 > within
FinalPart = Final > part
Period = FinalPart.1 'of'|'in' Period.2 > within
Period = Period.2 Period.1 > within @5
Period = 'month' 'of' Period.1 @10

Period = Relative > shift
Period = Shift Grain > shift
Period = Num.1 Grain Ago > shift
Period = Past Grain > rolling
Period = Past|Shift Num.1 Grain > rolling
Period = ToDate > rolling
Period = Num.1 Decade > decade
Period = Edge Num.2? Grain 'of'|'in' Period.1 > edge
Current = 'this' Grain > current
Period = Current.1 'of'|'in'? Period.2 > within

# Comparisons
Operand = Num|Period.1
Operands = Operand.1
Operands = Operand.1 And|Or Operands.2 > joinComparisons
Cmp = Operands.1
Cmp = Op Operand.1 > compare
Cmp = More 'than' Operand.1 > compare
Cmp = Operand.1 OpAfter > compare
Cmp = Between Operand.1 'and'|Till Operand.2 Inclusive? > range
Cmp = Operand.1 Till Operand.2 > range @5
Cmp = Several > compare
Cmp = Op Average > compare
Cmp = More 'than' Average > compare
Cmp = Op NP.1 > compare @10
Cmp = More 'than' NP.1 > compare @10
Cmp = Search Piece? Texts.1 > compare
Cmp = Missing > compare
Cmp = Not|No Cmp.1 > deny @2
Texts = Text.1
Texts = Text.1 Or Texts.2 > joinComparisons
Cmps = Cmp.1
Cmps = Cmp.1 And|Or Is|In? Cmps.2 > joinComparisons @3
Within = Piece? Texts.1 Inside > compare

# Conditions
Be = Is
Be = Is? Equals
Be = Is? In
Be = That Is
Cond = N.1 Be? Cmps.2 > test
Cond = N.1 Aux Cmps.2 > test
Cond = Cmps.2 N.1 > testAmount +Tight
Cond = Cmp.2 NPm.1 > testAmount @5
Cond = Cmps.2 In N.1 > test @20
Cond = Within.2 N.1 > test
Cond = Cmps.1 > implyTest
Cond = Cmps.1 Aged > implyTest
Cond = AgedBefore Cmps.1 > implyTest
Cond = More N.1 'than' Operand.2 > testSplit
Cond = More N.1 'than' Average > testSplit
Cond = Op Average N.1 > testSplit
Cond = Op Field.1 'of'? Num.2 > testSplit
Cond = N.1 Is Not? Named|Equals? V.2 > valued
Cond = N.1 Aux? Not Equals V.2 > valued
Cond = N.1 Is Named? V.2 > named
Cond = Facet.1 Prep? V.2 > valued
More = More Adjective
Super = Best

Super = Most +Quantity
Super = Most Adjective
Pick = Super NP.1 > best
Pick = Num.2 Super NP.1 > best @10
Pick = Super Num.2 NP.1 > best @10
Pick = Top Num.2 Super NP.1 > best
Pick = N.1 Is? Super > best @10
Pick = Thing.1 Super 'times'|'often'|'frequently' > best
Implied = Super > implyBest
Implied = Super N.1 > best @15

# Values
V = Value.1
V = Value.1 Value.2 > compound +Tight
V = Value.1 And|Or V.2 > joinThings
V = Non Value.1 > denyValue @30
V = Field.1 Named|Equals? V.2 > valued
V = V.2 Field.1 > valued +Tight
V = Facet.1 V.2 > valued
V = V.2 'as' Thing.1 > named
V = Thing.1 Named|Equals? V.2 > named
V = Thing.1 'number'|'#'|'id'? Num.2 > numbered

# Nouns
N = Thing|Field|V|Chosen|Earlier.1
N = Chosen.2 Thing.1 > named
N = Earlier.2 Thing.1 > named
N = N.1 N.2 > compound +Tight @8
N = Period.2 N.1 > qualifyByTime +Tight @15
N = Done.2 N.1 > attachBefore +Tight @25
N = All N.1 > all
N = Listing N.1
N = Thing.1 Records +Tight
N = Records 'of'|'in' Thing.1 @5
N = Details Prep N.1 > everything
N = Thing.1 Details > everything @10
N = Field.1 Label > labelled +Tight @30
N = Field.1 'number'|'numbers' > labelled +Tight @25
N = Label 'of' N.1 > labelled @35
N = Field.1 Amount > measured +Tight @25
N = Amount 'of' N.1 > measured @25
N = Distinct N.1 > distinct
N = Count N.1 > count
N = HowMuch N.1 > amount
N = N.1 CountAfter > count +Tight @5
N = Aggregate N.1 > aggregate
N = Aggregate|Extreme And N.1 > alsoAggregate
Times = Subject.2 Is? Thing.1 > attach
N = Count 'times' Is|Aux? Times.1 > count
N = Best N.1 > extreme @4
N = Implied.2 N.1 > qualify
Ranked = Super Thing.1 > best
Ranking = Ranked.1 > restrict
N = Ranking.2 Thing.1 > attach +Tight @30
N = Most Common N.1 > commonest
N = Top|First Num.2 N.1 > limit
N = Top N.1 > limit @30
N = Num.2 N.1 > limit +Tight
N = Super Num.2 N.1 > implyBestOf
N = Grain > timePart
N = Grain 'of' Field.1 > timePart
N = Field.1 Grain > timePart +Tight @5
N = Spent > implyField
N = Field.1 Operator Field.2 > formula
N = Regular.2 N.1 > attach +Tight @10
Cycle = Periodic > timePart
Event = Field.1 Prep? Each|Per|By Grain > timePart
EventGroup = Event.1 > group +Breakdown
M = EventGroup.1 > restrict
RegularGroup = Cycle.1 > group +Breakdown
Regular = RegularGroup.1 > restrict

# Lists
NL = N.1
NL = List.1
List = N.1 And|Or NL.2 > list
NL = Aggregate List.1 > aggregate @2
NL = Distinct List.1 > distinct
NL = Listing List.1
NL = Top|First Num.2 Listing? List.1 > limit
List = N.1 And Some.2 > list
List = Some.1 And NL.2 > list
Some = SomeCount > someCount
NP = NL|NPm.1
NPm = NL.1 Mod.2 > attach
NPm = NPm.1 Mod.2 > attach @15
NPm = NP.1 AggregateAfter > aggregate @5
NPm = Ratio 'of'|'between' NP.1 Versus NP.2 > formula
NPm = Difference NP.1 'and' NP.2 > formula
NPm = NP.1 Operator NP.2 > formula @15
NPm = Share 'of' NP.1 Mod.2 > share
NPm = Share 'of' NP.1 > share
NPm = Share 'of' NP.1 Among NP.2 > formula +Identity @20
NPm = Among NP.1 Wh Ones?
NPm = Among NP.1 HowMany > count
NPs = NP.1
NPs = NPm.1 And NPs.2 > list @8
NPs = NL.1 And NPm.2 > list @20
NPs = NPm.1 And Some.2 Idle? > list @8

# What is said of a noun
Doing = Verb
Doing = Via
Doing = NounVia @45
Link = Prep|Have|Doing|Except
Link = Doing Prep
Link = Exist Prep @15
Link = Have|Doing|Prep No
Link = There Is No? +Having +Relating
Link = Is
Link = Is Not|No
Object = NP|Cond|Pick.1
M = Link Object.1 > restrict
M = Cond.1 > restrict @5
M = Link Object.1 And|Or Object.2 > restrictTwice @12
M = Is Implied.1 > restrict
M = Doing Implied.1 > restrict
M = Named V.1 > restrict +Identity
Gap = Have|Doing|Is
Gap = Doing|Exist|Is Prep
M = NP.1 Gap > restrict +Inverted @12
M = NP.1 Prep > restrict +Inverted @40
M = NPs.1 Is|Aux Not? Gap|Prep > restrict +Inverted @15
Done = Via > happened @10
Done = Field.1 > dated @5
M = Done.1
M = NounVia > happened @60
M = Doing Prep? Anyone > happened
M = Pick.1 > restrict @35
M = Idle > nothing
M = That|Is|Aux|Not M.1 > lead
M = Aux It Not? M.1 > lead @5
Idle = Exist
Idle = Made @45

Idle = Is There
Idle = There Is
Idle = Is|Aux There? Exist
Idle = Aux There Is
Idle = Aux? It Have|Verb|Exist
Idle = Is It
Idle = Verb There
Idle = Prep|Verb It
Idle = Verb Prep It
Idle = Is There Prep It
Group = Each NP.1 > group
Grouping = Per|By NP.1 > group
Grouping = Per Each NP.1 > group
M = Link? Group.1 > restrict
M = Group.1 Link > restrict +Inverted
M = Grouping.1 > restrict
M = Doing Grouping.1 > restrict
M = Regular.1

# Sorting
Direction = 'in'? Way 'order'?
Direction = 'starting'? 'from' Super 'to' Super.2
Direction = Super 'to' Super.2
Direction = Super 'first'
M = Sorted Basis|'of' NP|Some.1 > ordering
M = Sorted? Direction Basis|'of' NP|Some.1 > ordering
M = Sorted Basis Way 'order'? 'of'? NP.1 > ordering
M = Basis NP.1 > ordering +Breakdown
M = Basis NP.1 Direction > ordering @10
M = Sorted? Direction > ordering
M = Sorted? Direction > implyOrdering
M = 'with' Super 'first' > ordering
M = Sorted? 'starting'? 'from' Super NP.1 'to' Super.2 > ordering
Mod = M.1
Mod = M.1 And|Or Mod.2 > joinModifiers @3

# Questions
Opening = Ask|Polite|Wh
Opening = Wh Is|'of'

Opening = Polite|Ask Opening
Opening = Prep Wh
Clause = Opening? NPs.1
Clause = Opening? Each NPs.1 @20
Clause = Who Is NPs.1
Clause = HowMuch Is NPs.1 @5
Clause = Opening? Person.1 Mod.2 > attach
Clause = Opening? Asked.1 Is|Aux Subject.2 Verb|Idle? > attach
Clause = HowMuch|Wh|When Is|Aux Subject.2 Field.1 > attach @5
Clause = HowMuch Aux Subject.2 Spending.1 > attach
Clause = Sorted NP.1 Key.2 > attach @5
Asked = When|HowAdjective > implyField
Spending = Spent > implyField
Subject = NP|Group.1 > restrict +Copula
Key = Basis NP.1 Direction? > ordering
Front = Prep Object.1 > restrict
Front = Prep? Group.1 > restrict +Relating
Front = Grouping|Cond.1 > restrict @10
Sentence = Clause.1
Sentence = Front.2 Sentence.1 > attach @5
Sentence = Clause.1 And Opening NPs.2 > list @10
Question = Sentence.1
Question = Sentence.1 Stop Opening NPs.2 > project
Question = Sentence.1 'and'|',' Ask NPs.2 > project @15

Change = Mod.1
Change = NP.1 > restrict @5
FollowUp = Lead|Also? Lead? Change.1 Lead? > refine
FollowUp = Lead|Also? Opening? NPs.1 > remeasure @30
FollowUp = Lead? Lead? Top|First Num.1 > relimit
FollowUp = Lead? In? Preceding Grain > adjacent
FollowUp = Lead? In? Grain Beside > adjacent
FollowUp = Lead Sentence.1 @60
)";
}

}  // namespace coa::reader
