"""Work and traps for `make-virtual`."""
from ..draft import Draft
from .layout import place, record, say

# With one of these, the method has to stay as it is.
MISFITS = ("result", "noexcept", "default", "static", "constructor")
TWISTS = (*MISFITS, "deleted", "measured", "overloaded", "overloaded", "delegates", "grandchild", "unbuilt", *[""] * 5)


def hidden_method(draft: Draft) -> None:
    """A subclass hides a method. Once that is virtual, the calls through the base give the subclass's number."""
    base, name, method, caller, other = draft.noun(), draft.noun(), draft.verb(), draft.verb(), draft.verb()
    twist, old, new = draft.pick.choice(TWISTS), draft.number(), draft.number()
    vtable = draft.pick.choice(("", "", "destructor", "destructor", "method"))
    const = " const" * (twist != "static" and draft.chance(0.5))
    definitions = []

    def member(owner: str, result: str, declarator: str, value: str, lead: str = "") -> str:
        if twist == "unbuilt" or draft.chance(0.6):
            return f"  {lead}{result} {declarator} {{ return {value}; }}"
        definitions.append(f"{result} {owner}::{declarator} {{ return {value}; }}")
        return f"  {lead}{result} {declarator};"

    original = member(base, "int", f"{method}(){const}" + " noexcept" * (twist == "noexcept"), str(old))
    hider = member(name, "long" if twist == "result" else "int", f"{method}(){const}",
                   f"{base}::{method}() + {new - old}" if twist == "delegates" else str(new),
                   "static " * (twist == "static"))
    if twist == "default":
        definitions.clear()
        original, hider = (f"  int {method}(int n = {value}){const} {{ return n; }}" for value in (old, new))
    classes = [
        record(draft, f"struct {base}", f"  {base}() {{ start = {caller}(); }}" * (twist == "constructor"),
               f"  virtual ~{base}() {{}}" * bool(vtable), original,
               f"  int {method}(char) {draft.body()}" * (twist == "overloaded"),
               f"  int {caller}() {{ return {method}(); }}",
               f"  virtual int {other}() {draft.body()}" * (vtable == "method"), "  int start = 0;"),
        record(draft, f"struct {name} : {base}", f"  using {base}::{method};" * (twist == "overloaded"), hider,
               f"  {draft.override(other)}" * (vtable == "method"))]
    through_base = {f"{method}.pointer": f"p->{method}()", f"{method}.inside": f"object.{caller}()"}
    steps = [f"{name} object;", f"{base} *p = &object;", say(f"{method}.direct", f"object.{method}()"),
             say(f"{method}.qualified", f"p->{base}::{method}()"), say(f"{method}.start", "p->start")]
    if vtable == "method":
        steps.append(say(other, f"p->{other}()"))
    if twist == "":
        through_base[f"{method}.member"] = f"(p->*&{base}::{method})()"
    elif twist == "deleted":
        steps.append(f"delete new {base};")
    elif twist == "measured":
        classes.append(f'static_assert(sizeof({base}) == {"2 * sizeof(void *)" if vtable else "sizeof(int)"}, "");')
    elif twist == "grandchild":
        middle, leaf = draft.noun(), draft.noun()
        classes += [f"struct {middle} : {base} {{}};",
                    record(draft, f"struct {leaf} : {middle}", member(leaf, "int", f"{method}(){const}", str(new)))]
        steps.append(f"{leaf} leaf;")
        through_base[f"{method}.leaf"] = f"static_cast<{middle} &>(leaf).{method}()"
    steps += [say(label, call) for label, call in through_base.items()]
    header = place(draft, classes, definitions, steps, shared=twist == "unbuilt")
    if twist == "unbuilt":
        unseen, check = draft.noun(), draft.source("check")
        check.add(record(draft, f"struct {unseen} : {base}", f"  long {method}(){const} {draft.body()}"), header)
        check.show(f"{unseen} object;", f"object.{method}()")
    operand = f"{base}::{method}" + f"(){const}" * (twist == "overloaded")
    draft.project.hidden_methods[operand] = {
        f"{label} {old}": f"{label} {new}" for label in through_base if twist not in MISFITS}
