-- Each group is one row of its table.
SELECT 'http://sws.ifi.uio.no/data/npd-v2/field/' || "prfNpdidInformationCarrier" || '/production/'
         || "prfYear" || '/' || "prfMonth" AS fr,
       "prfPrdGasNetBillSm3" AS min
FROM field_production_monthly
WHERE "prfYear" > 2000
UNION ALL
SELECT 'http://sws.ifi.uio.no/data/npd-v2/ncs/production/' || "prfYear" || '/' || "prfMonth", "prfPrdGasNetBillSm3"
FROM "field_production_totalt_NCS_month"
WHERE "prfYear" > 2000
