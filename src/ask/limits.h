#pragma once

#include <cstddef>

// The limits of questions. docs/questions.md lists them for users.
namespace coa::limits {

inline constexpr std::size_t kAskOptionBytes = std::size_t{4} << 20;
inline constexpr std::size_t kHistoryTurns = 20;  // Earlier ones are out of the conversation's reach.
inline constexpr std::size_t kSelectedIris = 1000;
inline constexpr std::size_t kDimensionValues = 1000;
inline constexpr std::size_t kAnswerBytes = std::size_t{64} << 20;
inline constexpr std::size_t kComparedRows = 100000;
inline constexpr int kValueLookUpMilliseconds = 500;  // For all the values of one query.

inline constexpr std::size_t kVerifiedQuestionCharacters = 400;
inline constexpr std::size_t kVerifiedQueryBytes = std::size_t{64} << 10;

inline constexpr int kRepairs = 3;
inline constexpr std::size_t kPromptClasses = 12;
inline constexpr std::size_t kPromptProperties = 60;  // Of one class.
inline constexpr std::size_t kPromptMetrics = 8;
inline constexpr std::size_t kPromptExamples = 3;
inline constexpr std::size_t kPromptTurns = 5;
inline constexpr std::size_t kPromptNoteCharacters = 300;

inline constexpr int kWalkDepth = 5;
inline constexpr int kWalkFanOut = 1000;
inline constexpr int kWalkEdges = 10000;
inline constexpr std::size_t kChangeDimensions = 40;
inline constexpr int kChangeJoins = 4;
inline constexpr int kChangeMilliseconds = 20000;
inline constexpr int kAgentSteps = 30;
inline constexpr int kAgentBranches = 8;
inline constexpr int kAgentMilliseconds = 120000;

}  // namespace coa::limits
