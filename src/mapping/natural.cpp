#include "mapping/natural.h"

#include "rdf/vocabulary.h"

namespace coa::mapping {

std::string_view naturalDatatype(schema::TypeKind kind) {
  using enum schema::TypeKind;
  switch (kind) {
    case Boolean:
      return rdf::kXsdBoolean;
    case SmallInt:
    case Integer:
    case BigInt:
      return rdf::kXsdInteger;
    case Numeric:
      return rdf::kXsdDecimal;
    case Real:
    case Double:
      return rdf::kXsdDouble;
    case Date:
      return rdf::kXsdDate;
    case Time:
    case TimeTz:
      return rdf::kXsdTime;
    case Timestamp:
    case TimestampTz:
      return rdf::kXsdDateTime;
    case Interval:
      return rdf::kXsdDuration;
    case Bytea:
      return rdf::kXsdHexBinary;
    default:
      return rdf::kXsdString;
  }
}

}  // namespace coa::mapping
