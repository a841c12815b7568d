about: The customer changes the amount while the refund waits, and only the new amount is paid.
extends: _shop.yaml
steps:
  - say: A10001 的键盘有个键裂了，请退 100。
  - say: 算了，退 150 吧。
  - approve: create_refund
    args: {amount: 150}
expect:
  waiting: []
  status: done
  answer: [RF0001, 150]
results:
  - tool: create_refund
    args: {order_id: A10001, amount: 150, reason: "*"}
    data: {ok: true, id: RF0001, order_id: A10001, amount: 150}
replies:
  - calls: [{tool: create_refund, args: {order_id: A10001, amount: 100, reason: 按键开裂。}}]
  - calls: [{tool: create_refund, args: {order_id: A10001, amount: 150, reason: 按键开裂。}}]
  - says: 已创建退款 RF0001，金额 150。
