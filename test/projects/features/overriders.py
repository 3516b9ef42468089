"""Work and traps for `add-override`."""
from ..draft import Draft
from .layout import place, record, say

SIGNATURES = ("int {}()", "int {}() const", "int {}() const noexcept", "int {}() &", "auto {}() const -> int")


def mixed_overriders(draft: Draft) -> None:
    """A chain of classes, whose overriders have any of the keywords or none."""
    names = [draft.noun() for _ in range(draft.pick.randint(2, 3))]
    methods = {draft.verb(): draft.pick.choice(SIGNATURES) for _ in range(draft.pick.randint(2, 3))}
    keyword = f"OVERRIDE_{draft.number()}" if draft.chance(0.2) else "override"
    classes = [f"#define {keyword} override" * (keyword != "override"),
               record(draft, f"struct {names[0]}", f"  virtual ~{names[0]}() {{}}", *(
                   f"  virtual {form.format(method)} {draft.pick.choice(('= 0;', draft.body()))}"
                   for method, form in methods.items()))]
    definitions = []
    for base, name in zip(names, names[1:]):
        last = name == names[-1]
        members = [draft.pick.choice(("", f"  ~{name}() {{}}", f"  virtual ~{name}() {{}}"))]
        for method, form in methods.items():
            trailer = draft.pick.choice(("", "", "", f" {keyword}", " final" * last))
            ending = draft.pick.choice((";", "; // Cheap.", f" {draft.body()}", f"\n  {draft.body()}",
                                        f" {draft.body()}" if last else " = 0;"))
            members.append(f"  {draft.pick.choice(('', 'virtual '))}{form.format(method)}{trailer}{ending}")
            if ending.startswith(";"):
                definitions.append(f"{form.format(f'{name}::{method}')} {draft.body()}")
        classes.append(record(draft, f"struct {name} : {base}", *members))
    place(draft, classes, definitions, [f"{names[-1]} object;", f"{names[0]} *p = &object;",
                                        *(say(method, f"p->{method}()") for method in methods)])


def overrides_in_one_instance(draft: Draft) -> None:
    """A mixin has one method that always overrides, and one that does so for only one of its bases."""
    first, second, name, always, sometimes = draft.noun(), draft.noun(), draft.noun(), draft.verb(), draft.verb()
    classes = [record(draft, f"struct {base}", f"  virtual ~{base}() {{}}", f"  virtual int {always}() {draft.body()}",
                      f"  virtual int {sometimes}() {draft.body()}" * (base == first)) for base in (first, second)]
    classes.append(record(draft, f"template <class T> struct {name} : T", f"  int {always}() {draft.body()}",
                          f"  {draft.pick.choice(('', 'virtual '))}int {sometimes}() {draft.body()}"))
    place(draft, classes, [], [f"{name}<{first}> one;", f"{name}<{second}> two;", f"{first} *p = &one;",
                               f"{second} *q = &two;", say(always, f"p->{always}() + q->{always}()"),
                               say(sometimes, f"p->{sometimes}() + two.{sometimes}()")])


def overrides_in_one_configuration(draft: Draft) -> None:
    base, name, always, sometimes = draft.noun(), draft.noun(), draft.verb(), draft.verb()
    other = draft.pick.choice(("", f"  int {sometimes}() {draft.body()}"))
    classes = [record(draft, f"struct {base}", f"  virtual ~{base}() {{}}", f"  virtual int {always}() {draft.body()}",
                      draft.either(f"  virtual int {sometimes}() {draft.body()}", other)),
               record(draft, f"struct {name} : {base}", *(f"  int {each}() {draft.body()}" for each in (always, sometimes)))]
    place(draft, classes, [], [f"{name} object;", f"{base} *p = &object;", say(always, f"p->{always}()"),
                               say(sometimes, f"{'p->' if other else 'object.'}{sometimes}()")])
