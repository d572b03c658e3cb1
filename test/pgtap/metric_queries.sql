-- Metric queries: paths, grains, time, and every kind of metric, against answers worked out from the rows below.
BEGIN;
SET LOCAL client_min_messages = warning;
SET LOCAL jit = off;
SELECT no_plan();

CREATE SCHEMA mill;
SET LOCAL search_path = mill, public;
CREATE TYPE finish AS ENUM ('oiled', 'waxed', 'raw');
CREATE TABLE towns (id int PRIMARY KEY, name text, coast boolean, spot point DEFAULT '(1,2)');
CREATE TABLE buyers (id int PRIMARY KEY, name text, region text, referrer_id int REFERENCES buyers);
CREATE TABLE orders (
  id uuid PRIMARY KEY, buyer_id int REFERENCES buyers, bill_to_id int REFERENCES towns,
  ship_to_id int NOT NULL REFERENCES towns, day date, placed timestamptz, amount int, finishes finish[], extra jsonb);
CREATE TABLE lines (order_id uuid REFERENCES orders, place int, wood text, boards int, PRIMARY KEY (order_id, place));
CREATE TABLE flaws (order_id uuid, place int, cost int, FOREIGN KEY (order_id, place) REFERENCES lines);
CREATE TABLE guilds (id int PRIMARY KEY, name text);
CREATE TABLE members (guild_id int REFERENCES guilds, buyer_id int REFERENCES buyers, PRIMARY KEY (guild_id, buyer_id));
CREATE TABLE calls (id int PRIMARY KEY, buyer_id int REFERENCES buyers, day date, channel text);
CREATE TABLE grants (region text, amount int);
CREATE TABLE calendar (day date PRIMARY KEY, season text, year int);
CREATE TABLE stock (shed text, day date REFERENCES calendar, logs int, PRIMARY KEY (shed, day));

INSERT INTO towns VALUES (1, 'Aby', true), (2, 'Bro', false);
INSERT INTO buyers VALUES (1, 'Ann', 'north', NULL), (2, 'Bo', 'south', 1), (3, 'Cy', NULL, 1), (4, 'Di', 'north', 2);
INSERT INTO orders
SELECT md5(n::text)::uuid, buyer, bill, ship, day::date, placed::timestamptz, amount, finishes::finish[], extra::jsonb
FROM (VALUES
  (1, 1, 1, 2, '2024-01-06', '2024-01-06 14:59+00', 10, '{oiled,waxed}', '{"rush": true}'),
  (2, 1, 1, 1, '2024-01-07', '2024-01-06 15:00+00', 10, '{waxed,waxed}', '{"rush": false}'),
  (3, 2, 2, 2, '2024-01-31', '2024-01-31 20:00+00', 100, '{}', '{}'),
  (4, 3, NULL, 1, '2024-02-02', '2024-02-02 01:00+00', 1000, NULL, NULL),
  (5, NULL, 2, 2, '2024-04-01', '2024-04-01 01:00+00', 5, NULL, NULL)
) AS v (n, buyer, bill, ship, day, placed, amount, finishes, extra);
INSERT INTO lines SELECT md5(n::text)::uuid, place, wood, boards
FROM (VALUES (1, 1, 'oak', 2), (1, 2, 'oak', 3), (1, 3, 'ash', 9), (2, 1, 'ash', 1), (3, 1, 'oak', 4)) AS v (n, place, wood, boards);
INSERT INTO flaws SELECT md5('1')::uuid, place, 7 FROM unnest('{1, 1, 3}'::int[]) AS place;
INSERT INTO guilds VALUES (1, 'coopers'), (2, 'joiners');
INSERT INTO members VALUES (1, 1), (2, 1), (2, 2);
INSERT INTO calls VALUES (1, 1, '2024-01-01', 'mail'), (2, 1, '2024-01-05', 'phone'), (3, 2, '2024-01-02', 'mail'),
  (4, 3, '2024-01-30', 'mail');
INSERT INTO grants VALUES ('north', 4), (NULL, 6), ('west', 8);
INSERT INTO calendar SELECT d, to_char(d, 'YYYY"M"MM'), extract(year FROM d)
FROM generate_series(timestamp '2023-12-01', '2024-02-29', '1 day') AS d;
INSERT INTO stock VALUES ('a', '2023-12-30', 1), ('a', '2024-01-03', 20), ('a', '2024-01-25', 30), ('b', '2024-01-10', 4),
  ('a', '2024-02-05', 50);
ANALYZE towns, buyers, orders, lines, flaws, guilds, members, calls, grants, calendar, stock;

SELECT count(*) AS steps FROM coa.quickstart('mill', options => '{"profile": false}') \gset
SELECT count(coa.create_metric(name, expression, time_column)) AS metrics FROM (VALUES
  ('revenue', 'sum(orders.amount)', 'orders.day'), ('order_count', 'count(orders.*)', 'orders.day'),
  ('active', 'count(DISTINCT orders.buyer_id)', 'orders.day'), ('buyer_count', 'count(buyers.*)', NULL),
  ('board_count', 'sum(lines.boards)', 'orders.day'), ('flaw_cost', 'sum(flaws.cost)', NULL),
  ('granted', 'sum(grants.amount)', NULL), ('call_count', 'count(calls.*)', 'calls.day'),
  ('Mean Order', 'revenue / order_count', NULL), ('before', 'previous(revenue, ''1 month'')', NULL),
  ('on_hand', 'at_last(sum(stock.logs), stock.day, stock.shed)', NULL),
  ('won', 'conversions(call_count, order_count, buyer_id, ''7 days'')', NULL),
  ('big', 'SELECT sum(amount) FROM orders WHERE amount >= :least AND day < :until', NULL),
  ('top', 'SELECT b.name, sum(o.amount) AS spent FROM orders o JOIN buyers b ON b.id = o.buyer_id GROUP BY 1 ORDER BY 2 DESC LIMIT 2;', NULL)
) AS m (name, expression, time_column) \gset
SELECT coa.create_dimension('buyers.half', $$CASE WHEN region = 'north' THEN 'upper' ELSE 'lower' END$$),
  coa.create_dimension('buyers.regular', 'per(order_count, buyers) > 1') \gset

-- The rows of a query's SQL, as "a|1 b|2", with numbers to two places. Lists are separated by semicolons.
CREATE FUNCTION pg_temp.answer(metrics text, dimensions text, filter text DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  result text;
BEGIN
  EXECUTE format($sql$
    SELECT string_agg((
      SELECT string_agg(CASE json_typeof(value) WHEN 'number' THEN trim_scale(round(value::text::numeric, 2))::text
                        ELSE coalesce(value #>> '{}', '-') END, '|')
      FROM json_each(to_json(r.*))), ' ')
    FROM (%s) AS r $sql$,
    coa.metrics_to_sql(string_to_array(metrics, '; '), string_to_array(dimensions, '; '), filter, options)) INTO result;
  RETURN result;
EXCEPTION WHEN OTHERS THEN
  RETURN SQLSTATE || ' ' || SQLERRM;
END
$$;

SELECT is(pg_temp.answer(metrics, dimensions, filter, options::jsonb), expected, what) FROM (VALUES
  ('a row with no parent is in the null group', 'revenue', 'buyers.region', NULL, NULL, 'north|20 south|100 -|1005'),
  ('null groups of two facts merge', 'buyer_count; granted', 'region', NULL, NULL, 'north|2|4 south|1|- west|0|8 -|1|6'),
  ('a zero for no rows holds across facts', 'coalesce(granted, 0) - buyer_count; coalesce(granted, 0) / buyer_count',
   'region', NULL, NULL, 'north|2|2 south|-1|0 west|8|- -|5|6'),
  ('a parent is not counted for each child', 'revenue; board_count; flaw_cost', 'buyers.name', 'buyers.id < 3', NULL,
   'Ann|20|15|21 Bo|100|4|-'),
  ('by a child, once in each group', 'revenue', 'lines.wood', NULL, NULL, 'ash|20 oak|110 -|1005'),
  ('a filter holds for the child that is grouped by', 'revenue', 'lines.wood', 'lines.boards > 3', NULL, 'ash|10 oak|100'),
  ('many to many', 'order_count; revenue; count(orders) FILTER (WHERE ship_to.towns.coast) / order_count', 'guilds.name',
   'guilds.id IS NOT NULL', NULL, 'coopers|2|20|0.5 joiners|3|120|0.33'),
  ('a filter through many to many', 'order_count; revenue', '', $$guilds.name IN ('coopers', 'joiners')$$, NULL, '3|120'),
  ('conditions hold for one child', 'revenue', '', $$lines.wood = 'oak' AND lines.boards > 3$$, NULL, '100'),
  ('or each for its own', 'revenue', '', $$has(lines.wood = 'oak') AND has(lines.boards > 4)$$, NULL, '10'),
  ('no such child', 'revenue', '', $$NOT has(lines.wood = 'oak')$$, NULL, '1015'),
  ('no child at all', 'buyer_count', '', 'orders.id IS NULL', NULL, '1'),
  ('a subquery', 'revenue', '', $$orders.id IN (SELECT order_id FROM lines WHERE wood = 'ash') OR orders.day = (SELECT max(day) FROM orders)$$,
   NULL, '25'),
  ('that names the row', 'revenue', '', $$NOT EXISTS (SELECT FROM mill.lines o WHERE o.order_id = orders.id AND o.wood = 'oak')$$, NULL, '1015'),
  ('even in its own table', 'revenue', '', 'orders.amount > (SELECT min(o.amount) FROM orders o WHERE o.ship_to_id = orders.ship_to_id)',
   NULL, '1110'),
  ('other spellings of SQL', 'revenue', '', $$buyers.name ILIKE ANY (ARRAY['a%', 'c%']) AND orders.day > current_date - interval '7' day$$,
   '{"now": "2024-01-13"}', '1010'),
  ('a type with no equality', 'count(towns)', 'towns.spot', NULL, NULL, '(1,2)|2'),
  ('a composite key', 'flaw_cost', 'lines.wood', NULL, NULL, 'ash|7 oak|14'),
  ('equal rows of a table with no key', 'flaw_cost', $$coalesce(guilds.name, '')$$, NULL, NULL, 'coopers|21 joiners|21'),
  ('two paths', 'revenue', 'bill_to.towns.name; ship_to.towns.name', NULL, NULL, 'Aby|Aby|10 Aby|Bro|10 Bro|Bro|105 -|Aby|1000'),
  ('a table that is its own parent', 'revenue', 'referrer.buyers.name', NULL, NULL, 'Ann|1100 -|25'),
  ('columns of a parent in an aggregate', 'sum(lines.boards * orders.amount)', '', NULL, NULL, '550'),
  ('a computed dimension is null with no parent', 'revenue', 'buyers.half', NULL, NULL, 'lower|1100 upper|20 -|5'),
  ('a metric for each row', 'buyer_count', 'buyers.regular', NULL, NULL, 'false|3 true|1'),
  ('no rows count as none', 'buyer_count', '', 'per(order_count, buyers) = 0', NULL, '1'),
  ('an aggregate of aggregates', 'avg(per(revenue, buyers))', '', NULL, NULL, '373.33'),
  ('a filter on values and on rows', 'revenue', 'buyers.name', $$revenue > 15 AND "Mean Order" < 500 AND orders.amount > 5$$,
   NULL, 'Ann|20 Bo|100'),
  ('a filter on an alias', 'revenue', 'ship_to.towns.name AS town', $$town = 'Aby'$$, NULL, 'Aby|1010'),
  ('a formula with an alias has no other name', 'sum(orders.amount) / 1 AS all_of_it', '', 'value > 0', NULL,
   '42703 column value is not published'),
  ('order and limit', 'board_count; revenue', 'buyers.name', NULL, '{"order": "board_count desc", "limit": 2}', 'Ann|15|20 Bo|4|100'),
  ('order by what is not shown', 'order_count', 'buyers.name', NULL, '{"order": ["-revenue"], "limit": 1, "offset": 1}', 'Bo|1'),
  ('an array of an enum', 'order_count', '', $$'waxed' = ANY (orders.finishes)$$, NULL, '2'),
  ('a label that it lacks', 'order_count', '', $$'teak' = ANY (orders.finishes::text[])$$, NULL, '0'),
  ('a key of jsonb', 'order_count', $$orders.extra ->> 'rush'$$, NULL, NULL, 'false|1 true|1 -|3'),
  ('a ratio at a coarser grain', 'Mean Order', 'orders.day:quarter', NULL, NULL, '2024-01-01|280 2024-04-01|5'),
  ('median and percentile', 'median(orders.amount); percentile(orders.amount, 0.75)', '', NULL, NULL, '10|100'),

  ('each fact by its own time', 'revenue; call_count', 'metric_time:month', NULL, NULL,
   '2024-01-01|120|4 2024-02-01|1000|0 2024-04-01|5|0'),
  ('weeks from Sunday', 'revenue', 'orders.day:week', 'orders.amount = 10', '{"week_start": "sunday"}', '2023-12-31|10 2024-01-07|10'),
  ('a fiscal year', 'revenue', 'orders.day:fiscal_year', NULL, '{"fiscal_year_start": 2}', '2023-02-01|120 2024-02-01|1005'),
  ('hours', 'revenue', 'orders.placed:hour', 'orders.amount = 10', '{"time_zone": "Asia/Seoul"}',
   '2024-01-06T23:00:00|10 2024-01-07T00:00:00|10'),
  ('a zone holds in filters', 'revenue', 'orders.placed:day', $$orders.placed < '2024-02-01'$$, '{"time_zone": "+09:00"}',
   '2024-01-06|10 2024-01-07|10'),
  ('an offset lies east, however it is written', 'revenue', 'orders.placed:hour', 'orders.amount = 10',
   '{"time_zone": "UTC+9"}', '2024-01-06T23:00:00|10 2024-01-07T00:00:00|10'),
  ('a zone is applied once', 'revenue', $$(orders.placed AT TIME ZONE 'Asia/Seoul'):day$$, 'orders.amount = 10',
   '{"time_zone": "Asia/Seoul"}', '2024-01-06|10 2024-01-07|10'),
  ('a month back is reckoned in the zone', 'revenue', $$(orders.placed - interval '1 month'):day; ('1 day 01:00' + orders.placed):hour$$,
   'orders.amount = 100', '{"time_zone": "Asia/Seoul"}', '2024-01-01|2024-02-02T06:00:00|100'),
  ('across a change of the clocks, days keep the time and hours pass', 'revenue',
   $$(orders.placed - interval '30 days'):hour; (orders.placed - interval '720 hours'):hour; (orders.placed - 6 * interval '120 hours'):hour$$,
   'orders.amount = 5', '{"time_zone": "America/New_York"}', '2024-03-01T21:00:00|2024-03-01T20:00:00|2024-03-01T20:00:00|5'),
  ('a local time beside an instant is in the zone', 'revenue',
   $$greatest(orders.placed, '2024-06-01'):hour; orders.placed - orders.day; orders.placed::timestamp(0); CASE orders.placed WHEN '2024-02-01 05:00' THEN 1 END$$,
   $$orders.placed IS NOT DISTINCT FROM '2024-02-01 05:00'$$, '{"time_zone": "Asia/Seoul"}',
   '2024-06-01T00:00:00|1 day 05:00:00|2024-02-01T05:00:00|1|100'),
  ('a date can name its own zone', 'revenue', '', $$orders.placed < '2024-01-07 UTC'$$, '{"time_zone": "Asia/Seoul"}', '20'),
  ('an age is as of now', 'revenue', 'age(orders.day)', 'orders.amount = 5', '{"now": "2024-05-03"}', '1 mon 2 days|5'),
  ('a date beside a timestamp is no date', 'revenue',
   $$coalesce(nullif(orders.day, orders.day), timestamp '2024-01-06 10:00'):day; (orders.day + time '10:00'):day$$, 'orders.amount = 5', NULL,
   '2024-01-06|2024-04-01|5'),
  ('a date has no zone', 'revenue', 'orders.day:day', 'orders.amount = 10', '{"time_zone": "America/Adak"}', '2024-01-06|10 2024-01-07|10'),
  ('filled for each group', 'order_count; revenue', 'buyers.name; orders.day:month',
   $$buyers.id > 1 AND orders.day >= '2024-01-01' AND orders.day < '2024-04-01'$$, '{"fill": true}',
   'Bo|2024-01-01|1|100 Bo|2024-02-01|0|- Bo|2024-03-01|0|- Cy|2024-01-01|0|- Cy|2024-02-01|1|1000 Cy|2024-03-01|0|-'),
  ('filled between the first and last rows', 'coalesce(fill_periods(revenue), 0)', 'orders.day:month', NULL, NULL,
   '2024-01-01|120 2024-02-01|1000 2024-03-01|0 2024-04-01|5'),

  ('an offset keeps the 31st, and is not starved', 'revenue; before', 'orders.day:month',
   $$orders.day BETWEEN '2024-02-01' AND '2024-03-31'$$, NULL, '2024-02-01|1000|120 2024-03-01|-|1000'),
  ('at two grains', 'before', 'orders.day:year; orders.day:month', NULL, NULL, '2024-01-01|2024-02-01|120 2024-01-01|2024-03-01|1000'),
  ('of the filter''s period', 'revenue / before - 1', '', $$orders.day:month = '2024-02-01'$$, NULL, '7.33'),
  ('of periods with gaps', 'before', '', 'extract(month FROM orders.day) IN (2, 4)', NULL, '120'),
  ('by one period of the grain', 'previous(revenue)', 'metric_time:quarter', NULL, NULL, '2024-04-01|1120'),
  ('by any function of the time', 'before', $$to_char(orders.day, 'YYYY-MM')$$, NULL, NULL, '2024-02|120 2024-03|1000'),
  ('a window is not starved', $$rolling(revenue, '7 days'); rolling(revenue, '1 week')$$, 'orders.day',
   $$orders.day BETWEEN '2024-01-12' AND '2024-01-14'$$, NULL, '2024-01-12|20|20 2024-01-13|10|10'),
  ('a window of distinct values', $$rolling(active, '2 months')$$, 'metric_time:month', NULL, NULL,
   '2024-01-01|2 2024-02-01|3 2024-03-01|1 2024-04-01|0'),
  ('a window over instants', $$timed(rolling(revenue, '2 days'), orders.placed)$$, 'orders.placed:day',
   $$orders.placed > '2024-01-07' AND orders.placed <= '2024-01-08'$$, '{"time_zone": "Asia/Seoul"}', '2024-01-07|20 2024-01-08|10'),
  ('a window of hours picks among hours', $$timed(rolling(revenue, '2 hours', 'earliest'), orders.placed)$$, 'orders.placed:day',
   $$orders.placed:day = '2024-01-06'$$, '{"time_zone": "UTC"}', '2024-01-06|10'),
  ('or takes the first', $$timed(rolling(revenue, '20 hours', 'first'), orders.placed)$$, 'orders.placed:day',
   $$orders.placed:day = '2024-01-07'$$, '{"time_zone": "UTC"}', '2024-01-07|20'),
  ('cumulative', 'cumulative(revenue)', 'metric_time:month', $$metric_time >= '2024-02-01'$$, NULL,
   '2024-02-01|1120 2024-03-01|1120 2024-04-01|1125'),
  ('cumulative with no time', 'cumulative(revenue)', 'buyers.region', NULL, '{"now": "2020-01-01"}', 'north|20 south|100 -|1005'),
  ('to the last period of any fact', 'cumulative(call_count); revenue', 'metric_time:quarter', NULL, NULL, '2024-01-01|4|1120 2024-04-01|4|5'),
  ('by the time of a parent', 'cumulative(board_count)', 'lines.wood; orders.day:year', NULL, NULL, 'ash|2024-01-01|10 oak|2024-01-01|9'),
  ('to date', $$period_to_date(revenue, 'quarter')$$, 'metric_time:month', NULL, NULL,
   '2024-01-01|120 2024-02-01|1120 2024-03-01|1120 2024-04-01|5'),
  ('to today', $$period_to_date(revenue, 'month')$$, '', NULL, '{"now": "2024-01-20"}', '20'),
  ('the average day', $$cumulative(revenue, 'average')$$, 'metric_time:month', $$metric_time BETWEEN '2024-01-06' AND '2024-01-07'$$,
   NULL, '2024-01-01|15'),
  ('the start of a longer period', $$at_start(revenue, 'quarter')$$, 'metric_time:month', $$metric_time:month = '2024-03-01'$$, NULL, '2024-03-01|120'),
  ('a table of dates does not starve a window', 'cumulative(sum(stock.logs))', 'calendar.season', 'calendar.year = 2024', NULL,
   '2024M01|55 2024M02|105'),

  ('share of the total', 'share(revenue)', 'buyers.region', 'share(revenue) > 0.05', NULL, 'south|0.09 -|0.89'),
  ('a total counts each row once', 'total(revenue); total(active)', 'lines.wood', NULL, NULL, 'ash|1125|3 oak|1125|3 -|1125|3'),
  ('share within a dimension', 'share(active, bill_to.towns.name)', 'bill_to.towns.name; ship_to.towns.name', NULL, NULL,
   'Aby|Aby|1 Aby|Bro|1 Bro|Bro|1 -|Aby|1'),
  ('the last of each shed', 'on_hand', 'stock.day:month', NULL, NULL, '2023-12-01|1 2024-01-01|34 2024-02-01|50'),
  ('by a table of dates', 'on_hand', 'calendar.season', NULL, NULL, '2023M12|1 2024M01|34 2024M02|50'),
  ('over all time', 'on_hand; at_last(sum(stock.logs)); at_first(sum(stock.logs))', '', NULL, NULL, '54|50|1'),
  ('carried forward', 'cumulative(on_hand)', 'stock.day:month', NULL, NULL, '2023-12-01|1 2024-01-01|34 2024-02-01|54'),
  ('a conversion goes to the latest event', 'won; conversion_rate(call_count, order_count, calls.buyer_id = orders.buyer_id)',
   'calls.channel', NULL, NULL, 'mail|1|0.67 phone|2|2'),
  ('an event known by its month is matched by month', 'conversions(call_count, timed(order_count, orders.day:month), buyer_id)',
   'metric_time', NULL, NULL, '2024-01-01|0 2024-01-02|1 2024-01-05|2 2024-01-30|1'),
  ('a FILTER chooses the first events', $$conversions(count(calls.*) FILTER (WHERE calls.channel = 'phone'), timed(order_count, orders.day), buyer_id)$$,
   'calls.channel', NULL, NULL, 'mail|0 phone|2'),
  ('count(*) counts the rows that have its time', $$timed(count(*) FILTER (WHERE buyers.region = 'north'), orders.day); timed(count(*) / count(DISTINCT buyers.region), orders.day)$$,
   '', 'buyers.id = 1', NULL, '2|2'),
  ('a median can be rounded', 'round(median(orders.amount) / 3, 1); trunc(sqrt(order_count), 1); median(orders.amount)::numeric % 3',
   '', NULL, NULL, '3.3|2.2|1'),
  ('distinct combinations with no null', 'count(DISTINCT orders.buyer_id, orders.amount)', 'orders.day:yearly', NULL, NULL, '2024-01-01|3'),
  ('a group where nothing converts is listed', 'won', 'calls.id', NULL, NULL, '1|0 2|2 3|0 4|1'),
  ('which no filter changes', 'won', 'metric_time:month', $$calls.channel = 'mail' AND metric_time < '2024-02-01'$$, NULL, '2024-01-01|1'),
  ('a SELECT with parameters', 'big; big / revenue', '', NULL, '{"params": {"least": 99.5, "until": "2024-03-01"}}', '1100|0.98'),
  ('a SELECT gives its own rows', 'top', '', NULL, NULL, 'Cy|1000 Bo|100'),
  ('or joins others by its columns', 'top; buyer_count', 'buyers.name', $$name < 'D'$$, NULL, 'Ann|-|1 Bo|100|1 Cy|1000|1')
) AS cases (what, metrics, dimensions, filter, options, expected);

SELECT alike(pg_temp.answer(metrics, dimensions, filter, options::jsonb), expected || '%',
             concat_ws(' | ', metrics, dimensions, filter, options))
FROM (VALUES
  ('revenue', 'towns.name', NULL, NULL, '42702 %bill_to.towns.name and ship_to.towns.name'),
  ('revenue', 'grants.region', NULL, NULL, '42P01 no approved join'), ('revenu', '', NULL, NULL, '42704'),
  ('Mean Ordr', '', NULL, NULL, '42704'), ('', '', NULL, NULL, '22023'), ('revenue', 'buyers.nme', NULL, NULL, '42703'),
  ('percentile(orders.amount, 90)', '', NULL, NULL, '22023 percentile 90'),
  ('revenue', 'buyers.', NULL, NULL, '42601'), ('revenue', 'user', NULL, NULL, '0A000'),
  ('revenue', 'orders.day:eon', NULL, NULL, '22023'), ('revenue', 'buyers.name:month', NULL, NULL, '42804'),
  ('revenue', 'sum(orders.amount)', NULL, NULL, '42803'), ('revenue', 'buyers.name AS a; buyers.id AS a', NULL, NULL, '42701'),
  ('revenue', '', 'orders.amount', NULL, '42804'), ('revenue', '', 'true; SELECT 1', NULL, '42601'),
  ('revenue', '', 'pg_sleep(1) IS NULL', NULL, '0A000'), ('revenue', '', 'revenue > 1 OR orders.amount > 1', NULL, '42803'),
  ('revenue', '', $$'teak' = ANY (orders.finishes)$$, NULL, '22P02'), ('revenue', '', NULL, '{"limt": 1}', '22023'),
  ('revenue', '', NULL, '{"limit": -1}', '22023'), ('revenue', '', NULL, '{"time_zone": "Mars"}', '22023'),
  ('revenue', '', NULL, '{"order": "amont"}', '42703'), ('granted', 'metric_time', NULL, NULL, '55000'),
  ('before', '', NULL, NULL, '0A000'), ('before', 'metric_time', $$orders.day > '2024-02-01' OR orders.amount > 1$$, NULL, '0A000'),
  ($$rolling(revenue, 'soon')$$, '', NULL, NULL, '22023'), ('rolling(revenue)', '', NULL, NULL, '42883'),
  ('big', '', NULL, NULL, '42P02'), ('revenue', '', NULL, '{"params": {"least": 1}}', '42P02'),
  ('big', '', NULL, $${"params": {"least": "0 OR true", "until": "2024-03-01"}}$$, '22P02'),
  ('revenue', '', 'EXISTS (SELECT FROM pg_authid)', NULL, '42501'), ('revenue', '', 'orders.id IN (SELECT', NULL, '42601'),
  ('conversions(call_count, coalesce(revenue, active), buyer_id)', '', NULL, NULL, '42809'),
  ('top; revenue', '', NULL, NULL, '21000'), ('top', 'buyers.region', NULL, NULL, '42703')
) AS bad (metrics, dimensions, filter, options, expected);

-- The three forms of a result
SELECT is(coa.query_metrics('{revenue}', '{bill_to.towns.name, ship_to.towns.name, buyers.region, orders.day:month, orders.day:year}',
                            'orders.amount = 100'),
  '{"bill_to_towns_name": "Bro", "ship_to_towns_name": "Bro", "region": "south", "orders_day_month": "2024-01-01",
    "orders_day_year": "2024-01-01", "revenue": 100}', 'names that clash are qualified');
SELECT results_eq($$SELECT * FROM coa.metric_rows('{revenue}', '{orders.day:quarter}') AS t(quarter timestamp, revenue numeric(6, 1))$$,
  $$VALUES (timestamp '2024-01-01', 1120.0), ('2024-04-01', 5.0)$$, 'rows take the types that are asked for');
SELECT set_eq($$SELECT region::text FROM coa.metric_rows('{revenue}', '{buyers.region}', 'buyers.id <= 2')
                AS t(region varchar(2), revenue numeric)$$, ARRAY['north', 'south'], 'but text is not cut short');
SELECT throws_ok($$SELECT * FROM coa.metric_rows('{revenue}', '{buyers.name}') AS t(revenue int)$$, '42804');
SELECT is(coa.metrics_to_sql('{revenue}', '{buyers.region}', $$orders.day:year = '2024-01-01'$$), $$SELECT b.region, pg_catalog.sum(o.amount) AS revenue
FROM mill.orders AS o
LEFT JOIN mill.buyers AS b ON b.id = o.buyer_id
WHERE o.day >= '2024-01-01'::timestamp
  AND o.day < ('2024-01-01'::timestamp + '12 months'::interval)
GROUP BY b.region
ORDER BY b.region$$, 'a period is a range that an index can serve');

-- What is legal
SELECT results_eq($$SELECT dimension, repeats_rows FROM coa.dimensions('revenue') WHERE column_name = 'name' ORDER BY 1$$,
  $$VALUES ('bill_to.towns.name', false), ('buyers.name', false), ('guilds.name', true), ('referrer.buyers.name', false),
           ('ship_to.towns.name', false)$$, 'each path is listed');
SELECT is_empty($$SELECT dimension FROM coa.dimensions('revenue') WHERE pg_temp.answer('revenue', dimension) ~ '^[0-9][0-9A-Z]{4} [a-z]+ '$$,
  'every listed dimension works');
SELECT coa.create_metric('per_buyer', 'granted / buyer_count') \gset
SELECT results_eq($$SELECT dimension FROM coa.dimensions('per_buyer')$$, $$VALUES ('region')$$, 'two facts have what they share');

-- Definitions
SELECT coa.create_metric('revenue', 'sum(orders.amount)', 'orders.day', options => '{"unit": "SEK", "owner": "sales", "classes": "Order"}') \gset
SELECT results_eq($$SELECT unit, owner, classes FROM coa.metrics WHERE name = 'revenue'$$,
  $$VALUES ('SEK', 'sales', '{https://coa.example/mill/schema#Order}'::text[])$$, 'a metric has a unit, an owner and classes');
SELECT results_eq($$SELECT unit, until_version IS NULL FROM coa.metric_history WHERE name = 'revenue' ORDER BY since_version$$,
  $$VALUES (NULL, false), ('SEK', true)$$, 'and a history');
SELECT results_eq($$SELECT kind FROM coa.metrics WHERE name IN ('Mean Order', 'active', 'before', 'big', 'on_hand', 'won') ORDER BY 1$$,
  '{conversion, period_over_period, ratio, select, semi_additive, simple}'::text[], 'and a kind');
SELECT throws_ok(statement, state, NULL, statement) FROM (VALUES
  ($$SELECT coa.create_metric('bad', 'revenue', options => '{"classes": "Ordre"}')$$, '42704'),
  ($$SELECT coa.create_metric('bad', 'revenue', options => '{"roles": "nobody at all"}')$$, '42704'),
  ($$SELECT coa.create_metric('bad', 'cumulative(granted)')$$, '55000'),
  ($$SELECT coa.create_metric('bad', 'SELECT count(*) FROM pg_authid')$$, '42501'),
  ($$SELECT coa.create_metric('bad', 'WITH d AS (DELETE FROM grants RETURNING 1) SELECT count(*) FROM d')$$, '42501'),
  ($$SELECT coa.create_metric('order_count', 'count(orders)', filter => 'buyers.regular')$$, '42P17'),
  ($$SELECT coa.create_dimension('buyers.name', '1')$$, '42701'),
  ($$SELECT coa.create_dimension('buyers.spent', 'orders.amount')$$, '42803'),
  ($$SELECT coa.drop_dimension('buyers.halve')$$, '42704')
) AS bad (statement, state);
SELECT coa.create_metric('upper_revenue', 'revenue', filter => $$buyers.half = 'upper'$$) \gset
SELECT throws_ok($$SELECT coa.drop_dimension('buyers.half')$$, '2BP01');
SELECT coa.drop_dimension('buyers.regular') \gset
SELECT results_eq('SELECT name FROM coa.computed_dimensions', $$VALUES ('half')$$, 'a computed dimension can be dropped');

-- A connection keeps the SQL of a query
CREATE FUNCTION pg_temp.kept() RETURNS text
RETURN coa.metrics_to_sql('{call_count}', '{buyers.region}', $$calls.channel = 'mail'$$);
SELECT pg_temp.kept() AS first_sql \gset
SELECT is(pg_temp.kept(), :'first_sql', 'a repeated query has the same SQL');
ALTER TABLE calls RENAME channel TO medium;
SELECT throws_ok('SELECT pg_temp.kept()', '42703', NULL, 'but not once a table has changed');
ALTER TABLE calls RENAME medium TO channel;
SELECT is(pg_temp.kept(), :'first_sql');
SELECT coa.create_metric('call_count', 'count(DISTINCT calls.day)', 'calls.day') \gset
SELECT alike(pg_temp.kept(), '%DISTINCT%', 'or a definition');

-- Rights
CREATE ROLE mill_clerk;
CREATE ROLE mill_board;
GRANT USAGE ON SCHEMA mill TO mill_clerk;
GRANT SELECT ON orders, towns, grants TO mill_clerk;
GRANT SELECT (id, name) ON buyers TO mill_clerk;
ALTER TABLE towns ENABLE ROW LEVEL SECURITY;
CREATE POLICY coastal ON towns USING (coast);
SELECT coa.grant_access('mill_clerk', 'reader'),
  coa.create_metric('granted', 'sum(grants.amount)', options => '{"roles": ["mill_board"]}') \gset
SELECT is(pg_temp.answer('revenue', 'buyers.region'), 'north|20 south|100 -|1005', 'the owner''s query is not kept for another role');
SET LOCAL ROLE mill_clerk;
SELECT is(pg_temp.answer('revenue', 'ship_to.towns.name'), 'Aby|1010 -|115', 'a hidden parent is a null group, despite its foreign key');
SELECT alike(pg_temp.answer(metrics, dimensions), '42501%', metrics || ' by ' || dimensions || ' is denied')
FROM (VALUES ('revenue', 'buyers.region'), ('revenue', 'lines.wood'), ('granted', ''), ('granted * 2', '')) AS d (metrics, dimensions);
SELECT results_eq($$SELECT dimension FROM coa.dimensions('revenue') WHERE table_name NOT IN ('orders', 'towns')$$,
  '{buyers.id, buyers.name}'::text[], 'only what can be read is listed');
RESET ROLE;
GRANT mill_board TO mill_clerk;
SET LOCAL ROLE mill_clerk;
SELECT is(pg_temp.answer('granted', ''), '18', 'a member may use a restricted metric');
RESET ROLE;
REVOKE mill_board FROM mill_clerk;
SET LOCAL ROLE mill_clerk;
SELECT alike(pg_temp.answer('granted', ''), '42501%', 'and no longer once it has left');
RESET ROLE;

SELECT * FROM finish();
ROLLBACK;
