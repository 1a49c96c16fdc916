import pytest

PYTHON = '''\
"""Gates — é."""
LIMIT = 50


class Gate:
    @property
    def hour(self):
        return 6

    def close(self):
        self.open = False


class Door:
    def close(self):
        self.shut = True
'''
SCRIPT = """\
export class Gate {
  close() { return 1; }
  static shut = () => 2;
}
export const open = async () => {
  return 3;
};
"""
TYPED = """\
export function pick(a: string): string;
export function pick(a: any): any { return a; }
namespace Town { export interface Gate { close(): void } }
type Hour = number;
"""
GO = """\
package town

type Gate struct{ hour int }

func (g *Gate) Close() { g.hour = 6 }

func (l List[T]) Close() {}
"""
RUST = """\
#[derive(Debug)]
pub struct Gate<T>(T);

impl<T> Drop for Gate<T> {
    #[inline]
    fn drop(&mut self) {}
}
mod town { pub fn open() {} }
"""


@pytest.mark.parametrize(
    ("name", "source", "symbol", "text"),
    [
        ("a.py", PYTHON, "Gate.close", "def close(self):\n        self.open = False"),
        ("a.py", PYTHON, "hour", "@property\n    def hour(self):\n        return 6"),
        ("a.py", PYTHON, "LIMIT", "LIMIT = 50"),
        ("a.js", SCRIPT, "Gate.close", "close() { return 1; }"),
        ("a.js", SCRIPT, "Gate.shut", "static shut = () => 2;"),
        ("a.js", SCRIPT, "open", "export const open = async () => {\n  return 3;\n};"),
        ("a.ts", TYPED, "pick", "export function pick(a: any): any { return a; }"),
        ("a.ts", TYPED, "Town.Gate.close", "close(): void"),
        ("a.tsx", TYPED, "Hour", "type Hour = number;"),
        ("a.go", GO, "Gate.Close", "func (g *Gate) Close() { g.hour = 6 }"),
        ("a.go", GO, "List.Close", "func (l List[T]) Close() {}"),
        ("a.go", GO, "Gate", "type Gate struct{ hour int }"),
        ("a.rs", RUST, "Gate::drop", "#[inline]\n    fn drop(&mut self) {}"),
        ("a.rs", RUST, "Gate", "#[derive(Debug)]\npub struct Gate<T>(T);"),
        ("a.rs", RUST, "town.open", "pub fn open() {}"),
    ],
)
def test_a_symbol_cites_its_definition_and_follows_it(project, name, source, symbol, text):
    project.write(name, source)
    answer = project.ok("cite-selection", "--artifact", name, "--symbol", symbol)
    assert answer["text"] == text
    project.write(name, "\n\n" + source)
    record = project.records()[answer["citation_id"]]
    assert record["status"] == "resolved"
    assert record["current"]["address"].startswith(f"{symbol}, line")


@pytest.mark.parametrize(
    ("name", "symbol", "code"),
    [
        ("a.py", "close", "symbol_ambiguous"),
        ("a.py", "Gate.x", "symbol_not_found"),
        ("a.kt", "x", "selector_unsupported"),
    ],
)
def test_a_symbol_that_names_no_one_definition_is_refused(project, name, symbol, code):
    project.write(name, PYTHON)
    assert project.refused("cite-selection", "--artifact", name, "--symbol", symbol)["code"] == code


def test_a_rewritten_definition_fails_and_is_suggested_without_its_old_text(project):
    project.write("a.py", PYTHON)
    citation = project.cite("a.py", "--symbol", "Gate.close")
    project.ok("forget", citation)
    project.write("a.py", PYTHON.replace("self.open = False", "raise NotImplementedError"))
    assert project.status(citation) == "changed"
    (candidate,) = project.ok("show", citation)["candidates"]
    assert candidate["text"] == "def close(self):\n        raise NotImplementedError"
    accepted = project.ok("accept-current", citation, "--token", candidate["token"])
    assert accepted["current"]["address"] == "Gate.close, lines 10-11"


def test_a_method_of_a_renamed_class_is_offered_again_without_its_stale_name(project):
    project.write("a.py", PYTHON)
    citation = project.cite("a.py", "--symbol", "Gate.close")
    project.write("a.py", PYTHON.replace("class Gate", "class Portcullis"))
    assert project.status(citation) == "changed"
    (candidate,) = project.ok("show", citation)["candidates"]
    assert project.ok("accept-current", citation, "--token", candidate["token"])["current"]["address"] == "lines 10-11"
    assert project.status(citation) == "resolved"
