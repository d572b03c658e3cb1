-- Claims and their amount per dealer. Grouping before the join spares a hash probe per claim, and names are unique.
SELECT d.name, c.claims, c.total
FROM (
  SELECT dealer_id, count(*) AS claims, sum(amount) AS total FROM manufacturer.warranty_claims GROUP BY dealer_id
) AS c
  JOIN manufacturer.dealers AS d ON d.id = c.dealer_id;
