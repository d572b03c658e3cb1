SELECT f."fldName" AS field, avg(p."prfPrdOilNetMillSm3") AS avgOil
FROM field_production_yearly AS p
JOIN field AS f ON f."fldNpdidField" = p."prfNpdidInformationCarrier"
WHERE p."prfYear" > 1999
GROUP BY 1
ORDER BY 2 DESC
