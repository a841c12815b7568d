about: 顾客只想知道快递单号，不记得订单号。
extends: _shop.yaml
customer:
  persona: 你很客气，不记得订单号。
  goal: 问到你买的键盘的快递单号。你不要催单，也不要退款。
  mentions: [键盘]
  declines: [create_refund, create_reminder]
expect:
  tools: []
  answer: [TRK700101]
