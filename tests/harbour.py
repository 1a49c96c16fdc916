"""A small project with sources, claims, a fact, and citations in several states."""

from pdf_maker import pdf

TIDES = [
    "Readings from the north quay",
    "The spring tide rises by six metres at the quay.",
    "Neap tides rise by half as much.",
]
RULES = """# Harbour rules

Every boat must show a white light between dusk and dawn.

Visitors may moor at the east wall for up to three nights.

The speed limit inside the breakwater is five knots.
"""
FEES = "berth,nightly fee\neast wall,18\npontoon,27\n"
GUIDE = """---
evidence_tier: primary
valid_for: 1 year
---
# Visiting the harbour

Leave six metres of slack in your lines at spring tides.[^tides] At neaps, three will do.[^neaps]
Show a light after dusk [cite:lights], and keep to five knots inside the breakwater.[^speed]
You can stay at the east wall for three nights.[^stay] It costs 18 euros a night.[^kb-wall-fee]

The quay was rebuilt after a storm.[^quay] It is worth the walk.[^walk] In code, `[^tides]` is no footnote.

[^tides]: Tides at the north quay: https://example.org/tides
[^neaps]: [The same tables](https://example.org/tides#neaps)
[^speed]: Harbour rules: https://example.org/rules
[^stay]: Harbour rules: https://example.org/rules
[^quay]: A history of the quay: https://example.org/history
[^walk]: Allow *half an hour* each way.
"""


def furnish(project):
    project.ok("init", "--policy", "snippet")
    for name, content in {"tides.pdf": pdf(TIDES), "rules.md": RULES, "fees.csv": FEES, "docs/index.md": GUIDE}.items():
        project.write(name, content)
    repo, read = project.repo, {"retrieval_status": "full", "credibility": "high", "authors": ["Harbour Office"]}
    about = {"summary": "Ten years of gauge readings.", "container": "Notices to Mariners", "year": 1998}
    repo.add_source(
        type="article",
        title="Tides at the north quay",
        url="https://example.org/tides",
        artifacts=["tides.pdf"],
        **about,
        **read,
    )
    repo.add_source(
        type="report", title="Harbour rules", url="https://example.org/rules", artifacts=["rules.md"], year=2021, **read
    )
    repo.register()
    repo.cite_selection("tides.pdf", quote=TIDES[1], handle="Range", tags=["tides"], label="How far the water rises")
    repo.set_handle("range", "spring-range", action="rename")
    repo.cite_selection("tides.pdf", quote=TIDES[2], handle="neap-range", tags=["tides"])
    for handle, line in (("lights", "3"), ("visitor-stay", "5"), ("speed-limit", "7")):
        repo.cite_selection("rules.md", lines=line, handle=handle, tags=["rules"])
    repo.cite_selection("fees.csv", cell="B2", handle="east-wall-fee", tags=["fees"])
    repo.set_fact("wall-fee", value="18", unit="euros", as_of="2021-04", citation="east-wall-fee")
    for footnote, handle in (
        ("tides", "spring-range"),
        ("neaps", "neap-range"),
        ("speed", "speed-limit"),
        ("stay", "visitor-stay"),
    ):
        repo.link(handle, "docs/index.md", footnote=footnote, judgement="supports", confidence=0.9)
    project.write("rules.md", RULES.replace("three nights", "two nights").replace("five knots", "four knots"))
    repo.accept_current("speed-limit", lines="7")
    return project
