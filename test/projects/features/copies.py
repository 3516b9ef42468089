"""One header under two paths."""
from ..draft import Draft


def copied_header(draft: Draft) -> None:
    """One unit calls through the original, and another derives from the copy."""
    base, name, overridden, kept = draft.noun(), draft.noun(), draft.verb(), draft.verb()
    methods = "".join(f"  virtual int {method}() {draft.body()}\n" for method in draft.pick.sample((overridden, kept), 2))
    header = draft.header(f"struct {base} {{\n  virtual ~{base}() {{}}\n{methods}}};")
    project, copy = draft.project, f"mirror/{header}"
    form = draft.pick.choice(("built", "built", "tracked", "link"))
    if form == "built":
        project.copies[copy] = f"src/{header}"
    elif form == "tracked":
        project.files[f"src/{copy}"] = project.files[f"src/{header}"]
    else:
        project.symlinks[f"src/{copy}"] = f"../{header}"
    draft.main.add(f"struct {name} : {base} {{\n  {draft.override(overridden)}\n}};", copy)
    user = draft.elsewhere()
    user.add("", header)
    call = draft.function(user, "common.h", f"return p->{overridden}() * 1000 + p->{kept}();", takes=base)
    draft.main.show(f"{name} object;", f"{call}(&object)")
