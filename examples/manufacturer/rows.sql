-- Three years of production and two years of claims, up to :today. One story is planted in them: lot L-2231 has faulty
-- motors, and since the start of last month its units have driven up the claims of dealer A.

-- A number below `bound` that depends only on the row and on what it is for, so neither on plans nor on scan order.
CREATE FUNCTION pg_temp.draw(row_key bigint, purpose text, bound integer) RETURNS integer
LANGUAGE sql IMMUTABLE
RETURN (hashint8extended(row_key, hashtext(purpose)) & 2147483647) % bound;

-- Parts come in 8 kinds of 6 variants, and a product uses one variant of each kind.
CREATE FUNCTION pg_temp.part_of(product integer, kind integer) RETURNS integer
LANGUAGE sql IMMUTABLE
RETURN kind * 6 + 1 + pg_temp.draw(product * 8 + kind, 'variant', 6);

-- Lots are spread evenly over the days from 1,100 to 30 before today, and each leaves in 10 shipments.
SELECT lots, lots * 94 / 100 AS faulty_lot, (lots * 94 / 100 - 1) * 10 + 1 AS faulty_shipment
FROM greatest(400, :claims / 250) AS lots \gset

INSERT INTO product_families VALUES
  (1, 'Refrigerators', '냉장고'),
  (2, 'Washers', '세탁기'),
  (3, 'Dryers', '건조기'),
  (4, 'Dishwashers', '식기세척기'),
  (5, 'Air conditioners', '에어컨'),
  (6, 'Ovens', '오븐');

INSERT INTO products
SELECT n, family_id, prefix || '-' || size * 100, 299 + size * 150 + pg_temp.draw(n, 'price', 10) * 20
FROM unnest('{RF,WM,DR,DW,AC,OV}'::text[]) WITH ORDINALITY AS family (prefix, family_id),
  generate_series(1, 5) AS size,
  LATERAL (SELECT (family_id - 1) * 5 + size) AS product (n)
ORDER BY n;

INSERT INTO parts
SELECT n, 'P-' || 100 + n, name || ' ' || variant, cost + pg_temp.draw(n, 'cost', cost * 50) / 100.0
FROM (VALUES (0, 'Motor', 90), (1, 'Control board', 70), (2, 'Door seal', 12), (3, 'Temperature sensor', 8),
             (4, 'Power supply', 35), (5, 'Display', 45), (6, 'Wiring harness', 15), (7, 'Fan', 20))
    AS kinds (kind, name, cost),
  generate_series(1, 6) AS variant,
  LATERAL (SELECT kind * 6 + variant) AS part (n)
ORDER BY n;

INSERT INTO product_parts
SELECT id, pg_temp.part_of(id, kind) FROM products, generate_series(0, 7) AS kind ORDER BY 1, 2;

INSERT INTO dealers
SELECT n, chr(64 + n) || '딜러', ('{서울,경기,부산,대구,광주,대전}'::text[])[1 + (n - 1) % 6]
FROM generate_series(1, 26) AS n;

-- Lot numbers run in sequence and wrap around, in such a way that the faulty lot is L-2231 at every scale.
INSERT INTO lots
SELECT n,
  'L-' || 1000 + (1231 + n - :faulty_lot + greatest(9000, :lots)) % greatest(9000, :lots),
  1 + pg_temp.draw(n, 'product', 30),
  :'today'::date - 1100 + n * 1070 / :lots,
  CASE
    WHEN n = :faulty_lot OR pg_temp.draw(n, 'quality', 100) < 3 THEN 'R'
    WHEN pg_temp.draw(n, 'quality', 100) < 7 THEN 'I'
    ELSE 'N'
  END
FROM generate_series(1, :lots) AS n;

-- The lesser of two draws makes the first dealers the largest.
INSERT INTO shipments
SELECT n, lots.id,
  CASE
    WHEN n = :faulty_shipment THEN 1
    ELSE 1 + least(pg_temp.draw(n, 'dealer', 26), pg_temp.draw(n, 'dealer size', 52))
  END,
  produced_on + 3 + pg_temp.draw(n, 'transit', 20),
  CASE WHEN n = :faulty_shipment THEN greatest(400, :claims / 50) ELSE 50 + 10 * pg_temp.draw(n, 'quantity', 30) END
FROM lots, generate_series(lots.id * 10 - 9, lots.id * 10) AS n
ORDER BY n;

-- A claim is for a unit that was made 30 to 359 days before it, which is always after the unit was shipped.
INSERT INTO warranty_claims
SELECT n, shipments.id, dealer_id, parts.id, claimed_on,
  CASE
    WHEN pg_temp.draw(n, 'handling', 40) >= :'today'::date - claimed_on THEN 'O'
    WHEN pg_temp.draw(n, 'verdict', 100) < 8 THEN 'D'
    ELSE 'P'
  END,
  coalesce(unit_cost, 0) + 30 + pg_temp.draw(n, 'labour', 12000) / 100.0
FROM generate_series(1, :claims) AS n
  CROSS JOIN LATERAL (SELECT ((:claims - n) * 730::bigint / :claims)::integer) AS age (days)
  CROSS JOIN LATERAL (SELECT :'today'::date - days) AS filed (claimed_on)
  CROSS JOIN LATERAL (
    SELECT claimed_on >= date_trunc('month', :'today'::date - interval '1 month')::date
      AND pg_temp.draw(n, 'fault', 100) < 7
  ) AS story (is_faulty)
  JOIN shipments ON shipments.id = CASE
    WHEN is_faulty THEN :faulty_shipment
    ELSE (1070::bigint - days) * :lots * 10 / 1070 - pg_temp.draw(n, 'unit', :lots * 3)
  END
  JOIN lots ON lots.id = lot_id
  -- A ninth kind stands for a repair without a part.
  LEFT JOIN parts ON parts.id = pg_temp.part_of(product_id, CASE WHEN is_faulty THEN 0 ELSE pg_temp.draw(n, 'kind', 9) END)
ORDER BY n;

DROP FUNCTION pg_temp.part_of, pg_temp.draw;
