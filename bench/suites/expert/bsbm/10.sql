SELECT 'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromVendor' || o.vendor || '/Offer' || o.nr AS offer,
       o.price
FROM offer AS o
JOIN vendor AS v ON v.nr = o.vendor
WHERE o.product = :ProductXYZ AND v.country = 'US' AND o.deliverydays <= 3 AND o.validto > :currentDate
ORDER BY o.price
LIMIT 10
