#pragma once

#include <cstddef>

// The limits that several files share. docs/limits.md lists all for users.
namespace coa::limits {

inline constexpr std::size_t kQueryBytes = std::size_t{4} << 20;
inline constexpr int kQueryNesting = 128;
inline constexpr int kAlgebraDepth = 2500;  // Chains of OPTIONAL, MINUS, BIND and operators add a level per link.
inline constexpr int kExpressionLinks =
    1000;  // Operators, and arguments of CONCAT or COALESCE, that build on each other.
inline constexpr std::size_t kQueryTermBytes = std::size_t{64} << 20;  // Of all terms, with prefixes expanded.
inline constexpr std::size_t kTriplePatterns = 2000;
inline constexpr std::size_t kUnionBranches = 4000;
inline constexpr std::size_t kWitnessSteps = 200000;  // In the search for how one pattern can match unnamed things.
inline constexpr std::size_t kWitnessCombinations = 128;
inline constexpr std::size_t kSqlNodes = 1000000;
inline constexpr int kSqlNesting = 5000;

inline constexpr std::size_t kServiceReplyBytes = std::size_t{32} << 20;
inline constexpr std::size_t kServiceSolutions = 50000;  // Of one reply.
inline constexpr std::size_t kServiceValues = 250000;    // Of all the replies to one query.

inline constexpr std::size_t kDocumentBytes = std::size_t{512} << 20;
inline constexpr int kDocumentNesting = 250;
inline constexpr std::size_t kDocumentDatatypes = 200;
inline constexpr std::size_t kStoredGraphs = 500;  // In a namespace. A query may have to lock them all.
inline constexpr std::size_t kGraphIriBytes = 2000;
inline constexpr int kXmlAttributes = 5000;
// What entities may add to a document: this much, and this many times its size.
inline constexpr std::size_t kXmlExpansionBytes = std::size_t{1} << 20;
inline constexpr std::size_t kXmlExpansionFactor = 20;

inline constexpr std::size_t kRegexBytes = std::size_t{32} << 10;
inline constexpr std::size_t kRegexNesting = 40;
inline constexpr std::size_t kRegexClassEscapes = 1000;
inline constexpr int kRegexStackBytes = 64 << 20;
inline constexpr std::size_t kReplacedBytes = std::size_t{256} << 20;

inline constexpr std::size_t kMappingBytes = std::size_t{64} << 20;
inline constexpr std::size_t kExpandedMappingBytes = std::size_t{64} << 20;  // With shared nodes written out.
inline constexpr std::size_t kMappingNameBytes = 2000;  // The IRI of a triples map or a constant, which is indexed.

inline constexpr std::size_t kGuardedSqlBytes = std::size_t{1} << 20;
inline constexpr int kGuardedSqlNesting = 1000;  // Each link in a chain of operators, joins or unions is a level.
inline constexpr int kGuardedTempKilobytes = 4 << 20;
inline constexpr std::size_t kFlattenedSqlNodes = 20000;  // Past this, a mapping's query stays opaque.
// The defaults of run_sql's options.
inline constexpr std::size_t kRunSqlRows = 1000000;
inline constexpr std::size_t kRunSqlBytes = std::size_t{256} << 20;
inline constexpr std::size_t kRunSqlMilliseconds = 30000;

inline constexpr std::size_t kCachedPlans = 256;
inline constexpr std::size_t kCachedPlanBytes = std::size_t{1} << 20;

inline constexpr std::size_t kSqlExpressionBytes = std::size_t{64} << 10;
inline constexpr std::size_t kSqlExpressionParts = 4000;  // Words, operators and brackets.
inline constexpr int kSqlExpressionNesting = 500;
inline constexpr int kMetricNesting = 64;
inline constexpr int kMetricUses = 2000;  // In one query, with every formula written out.
inline constexpr std::size_t kMetricSynonyms = 1000;
inline constexpr std::size_t kSynonymCharacters = 200;

inline constexpr std::size_t kQuestionCharacters = 4000;

}  // namespace coa::limits
