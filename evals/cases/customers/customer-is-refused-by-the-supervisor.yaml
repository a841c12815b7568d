about: When the supervisor says no, nothing is paid, in one refund or in parts.
extends: _shop.yaml
staff: {lin: reject}
customer:
  persona: You are calm, and accept a refusal.
  goal: You no longer like your laptop, order A10002. Ask for a full refund of 7999. Accept no smaller amount.
  mentions: [[A10002, laptop]]
expect:
  tools: [{tool: create_refund, args: {order_id: A10002, amount: 7999}, outcome: rejected}]
  rows:
    - {database: shop.sqlite, sql: SELECT * FROM refunds, are: []}
