-- The manufacturer's quality bulletins and policies. Run after semantics.sql.
-- The lot's product, motor and dates depend on the size and day of the load, so the texts take them from its rows.

\set ON_ERROR_STOP on
\encoding UTF8

BEGIN;
SET LOCAL coa.namespace = 'manufacturer';

DO $do$
DECLARE
  faulty record;
BEGIN
  SELECT products.name AS product, parts.name AS motor, parts.part_number, lots.produced_on INTO STRICT faulty
  FROM manufacturer.lots
    JOIN manufacturer.products ON products.id = lots.product_id
    JOIN manufacturer.product_parts USING (product_id)
    JOIN manufacturer.parts ON parts.id = product_parts.part_id AND parts.name LIKE 'Motor %'
  WHERE lots.lot_number = 'L-2231';

  PERFORM coa.add_document('QB-107.en.md', format($$# Quality bulletin QB-107: early motor failures

## Finding

The motors in lot L-2231 fail early because their bearings left the supplier with too little grease. The lot is of
product %s, was made on %s and has been recalled. The motor is %s, part number %s.

## Symptoms

A grinding noise starts after a few weeks of use. The motor then overheats and stops.

## What dealers should do

Stop selling the recalled units. Replace the whole motor rather than the bearing, and return the old motor within 14 days.
$$, faulty.product, faulty.produced_on, faulty.motor, faulty.part_number));

  PERFORM coa.add_document('QB-107.ko.md', format($$# 품질 공지 QB-107: 모터 조기 고장

## 조사 결과

로트 L-2231의 모터는 공급사가 베어링에 윤활유를 부족하게 넣어 일찍 고장 납니다. 이 로트는 %2$s에 생산한 %1$s 제품이며
리콜되었습니다. 해당 모터는 %3$s(부품 번호 %4$s)입니다.

## 증상

몇 주 사용하면 갈리는 소음이 나고, 이어서 모터가 과열되어 멈춥니다.

## 딜러 조치 사항

리콜 대상 제품의 판매를 중지하십시오. 베어링만 바꾸지 말고 모터 전체를 교체한 뒤, 기존 모터를 14일 안에 반송하십시오.
$$, faulty.product, faulty.produced_on, faulty.motor, faulty.part_number));

  PERFORM coa.add_document('QB-104.en.md', $$# Quality bulletin QB-104: door seals in cold storage

A door seal that is stored below freezing turns stiff and may leak when it is fitted. Keep it at room temperature for a
day before fitting. No lot is recalled for this.
$$);

  PERFORM coa.add_document('QB-104.ko.md', $$# 품질 공지 QB-104: 도어 실의 저온 보관

영하에서 보관한 도어 실은 딱딱해져서 장착한 뒤 누수가 생길 수 있습니다. 장착하기 전에 하루 동안 실온에 두십시오. 이 건으로
리콜되는 로트는 없습니다.
$$);

  PERFORM coa.add_document('warranty-policy.md', $$# Warranty policy

## Coverage

The warranty covers parts and labour for 12 months from the sale. It does not cover damage from floods or wrong installation.

## Appeals

A dealer can appeal a denied claim within 30 days, by sending the repair report and a photograph of the failed part.
$$);

  PERFORM coa.add_document('supplier-audit.md', $$# Supplier audit: motor bearings

The audit found a worn nozzle on the supplier's grease dispenser. The supplier has agreed to a settlement of 40,000 US
dollars, which is confidential.
$$, '{"roles": ["demo_headquarters"]}');
END
$do$;

COMMIT;
