"""Work and traps for `drop-vtable`."""
from ..draft import Draft
from .layout import place, record, say

TWISTS = ("deleted as base", "deleted as itself", "cast", "asserted", "measured", "unused", "unused", "switched", *[""] * 7)


def needs_no_dispatch(draft: Draft) -> None:
    """A hierarchy that overrides only destructors. Something else may still need its vtable."""
    base, name, inherited, own = draft.noun(), draft.noun(), draft.verb(), draft.verb()
    twist, definitions = draft.pick.choice(TWISTS), []

    def destructor(owner: str, lead: str, trailer: str) -> str:
        loud = f'{{ printf("~{owner}\\n"); }}'
        ending = "= default;" if twist == "unused" else draft.pick.choice((loud, loud, "= default;", ";"))
        if ending == ";":
            definitions.append(f"{owner}::~{owner}() {loud}")
        return f"  {lead}~{owner}(){trailer}{' ' * (ending != ';')}{ending}"

    classes = ['#include "common.h"',
               record(draft, f"struct {base}", destructor(base, "virtual ", ""),
                      f"  virtual int {inherited}() const {draft.body()}", "  int start = 0;" * (twist != "unused")),
               record(draft, f"struct {name}{draft.pick.choice(('', ' final'))} : {base}",
                      destructor(name, draft.pick.choice(("", "virtual ")), draft.pick.choice(("", " override"))),
                      f"  virtual int {own}(){draft.pick.choice(('', '', ' final'))} {draft.body()}")]
    deletion = f"{base} *owned = new {name};\n  delete owned;"
    steps = [f"{name} object;", f"{base} *p = &object;", say(inherited, f"p->{inherited}()"), say(own, f"object.{own}()")]
    extras = {"deleted as base": deletion,
              "deleted as itself": f"delete new {name};",
              "cast": say(name, f"dynamic_cast<{name} *>(p) == &object"),
              "asserted": f'static_assert(sizeof({base}) == 2 * sizeof(void *), "");',
              "measured": say(name, "reinterpret_cast<char *>(&p->start) - reinterpret_cast<char *>(p)"),
              "unused": f"{draft.pick.choice((base, name))} spare;"}
    if twist == "switched":
        steps.append(f"// In one configuration.\n{draft.either('  ' + deletion)}")
    elif twist:
        steps.append(extras[twist])
    place(draft, classes, definitions, steps)
    draft.project.undispatched.append(draft.pick.choice((base, name)))
