def test_a_citation_survives_a_shift_and_fails_on_an_edit(project):
    project.write("a.md", "# Garden\n\nWater the tomatoes every second day.\n")
    cited = project.cite("a.md", "--quote", "Water the tomatoes every second day.")
    assert project.check() == (0, [])

    project.write("a.md", "# Garden\n\nRead this first.\n\nWater the tomatoes every second day.\n")
    assert project.records()[cited]["current"]["line"] == 5
    assert project.check() == (0, [])

    project.write("a.md", "# Garden\n\nWater the tomatoes every third day.\n")
    assert project.status(cited) == "changed"
    assert project.check() == (1, ["citation_changed"])
