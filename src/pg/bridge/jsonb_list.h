#pragma once

#include <cstddef>

#include "pg/bridge/server.h"

extern "C" {
#include <utils/jsonb.h>
}

namespace coa::pg {

// The items of a change to the model, as a jsonb array. The server would hold the whole array as a tree, at ten times
// its size. Here their stored forms are laid end to end, as utils/jsonb.h describes.
class JsonbList {
 public:
  explicit JsonbList(std::size_t count);

  // An object or an array.
  void add(const Jsonb* item);
  // Once all are added.
  Datum finish();

 private:
  Jsonb* stored() const { return reinterpret_cast<Jsonb*>(bytes_->data); }

  int headerBytes_;
  StringInfo bytes_;
  std::size_t added_ = 0;
};

}  // namespace coa::pg
