-- Natural keys, a table reached by two ways, a junction with figures of its own, and the same column names in several tables.
CREATE SCHEMA college; SET search_path = college;
CREATE TABLE department (dept_code text PRIMARY KEY, dept_name text, building text, budget numeric);
CREATE TABLE instructor (instructor_id int PRIMARY KEY, name text, dept_code text REFERENCES department, title text,
  salary numeric, hire_year int, gender char(1));
CREATE TABLE student (student_id int PRIMARY KEY, name text, dept_code text REFERENCES department, age int, gpa numeric,
  home_state text, gender char(1), advisor_id int REFERENCES instructor);
CREATE TABLE course (course_code text PRIMARY KEY, title text, dept_code text REFERENCES department, credits int,
  instructor_id int REFERENCES instructor, is_online boolean);
CREATE TABLE enrollment (student_id int REFERENCES student, course_code text REFERENCES course, term text, year int,
  score int, PRIMARY KEY (student_id, course_code));
INSERT INTO department VALUES ('BIO', 'Biology', 'Darwin', 900000), ('HIS', 'History', 'Clio', 350000),
  ('MAT', 'Mathematics', 'Euler', 600000), ('PHY', 'Physics', 'Euler', 820000), ('ART', 'Art', 'Clio', 120000);
INSERT INTO instructor SELECT i, (ARRAY['Abel','Baer','Cole','Dunn','Egan','Falk','Gale','Hart'])[i], (ARRAY['BIO','MAT','HIS','MAT','PHY'])[1 + i % 5],
  (ARRAY['Professor','Lecturer','Assistant Professor'])[1 + i % 3], 50000 + i * 13700 % 61000, 1998 + i * 7 % 25, (ARRAY['F','M'])[1 + i % 2]
  FROM generate_series(1, 8) i;
INSERT INTO student SELECT i, 'Student ' || chr(64 + i), (ARRAY['BIO','MAT','HIS','BIO','PHY','BIO'])[1 + i % 6], 18 + i * 5 % 11, 2 + i * 7 % 20 / 10.0,
  (ARRAY['Ohio','Texas','Utah','Texas'])[1 + i % 4], (ARRAY['F','M','F'])[1 + i % 3], CASE WHEN i % 7 > 0 THEN 1 + floor(sqrt(i)) END
  FROM generate_series(1, 20) i;
INSERT INTO course SELECT 'C' || 100 + i, (ARRAY['Genetics','Algebra','Ancient Rome','Calculus','Optics','Ecology','Topology','Modern Europe','Mechanics'])[i],
  (ARRAY['BIO','MAT','HIS','MAT','PHY','BIO','MAT','HIS','PHY'])[i], 2 + i % 3, 1 + floor(sqrt(i * 4)), i % 4 = 0 FROM generate_series(1, 9) i;
INSERT INTO enrollment SELECT s, 'C' || 100 + c, (ARRAY['Fall','Spring'])[1 + (s + c) % 2], 2023 + s * c % 3, 45 + s * c * 13 % 55
  FROM generate_series(1, 18) s, generate_series(1, 8) c WHERE (s * s + c) % (c + 2) < 2;
