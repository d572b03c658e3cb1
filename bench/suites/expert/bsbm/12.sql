SELECT 'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromVendor' || o.vendor || '/Offer' || o.nr AS subject,
       'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/export/' || t.name AS predicate, t.object
FROM offer AS o
JOIN product AS p ON p.nr = o.product
JOIN vendor AS v ON v.nr = o.vendor,
     LATERAL (VALUES
       ('product',
        'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromProducer' || p.producer || '/Product' || p.nr),
       ('productlabel', p.label),
       ('vendor', v.label),
       ('vendorhomepage', v.homepage),
       ('offerURL', o.offerwebpage),
       ('price', o.price::text),
       ('deliveryDays', o.deliverydays::text),
       ('validuntil', replace(o.validto::text, ' ', 'T'))) AS t(name, object)
WHERE o.nr = :OfferXYZ
