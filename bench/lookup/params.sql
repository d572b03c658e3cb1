-- The text stays the same and the key is bound.
\set n random(1, :claims)
SELECT * FROM coa.sparql_rows('SELECT ?day ?status ?amount {
  ?claim a :WarrantyClaim ; :id ?id ; :claimedOn ?day ; :status ?status ; :amount ?amount
}', '{"id": :n}') AS t(day date, status text, amount numeric);
