"""The language server in a real editor, set up with the manual's lines."""

from lsp_editor import neovim

RULES = "# Rules\n\n👩‍👩‍👧 🎉 é The gate closes at six in the evening, all year. Dogs stay on a lead.\n"
GATE = "The gate closes at six in the evening, all year."


def test_a_selection_after_emoji_is_cited_named_mended_and_retracted(project):
    rules = project.write("rules.md", b"\xef\xbb\xbf" + RULES.replace("\n", "\r\n").encode())
    before = rules.read_bytes()
    seen = neovim(
        project,
        """
        open("rules.md")
        act("/The gate<CR>vf.gra", "Cite with C2S")
        typing("gate") act("/closes<CR>gra", "Rename handle")
        typing("hours") act("gra", "Add alias")
        act("gra", "Open")
        seen.modified = vim.bo.modified
        """,
    )
    shown = project.ok("show", "hours")
    assert (shown["text"], shown["citation"]["preferred_handle"]) == (GATE, "gate")
    assert seen["menus"][0]["titles"] == ["Cite with C2S"]
    assert "Aliases: hours" in seen["told"][-1]
    assert (rules.read_bytes(), seen["modified"]) == (before, False)

    seen = neovim(
        project,
        """
        open("rules.md")
        press("/six<CR>cwseven<Esc>")
        seen.changed = underlined(1)
        act("gra", "Accept")
        vim.cmd.write()
        act("gra", "Accept", "Accept")
        underlined(0)
        act("gra", "Retract")
        """,
    )
    assert seen["changed"] == [["citation_changed", GATE.replace("six", "seven")]]
    assert seen["told"][0].startswith("Save rules.md first")
    assert all(words in seen["menus"][2]["prompt"] for words in (GATE, GATE.replace("six", "seven")))
    shown = project.ok("show", "gate")
    assert (shown["text"], shown["citation"]["status"]) == (GATE.replace("six", "seven"), "retracted")


def test_a_pointer_is_completed_shown_followed_and_found_again(project):
    project.write("rules.md", RULES)
    project.write("report.md", "🎉 We close early [cite:gate].\n")
    project.cite("rules.md", "--quote", GATE, "--handle", "gate")
    seen = neovim(
        project,
        """
        open("report.md")
        press("/gate<CR>K")
        await("a hover", function() return #vim.api.nvim_list_wins() == 2 end)
        seen.hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.api.nvim_list_wins()[2]), 0, -1, true)
        press("o🎉 [cite:ga]<Esc>")
        seen.unknown = underlined(1)
        local asked = vim.lsp.util.make_position_params(0, "utf-16")
        local item = vim.lsp.buf_request_sync(0, "textDocument/completion", asked, 60000)[1].result.items[1]
        vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
        seen.completed = vim.api.nvim_get_current_line()
        underlined(0)
        vim.lsp.buf.definition()
        await("the evidence", function() return vim.fn.expand("%:t") == "rules.md" end)
        seen.landed = vim.api.nvim_get_current_line():sub(vim.fn.col("."))
        open("rules.md")
        press("grr")
        await("the claims", function() return #vim.fn.getqflist() > 0 end)
        local function words(each) return each.text:sub(each.col, each.end_col - 1) end
        seen.claims = vim.tbl_map(words, vim.fn.getqflist())
        """,
    )
    assert f"“{GATE}”" in seen["hover"]
    assert seen["unknown"] == [["E05", "[cite:ga]"]]
    assert seen["completed"] == "🎉 [cite:gate]"
    assert seen["landed"].startswith(GATE)
    assert seen["claims"] == ["[cite:gate]"] * 2
