"""Code that means something else in the second configuration."""
from ..draft import Draft


def chosen_base(draft: Draft) -> None:
    """A class overrides a method of one base or of another."""
    first, second, alias, name, method = draft.noun(), draft.noun(), draft.noun(), draft.noun(), draft.verb()
    root = draft.noun()
    text = f"struct {root} {{\n  virtual ~{root}() {{}}\n}};\n" + "".join(
        f"struct {base} : {root} {{\n  virtual int {method}() {draft.body()}\n}};\n" for base in (first, second))
    form = draft.pick.choice(("using {0} = {1};", "typedef {1} {0};", "#define {0} {1}", "template", "clause"))
    clause = alias
    if form == "template":
        text += (draft.either(f"#define USE_{alias} true", f"#define USE_{alias} false")
                 + f"\ntemplate <bool, class A, class> struct {alias} {{ using type = A; }};\n"
                 f"template <class A, class B> struct {alias}<false, A, B> {{ using type = B; }};\n")
        clause = f"{alias}<USE_{alias}, {first}, {second}>::type"
    elif form == "clause":
        clause = f"\n{draft.either(first, second)}\n"
    else:
        text += draft.either(form.format(alias, first), form.format(alias, second)) + "\n"
    subclass = f"struct {name} : {clause} {{\n  {draft.override(method)}\n}};"
    if draft.chance(0.5):
        text, subclass = text + subclass, ""
    draft.main.add(subclass, draft.header(text))
    call = draft.verb()
    draft.main.add("\n".join(f"int {call}({base} &base) {{ return base.{method}(); }}" for base in (first, second)))
    draft.main.show(f"{name} object;", f"{call}(object)")


def conditional_override(draft: Draft) -> None:
    """A subclass overrides a method in only one configuration."""
    base, name, method, other = draft.noun(), draft.noun(), draft.verb(), draft.verb()
    macro, override = f"MEMBERS_{draft.number()}", draft.override(method)
    start = f"{method}()" if draft.chance(0.3) else "0"
    text = (f"struct {base} {{\n  {base}() {{ start = {start}; }}\n  virtual ~{base}() {{}}\n"
            f"  virtual int {method}() {draft.body()}\n  virtual int {other}() {draft.body()}\n  int start;\n}};\n")
    form = draft.pick.choice(("macro", "nested macro", "argument", "name", "branch", "include"))
    if form == "macro":
        macros, members = draft.either(f"#define {macro} {override}", f"#define {macro}"), macro
    elif form == "nested macro":
        macros = f"#define ALL_{macro} {override}\n" + draft.either(f"#define {macro} ALL_{macro}", f"#define {macro}")
        members = macro
    elif form == "argument":
        macros, members = draft.either(f"#define {macro}(x) x", f"#define {macro}(x)"), f"{macro}({override})"
    elif form == "name":
        macros, members = draft.either(f"#define {macro} {method}", f"#define {macro} {other}"), draft.override(macro)
    elif form == "branch":
        macros, members = "", draft.either(override)
    else:
        fragment = draft.header(override, f"members{draft.number()}.inc")
        macros, members = "", draft.either(f'#include "{fragment}"')
    if macros:
        text += f'#include "{draft.header(macros)}"\n' if draft.chance(0.5) else macros + "\n"
    draft.main.add("", draft.header(f"{text}struct {name} : {base} {{\n{members}\n}};"))
    draft.main.show(f"{name} object;\n    {base} *p = &object;", f"p->{method}()", f"p->{other}()", "p->start")


def conditional_subclass(draft: Draft) -> None:
    """A class of a source file has a subclass in only one configuration."""
    base, name, method, make = draft.noun(), draft.noun(), draft.verb(), draft.verb()
    subclass = f"struct {name} : {base} {{\n  {draft.override(method)}\n}};\n{base} *{make}() {{ return new {name}; }}"
    if draft.chance(0.6):
        extension = draft.pick.choice((".h", ".inc", ".cpp", ".def"))
        subclass = f'#include "{draft.header(subclass, f"port{draft.number()}{extension}")}"'
    draft.main.add(f"struct {base} {{\n  virtual ~{base}() {{}}\n  virtual int {method}() {draft.body()}\n}};\n"
                   + draft.either(subclass, f"{base} *{make}() {{ return new {base}; }}"))
    draft.main.show("", f"{make}()->{method}()")


def last_virtual_method(draft: Draft) -> None:
    """In one configuration, a single method keeps the class polymorphic."""
    base, name, method = draft.noun(), draft.noun(), draft.verb()
    destructor = draft.either(f"  virtual ~{base}() {{}}")
    draft.main.add("", draft.header(f"struct {base} {{\n{destructor}\n  virtual int {method}() {draft.body()}\n}};\n"
                                    f"struct {name} : {base} {{}};"))
    test = draft.pick.choice((f"dynamic_cast<{name} *>(p) == &object", "dynamic_cast<void *>(p) == &object"))
    draft.main.show(f"{name} object;\n    {base} *p = &object;", f"p->{method}()", test)


def called_only_in_checks(draft: Draft) -> None:
    """Once it is not virtual, the method is an unused function wherever the checks are off."""
    name, method, macro = draft.noun(), draft.verb(), f"CHECK_{draft.number()}"
    draft.main.add(draft.either(f'#define {macro}(x) printf("checked %d\\n", x)', f"#define {macro}(x)"))
    draft.main.add(f"namespace {{\nstruct {name} {{\n  virtual ~{name}() {{}}\n  virtual int {method}();\n}};\n"
                   f"int {name}::{method}() {draft.body()}\n}}")
    draft.main.show(f"{name} object, *p = &object;\n    {macro}(p->{method}());", "p == &object")
