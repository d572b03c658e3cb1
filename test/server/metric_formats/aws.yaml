osi_spec_version: "1.0"
datasets:
  - name: shop.orders
    data_source_id: ds-shop
metrics:
  - name: paid_gross
    expression:
      dialects:
        - dialect: ANSI_SQL
          expression: SELECT SUM(o.gross) AS total FROM shop.orders o WHERE o.status = 'paid'
    custom_extensions:
      - vendor_name: COA
        data: {data_source_id: ds-shop, source_table: shop.orders, unit: EUR}
  - name: largest_basket
    expression:
      dialects:
        - dialect: POSTGRESQL
          expression: SELECT max(units) FROM (SELECT sum(quantity) AS units FROM shop.order_lines GROUP BY of_order) AS b
