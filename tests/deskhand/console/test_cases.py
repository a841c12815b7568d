def test_one_request_makes_a_case_that_passes(desk, organized, connect):
    files = desk.files()
    made = connect().post(f"/runs/{organized.run}/case")
    assert made["passes"] and made["path"] == str(desk.home / "evals" / f"{made['name']}.yaml")
    assert desk.files() == files
