"""Notes that share only a template are separate notes, and a version of one of them is still found."""

import pytest

from librarian.duplicates.templates import template_lines
from librarian.duplicates.versions import find_matches
from librarian.note import parse_note

QUERY = '## Meetings\n\n```dataview\nLIST FROM "Meetings" WHERE contains(people, this.file.link)\n```\n'
PROSE = "Write down here what you would like to see in the city, and ask a friend where they would eat.\n"
FORM = "Name of the site: {}\nWho was on duty that day: {}\nWeather at the gate: dry\n"
TABLE = "| Part of the bike | State on arrival |\n|---|---|\n| Front brake pads | {} |\n| Rear wheel rim | worn |\n"
TASKS = "- [ ] Book the flights and a room\n- [ ] Ask someone to feed the cat\n"
PROMPTS = "What went well in the talk?\n{}\nWhat would you do another way next time?\n"
BILL = "# Invoice {}\n\nPlease pay within thirty days by bank transfer, and quote the number above. Total {}.\n"
SEPARATE = {
    "queries": {"Ana": QUERY, "Ben": QUERY},
    "properties": {"Paris": f"---\nland: FR\n---\n{PROSE}", "Rome": f"---\nland: IT\n---\n{PROSE}"},
    "Logseq's properties": {"Paris": f"land:: FR\n{PROSE}", "Rome": f"land:: IT\n{PROSE}"},
    "only properties": {"Ana": "---\ntags: [person]\n---\n", "Ben": "---\ntags: [person]\n---\n"},
    "titles": {"001": f"# Ana\n{QUERY}", "002": f"# Ben\n{QUERY}"},
    "one heading": {"Person": f"# Person\n{QUERY}", "Ben": f"# Person\n{QUERY}"},
    "labels": {"Mill": FORM.format("mill", "Ana"), "Dock": FORM.format("dock", "Ana")},
    "prompts": {"Ana": PROMPTS.format("All"), "Ben": PROMPTS.format("Little")},
    "table": {"Red": TABLE.format("new"), "Blue": TABLE.format("thin")},
    "checklist": {"Paris": TASKS, "Rome": TASKS.replace("[ ]", "[x]", 1)},
    "three names": {"Paris": PROSE, "Oslo": f"{PROSE}Cold.", "Rome": f"{PROSE}Hot."},
    "days": {"2026-03-13": PROSE, "2026-03-14": PROSE},
    "bills": {"gas-january": BILL.format(1, 80), "gas-february": BILL.format(2, 77)},
    "Chinese": {
        "张三": "## 基本信息\n电话号码：1\n所在城市：北京\n",
        "李四": "## 基本信息\n电话号码：2\n所在城市：北京\n",
    },
    "Chinese weeks": {"第一周总结": PROSE, "第二周总结": PROSE},
}


def kinds(vault):
    return {name[6:]: (finding.kind, finding.other) for name, finding in vault.survey().items()}


@pytest.mark.parametrize("notes", SEPARATE.values(), ids=SEPARATE)
@pytest.mark.parametrize("place", ["library/things", "inbox"])
def test_each_is_a_new_note(vault, notes, place):
    *others, last = notes
    vault.write({f"{place}/{name}.md": notes[name] for name in others} | {f"inbox/{last}.md": notes[last]})
    assert set(kinds(vault).values()) == {("new", None)}


@pytest.mark.parametrize(
    "files",
    [
        {"library/模板/City.md": PROSE},
        {"library/Meta/City.md": PROSE, "library/.obsidian/templates.json": '{"folder": "Meta"}'},
    ],
)
def test_the_vaults_own_templates_show_which_prose_is_a_template(vault, files):
    vault.write({"library/trips/Paris.md": f"{PROSE}Louvre.", "inbox/Rome.md": f"{PROSE}Forum."})
    assert kinds(vault) == {"Rome.md": ("match", "trips/Paris.md")}
    vault.write(files)
    assert kinds(vault) == {"Rome.md": ("new", None)}


def test_a_placeholder_stands_for_the_notes_name():
    template = parse_note("T.md", PROSE.replace("the city", "{{title}}").encode())
    paris, rome = (parse_note(f"{name}.md", PROSE.replace("the city", name).encode()) for name in ("Paris", "Rome"))
    assert find_matches([rome], [paris])
    assert not find_matches([rome], [paris], template_lines([template]))


def test_a_changed_record_is_a_version_of_its_namesake(vault):
    people = {f"library/people/Person {name}.md": f"---\nphone: {name}\n---\n{QUERY}" for name in "ABCDEFGHIJKL"}
    changed, same = f"---\nphone: new\n---\n{QUERY}", people["library/people/Person L.md"]
    vault.write(people | {"inbox/Person K.md": changed, "inbox/Untitled.md": same})
    assert kinds(vault) == {
        "Person K.md": ("match", "people/Person K.md"),
        "Untitled.md": ("copy", "people/Person L.md"),
    }
    assert not vault.survey()["inbox:Person K.md"].keep_both


def test_a_name_that_each_project_has_is_no_sign_of_a_version(vault):
    vault.write({f"{place}/Board.md": f"{QUERY}{place}" for place in ("library/Loft", "library/Shed", "inbox")})
    assert kinds(vault) == {"Board.md": ("new", None)}


def test_a_draft_with_another_status_is_still_a_version(vault):
    draft, final = f"---\nstatus: draft\n---\n{PROSE}", f"---\nstatus: done\n---\n{PROSE}Enjoy."
    vault.write({"library/trips/Advice draft.md": draft, "inbox/Advice v2.md": final})
    assert kinds(vault) == {"Advice v2.md": ("match", "trips/Advice draft.md")}
