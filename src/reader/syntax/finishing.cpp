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

// In "open and completed jobs" both are statuses, though a column says when a job was completed.
bool splitsStatuses(const Model& model, const Question& question, const std::vector<Leaf>& leaves, const Parse& parse) {
  const auto areJoined = [&](const Leaf& first, const Leaf& second) {
    return startOfJoint(question, leaves, second.begin) == first.end;
  };
  const auto isStored = [](const Leaf& leaf) { return leaf.symbol == symbol::Value && leaf.meaning.frame->isValue; };
  for (const int verb : parse.leaves) {
    for (const Leaf& status : leaves) {
      const auto isBeside = [&](int id) {
        const Leaf& other = leaves[id];
        return isStored(other) && (areJoined(other, status) || areJoined(status, other)) &&
               samePlace(other.meaning.frame->conditions.back().subject,
                         status.meaning.frame->conditions.back().subject);
      };
      if (status.begin == leaves[verb].begin && isStored(status) && timeOfVerb(model, leaves[verb]) &&
          std::ranges::any_of(parse.leaves, isBeside)) {
        return true;
      }
    }
  }
  return false;
}

// "paid claims" are claims. Only with a word such as "total" are they the claims' paid amount.
bool takesRowsForAmount(const Model& model, const Question& question, const std::vector<Leaf>& leaves,
                        const Parse& parse) {
  const auto aggregates = [&](int id) { return leaves[id].meaning.words.sense.aggregate != Aggregate::None; };
  // "the top rated films"
  const auto isRanked = [&](const Leaf& word) {
    return std::ranges::any_of(parse.leaves, [&](int id) {
      return leaves[id].end == word.begin && leaves[id].meaning.words.sense.direction != 0;
    });
  };
  const auto namesRows = [&](int id) {
    const Leaf& leaf = leaves[id];
    if (leaf.symbol != symbol::Field || !leaf.meaning.frame->outputs[0].isPlain() || leaf.end > leaf.begin + 2 ||
        leaf.begin + 1 == question.size()) {
      return false;
    }
    const int amount = leaf.meaning.frame->outputs[0].id;
    const Column& column = model.columns[amount];
    const auto isShown = [&](const Term& output) { return output.kind == TermKind::Column && output.id == amount; };
    const std::string& noun = question.tokens[leaf.begin + 1].key;
    return column.isMeasure() && isPastForm(question.tokens[leaf.begin].folded) && !isRanked(leaf) &&
           noun == nounOf(model.tables[column.table]) && !hasWord(column.words, noun) &&
           std::ranges::any_of(parse.frame->outputs, isShown);
  };
  return std::ranges::any_of(parse.leaves, namesRows) && std::ranges::none_of(parse.leaves, aggregates);
}

// As "from" and "to" do.
bool saysTwoEnds(const std::vector<Leaf>& leaves, const Parse& parse) {
  std::set<std::string_view> ends;
  for (const int id : parse.leaves) {
    if (const Sense& sense = leaves[id].meaning.words.sense; sense.has(Preposition) && !sense.notion.empty()) {
      ends.insert(sense.notion);
    }
  }
  return ends.size() > 1;
}

bool saysGoods(const Question& question, const std::vector<Leaf>& leaves) {
  const auto areGoods = [](const Token& token) {
    return token.folded != token.key && lore().goods.contains(token.key);
  };
  return std::ranges::any_of(question.tokens, areGoods) &&
         std::ranges::count(leaves, grammarOf(*question.language).find("Distinct"), &Leaf::symbol) == 0;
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
      ranks &= leaf.symbol == symbol::Value || leaf.symbol == symbol::Skip ||
               (!sense.notion.empty() && !sense.has(Relating));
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
  finishing.saysTwoEnds = saysTwoEnds(leaves, parse);
  finishing.saysGoods = saysGoods(question, leaves);
  finishing.isStrained =
      splitsStatuses(model, question, leaves, parse) || takesRowsForAmount(model, question, leaves, parse);
  finishing.rankedPlural = rankedPluralIn(question, leaves, parse);
  finishing.verbs = verbPairIn(model, question, leaves, parse);
  finishing.loneVerb = loneVerbIn(model, leaves, parse);
  finishing.namedLinks = namedLinksIn(leaves, parse);
  noteColumns(model, leaves, parse, finishing);
  return finishing;
}

}  // namespace coa::reader
