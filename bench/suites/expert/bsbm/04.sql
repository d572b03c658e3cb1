-- One pass over the candidates serves both alternatives, so no duplicates arise.
SELECT 'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromProducer' || p.producer || '/Product' || p.nr AS product,
       p.label, p.propertytex1 AS propertyTextual
FROM product AS p
JOIN producttypeproduct AS t ON t.product = p.nr AND t.producttype = :ProductType
JOIN productfeatureproduct AS f1 ON f1.product = p.nr AND f1.productfeature = :ProductFeature1
WHERE EXISTS (SELECT FROM productfeatureproduct AS f
              WHERE f.product = p.nr
                AND (f.productfeature = :ProductFeature2 AND p.propertynum1 > :x
                     OR f.productfeature = :ProductFeature3 AND p.propertynum2 > :y))
ORDER BY p.label
OFFSET 5 LIMIT 10
