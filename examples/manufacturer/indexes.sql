-- Checking a million claims at once is many times faster than checking them as they are inserted.
ALTER TABLE warranty_claims
  ADD PRIMARY KEY (id),
  ADD FOREIGN KEY (shipment_id) REFERENCES shipments,
  ADD FOREIGN KEY (dealer_id) REFERENCES dealers,
  ADD FOREIGN KEY (part_id) REFERENCES parts;

CREATE INDEX ON products (family_id);
CREATE INDEX ON product_parts (part_id);
CREATE INDEX ON lots (product_id);
CREATE INDEX ON shipments (lot_id);
CREATE INDEX ON shipments (dealer_id, shipped_on);
CREATE INDEX ON warranty_claims (shipment_id);
CREATE INDEX ON warranty_claims (part_id);
CREATE INDEX ON warranty_claims (claimed_on);
CREATE INDEX ON warranty_claims (dealer_id, claimed_on);
