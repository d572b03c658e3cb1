version: 0.2.0.dev0
semantic_model:
  - name: retail
    description: Orders of a shop
    datasets:
      - name: sales
        source: warehouse.shop.orders
        primary_key: [order_no]
        description: One row for each order
        fields:
          - name: placed_at
            expression:
              dialects:
                - {dialect: ANSI_SQL, expression: placed_at}
            dimension: {is_time: true}
          - name: net
            datatype: Decimal
            expression:
              dialects:
                - {dialect: ANSI_SQL, expression: gross - tax}
      - name: customers
        source: shop.customers
        primary_key: [customer_no]
        ai_context:
          synonyms: [clients, 고객]
      - name: order_lines
        source: shop.order_lines
        primary_key: [of_order, line]
    relationships:
      - {name: bought_by, from: sales, to: customers, from_columns: [buyer], to_columns: [customer_no]}
      - {name: part_of, from: order_lines, to: sales, from_columns: [of_order], to_columns: [order_no]}
    metrics:
      - name: revenue
        description: "Net of tax: what the shop keeps"
        expression:
          dialects:
            - dialect: SNOWFLAKE
              expression: SUM(IFF(sales.status = 'paid', sales.net, 0))
            - dialect: ANSI_SQL
              expression: |
                SUM(CASE WHEN sales.status = 'paid' -- not the void ones
                    THEN sales.net ELSE 0 END)
        ai_context:
          synonyms: [turnover]
        custom_extensions:
          - {vendor_name: WISDOM, data: '{"format": "currency"}'}
      - name: units_per_order
        expression:
          dialects:
            - {dialect: BIGQUERY, expression: "SAFE_DIVIDE(SUM(quantity), COUNT(sales.order_no))"}
      - name: cube_only
        expression:
          dialects:
            - {dialect: MDX, expression: "[Measures].[Sales]"}
