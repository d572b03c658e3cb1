-- An application's tables: a stay with two ends, money in several places, states as text, and gaps in the data.
CREATE SCHEMA lodging; SET search_path = lodging;
CREATE TABLE hotels (id int PRIMARY KEY, name text, city text, country text, stars int, opened_on date, has_pool boolean);
CREATE TABLE rooms (id int PRIMARY KEY, hotel_id int REFERENCES hotels, room_number text, room_type text, floor int,
  nightly_rate numeric, max_guests int);
CREATE TABLE guests (id int PRIMARY KEY, first_name text, last_name text, email text, country text, loyalty_tier text,
  date_of_birth date, created_at timestamp);
CREATE TABLE bookings (id int PRIMARY KEY, guest_id int REFERENCES guests, room_id int REFERENCES rooms, booked_at timestamp,
  check_in_date date, check_out_date date, status text, channel text, total_price numeric, discount_pct numeric);
CREATE TABLE payments (id int PRIMARY KEY, booking_id int REFERENCES bookings, paid_at timestamp, amount numeric, method text);
CREATE TABLE reviews (id int PRIMARY KEY, booking_id int REFERENCES bookings, rating int, comment text, review_date date);
INSERT INTO hotels SELECT i, (ARRAY['Seaview','Alpenhof','Casa Azul','Old Mill','Skyline'])[i],
  (ARRAY['Porto','Graz','Porto','Bath','Leeds'])[i], (ARRAY['Portugal','Austria','Portugal','UK','UK'])[i], 2 + i * 2 % 4,
  date '2001-04-01' + i * 1500 % 7000, i % 2 = 1 FROM generate_series(1, 5) i;
INSERT INTO rooms SELECT i, 1 + floor(sqrt(i % 16)), (100 + i)::text, (ARRAY['single','double','suite','double'])[1 + i % 4],
  1 + i % 5, 60 + i * 37 % 211, 1 + i % 4 FROM generate_series(1, 22) i;
INSERT INTO guests SELECT i, (ARRAY['Ana','Ben','Cem','Dee','Eva','Fox','Gus','Hui','Ida','Jan','Kai','Lou'])[i],
  (ARRAY['Reis','Ward','Kaya','Shaw','Berg','Hale','Lund','Chen','Moss','Novak','Ito','Petit'])[i],
  CASE WHEN i % 4 > 0 THEN 'g' || i || (ARRAY['@post.example','@work.example'])[1 + i % 2] END,
  (ARRAY['Portugal','UK','Germany','Spain','UK'])[1 + i % 5], (ARRAY['gold','silver',NULL])[1 + i % 3],
  date '1955-02-03' + i * 3911 % 16000, timestamp '2023-01-05 10:00' + i * interval '67 days' FROM generate_series(1, 12) i;
INSERT INTO bookings SELECT i, 1 + floor(sqrt(i * 7 % 97)), 1 + i * i % 41 % 19, day - (3 + i % 40) + time '14:00', day, day + 1 + i % 6,
  (ARRAY['completed','cancelled','completed','confirmed','completed'])[1 + i % 5], (ARRAY['direct','agency','direct','mobile'])[1 + i * i % 7 % 4],
  90 + i * 71 % 907, (ARRAY[0, 0, 10, 15])[1 + i % 4] FROM generate_series(1, 160) i, LATERAL (SELECT date '2025-06-10' - i * 4) t (day);
INSERT INTO payments SELECT i, 1 + i * 3 % 149, timestamp '2025-05-13 09:00' - i * interval '71 hours', 40 + i * 53 % 401,
  (ARRAY['card','cash','card','voucher'])[1 + i % 4] FROM generate_series(1, 200) i;
INSERT INTO reviews SELECT i, 8 + i * 2, 1 + i * i % 13 % 5, CASE WHEN i % 3 > 0 THEN (ARRAY['noisy street','great breakfast'])[1 + i % 2] END,
  date '2025-05-12' - i * 8 FROM generate_series(1, 70) i;
