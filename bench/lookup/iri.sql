-- The key is part of the query's text, so the text differs on every call.
\set n random(1, :claims)
SELECT * FROM coa.sparql_rows('SELECT ?day ?status ?amount {
  <https://coa.example/manufacturer/warranty_claims/:n> :claimedOn ?day ; :status ?status ; :amount ?amount
}') AS t(day date, status text, amount numeric);
