"""Virtual calls in constructors, where qualifying the call can go wrong."""
from ..draft import Draft


def hidden_method_in_constructor(draft: Draft) -> None:
    """An inline constructor calls a method that its shared library does not export.

    GCC makes such a call direct by itself, so the method is hidden only with Clang. Its optimizer would do the
    same, had the object not escaped first.
    """
    name, method, announce = draft.noun(), draft.verb(), draft.verb()
    header = draft.header(
        f'#include "common.h"\nstruct EXPORT {name} {{\n  {name}() {{\n    {announce}();\n    start = {method}();\n  }}\n'
        f"  virtual ~{name}();\n  void {announce}();\n"
        f'#ifdef __clang__\n  __attribute__((visibility("hidden")))\n#endif\n'
        f"  virtual int {method}();\n  int start = 0;\n}};")
    draft.source("shared").add(
        f"{name}::~{name}() {{}}\nvoid {name}::{announce}() {{}}\nint {name}::{method}() {draft.body()}", header)
    draft.main.add("", header)
    draft.main.show("", f"(new {name})->start")


def inherited_method_in_constructor(draft: Draft) -> None:
    """Only a sibling overrides the method, so the fix is to qualify the call. The class's name may be shadowed there."""
    base, name, other, method = draft.noun(), draft.noun(), draft.noun(), draft.verb()
    shadow = draft.pick.choice(("", f"using {name} = {other};", f"typedef {other} {name};"))
    draft.main.add(
        f"struct {other} {{\n  static int {method}() {draft.body()}\n}};\n"
        f"struct {base} {{\n  virtual ~{base}() {{}}\n  virtual int {method}() {draft.body()}\n}};\n"
        f"struct {draft.noun()} : {base} {{\n  {draft.override(method)}\n}};\n"
        f"struct {name} : {base} {{\n  {name}() {{\n    {shadow}\n    start = sizeof({name}) + {method}();\n  }}\n"
        f"  int start;\n}};\nstruct {draft.noun()} : {name} {{}};")
    draft.main.show(f"{name} object;", "object.start")
