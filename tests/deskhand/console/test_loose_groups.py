def test_one_yes_files_a_group_of_files_with_no_text(desk, connect):
    desk.drop({f"000{number}.m4a": f"\0{number}" for number in range(3)})
    report, api = desk.organize(), connect()
    shown = api.get(f"/approvals/{report.approvals[0].id}")
    assert shown["note"] is None and "Move 3 files to Recordings" in str(shown)
    api.post("/decisions", decisions=[{"action": shown["id"], "approve": True}])
    api.when_idle(report.run)
    assert len(list(desk.library.glob("Recordings/*.m4a"))) == 3
