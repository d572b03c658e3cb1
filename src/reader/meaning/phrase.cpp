#include "reader/meaning/phrase.h"

#include <bit>
#include <functional>

namespace coa::reader {
namespace {

std::uint64_t hashOfModifier(const Modifier& modifier) {
  std::uint64_t hash =
      mixed(mixed(static_cast<std::uint64_t>(modifier.kind), hashOf(modifier.relation)), modifier.frameHash);
  for (const Modifier& part : modifier.parts) {
    hash = mixed(hash, hashOfModifier(part));
  }
  return hash;
}

}  // namespace

Meaning meaningOf(Frame frame) {
  const std::uint64_t hash = hashOf(frame);
  return {.frame = std::make_shared<const Frame>(std::move(frame)), .hash = hash};
}

Meaning meaningOf(Comparisons comparisons) {
  std::uint64_t hash = comparisons.any ? 1 : 0;
  for (const Comparison& part : comparisons.parts) {
    hash = mixed(hash, hashOf(part));
  }
  return {.comparisons = std::make_shared<const Comparisons>(std::move(comparisons)), .hash = hash};
}

Meaning meaningOf(Modifier modifier) {
  const std::uint64_t hash = hashOfModifier(modifier);
  return {.modifier = std::make_shared<const Modifier>(std::move(modifier)), .hash = hash};
}

Meaning meaningOf(Constant constant) { return meaningOf(Comparisons{{Comparison{.values = {std::move(constant)}}}}); }

std::uint64_t hashOf(const Relation& relation) {
  const Sense& sense = relation.sense;
  const auto at = [](auto value, unsigned shift) { return static_cast<std::uint64_t>(value) << shift; };
  const std::uint64_t features =
      sense.traits | at(sense.aggregate, 32) | at(sense.op, 40) | at(sense.grain, 48) | at(sense.direction + 1, 56);
  const std::uint64_t hash = mixed(mixed(features, std::bit_cast<std::uint64_t>(sense.number)),
                                   at(relation.viaTable + 1, 32) | at(relation.viaLink + 1, 0));
  return sense.notion.empty() ? hash : mixed(hash, std::hash<std::string_view>()(sense.notion));
}

void absorb(Relation& relation, const Relation& more) {
  Sense& own = relation.sense;
  const Sense& other = more.sense;
  own.traits = ((own.traits | other.traits) & ~Negated) | ((own.traits ^ other.traits) & Negated);
  own.aggregate = other.aggregate == Aggregate::None ? own.aggregate : other.aggregate;
  own.op = other.op == Op::Equal ? own.op : other.op;
  own.grain = other.grain == Grain::None ? own.grain : other.grain;
  // "least expensive" and "most cheap" both point down.
  own.direction =
      own.direction == 0 || other.direction == 0 ? own.direction + other.direction : own.direction * other.direction;
  own.number = other.number == 0 ? own.number : other.number;
  own.notion = other.notion.empty() ? own.notion : other.notion;
  relation.viaTable = more.viaTable < 0 ? relation.viaTable : more.viaTable;
  relation.viaLink = more.viaLink < 0 ? relation.viaLink : more.viaLink;
}

const Constant* Step::constant(std::size_t argument, ConstantKind kind) const {
  if (!has(argument) || !arguments[argument]->comparisons) {
    return nullptr;
  }
  const std::vector<Comparison>& parts = comparisons(argument).parts;
  const bool isOne = parts.size() == 1 && parts[0].op == Op::Equal && parts[0].values.size() == 1;
  return isOne && parts[0].values[0].kind == kind ? parts[0].values.data() : nullptr;
}

void Step::giveAll(std::vector<Priced<Frame>> frames, Price price) const {
  for (Priced<Frame>& frame : frames) {
    give(std::move(frame.value), frame.price + price);
  }
}

}  // namespace coa::reader
