"""Everyday code whose fixes are safe, so that a tool which fixes nothing is noticed."""
from ..draft import Draft


def hierarchy(draft: Draft) -> None:
    """A base and its leaves, all used from one unit."""
    base, varying = draft.noun(), draft.verb()
    fixed = [draft.verb() for _ in range(draft.pick.randint(1, 3))]
    leaves = [draft.noun() for _ in range(draft.pick.randint(1, 2))]
    members, definitions = "", ""
    for method in fixed:
        if draft.chance(0.5):
            members += f"  virtual int {method}() const {draft.body()}\n"
        else:
            members += f"  virtual int {method}() const;\n"
            definitions += f"int {base}::{method}() const {draft.body()}\n"
    start = f"{draft.pick.choice(('', 'this->'))}{fixed[0]}()" if draft.chance(0.4) else "0"
    classes = (f"struct {base} {{\n  {base}() {{ start = {start}; }}\n  virtual ~{base}() {{}}\n"
               f"  virtual int {varying}() {draft.pick.choice(('= 0;', draft.body()))}\n{members}  int start;\n}};\n")
    for leaf in leaves:
        classes += f"struct {leaf} : {base} {{\n  int {varying}() override {draft.body()}\n}};\n"
    calls = [f"p->{method}()" for method in (varying, *fixed)] + ["p->start"]
    use(draft, classes, definitions, leaves, calls)


def class_template(draft: Draft) -> None:
    name, method = draft.noun(), draft.verb()
    classes = (f"template <class T> struct {name} {{\n  virtual ~{name}() {{}}\n"
               f"  virtual int {method}() {{ return sizeof(T) + {draft.number()}; }}\n}};\n")
    use(draft, classes, "", [f"{name}<char>", f"{name}<long>"], [f"p->{method}()"])


def use(draft: Draft, classes: str, definitions: str, types: list[str], calls: list[str]) -> None:
    """Puts the classes in a header or a source file, and prints each call on an object of each type."""
    source, header = draft.anywhere(), "common.h"
    if draft.chance(0.6):
        header = draft.header(classes)
    else:
        source.add(classes.strip())
    source.add(definitions.strip(), header)
    formats = " %d" * len(calls)
    body = "".join(f'{{\n    {name} object, *p = &object;\n    printf("{name}{formats}\\n", {", ".join(calls)});\n  }}\n  '
                   for name in types)
    draft.main.show("", draft.function(source, "common.h", body + "return 0;") + "()")
