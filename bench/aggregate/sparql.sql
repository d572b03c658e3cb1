SELECT * FROM coa.sparql_rows('SELECT ?name (COUNT(*) AS ?claims) (SUM(?amount) AS ?total) {
  ?claim a :WarrantyClaim ; :amount ?amount ; :dealer ?dealer .
  ?dealer :name ?name
} GROUP BY ?name') AS t(name text, claims bigint, total numeric);
