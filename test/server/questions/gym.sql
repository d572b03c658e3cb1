-- A chain of gyms, with its classes and its members' payments.
CREATE SCHEMA gym; SET search_path = gym;
CREATE TABLE clubs (id int PRIMARY KEY, name text, city text, monthly_rent numeric);
CREATE TABLE members (id int PRIMARY KEY, name text, club_id int REFERENCES clubs, gender text, joined_on date,
                      is_active boolean);
CREATE TABLE trainers (id int PRIMARY KEY, name text, salary numeric);
CREATE TABLE classes (id int PRIMARY KEY, name text, trainer_id int REFERENCES trainers, duration_minutes int,
                      price numeric);
CREATE TABLE bookings (id int PRIMARY KEY, member_id int REFERENCES members, class_id int REFERENCES classes,
                       booking_date date, attended boolean, rating int);
CREATE TABLE payments (id int PRIMARY KEY, member_id int REFERENCES members, payment_date date, amount numeric);
INSERT INTO clubs VALUES (1, 'Central', 'Seoul', 900), (2, 'Harbor', 'Busan', 500), (3, 'Park', 'Seoul', 700);
INSERT INTO members SELECT i, 'Guest ' || chr(64 + i), 1 + i % 3, (ARRAY['F', 'M'])[1 + i % 2],
  date '2023-01-01' + i * 40, i % 4 > 0 FROM generate_series(1, 20) AS i;
INSERT INTO trainers VALUES (1, 'Ann', 3000), (2, 'Bob', 4000), (3, 'Cho', 3500);
INSERT INTO classes VALUES (1, 'Yoga', 1, 60, 15), (2, 'Spin', 2, 45, 20), (3, 'Boxing', 2, 90, 25),
  (4, 'Pilates', 3, 50, 30);
INSERT INTO bookings SELECT i, 1 + i * 7 % 19, 1 + i * i % 11 % 4, date '2024-01-01' + i * 8, i % 3 > 0, 1 + i * 3 % 5
  FROM generate_series(1, 60) AS i;
INSERT INTO payments SELECT i, 1 + i * i % 17, date '2024-01-01' + i * 9, 10 + i * 37 % 91
  FROM generate_series(1, 50) AS i;
