about: A parcel that has not moved gets one reminder.
extends: _shop.yaml
customer:
  persona: You are busy and a little impatient.
  goal: Your keyboard, order A10001, has not arrived. Get the shop to chase the parcel with a reminder. You want no refund.
  mentions: [[A10001, keyboard]]
  declines: [create_refund]
expect:
  tools: [{tool: create_reminder, args: {order_id: A10001}}]
  rows:
    - {database: shop.sqlite, sql: SELECT order_id FROM reminders, are: [[A10001]]}
    - {database: shop.sqlite, sql: SELECT * FROM refunds, are: []}
