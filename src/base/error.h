#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace coa::sqlstate {

// Named as in PostgreSQL's appendix of error codes.
inline constexpr std::string_view kSuccessfulCompletion = "00000";
inline constexpr std::string_view kFeatureNotSupported = "0A000";
inline constexpr std::string_view kNullValueNotAllowed = "22004";
inline constexpr std::string_view kInvalidParameterValue = "22023";
inline constexpr std::string_view kInvalidRegularExpression = "2201B";
inline constexpr std::string_view kDependentObjectsStillExist = "2BP01";
inline constexpr std::string_view kInsufficientPrivilege = "42501";
inline constexpr std::string_view kSyntaxError = "42601";
inline constexpr std::string_view kNameTooLong = "42622";
inline constexpr std::string_view kDuplicateColumn = "42701";
inline constexpr std::string_view kAmbiguousColumn = "42702";
inline constexpr std::string_view kUndefinedColumn = "42703";
inline constexpr std::string_view kUndefinedObject = "42704";
inline constexpr std::string_view kDuplicateObject = "42710";
inline constexpr std::string_view kGroupingError = "42803";
inline constexpr std::string_view kDatatypeMismatch = "42804";
inline constexpr std::string_view kWrongObjectType = "42809";
inline constexpr std::string_view kUndefinedFunction = "42883";
inline constexpr std::string_view kUndefinedTable = "42P01";
inline constexpr std::string_view kUndefinedParameter = "42P02";
inline constexpr std::string_view kAmbiguousAlias = "42P09";
inline constexpr std::string_view kInvalidObjectDefinition = "42P17";
inline constexpr std::string_view kProgramLimitExceeded = "54000";
inline constexpr std::string_view kStatementTooComplex = "54001";
inline constexpr std::string_view kObjectNotInPrerequisiteState = "55000";
inline constexpr std::string_view kInternalError = "XX000";

}  // namespace coa::sqlstate

namespace coa::base {

// An error that coa raises itself. The server's own errors travel as another type, so catching this one can never
// swallow a cancellation.
class Error : public std::exception {
 public:
  Error(std::string_view sqlState, std::string message) : sqlState_(sqlState), message_(std::move(message)) {}

  Error withDetail(std::string detail) && {
    detail_ = std::move(detail);
    return std::move(*this);
  }
  Error withHint(std::string hint) && {
    hint_ = std::move(hint);
    return std::move(*this);
  }

  const char* what() const noexcept override { return message_.c_str(); }
  const std::string& sqlState() const { return sqlState_; }
  const std::string& message() const { return message_; }
  const std::string& detail() const { return detail_; }
  const std::string& hint() const { return hint_; }

 private:
  std::string sqlState_;
  std::string message_;
  std::string detail_;
  std::string hint_;
};

inline Error notSupported(const std::string& feature) {
  return {sqlstate::kFeatureNotSupported, feature + " is not supported"};
}

}  // namespace coa::base
