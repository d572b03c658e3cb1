-- Nothing in the mapping refers to an offer.
SELECT t.property, t.hasValue, NULL AS isValueOf
FROM offer AS o,
     LATERAL (VALUES
       ('http://www.w3.org/1999/02/22-rdf-syntax-ns#type',
        'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/Offer'),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/product',
        'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromProducer' || o.producer || '/Product' || o.product),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/vendor',
        'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromVendor' || o.vendor || '/Vendor' || o.vendor),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/price', o.price::text),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/validFrom', replace(o.validfrom::text, ' ', 'T')),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/validTo', replace(o.validto::text, ' ', 'T')),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/deliveryDays', o.deliverydays::text),
       ('http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/offerWebpage', o.offerwebpage),
       ('http://purl.org/dc/elements/1.1/publisher',
        'http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/dataFromVendor' || o.vendor || '/Vendor' || o.vendor),
       ('http://purl.org/dc/elements/1.1/date', o.publishdate::text)) AS t(property, hasValue)
WHERE o.nr = :OfferXYZ
