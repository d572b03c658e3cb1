#include "ask/stand_in/segmenter.h"

#include <algorithm>
#include <array>
#include <compare>
#include <optional>

#include "base/cancellation.h"

namespace coa::ask {
namespace {

enum class State : std::uint8_t { BeforeName, AfterName, AfterParticle };
constexpr std::array kStates = {State::BeforeName, State::AfterName, State::AfterParticle};

// Compared member by member; less is better.
struct Cost {
  int leftovers = 0;
  int unconnected = 0;
  int unnamed = 0;  // Units outside every name and synonym.
  int pieces = 0;

  auto operator<=>(const Cost&) const = default;
};

struct Path {
  Cost cost;
  Piece piece;  // Its last.
  State from = State::BeforeName;
};

// The best path to each state at each unit.
class Lattice {
 public:
  explicit Lattice(const text::Phrase& question) : question_(question), best_(question.units.size() + 1) {
    at(0, State::BeforeName) = Path{};
  }

  void extend(std::size_t first, const std::vector<Match>& matches) {
    for (const State state : kStates) {
      if (!at(first, state)) {
        continue;
      }
      const bool afterName = state != State::BeforeName;
      for (const Match& match : matches) {
        if (!match.senses->metrics.empty()) {
          offer(state, {first, match.end, &match.senses->metrics, nullptr, afterName}, State::AfterName);
        }
        for (const WordSense& word : match.senses->words) {
          if (const std::optional<State> next = stateAfter(word, state, first, match.end)) {
            offer(state, {first, match.end, nullptr, &word, afterName}, *next);
          }
        }
      }
      // What is left over may be an unknown name, or stand before a known one.
      offer(state, {first, first + 1}, State::BeforeName);
      offer(state, {first, first + 1}, State::AfterName);
    }
  }

  std::vector<Piece> bestPieces() {
    std::size_t position = question_.units.size();
    std::optional<State> state;
    for (const State candidate : {State::AfterName, State::AfterParticle, State::BeforeName}) {
      if (at(position, candidate) && (!state || at(position, candidate)->cost < at(position, *state)->cost)) {
        state = candidate;
      }
    }
    std::vector<Piece> pieces;
    while (position > 0) {
      const Path& path = *at(position, *state);
      pieces.push_back(path.piece);
      position = path.piece.first;
      state = path.from;
    }
    std::ranges::reverse(pieces);
    return pieces;
  }

 private:
  std::optional<Path>& at(std::size_t position, State state) {
    return best_[position].at(static_cast<std::size_t>(state));
  }

  std::optional<State> stateAfter(const WordSense& word, State state, std::size_t first, std::size_t last) const {
    const bool before = state == State::BeforeName;
    if (word.place == (before ? Place::After : Place::Before)) {
      return std::nullopt;
    }
    if (word.role == Role::Particle) {
      const bool endsWord = last == question_.units.size() || !question_.units[last].continuesWord;
      const bool clings = state == State::AfterName && (question_.units[first].continuesWord || endsWord);
      return clings ? std::optional(State::AfterParticle) : std::nullopt;
    }
    return before || word.role == Role::Conjunction ? State::BeforeName : State::AfterName;
  }

  void offer(State from, const Piece& piece, State to) {
    const int length = static_cast<int>(piece.last - piece.first);
    const bool named = piece.senses != nullptr && std::ranges::any_of(*piece.senses, [](const MetricSense& sense) {
                         return sense.evidence <= Evidence::Synonym;
                       });
    Cost cost = at(piece.first, from)->cost;
    cost.leftovers += piece.isLeftover() ? length : 0;
    cost.unconnected += piece.senses != nullptr && piece.followsName ? 1 : 0;
    cost.unnamed += named ? 0 : length;
    ++cost.pieces;
    std::optional<Path>& path = at(piece.last, to);
    if (!path || cost < path->cost) {
      path = Path{cost, piece, from};
    }
  }

  const text::Phrase& question_;
  std::vector<std::array<std::optional<Path>, kStates.size()>> best_;
};

}  // namespace

std::vector<Piece> segment(const text::Phrase& question, const Lexicon& lexicon) {
  Lattice lattice(question);
  for (std::size_t first = 0; first < question.units.size(); ++first) {
    base::checkpoint();
    lattice.extend(first, lexicon.matchesAt(question, first));
  }
  return lattice.bestPieces();
}

}  // namespace coa::ask
