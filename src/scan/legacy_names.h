#pragma once

#include "scan/survey.h"

namespace coa::scan {

// Splits and spells out the name of every table and column: CUST_NM, custnm and xyCustNm are all "customer name".
void readNames(Survey& survey);

// The words of a phrase, in lower case and spelled out.
Words wordsOfPhrase(std::string_view phrase);

}  // namespace coa::scan
