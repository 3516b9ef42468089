"""Work and traps for `remove-dead`."""
from ..draft import Draft
from .layout import place, record, say

TWISTS = ("field", "shared field", "using", "using overload", "uncalled", "unevaluated", "switched", "unbuilt",
          "shared helper", "delegates", *[""] * 4)


def comment(draft: Draft, subject: str, indent: str = "") -> str:
    """A doc comment or none. It names its subject, so that the oracle can tell when it is left behind."""
    form = draft.pick.choice(("", "/// About {}.\n", "// About {}.\n", "/** About {}. */\n", "/**\n * About {}.\n */\n"))
    return "".join(indent + line for line in form.format(subject).splitlines(keepends=True))


def local_support(draft: Draft) -> tuple[list[str], str]:
    """File-local definitions, and an expression that needs them all."""
    constant, helper = f"limit{draft.number()}", draft.verb()
    lead = draft.pick.choice(("static const", "const", "constexpr"))
    parts = [f"{comment(draft, constant)}{lead} int {constant} = {draft.number()};"]
    if draft.chance(0.3):
        return parts, constant
    local = draft.chance(0.4)
    parts.append(f"{comment(draft, helper)}{'static ' * (not local)}int {helper}(int n) {{\n  return n + {constant};\n}}")
    return ["namespace {", *parts, "} // namespace"] if local else parts, f"{helper}(1)"


def dead_method(draft: Draft) -> None:
    """A method that nothing calls, with its overrides and what only they use."""
    base, name, live, dead = draft.noun(), draft.noun(), draft.verb(), draft.verb()
    twist, field = draft.pick.choice(TWISTS), f"count{draft.number()}"
    definitions: list[str] = []
    steps = [f"{name} object;", f"{base} *p = &object;", say(live, f"p->{live}()")]

    def member(owner: str, lead: str, trailer: str, extra: str = "") -> str:
        start = f"{comment(draft, dead, '  ')}  {lead}int {dead}(){trailer}"
        if twist == "unbuilt" or (twist != "shared helper" and draft.chance(0.4)):
            return f"{start} {{ return {draft.number()}{extra}; }}"
        support, value = local_support(draft)
        definitions.extend([*support, f"{comment(draft, dead)}int {owner}::{dead}() {{\n  return {value}{extra};\n}}"])
        if twist == "shared helper" and owner == base:
            steps.append(say(dead, value))
        return start + draft.pick.choice((";", ";", f"; // About {dead}."))

    members = [f"  virtual int {live}() {draft.body()}", member(base, "virtual ", "", f" + {field}" * ("field" in twist)),
               f"  int {dead}(int n) {{ return n; }}" * (twist == "using overload"),
               f"  int {draft.verb()}() {{ return {field}; }}" * (twist == "shared field")]
    draft.pick.shuffle(members)
    classes = [record(draft, f"class {base}", f"public:\n  virtual ~{base}() {{}}", *members,
                      f"private:\n  int {field} = 0;" * ("field" in twist))]
    own = f"  using {base}::{dead};" if "using" in twist else member(
        name, "", " override", f" + {base}::{dead}()" * (twist == "delegates"))
    access = "" if twist == "using overload" else draft.pick.choice(("", "private:\n", "protected:\n"))
    classes.append(record(draft, f"class {name} : public {base}", f"public:\n  int {live}() override {draft.body()}",
                          access + own))
    if twist == "using overload":
        steps.append(say(dead, f"object.{dead}(1)"))
    elif twist == "uncalled":
        definitions.append(f"{draft.pick.choice(('', 'inline '))}int {draft.verb()}({base} *p) {{ return p->{dead}(); }}")
    elif twist == "unevaluated":
        steps.append(say(dead, f"sizeof(p->{dead}())"))
    elif twist == "switched":
        steps.append(f"// In one configuration.\n{draft.either('  ' + say(dead, f'p->{dead}()'))}")
    header = place(draft, classes, definitions, steps, shared=twist == "unbuilt")
    if twist == "unbuilt":
        draft.source("check").add("", header)
        draft.source("check").show(f"{name} object;\n    {base} *p = &object;", f"p->{dead}()")


def dead_but_telling(draft: Draft) -> None:
    """A method that nothing calls is all that makes its class abstract, or polymorphic."""
    base, name, dead, pure = draft.noun(), draft.noun(), draft.verb(), draft.chance(0.5)
    classes = [record(draft, f"struct {base}", f"  virtual ~{base}() {{}}" * pure,
                      f"  virtual int {dead}() {'= 0;' if pure else draft.body()}", "  int start = 0;"),
               record(draft, f"struct {name} : {base}", f"  {draft.override(dead)}")]
    question = f"__is_abstract({base})" if pure else f"dynamic_cast<{name} *>(p) == &object"
    place(draft, classes, [], [f"{name} object;", f"{base} *p = &object;", say(dead, f"p->start + ({question})")])
