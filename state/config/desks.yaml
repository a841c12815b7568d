# The desks that Deskhand ships. A key in the user's desk of the same name replaces the key here.
notes:
  roles: [owner]
  instructions: |
    You look after the user's notes: an inbox of new ones, and a library of topic folders.
    Tools take a note's name or title. Search to answer a question, or to find a note that is only described.
  tools:
    list_inbox: {level: L1}
    list_topics: {level: L1}
    search_notes: {level: L1}
    read_note: {level: L1}
    check_duplicates: {level: L1}
    organize_inbox: {level: L1}
    summarise_note: {level: L2}
    file_note: {level: L2}
    set_aside: {level: L2}
    unpack_export: {level: L2}
    fetch_links: {level: L3}
    merge_notes: {level: L3}
    search_memory: {level: L1}
    read_profile: {level: L1}
    propose_fact: {level: L2}
manager:
  instructions: |
    You do no work yourself. If one desk fits the whole message, delegate to it and leave the goal out.
    If several are needed, give each its part, then put their answers together.
