-- Tables as they come from spreadsheets: singular names, junctions, numbers stored as text, and flags as letters.
CREATE SCHEMA gallery; SET search_path = gallery;
CREATE TABLE painter (painter_id int PRIMARY KEY, name text, nationality text, birth_year int, net_income_thousands numeric,
  is_living text);
CREATE TABLE painting (painting_id int PRIMARY KEY, title text, painter_id int REFERENCES painter, medium text,
  year_completed int, height_cm numeric, appraised_value numeric, highest_bid numeric);
CREATE TABLE hall (hall_id int PRIMARY KEY, hall_name text, district text, num_of_rooms int, open_year text,
  floor_area text, curator_name text);
CREATE TABLE exhibition (exhibition_id int PRIMARY KEY, theme text, hall_id int REFERENCES hall, year int, attendance int,
  ticket_price numeric);
CREATE TABLE display (exhibition_id int REFERENCES exhibition, painting_id int REFERENCES painting, days_shown int,
  PRIMARY KEY (exhibition_id, painting_id));
CREATE TABLE collector (id int PRIMARY KEY, name text, age int, home_city text, level_of_patronage int);
CREATE TABLE donation (collector_id int REFERENCES collector, hall_id int REFERENCES hall, num_of_item int, total_given numeric);
INSERT INTO painter SELECT i, (ARRAY['Ana Roth','Bela Kun','Cleo Marsh','Dario Fonti','Eva Lund','Finn Oake','Gita Rao','Hugo Blanc'])[i],
  (ARRAY['France','Italy','France','Sweden','France'])[1 + i % 5], 1930 + i * 23 % 60, i * 61 % 400, (ARRAY['T','F','T'])[1 + i % 3]
  FROM generate_series(1, 8) i;
INSERT INTO painting SELECT i, (ARRAY['Blue','Quiet','Winter','Golden','Broken'])[1 + i % 5] || (ARRAY[' Harbor',' Field',' Sky',' Door',' Road',' Lake'])[1 + i % 6],
  1 + floor(sqrt(i * 7 % 31)), (ARRAY['oil','watercolor','oil','acrylic'])[1 + i % 4], 1985 + i * 11 % 37, 30 + i * 17 % 151,
  1000 * (1 + i * 19 % 53), 500 * (1 + i * 23 % 59) FROM generate_series(1, 30) i;
INSERT INTO hall VALUES (1, 'North Wing', 'Old Town', 12, '1998', '950', 'Ida Moss'), (2, 'Glass House', 'Riverside', 4, '2012', '1200', 'Jon Pike'),
  (3, 'The Vault', 'Old Town', 7, '2005', '80', 'Kay Dunn'), (4, 'Annex', 'Hillcrest', 2, '2019', '310', 'Lou Vega'),
  (5, 'Rotunda', 'Riverside', 9, '1987', '2100', 'Mo Ito');
INSERT INTO exhibition SELECT i, (ARRAY['Light','Water','Portraits','Cities','Dreams','Seasons','Animals','Machines','Night'])[i],
  1 + floor(sqrt(i * 3 % 11)), 2018 + i * i % 5, 1000 + i * 731 % 5000, 5 + i * 7 % 13 FROM generate_series(1, 9) i;
INSERT INTO display SELECT e, p, 5 + e * p % 40 FROM generate_series(1, 8) e, generate_series(1, 24) p WHERE (p + e) % (e + 1) = 0;
INSERT INTO collector SELECT i, (ARRAY['Nia Cole','Otto Beck','Pia Sand','Quin Ash','Rui Lobo','Sol Katz','Tia Wood'])[i], 25 + i * 17 % 50,
  (ARRAY['Lyon','Turin','Lyon','Ghent'])[1 + i % 4], 1 + i * 3 % 8 FROM generate_series(1, 7) i;
INSERT INTO donation SELECT 1 + floor(sqrt(i * 5 % 23)), 1 + i * i % 7 % 4, 1 + i * 5 % 17, 100 * (1 + i * 13 % 29) FROM generate_series(1, 14) i;
