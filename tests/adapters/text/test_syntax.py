import pytest

from cite2site_adapters import AdapterError
from cite2site_adapters.text.code import CodeDocument


def tokens(suffix, text):
    return CodeDocument(text + "\n", f"a.{suffix}").view("syntax").text


ALIKE = [
    ("py", "f(a,b = 'x')  # why", 'f(\n    a,\n    b="x",\n)'),
    ("py", "x = (a * b) + (c)", "x = (\n    a * b\n    + c\n)"),
    ("py", "x = a + \\\n  b", "x = a + b"),
    ("py", "for (a, b) in c: f(a); g(b)", "for a, b in c:\n\tf(a)\n\tg(b)"),
    ("py", "def f():\n  return (a, b)", "def f():\n    return a, b"),
    ("py", "x = 'it\\'s ' 'here'", 'x = "it\'s here"'),
    ("py", "x = ('{a} '\n  f'{b}')", 'x = f"{{a}} {b}"'),
    ("py", "x = R'\\d'", 'x = "\\\\d"'),
    ("py", "x = 0XFF, 1E5, .50, 1_000", "x = 0xff, 1e5, 0.5, 1000"),
    ("py", "from a import (b,\n  c,)", "from a import b, c"),
    ("py", "with (a as b, c as d): pass", "with a as b, c as d: pass"),
    ("py", "class A(): pass", "class A: pass"),
    ("js", "const f = x => ({'a': 1.0, b: new B});", "const f = (x) => ({\n  a: 1,\n  b: new B(),\n})"),
    ("js", "x = a && b || c; y = `${a+b} c`", "x = (a && b) || c\ny = `${a + b} c`;"),
    ("jsx", "x = <p>Two words</p>", "x = (\n  <p>\n    Two\n    words\n  </p>\n)"),
    ("ts", "interface A { a: 1 | 2, b(): void }", "interface A {\n  a:\n    | 1\n    | 2;\n  b(): void;\n}"),
    ("go", "func f() { if (a) { g(1,2); h() } }", "func f() {\n\tif a {\n\t\tg(\n1,\n2,\n)\n\t\th()\n\t}\n}"),
    ("rs", "fn f() { match a { A => g(1), B => return } }", "fn f() { match a { A => { g(1,) } B => { return; } } }"),
    (
        "java",
        "class A { int f() { return (a+b); } }",
        "class A\n{\n  /** Sum. */\n  int f()\n  {\n return a + b;\n}\n}",
    ),
    ("c", '#define A(x) ((x)+1)\nchar *s = "a b";', '#define A(x) \\\n  ((x) + 1) /* c */\nchar* s = "a "\n  "b";'),
    ("cpp", "std::vector<std::vector<int> > v{1,2,};", "std::vector<std::vector<int>> v{ 1, 2 };"),
    ("cs", "class A { int F() => (a*b)+c; }", "class A\n{\n    int F() =>\n        a * b + c;\n}"),
    ("cs", 'class A { string a = "b c"; }', '/// <summary>A</summary>\nclass A { string a = "b "\n + "c"; }'),
    ("java", 'class A { String a = x + "b c"; }', 'class A { String a = x + "b "\n + "c"; }'),
    ("rb", "def f(a); g('x', [1,2]); end", 'def f(a)\n  # why\n  g(\n    "x",\n    [1, 2,],\n  )\nend'),
    ("rb", "a = %w[b c]", "a = %w[\n  b\n  c\n]"),
    ("rb", 'a = "b" \\\n "c"', "a = 'b' \\\n    'c'"),
    ("rb", "if a then b end", "if a\n  b\nend"),
    ("py", "x = '\\xAB'", "x = '\\xab'"),
    ("py", "with (\n  a as b\n): c", "with a as b: c"),
    ("jsx", "x = <a>b <c/> d</a>", 'x = <a>\n  b{" "}\n  <c/>{" "}\n  d\n</a>'),
    ("c", "int f() { return (a); }", "int f() { return a; }"),
    ("go", '// One.\n\n// #define A\nimport "C"', '// Two.\n\n// #define A\nimport "C"'),
]
UNLIKE = [
    ("py", "x = 'a b'", "x = 'a  b'"),
    ("py", "x = 'é'", "x = 'è'"),
    ("py", "x = '’'", 'x = "\'"'),
    ("py", "x = '''a \n'''", "x = '''a\n'''"),
    ("py", "x = 'a'", "x = b'a'"),
    ("py", "x = '{a}'", "x = f'{a}'"),
    ("py", "x = f'{a=}'", "x = f'{a = }'"),
    ("py", "x = r'\\n'", "x = '\\n'"),
    ("py", "x = '\\1' '2'", "x = '\\12'"),
    ("py", "x = ['a', 'b']", "x = ['a' 'b']"),
    ("py", "x = 1", "x = 1.0"),
    ("py", "x = 10", "x = 1"),
    ("py", "x = (a,)", "x = (a)"),
    ("py", "x = a,", "x = a"),
    ("py", "a, = x", "a = x"),
    ("py", "x[1,]", "x[1]"),
    ("py", "f((a, b))", "f(a, b)"),
    ("py", "x = ()", "x = []"),
    ("py", "assert (a, b)", "assert a, b"),
    ("py", "(a + b) * c", "a + b * c"),
    ("py", "a - (b - c)", "a - b - c"),
    ("py", "(a < b) < c", "a < b < c"),
    ("py", "(-a) ** 2", "-a ** 2"),
    ("py", "(await a).b", "await a.b"),
    ("py", "(a if b else c).d", "a if b else c.d"),
    ("py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()"),
    ("py", "for a in b:\n  if c: d\n  else: e", "for a in b:\n  if c: d\nelse: e"),
    ("py", "def f():\n  'One.'", "def f():\n  'Two.'"),
    ("js", "function f() { return\na }", "function f() { return a }"),
    ("js", "x = [a,,]", "x = [a,]"),
    ("js", "(a?.b).c", "a?.b.c"),
    ("js", "new (f())()", "new f()()"),
    ("js", "(new A).b", "new A.b"),
    ("js", "x = () => ({})", "x = () => {}"),
    ("js", "f((a, b))", "f(a, b)"),
    ("js", "if (a); b()", "if (a) b()"),
    ("js", "for (a;;) b", "for (;a;) b"),
    ("js", "a; (b)", "a\n(b)"),
    ("js", "x = `a  ${b}`", "x = `a ${b}`"),
    ("js", "x = /a b/", "x = /a  b/"),
    ("js", "x = {'a': 1}", "x = {[a]: 1}"),
    ("js", "x = a ? 'b' : c", "x = a ? b : c"),
    ("jsx", "x = <p>a <b/></p>", "x = <p>a<b/></p>"),
    ("ts", "type A = (B | C)[]", "type A = B | C[]"),
    ("go", "var a = 'x'", 'var a = "x"'),
    ("go", "//go:embed a\nvar a string", "//go:embed b\nvar a string"),
    ("go", "var a = (*b).c", "var a = *b.c"),
    ("rs", "fn f() { a; }", "fn f() { a }"),
    ("rs", "fn f() { (a.b)() }", "fn f() { a.b() }"),
    ("rs", "fn f() { (a,) }", "fn f() { (a) }"),
    ("rs", "fn f() { m!((a,)) }", "fn f() { m!((a)) }"),
    ("rs", "fn f() { g(|| { a; }) }", "fn f() { g(|| a) }"),
    ("java", "class A { void f() { if (a) { b(); } c(); } }", "class A { void f() { if (a) { b(); c(); } } }"),
    ("java", "class A { int a = (int) (b + c); }", "class A { int a = (int) b + c; }"),
    ("java", 'class A { int a = "bc".length(); }', 'class A { int a = "b" + "c".length(); }'),
    ("c", "#define A(x) 1", "#define A (x) 1"),
    ("c", "#define A a + +b", "#define A a++ b"),
    ("c", '#define A "http://a"', '#define A "http://b"'),
    ("c", "int (*a)[2];", "int *a[2];"),
    ("c", "int a = 010;", "int a = 10;"),
    ("cpp", "decltype((a)) b = c;", "decltype(a) b = c;"),
    ("cs", 'class A { string a = $"{b} c"; }', 'class A { string a = $"{b}  c"; }'),
    ("rb", "a = '#{b}'", 'a = "#{b}"'),
    ("rb", "a = '\\n'", 'a = "\\n"'),
    ("rb", "f -1", "f - 1"),
    ("rb", "f [1]", "f[1]"),
    ("rb", "f *a", "f * a"),
    ("rb", "f (1).g", "f(1).g"),
    ("rb", "f a", "f\na"),
    ("rb", "f { |a,| a }", "f { |a| a }"),
    ("rb", "(f 1).g", "f 1.g"),
    ("rb", "f ::A", "f::A"),
    ("rb", "f ()", "f()"),
    ("rb", "%w[a b]", "%w[a\\ b]"),
    ("rb", "# frozen_string_literal: true\na", "# frozen_string_literal: false\na"),
    ("py", "#!/bin/a\nb", "#!/bin/c\nb"),
    ("py", "# coding: latin-1\nb", "# coding: utf-8\nb"),
    ("py", "x: A[b,]", "x: A[b]"),
    ("py", "x = r'\\xAB'", "x = r'\\xab'"),
    ("js", "(function f() {})", "function f() {}"),
    ("js", "('use strict')", "'use strict'"),
    ("js", "function f() { return (\na) }", "function f() { return\n(a) }"),
    ("jsx", "x = <a>b &amp;\nc</a>", "x = <a>b &amp;c</a>"),
    ("jsx", "x = <a>b{' '}\n<c/></a>", "x = <a>b\n<c/></a>"),
    ("ts", "abstract\nclass A {}", "abstract class A {}"),
    ("ts", "/// <reference path='a' />\nb", "/// <reference path='c' />\nb"),
    ("go", "func f() { switch g(); { case a: } }", "func f() { switch g() { case a: } }"),
    ("go", "// +build a\n\npackage p", "// +build b\n\npackage p"),
    ("go", '// #define A 1\n// #define B\nimport "C"', '// #define A 2\n// #define B\nimport "C"'),
    ("go", "//export A\nfunc A() {}", "func A() {}"),
    ("rs", "macro_rules! m { ($a:tt,) => {} }", "macro_rules! m { ($a:tt) => {} }"),
    ("rs", "macro_rules! m { ($($a:tt);*) => {} }", "macro_rules! m { ($($a:tt)*) => {} }"),
    ("rs", "macro_rules! m { () => { f($($a,)*) } }", "macro_rules! m { () => { f($($a)*) } }"),
    ("rs", "fn f() { m!(a.1.10) }", "fn f() { m!(a.1.1) }"),
    ("c", "int a = (max)(b, c);", "int a = max(b, c);"),
    ("c", "int a = SQUARE((b + c));", "int a = SQUARE(b + c);"),
    ("c", "int a = (SIZE) * 2;", "int a = SIZE * 2;"),
    ("cpp", "decltype(auto) f() { return (a); }", "decltype(auto) f() { return a; }"),
    ("cpp", '#define A R"(a" b "c)"', '#define A R"(a"  b "c)"'),
    ("cs", "class A { decimal a = 1.50m; }", "class A { decimal a = 1.5m; }"),
    ("cs", "class A { Type a = typeof(B<,>); }", "class A { Type a = typeof(B<>); }"),
    ("java", "class A { // \\u000a int a;\n}", "class A { // \\u000a int b;\n}"),
    ("rb", "a = <<T\n  b\nT", "a = <<T\n b\nT"),
]


@pytest.mark.parametrize(("suffix", "one", "other"), ALIKE)
def test_what_a_formatter_changes_gives_the_same_tokens(suffix, one, other):
    assert tokens(suffix, one) == tokens(suffix, other)


@pytest.mark.parametrize(("suffix", "one", "other"), UNLIKE)
def test_names_values_and_nesting_give_other_tokens(suffix, one, other):
    assert tokens(suffix, one) != tokens(suffix, other)


@pytest.mark.parametrize("text", ["a = 1\nf(", "a = 1\nif a:\nb()", "a = 1\n    b = 2", "if a:\n    b\n      c"])
def test_code_that_python_would_refuse_has_no_tokens(text):
    with pytest.raises(AdapterError, match=r"cannot be parsed at line [23]"):
        tokens("py", text)


def test_a_macro_whose_string_is_taken_for_a_comment_is_unparsable():
    text = '#define A "a/*"\nint b;/**/\n'
    with pytest.raises(AdapterError, match="cannot be parsed at line 1"):
        CodeDocument(text, "a.c").view("syntax").from_source(0, len(text))


def test_a_chain_of_operators_may_be_deeper_than_the_stack():
    assert tokens("py", "x = " + " + ".join(["a"] * 3000)).count("+") == 2999


@pytest.mark.parametrize(
    ("name", "text", "symbol", "definition"),
    [
        ("A.java", "class A {\n  @Old\n  int f() { return 1; }\n}", "A.f", "@Old\n  int f() { return 1; }"),
        ("A.java", "class A {\n  static int MOST = 3;\n}", "A.MOST", "static int MOST = 3;"),
        ("a.c", "char *f(int);\nchar *f(int a) { return 0; }", "f", "char *f(int a) { return 0; }"),
        ("a.c", "struct box { int a; };\nstruct box b;", "box", "struct box { int a; };"),
        ("a.c", "#define MOST 3\nint a;", "MOST", "#define MOST 3"),
        (
            "a.cpp",
            "template <class T>\nT &B<T>::get() { return a; }",
            "B::get",
            "template <class T>\nT &B<T>::get() { return a; }",
        ),
        ("a.cpp", "namespace n { class B { int f() { return 1; } }; }", "n::B::f", "int f() { return 1; }"),
        ("A.cs", "namespace N.M;\nclass A { [Old] int F() => 1; }", "A.F", "[Old] int F() => 1;"),
        (
            "a.rb",
            "module M\n  class A\n    def ok?\n      1\n    end\n  end\nend",
            "M::A#ok?",
            "def ok?\n      1\n    end",
        ),
    ],
)
def test_a_definition_is_found_by_its_name(name, text, symbol, definition):
    start, end, _ = CodeDocument(text, name).region("symbol", symbol)
    assert text[start:end] == definition


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("def f(a):\n    return g(a, 'x')", 'def f(a):\n    return g(\n        a,\n        "x",\n    )', "layout"),
        ("def f():\n    # One two.\n    g()", "def f():\n    # One\n    # two.\n    g()", "layout"),
        ("def f():\n    g()", "def f():\n    g()  # why", "comments"),
        ("def f():\n    g()", 'def f():\n    """Why."""\n    g()', "comments"),
        ("def f(a, b=1):\n    c = a", "def f(a: int, b: int = 1) -> None:\n    c: int = a", "annotations"),
        ("def f(a: int = 1):\n    g()", "def f(a: int = 2):\n    g()", "logic"),
        ("def f():\n    g()\n    h()", "def f():\n    g()\n    # h()", "logic"),
        ("def f():\n    g()\n    h()", 'def f():\n    g()\n    """h()"""', "logic"),
        ("def f():\n    if a:\n        g()\n    h()", "def f():\n    if a:\n        g()\n        h()", "logic"),
        ("def f():\n    g()", "def f():\n    g(", None),
    ],
)
def test_the_kind_of_a_change_is_told(old, new, kind):
    assert CodeDocument(f"import os\n{new}\n", "a.py").change(old, 10, 10 + len(new)) == kind
