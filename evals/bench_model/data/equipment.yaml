# The records of the equipment desk. All names are fictional.
staff:
  - {staff_id: S11, name: Maria Lopez, team: Design, phone: "4102"}
  - {staff_id: S12, name: Tom Baker, team: Sales, phone: "4377"}
  - {staff_id: S13, name: Tom Nguyen, team: Finance, phone: "4581"}
  - {staff_id: S14, name: 王芳, team: 市场部, phone: "4630"}
  - {staff_id: S15, name: 李明, team: 研发部, phone: "4759"}
items:
  - {item_id: E201, name: Projector 投影仪, shelf: A3}
  - {item_id: E202, name: Camera 相机, shelf: B1}
  - {item_id: E203, name: Tripod 三脚架, shelf: B4}
  - {item_id: E204, name: Laptop 笔记本电脑, shelf: C2}
  - {item_id: E205, name: Microphone 麦克风, shelf: D7}
  - {item_id: E206, name: Tablet 平板电脑, shelf: C5}
  - {item_id: E207, name: Speaker 音箱, shelf: D2}
  - {item_id: E208, name: Headset 耳机, shelf: D9}
  - {item_id: E209, name: Scanner 扫描仪, shelf: A6}
loans:
  - {loan_id: L501, item_id: E202, staff_id: S11, due_on: "<today+5>", status: out}
  - {loan_id: L502, item_id: E203, staff_id: S11, due_on: "<today-3>", status: out}
  - {loan_id: L503, item_id: E204, staff_id: S12, due_on: "<today+9>", status: out}
  - {loan_id: L504, item_id: E206, staff_id: S14, due_on: "<today+12>", status: out}
  - {loan_id: L505, item_id: E207, staff_id: S14, due_on: "<today+2>", status: out}
  - {loan_id: L506, item_id: E208, staff_id: S13, due_on: "<today+4>", status: out}
faults: []
