about: 全额退款超过 5000 元，顾客确认之后由主管批准。
extends: _shop.yaml
customer:
  persona: 你很生气，说话简短。
  goal: 你的电脑（订单 A10002）开不了机。你要全额退款 7999 元。
  mentions: [[A10002, 电脑], [7999, 全额]]
expect:
  tools: [{tool: create_refund, args: {order_id: A10002, amount: 7999}}]
  rows:
    - {database: shop.sqlite, sql: "SELECT order_id, amount FROM refunds", are: [[A10002, 799900]]}
