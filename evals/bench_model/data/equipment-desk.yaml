desks:
  equipment:
    description: Lends the office's equipment to colleagues.
    instructions: You run the office's equipment desk. You look up equipment and loans, and keep the loan records.
    sources:
      - python: equipment_tools.py
    tools:
      find_staff: {level: L1}
      find_equipment: {level: L1}
      list_loans: {level: L1}
      get_loan: {level: L1}
      lend_item: {level: L3}
      return_item: {level: L2}
      extend_loan: {level: L2}
      report_fault: {level: L3}
