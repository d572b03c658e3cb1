#include "reader/syntax/finishing.h"

#include <algorithm>

namespace coa::reader {
namespace {

// The column of time that a word such as "shipped" names.
std::optional<int> timeOfVerb(const Model& model, const Leaf& leaf) {
  if (leaf.symbol != symbol::Field || !leaf.meaning.frame->isParticiple) {
    return std::nullopt;
  }
  const Term& term = leaf.meaning.frame->outputs[0];
  return term.isPlain() && model.columns[term.id].isTime ? std::optional(term.id) : std::nullopt;
}

// By "of".
bool isFollowedByOwner(const std::vector<Leaf>& leaves, const Leaf& word) {
  return std::ranges::any_of(leaves, [&](const Leaf& next) {
    return next.begin == word.end && next.meaning.words.sense.traits == Preposition;
  });
}

std::optional<int> loneVerbIn(const Model& model, const std::vector<Leaf>& leaves, const Parse& parse) {
  const bool asksWhen = std::ranges::any_of(leaves, [](const Leaf& leaf) {
    return leaf.meaning.words.sense.notion == "@time" && leaf.meaning.words.sense.direction == 0;
  });
  const auto verb =
      std::ranges::find_if(parse.leaves, [&](int id) { return timeOfVerb(model, leaves[id]).has_value(); });
  // In "the created of ticket 5", it is the name of a column.
  const bool isOwned = verb != parse.leaves.end() && isFollowedByOwner(leaves, leaves[*verb]);
  return asksWhen || isOwned || verb == parse.leaves.end() ? std::nullopt : timeOfVerb(model, leaves[*verb]);
}

// Where the words such as "and" and "but not" start that end at `end`. Nothing, unless one of them joins.
std::optional<int> startOfJoint(const Question& question, const std::vector<Leaf>& leaves, int end) {
  const Grammar& grammar = grammarOf(*question.language);
  const auto endingAt = [&](int at, std::initializer_list<const char*> names) {
    return std::ranges::find_if(leaves, [&](const Leaf& leaf) {
      return leaf.end == at &&
             std::ranges::any_of(names, [&](const char* name) { return leaf.symbol == grammar.find(name); });
    });
  };
  for (auto word = endingAt(end, {"Not", "Is"}); word != leaves.end(); word = endingAt(end, {"Not", "Is"})) {
    end = word->begin;
  }
  const auto joiner = endingAt(end, {"And", "Or"});
  return joiner == leaves.end() ? std::nullopt : std::optional(joiner->begin);
}

std::optional<VerbPair> verbPairIn(const Model& model, const Question& question, const std::vector<Leaf>& leaves,
                                   const Parse& parse) {
  for (const int id : parse.leaves) {
    const std::optional<int> second = timeOfVerb(model, leaves[id]);
    const std::optional<int> joint = second ? startOfJoint(question, leaves, leaves[id].begin) : std::nullopt;
    if (!joint || *joint == 0 || !isPastForm(question.tokens[*joint - 1].folded)) {
      continue;
    }
    bool isVague = false;
    for (const Leaf& leaf : leaves) {
      const std::optional<int> first = leaf.end == *joint ? timeOfVerb(model, leaf) : std::nullopt;
      if (first && first != second && model.columns[*first].table == model.columns[*second].table) {
        return VerbPair{first, *second};
      }
      isVague |= leaf.end == *joint && leaf.symbol == grammarOf(*question.language).find("Exist");
    }
    if (isVague) {
      return VerbPair{.second = *second};
    }
  }
  return std::nullopt;
}

// The plural that ends the nouns after a superlative: "the latest open orders".
std::optional<Term> rankedPluralIn(const Question& question, const std::vector<Leaf>& leaves, const Parse& parse) {
  std::vector<int> inOrder = parse.leaves;
  std::ranges::sort(inOrder, {}, [&](int id) { return leaves[id].begin; });
  const auto isPlural = [&](const Leaf& noun) {
    return noun.meaning.frame->isPlural || std::ranges::any_of(leaves, [&](const Leaf& ending) {
             return ending.begin == noun.end && ending.symbol == symbol::Skip &&
                    ending.meaning.words.sense.has(Quantity);
           });
  };
  // "the maximum prices" are figures.
  const auto mayAggregate = [&](const Leaf& word) {
    return std::ranges::any_of(leaves, [&](const Leaf& other) {
      return other.begin == word.begin && other.symbol == grammarOf(*question.language).find("Aggregate");
    });
  };
  bool ranks = false;
  const Leaf* noun = nullptr;
  for (const int id : inOrder) {
    const Leaf& leaf = leaves[id];
    const Sense& sense = leaf.meaning.words.sense;
    if (leaf.symbol == symbol::Thing || leaf.symbol == symbol::Field) {
      noun = ranks ? &leaf : nullptr;
    } else if (noun != nullptr && leaf.symbol != symbol::Value) {
      break;
    } else if (sense.direction != 0) {
      ranks = !mayAggregate(leaf);
    } else {
      ranks &= leaf.symbol == symbol::Value || leaf.symbol == symbol::Skip || !sense.notion.empty();
    }
  }
  return noun != nullptr && isPlural(*noun) ? std::optional(noun->meaning.frame->outputs[0]) : std::nullopt;
}

// The column that a word names, or whose value it is.
std::optional<int> columnOf(const Leaf& leaf) {
  const FramePtr& frame = leaf.meaning.frame;
  if (leaf.symbol == symbol::Field && frame->outputs[0].isPlain()) {
    return frame->outputs[0].id;
  }
  const bool isValue = leaf.symbol == symbol::Value && frame->isValue && frame->conditions.back().subject.isPlain();
  return isValue ? std::optional(frame->conditions.back().subject.id) : std::nullopt;
}

void noteColumns(const Model& model, const std::vector<Leaf>& leaves, const Parse& parse, Finishing& finishing) {
  for (const int id : parse.leaves) {
    const Leaf& used = leaves[id];
    if (const std::optional<int> column = columnOf(used)) {
      // "the end of 2024" is no end date.
      if (used.end - used.begin > 1 || !isFollowedByOwner(leaves, used)) {
        finishing.namedColumns.insert(*column);
      }
    } else if (used.meaning.words.sense.has(Verb)) {
      for (const Leaf& leaf : leaves) {
        const std::optional<int> other = leaf.begin == used.begin ? columnOf(leaf) : std::nullopt;
        if (other && model.columns[*other].isFlag) {
          finishing.flagsAsVerbs.insert(*other);
        }
      }
    }
  }
}

std::set<int> namedLinksIn(const std::vector<Leaf>& leaves, const Parse& parse) {
  std::set<int> links;
  for (const int id : parse.leaves) {
    const Meaning& meaning = leaves[id].meaning;
    links.insert(meaning.frame && !meaning.frame->port.empty() ? meaning.frame->port[0] / 2 : meaning.words.viaLink);
  }
  return links;
}

}  // namespace

Finishing finishingOf(const Model& model, const Question& question, const std::vector<Leaf>& leaves,
                      const Parse& parse) {
  Finishing finishing;
  for (const Leaf& leaf : leaves) {
    const Sense& sense = leaf.meaning.words.sense;
    const auto ranksNext = [&](int id) {
      return leaves[id].begin == leaf.end && leaves[id].meaning.words.sense.direction != 0;
    };
    finishing.saysBoth |= leaf.symbol == symbol::Skip && sense.has(Both);
    finishing.saysList |= sense.has(Lists);
    finishing.saysHowMany |= sense.has(Figure);
    finishing.saysOwnBest |= sense.has(Owning) && std::ranges::any_of(parse.leaves, ranksNext);
  }
  finishing.rankedPlural = rankedPluralIn(question, leaves, parse);
  finishing.verbs = verbPairIn(model, question, leaves, parse);
  finishing.loneVerb = loneVerbIn(model, leaves, parse);
  finishing.namedLinks = namedLinksIn(leaves, parse);
  noteColumns(model, leaves, parse, finishing);
  return finishing;
}

}  // namespace coa::reader
