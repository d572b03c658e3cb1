#include "pg/bridge/jsonb_list.h"

#include "pg/bridge/errors.h"

namespace coa::pg {

JsonbList::JsonbList(std::size_t count)
    : headerBytes_(static_cast<int>(VARHDRSZ + sizeof(uint32) + count * sizeof(JEntry))),
      bytes_(guarded([] { return makeStringInfo(); })) {
  guarded([this] { appendStringInfoSpaces(bytes_, headerBytes_); });
}

void JsonbList::add(const Jsonb* item) {
  const int start = bytes_->len;
  guarded([&] {
    appendBinaryStringInfo(bytes_, "\0\0\0", static_cast<int>(INTALIGN(start)) - start);
    appendBinaryStringInfo(bytes_, reinterpret_cast<const char*>(&item->root),
                           static_cast<int>(VARSIZE(item) - VARHDRSZ));
  });
  if (bytes_->len > JENTRY_OFFLENMASK) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "the change to the model is larger than 256 MB")
        .withHint("Model the tables in several namespaces.");
  }
  stored()->root.children[added_] =
      JENTRY_ISCONTAINER |
      (added_ % JB_OFFSET_STRIDE == 0 ? (bytes_->len - headerBytes_) | JENTRY_HAS_OFF : bytes_->len - start);
  ++added_;
}

Datum JsonbList::finish() {
  stored()->root.header = added_ | JB_FARRAY;
  SET_VARSIZE(stored(), bytes_->len);
  return PointerGetDatum(stored());
}

}  // namespace coa::pg
