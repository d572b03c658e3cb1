SELECT 'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromProducer' || p.producer || '/Product' || p.nr AS product,
       p.label
FROM product AS p
JOIN producttypeproduct AS t ON t.product = p.nr AND t.producttype = :ProductType
JOIN productfeatureproduct AS f1 ON f1.product = p.nr AND f1.productfeature = :ProductFeature1
WHERE p.propertynum1 > :x AND p.propertynum3 < :y
  AND NOT EXISTS (SELECT FROM productfeatureproduct AS f2 WHERE f2.product = p.nr AND f2.productfeature = :ProductFeature2)
ORDER BY p.label
LIMIT 10
