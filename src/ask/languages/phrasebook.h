#pragma once

#include <string_view>

// The sentences of every route but the reader, which has its own. {0} and {1} are arguments.
namespace coa::ask {

struct Phrasebook {
  const char* script;              // Of ISO 15924.
  std::string_view language;       // Its name, for a model.
  std::string_view followUpWords;  // Those around the value in "and in Peru?".
  std::string_view calendarWords;  // They have a capital, and are no name.
  std::string_view nameEndings;    // They make another word of a name, as in "Peruvian".
  std::string_view wordsBeforeNames;
  std::string_view plainWords;  // They may follow those, and are no name.

  std::string_view emptyQuestion;
  std::string_view noRows;
  std::string_view oneRow;  // Its columns and values.
  std::string_view rows;    // How many.
  std::string_view firstRows;
  std::string_view noValue;
  std::string_view notRun;
  std::string_view choose;         // The choices.
  std::string_view equallyLikely;  // How many.
  std::string_view nearest;
  std::string_view tooDoubtful;  // Why.
  std::string_view queryFailed;  // The error.

  std::string_view verified;      // The saved question.
  std::string_view verifiedWith;  // That, and the other values.
  std::string_view verifiedExactly;
  std::string_view verifiedButValues;

  std::string_view modelDown;    // The error.
  std::string_view modelFailed;  // The attempts, the last error.
  std::string_view unknownWords;
  std::string_view unanswerable;
  std::string_view modelReading;  // The tables.
  std::string_view withValues;

  std::string_view passedChecks;
  std::string_view namedTables;
  std::string_view unnamedTables;
  std::string_view readsNothing;
  std::string_view valuesKept;
  std::string_view valuesDropped;
  std::string_view valuesAssumed;
  std::string_view valueNotStored;  // The value, its column.
  std::string_view metricRedefined;
  std::string_view wordsGuessed;
  std::string_view unknownJoin;
  std::string_view repaired;  // How often.
  std::string_view emptyResult;
  std::string_view strategiesAgree;
  std::string_view strategiesDiffer;

  // These six are lists for MarkedText.
  std::string_view explanationWords;
  std::string_view figureWords;
  std::string_view howMany;          // Where it stands before its noun,
  std::string_view numberWords;      // as these do.
  std::string_view linkWords;        // "What is linked to"
  std::string_view aroundLinkWords;  // All else that such a question may have beside names.
  std::string_view searched;         // The question.
  std::string_view quoted;           // The document, its words, their number.
  std::string_view linked;           // An entity, its neighbours.
  std::string_view properties;
  std::string_view inverse;  // A link.
  std::string_view noDocuments;
  std::string_view noPassage;
  std::string_view searchFailed;
  std::string_view notFiltered;
  std::string_view fromLinks;
  std::string_view quotedFromPassages;  // The best one's evidence, in percent.
  std::string_view writtenFromPassages;

  std::string_view agentWrote;  // How many steps.
  std::string_view agentOwnFigures;
  std::string_view agentDeclined;
  std::string_view agentStopped;
  std::string_view agentLastStep;  // Its input, its answer.
};

const Phrasebook& phrasebookFor(std::string_view question);

}  // namespace coa::ask
