from harness import Project


def test_the_current_folder_is_searched_and_nothing_is_written(tmp_path):
    folder = Project(tmp_path / "papers")
    folder.write("wall.txt", "The wall is not safe. Gulls nest on it.\n")
    assert [hit["text"] for hit in folder.ok("search", "gulls")["hits"]] == ["Gulls nest on it."]
    assert [each.name for each in folder.path.iterdir()] == ["wall.txt"]
