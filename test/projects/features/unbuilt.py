"""Code in `check`, a program that no compile command mentions."""
from ..draft import Draft


def unbuilt_subclass(draft: Draft) -> None:
    """The only subclass of a class is out of the compiler's sight, and names its base more or less directly."""
    root, base, name, helper = draft.noun(), draft.noun(), draft.noun(), draft.noun()
    inherited, own, make = draft.verb(), draft.verb(), draft.verb()
    text = (f"struct {root} {{\n  virtual ~{root}() {{}}\n  virtual int {inherited}() = 0;\n}};\n"
            f"struct {base} : {root} {{\n  int {inherited}() override {draft.body()}\n"
            f"  virtual int {own}() {draft.body()}\n}};\n")
    members = f"{{\n  {draft.override(draft.pick.choice((own, own, inherited)))}\n}};"
    mixin = f"template <class T> struct {helper} : T {members}"
    # Each is a helper, and a definition of `name` that uses it.
    support, subclass = draft.pick.choice((
        ("", f"struct {name} : public {base} {members}"),
        (f"using {helper} = {base};", f"struct {name} : {helper} {members}"),
        (f"#define {helper} {base}", f"struct {name} : {helper} {members}"),
        (f"#define {helper}(name) struct name : {base}", f"{helper}({name}) {members}"),
        (f"{base} {make}();", f"struct {name} : decltype({make}()) {members}"),
        (f"template <bool> struct {helper} {{}};", f"struct {name} : {helper}<1 < 2>, {base} {members}"),
        (f"template <class T> struct {helper} {{ using type = T; }};", f"struct {name} : {helper}<{base}>::type {members}"),
        (f"struct {helper} {{ typedef {base} type; }};", f"struct {name} : {helper}::type {members}"),
        (mixin, f"using {name} = {helper}<{base}>;"),
        (f"{mixin}\ntemplate <class T> {helper}<T> {make}(const T &);",
         f"extern {base} the{base};\nusing {name} = decltype({make}(the{base}));")))
    check = draft.source("check")
    where = draft.pick.choice(("compiled header", "unbuilt header", "unbuilt source"))
    header = draft.header(text + support * (where == "compiled header"))
    check.add(support * (where == "unbuilt source"), header)
    if where == "unbuilt header":
        check.add("", draft.header(support))
    check.add(subclass)
    check.show(f"{name} object;\n    {base} *p = &object;", f"p->{inherited}()", f"p->{own}()")
    call = draft.function(draft.anywhere(), header, f"return p->{inherited}() * 1000 + p->{own}();", takes=base)
    draft.main.show(f"{base} object;", f"{call}(&object)")


def unbuilt_caller(draft: Draft) -> None:
    """The only other caller of a method, whose definition it cannot see, is out of the compiler's sight."""
    name, method = draft.noun(), draft.verb()
    template = draft.chance(0.6)
    lead, spelling = ("template <class T> ", f"{name}<int>") if template else ("", name)
    header = draft.header(f"{lead}struct {name} {{\n  virtual ~{name}();\n  virtual int {method}();\n}};")
    scope = f"{name}<T>" if template else name
    home, check = draft.source("reused"), draft.source("check")
    home.add(f"{lead}{scope}::~{name}() {{}}\n{lead or 'inline '}int {scope}::{method}() {draft.body()}", header)
    make = draft.function(home, header, f'auto *p = new {spelling};\n  printf("%d\\n", p->{method}());\n  return p;',
                          gives=spelling)
    draft.main.show("", f"{make}() != nullptr")
    check.target.units.append(home.unit)
    check.add(f"{spelling} *{make}();", header)
    check.show("", f"{make}()->{method}()")
