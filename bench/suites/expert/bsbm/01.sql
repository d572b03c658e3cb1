SELECT 'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromProducer' || p.producer || '/Product' || p.nr AS product,
       p.label
FROM product AS p
JOIN producttypeproduct AS t ON t.product = p.nr AND t.producttype = :ProductType
JOIN productfeatureproduct AS f1 ON f1.product = p.nr AND f1.productfeature = :ProductFeature1
JOIN productfeatureproduct AS f2 ON f2.product = p.nr AND f2.productfeature = :ProductFeature2
WHERE p.propertynum1 > :x
ORDER BY p.label
LIMIT 10
