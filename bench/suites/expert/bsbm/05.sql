SELECT 'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromProducer' || p.producer || '/Product' || p.nr AS product,
       p.label AS productLabel
FROM product AS o
JOIN product AS p ON p.propertynum1 > o.propertynum1 - 120 AND p.propertynum1 < o.propertynum1 + 120
                 AND p.propertynum2 > o.propertynum2 - 170 AND p.propertynum2 < o.propertynum2 + 170
WHERE o.nr = :ProductXYZ AND p.nr <> :ProductXYZ
  AND p.nr IN (SELECT theirs.product
               FROM productfeatureproduct AS ours
               JOIN productfeatureproduct AS theirs USING (productfeature)
               WHERE ours.product = :ProductXYZ)
ORDER BY p.label
LIMIT 5
