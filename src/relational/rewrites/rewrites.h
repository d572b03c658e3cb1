#pragma once

#include "relational/traversal.h"

// One rewrite per file. optimizer.cpp gives their order, and README.md the condition of each.
namespace coa::relational {

// Joins, conditions and outputs only, so that it can be written into another block.
bool isPlainBlock(const Select& select);
void mergeBlocks(Select& select);

void removeSelfJoins(Select& select);
// Removes the scans of `inner` that its conditions tie to a row that `outer` already has, if there are any.
bool borrowOuterRows(Select& inner, const Select& outer);

void flattenLeftJoins(Select& select);
void flattenExists(Select& select);
void removeForeignKeyJoins(Select& select);
void removeNullTests(Select& select);
void removeDistinct(Select& select);
void removeGrouping(Select& select);
void groupEarly(Select& select, ColumnIds& ids);
void foldIntoInput(Select& select);

RelationPtr pruneColumns(const RelationPtr& root);

}  // namespace coa::relational
