#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "reader/meaning/comparison.h"
#include "reader/meaning/joining.h"

// What the grammar's rules work on. A rule names an action, which makes one meaning out of those of its parts.
namespace coa::reader {

struct Comparisons {
  std::vector<Comparison> parts;
  bool any = false;
};

enum class ModifierKind : std::uint8_t { Nothing, Restriction, Ordering, All, Any };

// What is said about a noun, before the noun is known.
struct Modifier {
  ModifierKind kind = ModifierKind::Nothing;
  Relation relation;
  FramePtr frame;  // Null for an ordering that only says which way.
  std::vector<Modifier> parts;
  std::uint64_t frameHash = 0;
};

struct Meaning {
  Relation words;
  FramePtr frame;
  std::shared_ptr<const Comparisons> comparisons;
  std::shared_ptr<const Modifier> modifier;
  std::uint64_t hash = 0;  // Of all but the words.
};

// The cost ranks the readings of one question. The doubt is the part of it that lowers the confidence.
struct Price {
  double cost = 0;
  double doubt = 0;

  Price operator+(Price other) const { return {cost + other.cost, doubt + other.doubt}; }
};

template <class Value>
struct Priced {
  Value value;
  Price price;
};

Meaning meaningOf(Frame frame);
Meaning meaningOf(Comparisons comparisons);
Meaning meaningOf(Modifier modifier);
Meaning meaningOf(Constant constant);
std::uint64_t hashOf(const Relation& relation);
void absorb(Relation& relation, const Relation& more);

// One use of a rule.
struct Step {
  const Context& context;
  Relation words;                             // What the parts that are not arguments say together.
  std::array<const Meaning*, 3> arguments{};  // Null for one that the rule left out.
  std::vector<Priced<Meaning>>& results;

  const Sense& sense() const { return words.sense; }
  bool has(std::size_t argument) const { return arguments[argument] != nullptr; }
  const Frame& frame(std::size_t argument) const { return *arguments[argument]->frame; }
  const Comparisons& comparisons(std::size_t argument) const { return *arguments[argument]->comparisons; }
  const Modifier& modifier(std::size_t argument) const { return *arguments[argument]->modifier; }
  // Null unless the argument is one constant and no more.
  const Constant* constant(std::size_t argument, ConstantKind kind) const;

  template <class Value>
  void give(Value value, Price price = {}) const {
    results.push_back({meaningOf(std::move(value)), price});
  }
  void giveAll(std::vector<Priced<Frame>> frames, Price price = {}) const;
};

using Action = void (*)(const Step&);

struct NamedAction {
  std::string_view name;
  Action action = nullptr;
  bool readsNegation = false;  // Otherwise it is not applied to words that deny, so that no "not" is dropped.
};

std::vector<NamedAction> constantActions();
std::vector<NamedAction> nounActions();
std::vector<NamedAction> conditionActions();
std::vector<NamedAction> superlativeActions();
std::vector<NamedAction> modifierActions();
std::vector<NamedAction> listActions();
std::vector<NamedAction> timeActions();
std::vector<NamedAction> questionActions();

// The ways in which a modifier can hold of a noun phrase.
std::vector<Priced<Frame>> attach(const Context& context, const Frame& head, const Modifier& modifier);
Modifier restrictionBy(Frame frame, Relation relation = {});

// The frame is about that column, though no word named it.
void markTime(const Context& context, Frame& frame, int column);
// Whether it says that a time is in one period.
bool isDuring(const Condition& test);
// Moves months and quarters that were given no year into the year that the anchor tests the same column for.
void takeYear(Condition& condition, const Condition& anchor);

// The frame's one output is tested, and no longer shown.
std::optional<Frame> testedBy(const Context& context, Frame frame, const Comparisons& comparisons);

// "total payments" is their amount and not their number. False when no one column is that amount.
bool takeAmount(const Context& context, Frame& frame, bool isSum = false);

// An invoice, unlike a customer, may stand for its amount. False for any other frame.
bool takeOwnAmount(const Context& context, Frame& frame);

// "how many" of the frame's one output. False when that cannot be counted.
bool count(const Context& context, Frame& frame);

}  // namespace coa::reader
