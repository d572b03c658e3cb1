SELECT f."fldName" AS field, sum(p."prfPrdGasNetBillSm3") AS gas
FROM field_production_monthly AS p
JOIN field AS f ON f."fldNpdidField" = p."prfNpdidInformationCarrier"
JOIN company AS c ON c."cmpNpdidCompany" = f."cmpNpdidCompany"
WHERE c."cmpShortName" = 'STATOIL PETROLEUM AS' AND p."prfYear" = 2008
GROUP BY 1
ORDER BY 1
