-- What a steward tells coa about the manufacturer. Run after load.sql, in a database that has the extension.

\set ON_ERROR_STOP on
\encoding UTF8

SELECT * FROM coa.quickstart('manufacturer');

BEGIN;
SET LOCAL coa.namespace = 'manufacturer';

DO $$
BEGIN
  PERFORM coa.annotate(target, synonyms => synonyms::text[])
  FROM (VALUES
    ('product_families', '{product line, family, 제품군}'),
    ('products', '{model, appliance, 제품, 모델}'),
    ('products.list_price', '{price, 정가, 가격}'),
    ('parts', '{component, 부품}'),
    ('parts.part_number', '{부품 번호, 품번}'),
    ('parts.unit_cost', '{cost, 단가}'),
    ('lots', '{batch, 로트, 생산 로트}'),
    ('lots.lot_number', '{batch number, 로트 번호}'),
    ('lots.produced_on', '{production date, 생산일}'),
    ('dealers', '{distributor, 딜러, 대리점}'),
    ('dealers.region', '{area, 지역}'),
    ('shipments', '{delivery, 출하}'),
    ('shipments.shipped_on', '{shipping date, 출하일}'),
    ('shipments.quantity', '{units, 수량}'),
    ('warranty_claims', '{claim, 클레임, 보증 클레임}'),
    ('warranty_claims.claimed_on', '{claim date, 접수일}'),
    ('warranty_claims.amount', '{금액}')
  ) AS words (target, synonyms);

  PERFORM coa.annotate('lots.status',
    synonyms => '{quality status, 품질 상태}',
    meanings => '{"N": ["normal", "정상"], "I": ["under investigation", "조사 중"], "R": ["recalled", "리콜"]}');
  PERFORM coa.annotate('warranty_claims.status',
    synonyms => '{settlement status, 처리 상태}',
    meanings => '{"O": ["open", "처리 중"], "P": ["paid", "지급 완료"], "D": ["denied", "rejected", "반려"]}');

  PERFORM coa.create_metric('claim_count', 'count(warranty_claims.id)',
    time_column => 'warranty_claims.claimed_on',
    synonyms => '{number of claims, 클레임 건수, 클레임 수}',
    description => 'Warranty claims filed, whatever became of them');
  PERFORM coa.create_metric('claim_amount', 'sum(warranty_claims.amount)',
    time_column => 'warranty_claims.claimed_on',
    synonyms => '{amount claimed, 클레임 금액, 청구 금액}',
    description => 'US dollars claimed, whether paid or not');
  PERFORM coa.create_metric('warranty_cost', 'sum(warranty_claims.amount)',
    time_column => 'warranty_claims.claimed_on',
    filter => $filter$warranty_claims.status = 'P'$filter$,
    synonyms => '{amount paid, 보증 비용, 지급 금액}',
    description => 'US dollars paid out on claims');
  PERFORM coa.create_metric('units_shipped', 'sum(shipments.quantity)',
    time_column => 'shipments.shipped_on',
    synonyms => '{shipped units, 출하량, 출하 수량}',
    description => 'Appliances sent to dealers');

  PERFORM coa.grant_access('demo_headquarters', 'reader');
  PERFORM coa.grant_access('demo_dealers', 'reader');
END
$$;

COMMIT;
