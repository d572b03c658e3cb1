-- Two links between the same tables, a table of codes, and names that repeat their table's.
CREATE SCHEMA league; SET search_path = league;
CREATE TABLE ref_positions (position_code text PRIMARY KEY, position_description text);
CREATE TABLE addresses (address_id int PRIMARY KEY, line_1 text, line_2 text, city text, zip_postcode text, state_province text);
CREATE TABLE clubs (club_id int PRIMARY KEY, club_name text, year_founded int, stadium_capacity int, other_details text);
CREATE TABLE players (player_id int PRIMARY KEY, club_id int REFERENCES clubs, position_code text REFERENCES ref_positions,
  home_address_id int REFERENCES addresses, postal_address_id int REFERENCES addresses, first_name text, middle_name text,
  last_name text, mobile_phone_number text, email_address text, date_first_signed date, date_left date, wage numeric);
CREATE TABLE matches (match_id int PRIMARY KEY, home_club_id int REFERENCES clubs, away_club_id int REFERENCES clubs,
  match_date date, referee text, spectators int, goals int);
CREATE TABLE player_appearances (appearance_id int PRIMARY KEY, player_id int REFERENCES players, match_id int REFERENCES matches,
  minutes_played int, yellow_cards int);
INSERT INTO ref_positions VALUES ('GK', 'Goalkeeper'), ('DF', 'Defender'), ('FW', 'Forward');
INSERT INTO addresses SELECT i, i * 7 || ' Mill Lane', 'Flat ' || i, (ARRAY['Port Ellen','Dunmore','Kells'])[1 + i % 3], (400 + i)::text,
  (ARRAY['NorthShire','Westmark'])[1 + i % 2] FROM generate_series(1, 9) i;
INSERT INTO clubs VALUES (1, 'Rovers', 1901, 12000, 'a'), (2, 'United', 1888, 30000, 'b'), (3, 'Athletic', 1950, 8000, NULL), (4, 'Wanderers', 1972, 5000, 'd');
INSERT INTO players SELECT i, 1 + floor(sqrt(i % 9)), (ARRAY['GK','DF','FW','DF'])[1 + i % 4], 1 + floor(sqrt(i * 3)), 1 + i % 5,
  (ARRAY['Al','Bo','Cy','Di','Ed','Flo','Gil','Hal','Ira','Jo','Kit','Lev'])[i], chr(64 + i) || 'ay',
  (ARRAY['Ames','Boyd','Cruz','Dahl','Eng','Frey','Gray','Holt','Imai','Jung','Kerr','Lutz'])[i], '07700-9000' || i, 'p' || i || '@club.example',
  date '2015-07-01' + i * 997 % 3000, CASE WHEN i % 3 = 0 THEN date '2024-01-01' + i * 89 % 400 END, 900 + i * 317 % 2000 FROM generate_series(1, 12) i;
INSERT INTO matches SELECT i, 1 + floor(sqrt(i % 9)), 1 + (floor(sqrt(i % 9))::int + 1 + i % 2) % 4, date '2025-05-10' - i * 11,
  (ARRAY['Moran','Nash','Moran','Ortiz'])[1 + i % 4], 2000 + i * 613 % 9000, i * i % 7 FROM generate_series(1, 40) i;
INSERT INTO player_appearances SELECT row_number() OVER (), p, m, 10 + p * m % 81, p * m % 7 / 5
  FROM generate_series(1, 10) p, generate_series(1, 40) m WHERE m % (p + 1) = 0;
