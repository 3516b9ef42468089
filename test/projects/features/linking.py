"""Code where a fix changes which symbols a unit needs, or where a vtable is emitted."""
from ..draft import Draft, Source
from ..model import Kind


def scattered_class(draft: Draft) -> None:
    """A class that is defined in one target and called from any. Whether a fix is safe depends on the layout."""
    base, name, inherited = draft.noun(), draft.noun(), draft.verb()
    own = [draft.verb() for _ in range(draft.pick.randint(1, 3))]
    home = draft.anywhere()
    neighbours = [source for source in map(draft.source, draft.places) if source.target is home.target]
    exported = home.target.kind is Kind.SHARED and draft.chance(0.4)
    # Each is a lead, a result, a declarator, a trailer and a body.
    methods = [("", "", f"~{name}()", " override", "{}"), ("", "int ", f"{inherited}()", " override", draft.body()),
               *(("virtual ", "int ", f"{method}()", "", draft.body()) for method in own)]
    draft.pick.shuffle(methods)
    members, definitions = "", []
    for lead, result, declarator, trailer, body in methods:
        if draft.chance(0.3):
            members += f"  {lead}{result}{declarator}{trailer} {body}\n"
        else:
            members += f"  {lead}{result}{declarator}{trailer};\n"
            definitions.append(f"{result}{name}::{declarator} {body}")
    head = "struct " + "EXPORT " * exported
    header = draft.header(f'#include "common.h"\n{head}{base} {{\n  virtual ~{base}() {{}}\n'
                          f"  virtual int {inherited}() = 0;\n}};\n{head}{name} : {base} {{\n{members}}};")
    for definition in definitions:
        draft.pick.choice(neighbours).add(definition, header)
    if home.target.kind is Kind.STATIC:
        add_initializer(draft, home)

    make = draft.function(home, header, f"return new {name};", gives=name)
    calls = [call_from(draft, draft.anywhere(), header, name, f"return p->{method}();")
             for method in (inherited, *own) if draft.chance(0.85)]
    calls.append(call_from(draft, draft.anywhere(), header, name, "delete p;\n  return 0;"))
    draft.main.show(f"{name} *p = {make}();", *(f"{call}(p)" for call in calls))

    in_reach = home.target.kind is not Kind.PLUGIN and (
        home.target.kind is not Kind.SHARED or exported or not draft.hidden["shared"])
    if in_reach and draft.chance(0.25):
        subclass = draft.noun()
        draft.main.add(f"struct {subclass} : {name} {{\n  {draft.override(draft.pick.choice(own))}\n}};")
        draft.main.show(f"{name} *p = new {subclass};", *(f"{call}(p)" for call in calls))


def call_from(draft: Draft, source: Source, header: str, name: str, body: str) -> str:
    """Defines a function that uses an object. A second program may link it too, and never make such an object."""
    function = draft.function(source, header, f"if (!p)\n    return -1;\n  {body}", takes=name)
    if draft.has_tool and source.target.kind in (Kind.STATIC, Kind.SHARED):
        tool = draft.source("tool")
        tool.add(f"int {function}({name} *);", header)
        tool.show("", f"{function}(nullptr)")
    return function


def member_pulled_on_demand(draft: Draft) -> None:
    """A direct call would pull another archive member into the second program, or come too late to do so."""
    name, method = draft.noun(), draft.verb()
    home, caller = map(draft.source, draft.pick.sample(("core", draft.pick.choice(("extras", "util"))), 2))
    header = draft.header(f"struct {name} {{\n  virtual ~{name}();\n  virtual int {method}();\n}};")
    home.add(f"{name}::~{name}() {{}}\nint {name}::{method}() {draft.body()}", header)
    add_initializer(draft, home)
    draft.has_tool = True
    make = draft.function(home, header, f"return new {name};", gives=name)
    draft.main.show("", f"{call_from(draft, caller, header, name, f'return p->{method}();')}({make}())")


def add_initializer(draft: Draft, source: Source) -> None:
    """Shows which programs link this archive member. A project has only one, since their order is unspecified."""
    if draft.has_initializer:
        return
    draft.has_initializer = True
    name = draft.noun()
    source.add(f'static struct {name} {{\n  {name}() {{ printf("{name} registered\\n"); }}\n}} the{name};')


def key_function_and_no_rtti(draft: Draft) -> None:
    """Without its key function, a class gets a vtable from a unit that leaves the type information out."""
    base, name, key = draft.noun(), draft.noun(), draft.verb()
    spare = [draft.verb() for _ in range(draft.pick.randint(0, 1))]
    members = "".join(f"  virtual int {method}();\n" for method in (key, *spare))
    header = draft.header(f"struct {base} {{\n  virtual ~{base}();\n}};\nstruct {name} : {base} {{\n{members}}};")
    draft.main.add(f"{base}::~{base}() {{}}\n" + "\n".join(
        f"int {name}::{method}() {draft.body()}" for method in (key, *spare)), header)
    make = draft.function(draft.source("no_rtti"), header, f"return new {name};", gives=base)
    draft.main.show(f"{name} *p = dynamic_cast<{name} *>({make}());",
                    *(f"p ? p->{method}() : -1" for method in (key, *spare)))


def inline_definition_in_source(draft: Draft) -> None:
    """Other units can reach the method only through the vtable."""
    name, method, home = draft.noun(), draft.verb(), draft.elsewhere()
    header = draft.header(f"struct {name} {{\n  virtual ~{name}();\n  virtual int {method}();\n}};")
    home.add(f"{name}::~{name}() {{}}\ninline int {name}::{method}() {draft.body()}", header)
    make = draft.function(home, header, f"return new {name};", gives=name)
    draft.main.show("", f"{make}()->{method}()")


def template_defined_in_source(draft: Draft) -> None:
    """The method is instantiated only for the vtable's sake, unless the instantiation is explicit."""
    name, method, home = draft.noun(), draft.verb(), draft.elsewhere()
    header = draft.header(f"template <class T> struct {name} {{\n  virtual ~{name}() {{}}\n  virtual int {method}();\n}};")
    home.add(f"template <class T> int {name}<T>::{method}() {draft.body()}"
             + f"\ntemplate struct {name}<int>;" * draft.chance(0.3), header)
    make = draft.function(home, header, f"return new {name}<int>;", gives=f"{name}<int>")
    draft.main.show("", f"{make}()->{method}()")


def type_test_across_binaries(draft: Draft) -> None:
    """Clang turns a dynamic_cast to a final class into a comparison of vtables, and each binary may have its own."""
    base, name, method = draft.noun(), draft.noun(), draft.verb()
    head = "struct " + "EXPORT " * draft.chance(0.2)
    header = draft.header(f'#include "common.h"\n{head}{base} {{\n  virtual ~{base}() {{}}\n'
                          f"  virtual int {method}() {draft.body()}\n}};\n"
                          f"{head}{name} : {base} {{\n  int {method}() override {draft.body()}\n}};")
    maker, tester = draft.pick.sample((draft.main, draft.source("plugin") if draft.chance(0.5) else draft.elsewhere()), 2)
    make = draft.function(maker, header, f"return new {name};", gives=base)
    body = f"{name} *exact = dynamic_cast<{name} *>(p);\n  return exact ? exact->{method}() : -1;"
    if draft.chance(0.2):
        tester.add("#include <typeinfo>")
        body = f"return typeid(*p) == typeid({name}) ? static_cast<{name} *>(p)->{method}() : -1;"
    draft.main.show("", f"{draft.function(tester, header, body, takes=base)}({make}())")
