-- Named in Korean.
CREATE SCHEMA market; SET search_path = market;
CREATE TABLE 회원 (회원번호 int PRIMARY KEY, 이름 text, 지역 text, 등급 text, 생년월일 date, 가입일 date);
CREATE TABLE 주문 (주문번호 int PRIMARY KEY, 회원번호 int REFERENCES 회원, 주문일 date, 주문금액 numeric, 결제수단 text);
CREATE TABLE 환불 (환불번호 int PRIMARY KEY, 주문번호 int REFERENCES 주문, 환불일 date, 환불금액 numeric, 사유 text);
INSERT INTO 회원 SELECT i, (ARRAY['김하나','이두리','박세찬','최네온','정다솜','한여름'])[i], (ARRAY['서울','부산','서울'])[1 + i % 3],
  (ARRAY['골드','실버'])[1 + i % 2], date '1970-01-01' + i * 1999, date '2023-01-01' + i * 111 FROM generate_series(1, 6) i;
INSERT INTO 주문 SELECT i, 1 + floor(sqrt(i % 25)), date '2025-05-14' - i * 3, 1000 * (1 + i * 17 % 127), (ARRAY['카드','현금','카드'])[1 + i % 3]
  FROM generate_series(1, 120) i;
INSERT INTO 환불 SELECT i, i * 3, date '2025-05-14' - i * 8, 500 * (1 + i * 7 % 19), (ARRAY['불량','변심'])[1 + i % 2] FROM generate_series(1, 30) i;
CREATE TABLE 반품 (반품번호 int PRIMARY KEY, 주문번호 int REFERENCES 주문, 처리일자 text, 회수비용 numeric, 보상액 numeric);
INSERT INTO 반품 SELECT i, i * 5, date '2025-05-14' - i * 6, 100 * i, 70 * i FROM generate_series(1, 20) i;
