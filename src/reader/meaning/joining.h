#pragma once

#include <optional>
#include <vector>

#include "reader/meaning/context.h"

// How two frames become one.
namespace coa::reader {

// What the words between two phrases say about the way from one to the other.
struct Relation {
  Sense sense;
  int viaTable = -1;
  int viaLink = -1;
};

// The other frame, seen from the head's root.
struct Joined {
  Frame frame;
  Path at;  // Where its own main rows are.
  double cost = 0;
  bool isGuess = false;
  bool usesPort = false;
};

// With `sameRows`, a table that both have is one set of rows, however it is reached.
std::vector<Joined> joinsOf(const Context& context, const Frame& head, const Frame& other, const Relation& relation,
                            bool sameRows);

// As "agents who are managers" does, of two things of one table.
bool saysItIs(const Model& model, const Frame& head, const Frame& other, const Relation& relation);

// Whether the link is named as the end that a word such as "from" points to.
bool isEndFor(const Model& model, int link, std::string_view notion);

// The rows that a frame is chiefly about.
Path mainPathOf(const Frame& frame);

// What an aggregate over the rows at `target` is computed for, or what is said not to have them.
std::optional<Term> ownerIn(const Context& context, const Frame& head, const Path& target, bool needsMany);

// Gives the head's owner to the superlative and the tests on aggregates that have none. False when none fits.
bool adopt(const Context& context, const Frame& head, Frame& other);

// Makes the frame's conditions those of its aggregates alone. The frame is then about those figures, and no value or
// time.
void seal(Frame& frame);

// Turns the superlative into a condition, so that what is added later no longer bears on it.
bool closePick(const Context& context, Frame& frame);

// False when both have a superlative or a limit.
bool merge(Frame& head, Frame other);

Condition negationOf(Term owner, Conditions conditions);
Condition alternativesOf(std::vector<Conditions> alternatives);
void negate(Condition& condition);

}  // namespace coa::reader
