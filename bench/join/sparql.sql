\set n random(1, :lots)
SELECT * FROM coa.sparql_rows('SELECT ?familyName ?productName ?lotNumber ?shipped ?claimed ?amount {
  ?lot :id :n ; :lotNumber ?lotNumber ; :product ?product .
  ?product :name ?productName ; :family ?family .
  ?family :name ?familyName .
  ?shipment :lot ?lot ; :shippedOn ?shipped .
  ?claim :shipment ?shipment ; :claimedOn ?claimed ; :amount ?amount
}') AS t(family text, product text, lot text, shipped date, claimed date, amount numeric);
