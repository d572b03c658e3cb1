SELECT f."fldName" AS field, sum(p."prfPrdOilNetMillSm3") AS oil
FROM field_production_monthly AS p
JOIN field AS f ON f."fldNpdidField" = p."prfNpdidInformationCarrier"
JOIN company AS c ON c."cmpNpdidCompany" = f."cmpNpdidCompany"
WHERE c."cmpShortName" = 'STATOIL PETROLEUM AS' AND p."prfYear" = 1993 AND p."prfMonth" BETWEEN 1 AND 6
GROUP BY 1
ORDER BY 1
