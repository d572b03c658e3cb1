-- One claim by its key.
\set n random(1, :claims)
SELECT claimed_on, status, amount FROM manufacturer.warranty_claims WHERE id = :n;
