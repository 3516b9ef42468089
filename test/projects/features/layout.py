"""How the features for `vtidy refactor` spell their classes, and where they put them."""
from ..draft import Draft


def record(draft: Draft, head: str, *members: str) -> str:
    """A class, with or without blank lines between its members. Empty members are left out."""
    gap = draft.pick.choice(("\n", "\n\n"))
    return f"{head} {{\n{gap.join(filter(None, members))}\n}};"


def say(label: str, value: str) -> str:
    return f'printf("{label} %d\\n", int({value}));'


def place(draft: Draft, classes: list[str], definitions: list[str], steps: list[str], shared: bool = False) -> str:
    """Puts the classes in a header or a source file, and has the steps run beside the definitions.

    Returns the header. With `shared`, it is sure to hold the classes.
    """
    source, header, text = draft.anywhere(), "common.h", "\n\n".join(filter(None, classes))
    if shared or draft.chance(0.6):
        header = draft.header(text)
    else:
        source.add(text)
    source.add("\n\n".join(filter(None, definitions)), header)
    draft.main.show("", draft.function(source, header, "\n  ".join([*steps, "return 0;"])) + "()")
    return header
