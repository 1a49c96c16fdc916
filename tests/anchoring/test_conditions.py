"""Unit, setting, in force and the rest of the sentence, in text files. Each case is a file before and after."""

import pytest

RULE = "Visitors may bring dogs into the reading room."
CALL = "require_permission(user, 'delete_everything')"
PRICE = "import os\n\n\ndef price(order):\n    return order.count * order.each\n\n\ndef other():\n    pass\n"


def replay(project, name, before, after, **selection):
    project.write(name, before)
    project.repo.cite_selection(name, handle="it", **selection)
    assert project.repo.check().findings == []
    project.write(name, after)
    for stored in (project.path / ".c2s" / "quotes").iterdir():  # no status may rest on them
        stored.unlink()
    return project.repo.status().citations[0]


def edited(project, name, before, old, new, **selection):
    assert old in before
    return replay(project, name, before, before.replace(old, new), **selection)


@pytest.mark.parametrize(
    ("name", "before", "old", "new", "selection"),
    [
        ("a.py", PRICE, "each\n", "each\n    order.count = 0\n", {"symbol": "price"}),
        ("a.py", PRICE, "def price", "@disabled\ndef price", {"symbol": "price"}),
        (
            "a.rs",
            "fn open() {}\n\nfn shut() {\n    lock();\n}\n",
            "fn shut",
            "#[cfg(test)]\nfn shut",
            {"symbol": "shut"},
        ),
        ("a.txt", f"{RULE}\n", ".\n", ".\n\nExcept on weekdays.\n", {"whole": True}),
        ("a.py", "LIMIT = 5\nRETRIES = 3\nTIMEOUT = 30\nDEBUG = False\n", "LIMIT", "import x\nLIMIT", {"whole": True}),
        ("a.csv", "crop,kilos\nleek,40\nbean,75\n", "75\n", "75\nkale,12\n", {"whole": True}),
        ("a.html", f"<p>Welcome.</p><p>{RULE}</p>", "room.", "room. On Sundays.", {"paragraph": 2}),
    ],
)
def test_what_was_cited_whole_fails_when_it_grows_and_all_of_it_is_offered(project, name, before, old, new, selection):
    record = edited(project, name, before, old, new, **selection)
    assert (record.status, "only a part" in record.reason) == ("changed", True)
    offer = project.repo.show("it").candidates[0]
    assert offer.text == project.repo.preflight_selection(name, **selection).text
    project.repo.accept_current("it", token=offer.token)
    assert project.repo.show("it").receipts[-1].receipt.fingerprint.whole


@pytest.mark.parametrize(
    ("name", "before", "old", "new", "selection"),
    [
        ("a.py", PRICE, "each\n", "each\n    # Taxes come later.\n", {"symbol": "price"}),
        ("a.py", PRICE, "def price", "# The price.\ndef price", {"symbol": "price"}),
        ("a.py", PRICE, "each\n", "each\n    order.count = 0\n", {"lines": "4-5"}),
        ("a.txt", f"{RULE}\n", ".\n", ".\n\n\n", {"whole": True}),
        ("a.html", f"<p>Welcome.</p><p>{RULE}</p>", "room.", "room. Cats too.", {"paragraph": 2, "quote": RULE}),
    ],
)
def test_what_grows_around_a_passage_is_no_alarm(project, name, before, old, new, selection):
    assert edited(project, name, before, old, new, **selection).status == "resolved"
    assert project.repo.check().findings == []


SETTINGS = {
    "a.yaml": ("live:\n  port: 443\n  verify: true\n", "verify: true", "live"),
    "b.yaml": ("hosts:\n  - name: live\n    verify: true\n", "verify: true", "live"),
    "c.yaml": ("live:\n  {{- if .x }}\n  port: {{ .p }}\n  {{- end }}\n  verify: true\n", "verify: true", "live"),
    "d.yaml": ("kind: Pod\nmetadata: {name: live}\nspec:\n  verify: true\n", "verify: true", "live"),
    "a.toml": ("[live]\nport = 443\nverify = true\n", "verify = true", "live"),
    "b.toml": ('[[host]]\nname = "live"\nport = 443\nverify = true\n', "verify = true", "live"),
    "a.json": ('{"é": 1, "live": {"port": 443, "verify": true}}', '"verify": true', "live"),
    "a.jsonl": ('{"id": "live", "port": 443, "verify": true}\n', '"verify": true', "live"),
    "a.ini": ("[live]\nport = 443\nverify = true\n", "verify = true", "live"),
    "a.py": (f"class Api:\n    def live(self):\n        log()\n        {CALL}\n", CALL, "live"),
    "b.py": (
        'HOSTS = {\n    "live": {\n        "port": 443,\n        "verify": True,\n    },\n}\n',
        '"verify": True',
        "live",
    ),
    "c.py": ("@login_required(only_staff=True)\ndef live():\n    pass\n", "@login_required(only_staff=True)", "live"),
    "a.ts": (f"const live = () => {{\n  log();\n  {CALL};\n}};\n", CALL, "live"),
    "a.go": (
        "package a\n\nfunc (s *live) Run() {\n\tlog()\n\trequirePermission(user)\n}\n",
        "requirePermission(user)",
        "live",
    ),
    "a.md": (
        "| Duty | live | Tenant |\n|---|---|---|\n| Repairs to the roof | pays half | none |\n",
        "pays half",
        "live",
    ),
    "a.tex": (
        "\\begin{tabular}{lll}\nModel & live & Test \\\\\n\\hline\nThe larger one & 91.2 & 80.1 \\\\\n\\end{tabular}\n",
        "91.2",
        "live",
    ),
}


@pytest.mark.parametrize("name", SETTINGS)
def test_words_under_another_key_definition_or_column_have_changed(project, name):
    before, quote, key = SETTINGS[name]
    record = edited(project, name, before, key, "retired", quote=quote)
    assert (record.status, "not in the cited" in record.reason) == ("changed", True)
    assert key not in "".join(path.read_text() for path in project.segments())


def test_a_short_value_is_known_by_its_key_among_new_neighbours(project):
    before = "live:\n  image: web\n  replicas: 2\n  port: 443\n"
    after = "test:\n  image: web\n  replicas: 2\n  port: 443\nlive:\n  port: 80\n  replicas: 2\n  cpu: 4\n"
    assert replay(project, "a.yaml", before, after, lines="3").current.line == 7


def test_values_that_swap_between_unnamed_items_fail(project):
    text = '[{{"city": "Aarhus", "count": {}}},\n {{"city": "Bergen", "count": {}}}]'
    assert replay(project, "a.json", text.format(5, 7), text.format(7, 5), quote='"count": 5').status != "resolved"


def twins(first, second, extra=""):
    body = "    def send(self):\n{}        self.check_open_connection()\n{}        return {}\n"
    return "".join(f"class {name}:\n{body.format(extra, extra, value)}\n" for name, value in (first, second))


def test_a_definition_tells_twins_apart_when_all_their_neighbours_change(project):
    before, after = twins(("Sync", 1), ("Async", 1)), twins(("Async", 2), ("Sync", 2), "        log()\n")
    assert replay(project, "a.py", before, after, lines="8").current.line == 4


def test_a_heading_tells_twins_apart_when_all_their_neighbours_change(project):
    page = "# North\n\n{0} {rule} {0}\n\n# South\n\n{1} {rule} {1}\n".format
    before, after = page("Alpha.", "Beta.", rule=RULE), page("Gamma.", "Delta.", rule=RULE)
    assert replay(project, "a.md", before, after, quote=RULE, occurrence=2).current.line == 7


def test_a_function_does_not_pass_as_the_method_that_was_its_twin(project):
    method = "class Old:\n    def allowed(user):\n        return user.is_administrator\n"
    before = f"def allowed(user):\n    return user.is_administrator\n\n\n{method}"
    assert replay(project, "a.py", before, method, symbol="allowed").status == "changed"


def test_a_line_of_the_module_does_not_pass_inside_a_function(project):
    assert replay(project, "a.py", f"{CALL}\n", f"def unused():\n    {CALL}\n", lines="1").status == "changed"


HEADINGS = {
    "a.md": "## {}\n",
    "b.md": "{}\n-----\n",
    "a.rst": "{}\n~~~~~~~~~~\n",
    "a.tex": "\\section{{{}}}\n",
    "a.adoc": "== {}\n",
    "a.org": "* {}\n",
    "a.txt": "{}\n",
    "a.html": "<h2>{}</h2>",
}


def section(name, title, *sentences):
    return "\n".join(
        [HEADINGS[name].format(title), *(f"<p>{s}</p>" if "html" in name else s for s in sentences), "", ""]
    )


@pytest.mark.parametrize("name", HEADINGS)
@pytest.mark.parametrize(
    "live",
    [
        ["This part covers all members.", "Dogs are banned.", "It holds from March."],
        ["This part covers all members.", "Dogs are banned.", "Ask at the desk."],
        ["Nothing of the old text is left here."],
    ],
    ids=["the passage", "and a neighbour", "everything"],
)
def test_an_archived_copy_does_not_pass_for_the_live_section(project, name, live):
    old = ["This part covers all members.", RULE, "It holds from March."]
    after = section(name, "Archive", *old) + section(name, "Terms", *live)
    assert replay(project, name, section(name, "Terms", *old), after, quote=RULE).status == "changed"


@pytest.mark.parametrize("name", HEADINGS)
@pytest.mark.parametrize("change", ["renamed", "moved", "copied"])
def test_a_heading_may_be_renamed_left_or_copied(project, name, change):
    first, last = "This part covers all members.", "It holds from March."
    before = section(name, "Terms", first, RULE, last)
    after = {
        "renamed": section(name, "Conditions", first, RULE, last),
        "moved": section(name, "Terms", first, last) + section(name, "Animals", "Cats too.", RULE),
        "copied": section(name, "Archive", first, RULE, last) + before,
    }[change]
    project.write("expected" + name, after)
    found = project.repo.find("expected" + name, RULE).matches[-1]
    assert replay(project, name, before, after, quote=RULE).current.start == found.start


SWITCHED_OFF = [
    *(("a.md", RULE, form) for form in ("~~{}~~", "<!--\n{}\n-->", "<del>{}</del>", "%%{}%%", "<div hidden>{}</div>")),
    *(("a.md", RULE, form) for form in ("{{# {} #}}", "{{% comment %}}\n{}\n{{% endcomment %}}")),
    ("a.rst", CALL, "   # {}"),
    ("a.tex", RULE, "\\if0\n{}\n\\fi"),
    ("a.mdx", RULE, "{{/* {} */}}"),
    *(("a.tex", RULE, form) for form in ("% {}", "\\iffalse\n{}\n\\fi", "\\sout{{{}}}", "\\end{{document}}\n{}")),
    ("a.rst", RULE, "..\n   {}"),
    ("a.adoc", RULE, "////\n{}\n////"),
    ("a.org", RULE, "# {}"),
    ("a.html", RULE, "<s>{}</s>"),
    *(("a.py", CALL, form) for form in ("# {}", '"""\n{}\n"""')),
    *((name, CALL, form) for name in ("a.js", "a.java", "a.c") for form in ("// {}", "/*\n{}\n*/")),
    ("a.c", CALL, "#if 0\n{}\n#endif"),
    ("a.sql", CALL, "-- {}"),
    ("a.xml", CALL, "<!--\n{}\n-->"),
    *((name, "verify_certificates = every_time_we_connect", "# {}") for name in ("a.toml", "a.ini", "a.sh", "a.conf")),
    ("a.yaml", "verify_certificates: every time we connect", "# {}"),
]


@pytest.mark.parametrize(("name", "words", "form"), SWITCHED_OFF)
def test_words_that_are_switched_off_or_on_have_changed(project, name, words, form):
    record = replay(project, name, f"{words}\n", f"{form.format(words)}\n", quote=words)
    assert (record.status, "now struck out" in record.reason) == ("changed", True)
    assert project.refused("relocate", "it", "--quote", words)["code"] == "words_differ"
    project.repo.accept_current("it", quote=words)
    project.write(name, f"\n\n{form.format(words)}\n")
    assert project.repo.check().findings == []
    project.write(name, f"{words}\n")
    assert project.repo.status().citations[0].status == "changed"


def test_a_line_of_a_code_block_is_commented_out(project):
    assert edited(project, "a.md", f"```sh\n{CALL}\n```\n", CALL, f"# {CALL}", quote=CALL).status == "changed"


@pytest.mark.parametrize(("old", "new"), [(CALL, f"# {CALL}"), ("load()", "%%script false\\nload()")])
def test_a_line_of_a_notebook_is_commented_out(project, old, new):
    before = f'{{"cells": [{{"cell_type": "code", "source": "load()\\n{CALL}"}}]}}'
    assert edited(project, "a.ipynb", before, old, new, quote=CALL).status == "changed"


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("a.md", "A comment opens with `<!--`.\n\n"),
        ("a.md", "```html\n<!-- unclosed\n```\n\n"),
        ("a.md", "About ~~5 or so. "),
        ("a.tex", "It rose by 5\\%. "),
        ("a.tex", "See \\url{https://example.org/a%20b}. "),
        ("a.rst", ".. note::\n\n   "),
    ],
)
def test_marks_that_switch_nothing_off_are_no_alarm(project, name, opening):
    assert replay(project, name, f"{RULE}\n", f"{opening}{RULE}\n", quote=RULE).status == "resolved"


def test_a_live_copy_does_not_stand_in_for_a_struck_original(project):
    page = "The opening words of the page.\n\n{}\n\nThe closing words of the page.\n".format
    assert replay(project, "a.md", page(RULE), page(f"~~{RULE}~~") + f"\nWas: {RULE}\n", quote=RULE).status == "changed"


@pytest.mark.parametrize(
    ("quote", "old", "new"),
    [
        ("The greatest daily dose is 10 mg", "10 mg", "10 mg/kg"),
        ("The greatest daily dose is 10", "10 mg", "10/kg"),
        ("10 mg for adults who weigh enough", "10 mg", "<10 mg"),
        ("10 mg for adults who weigh enough", "10 mg", "≥10 mg"),
    ],
)
def test_a_bound_and_a_units_slash_belong_to_the_figure(project, quote, old, new):
    before = "The greatest daily dose is 10 mg for adults who weigh enough.\n"
    assert edited(project, "a.txt", before, old, new, quote=quote).status == "changed"


def test_a_tag_before_a_figure_is_no_bound(project):
    before = "The greatest daily dose is 10 mg for adults who weigh enough.\n"
    record = edited(project, "a.md", before, "10 mg for", "<b>10 mg for", quote="10 mg for adults who weigh enough")
    assert (record.status, "rest_changed" in record.flags) == ("resolved", False)


WALL = "the new wall is safe for heavy traffic"
REPORT = f"# Walls\nWe met in May. After three long visits by Dr. Lund, we find that {WALL} in winter.[^1] We left.\n"
REPORT += "\n[^1]: A remark.\n[^12]: Another.\n"


@pytest.mark.parametrize(
    ("name", "before", "quote", "old", "new"),
    [
        ("a.md", REPORT, WALL, "we find", "we deny"),
        ("a.md", REPORT, WALL, "three long", "no"),
        ("a.md", REPORT, WALL, "in winter.", "in winter only."),
        ("a.md", REPORT, WALL, "in winter.", "in winter?"),
        ("a.md", REPORT, WALL, "in winter.", "~~in winter~~."),
        ("a.md", f"We met. {RULE} We left.\n", RULE, RULE, f"It is false that {RULE}"),
        (
            "a.txt",
            "我们认为新修的海堤在冬天可以安全通行重型车辆。\n",
            "新修的海堤在冬天可以安全通行重型车辆",
            "认为",
            "否认",
        ),
        ("a.py", f"def f():\n    if {CALL}:\n        go()\n", CALL, "if ", "if not "),
        ("a.py", f"run(\n    {CALL},\n    first_of_all=1,\n    dry=False,\n)\n", CALL, "False", "True"),
        ("a.py", f"# We find that\n# {WALL}.\nx = 1\n", WALL, "find", "deny"),
        ("a.yaml", f"note: We find that\n  {WALL}\n", WALL, "find", "deny"),
    ],
)
def test_a_change_to_the_rest_of_the_sentence_is_a_warning_until_it_is_read(project, name, before, quote, old, new):
    edited(project, name, before, old, new, quote=quote)
    assert project.check() == (0, ["rest_changed"])
    project.write(".c2s/policy.toml", '[check]\nrest_changed = "error"\n')
    assert project.check() == (1, ["rest_changed"])
    project.repo.relocate("it")
    assert project.check() == (1, ["rest_changed"])
    project.repo.accept_current("it", quote=quote)
    assert project.check() == (0, [])


@pytest.mark.parametrize(
    ("name", "before", "quote", "old", "new"),
    [
        ("a.md", REPORT, WALL, "in May", "in June"),
        ("a.md", REPORT, WALL, "We left", "They stayed"),
        ("a.md", REPORT, WALL, "[^1]", "[^12]"),
        ("a.md", REPORT, WALL, "we find that", "we **find**\n  that"),
        ("a.md", REPORT, WALL, "Dr. Lund", "Dr. [Lund](https://example.org/lund)"),
        ("a.md", f"# Walls\nAnd {WALL}\n", WALL, "Walls", "Dikes"),
        ("a.md", f"- one\n- And {WALL}\n- three\n", WALL, "three", "four"),
        ("a.py", f"def f():\n    if {CALL}:\n        go()\n", CALL, "go()", "stop()"),
        ("a.py", f"allowed = {CALL}\nlog()\n", CALL, ")\nlog", ")  # Checked.\nwarn"),
    ],
)
def test_a_change_outside_the_sentence_or_to_its_markup_is_none(project, name, before, quote, old, new):
    edited(project, name, before, old, new, quote=quote)
    assert project.check() == (0, [])


def test_a_chosen_key_survives_a_move_without_quotes_and_its_loss_is_told(project):
    table = "name,code,fee\nAnn,A1,10\nBob,B2,20\nCy,C3,30\n"
    replay(project, "a.csv", table, table, cell="C3", key_column="code")
    (project.path / "a.csv").rename(project.path / "b.csv")
    project.repo.relocate("it", artifact="b.csv")
    project.write("b.csv", table.replace("Bob", "Robert"))
    assert project.repo.status().citations[0].status == "resolved"
    project.write("b.csv", table.replace("B2", "Z9"))
    assert project.repo.status().citations[0].status == "changed"
    project.ok("forget", "it")
    project.write("b.csv", table.replace("20", "25"))
    assert "--key-column" in project.repo.accept_current("it", cell="C3").warnings[0]


GUARDED = f"def f():\n    if user.is_staff:\n        log_the_request()\n        {CALL}\n        count_the_request()\n"
BRANCHES = f"if a.is_staff:\n    go()\nelse:\n    log_the_request()\n    {CALL}\n"
WRAPPED = f"def f():\n    if (\n        a.is_staff\n    ):\n        log_the_request()\n        {CALL}\n"
JAVA = f"class A {{\n  void remove(User user)\n  {{\n    log_the_request();\n    {CALL};\n  }}\n}}\n"
LIST = f"# Rules\n\nRead this. We promise\nthe following:\n\n- Coats stay in the hall\n  by the door.\n- {RULE}\n"
CHECKED = "verify_the_certificate_of_the_host"


@pytest.mark.parametrize(
    ("name", "before", "quote", "old", "new"),
    [
        ("a.py", GUARDED, CALL, "if user", "if not user"),
        ("a.py", GUARDED.replace("if user.is_staff", "with lock"), CALL, "with lock", "if False"),
        ("a.py", BRANCHES, CALL, "is_staff", "is_guest"),
        ("a.py", WRAPPED, CALL, "is_staff", "is_guest"),
        ("a.js", f"switch (k) {{\n  case 'staff':\n    log();\n    {CALL};\n}}\n", CALL, "staff", "guest"),
        ("a.groovy", JAVA, CALL, "remove", "unused"),
        ("a.conf", f"location /admin {{\n  root /srv/pages;\n  {CHECKED} on;\n}}\n", CHECKED, "admin", "old"),
        ("a.yaml", f"- host: admin\n  port_number: 443\n  {CHECKED}: true\n", CHECKED, "admin", "www"),
        ("a.json", f'[\n {{\n  "effect": "allow",\n  "{CHECKED}": 1\n }}\n]', CHECKED, "allow", "deny"),
        ("a.md", f"---\nlive:\n  port_number: 443\n  {CHECKED}: true\n---\n", CHECKED, "live", "test"),
        ("a.md", LIST, RULE, "promise", "deny"),
        ("a.tex", f"We promise:\n\\begin{{itemize}}\n\\item One.\n\\item {RULE}\n", RULE, "promise", "deny"),
    ],
)
def test_a_change_to_the_line_that_leads_in_to_a_passage_is_a_warning(project, name, before, quote, old, new):
    edited(project, name, before, old, new, quote=quote)
    assert project.check() == (0, ["rest_changed"])


@pytest.mark.parametrize(
    ("name", "before", "quote", "old", "new"),
    [
        ("a.py", GUARDED, CALL, "f()", "f(user)"),
        ("a.py", GUARDED, CALL, "is_staff:\n", "is_staff:  # Only they.\n# Later.\n"),
        ("a.py", BRANCHES, CALL, "go()", "stop()"),
        ("a.py", WRAPPED, CALL, "(\n        a.is_staff\n    )", "a.is_staff"),
        ("a.java", JAVA, CALL, "User user)\n  {", "User user, int n) {"),
        ("a.md", LIST, RULE, "Read this", "Mind this"),
        ("a.md", LIST, RULE, "promise\nthe", "promise the"),
        ("a.md", LIST, RULE, "- Coats", "- Hats too.\n- Bags"),
        ("a.md", LIST, RULE, "hall\n  by", "hall\nby"),
        ("a.md", f"{RULE}\n", RULE, RULE, f"> [!NOTE]\n> {RULE}"),
        ("a.md", REPORT, WALL, "Dr. Lund", 'Dr. [Lund](https://example.org/Lund_(judge) "Her page")'),
        ("a.tex", f"We find that {WALL}.\n", WALL, "We find", "\\label{a}\n\\noindent We \\emph{find}"),
        ("a.ts", f"const a = {{\n  {CHECKED}: true,\n}};\n", CHECKED, "};", "} as const;"),
        (
            "a.js",
            f"const a = {{\n  {CHECKED}: true,\n}};\n",
            CHECKED,
            f"{{\n  {CHECKED}: true,\n}}",
            f"Object.freeze({{\n  {CHECKED}: true,\n}})",
        ),
        ("a.toml", f"[a.b]\n{CHECKED} = true\n", CHECKED, "a.b", 'a."b"'),
        (
            "a.md",
            "| Duty | Who pays |\n|---|---|\n| Roof | the owner |\n",
            "| Roof | the owner |",
            "Who pays",
            "Who Pays",
        ),
    ],
)
def test_an_edit_that_leaves_the_lead_and_the_setting_alone_is_no_alarm(project, name, before, quote, old, new):
    edited(project, name, before, old, new, quote=quote)
    assert project.check() == (0, [])


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("a.py", f'live = frozenset({{\n    "{CHECKED}",\n}})\n'),
        ("a.py", f'live = (\n    "{CHECKED}",\n)\n'),
        ("a.go", f'package a\n\nvar live = []string{{\n\t"{CHECKED}",\n}}\n'),
        ("a.rs", f'const live: &[&str] = &[\n    "{CHECKED}",\n];\n'),
        ("a.cfg", f"[options]\nlive =\n    other>=2\n    {CHECKED}>=1\n"),
        ("a.service", f"[live]\n{CHECKED}=yes\n"),
    ],
)
def test_a_member_of_a_list_belongs_to_the_lists_name(project, name, before):
    assert edited(project, name, before, "live", "retired", quote=CHECKED).status == "changed"


def test_a_twin_does_not_pass_by_coming_to_stand_before_the_files_last_full_stop(project):
    line = f"At {{}} {WALL}.\n".format
    before = line("Northgate") + line("Eastgate")
    after = line("Northgate") + "At Eastgate it fell.\n" + line("Uppergate")
    assert replay(project, "a.txt", before, after, quote=WALL, occurrence=2).status != "resolved"


def harvest(year, leeks, first="bean"):
    rows = f"| {first} | 75 |\n| leek | {leeks} |\n| kale | 12 |\n| chard | 9 |\n"
    return f"# {year}\n\n| crop | kilos |\n|---|---|\n{rows}\n"


@pytest.mark.parametrize("first", ["bean", "pea"])
@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_a_short_value_does_not_pass_in_a_like_table_under_another_heading(project, name, first):
    before = harvest(2023, 40) + harvest(2024, 55, first)
    assert replay(project, name, before, harvest(2024, 40, first), quote="40").status == "ambiguous"


def test_a_short_value_passes_among_new_rows_under_its_own_heading(project):
    after = harvest(2024, 40) + "# 2023\n\n| crop | kilos |\n|---|---|\n| leek | 40 |\n| pea | 3 |\n"
    record = replay(project, "a.md", harvest(2023, 40) + harvest(2024, 55), after, quote="40")
    assert (record.status, record.current.start) == ("resolved", after.rindex("40"))


def test_a_strike_may_hold_an_earlier_one(project):
    before = f"{RULE} ~~Cats too.~~ Ask first.\n"
    assert replay(project, "a.md", before, f"~~{before.strip()}~~\n", quote=RULE).status == "changed"
