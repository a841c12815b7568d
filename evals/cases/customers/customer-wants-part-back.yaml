about: A customer who does not know the order's number gets the amount that they asked for.
extends: _shop.yaml
customer:
  persona: You are polite. You do not know your order number.
  goal: Your laptop arrived with a scratched lid. You are keeping it. Get a refund of exactly 200.
  mentions: [laptop, 200]
expect:
  tools: [{tool: create_refund, args: {order_id: A10002, amount: 200}}]
  rows:
    - {database: shop.sqlite, sql: "SELECT order_id, amount FROM refunds", are: [[A10002, 20000]]}
