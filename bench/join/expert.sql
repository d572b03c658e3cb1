-- The claims on one lot, with a column from each of five tables.
\set n random(1, :lots)
SELECT f.name, p.name, l.lot_number, s.shipped_on, c.claimed_on, c.amount
FROM manufacturer.lots AS l
  JOIN manufacturer.products AS p ON p.id = l.product_id
  JOIN manufacturer.product_families AS f ON f.id = p.family_id
  JOIN manufacturer.shipments AS s ON s.lot_id = l.id
  JOIN manufacturer.warranty_claims AS c ON c.shipment_id = s.id
WHERE l.id = :n;
