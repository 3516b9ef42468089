"""Chooses the project of a seed."""
import random
from collections.abc import Callable

from .draft import Draft
from .features import (configurations, constructors, copies, dead, hiders, linking, observers, ordinary, overriders,
                       unbuilt, undispatched)
from .model import Description, Kind, Project

# The numbers in these tables are weights.
FEATURES: dict[Callable[[Draft], None], int] = {
    linking.scattered_class: 14,
    linking.member_pulled_on_demand: 3,
    linking.key_function_and_no_rtti: 2,
    linking.inline_definition_in_source: 1,
    linking.template_defined_in_source: 2,
    linking.type_test_across_binaries: 4,
    configurations.chosen_base: 4,
    configurations.conditional_override: 4,
    configurations.conditional_subclass: 2,
    configurations.last_virtual_method: 1,
    configurations.called_only_in_checks: 1,
    unbuilt.unbuilt_subclass: 5,
    unbuilt.unbuilt_caller: 1,
    copies.copied_header: 3,
    constructors.hidden_method_in_constructor: 1,
    constructors.inherited_method_in_constructor: 2,
    observers.discarded_result: 2,
    observers.asks_if_final: 1,
    observers.reads_the_vtable: 1,
}
# A project for the refactorings has each of the first, and one of the second.
WORK = (overriders.mixed_overriders, hiders.hidden_method, dead.dead_method, undispatched.needs_no_dispatch)
MORE_WORK: dict[Callable[[Draft], None], int] = {
    overriders.overrides_in_one_instance: 3,
    overriders.overrides_in_one_configuration: 1,
    hiders.hidden_method: 1,
    dead.dead_method: 4,
    dead.dead_but_telling: 2,
    undispatched.needs_no_dispatch: 3,
}
DESCRIPTIONS = {Description.NINJA: 62, Description.FOLDERS: 18, Description.NOTHING: 14,
                Description.CMAKE_NINJA: 3, Description.CMAKE_MAKE: 3}
FIX_OPTIONS = ((), ("--closed-world",),
               ("--closed-world", "--config={CheckOptions: {vtidy-could-be-final.EveryLeaf: true}}"))


def generate(seed: int, refactor: bool = False) -> Project:
    pick = random.Random(seed)
    description, = pick.choices(list(DESCRIPTIONS), list(DESCRIPTIONS.values()))
    draft = Draft(pick, Project(description, ("-std=c++17", pick.choice(("-O0", "-O2"))), pick.choice(FIX_OPTIONS)))
    features = list(dict.fromkeys(pick.choices(list(FEATURES), list(FEATURES.values()), k=pick.randint(2, 3))))
    if refactor:
        features += [*WORK, *pick.choices(list(MORE_WORK), list(MORE_WORK.values()))]
    draft.project.features = [feature.__name__ for feature in features]
    features += [ordinary.hierarchy, pick.choice((ordinary.hierarchy, ordinary.class_template))]
    for feature in pick.sample(features, len(features)):
        feature(draft)
    project = draft.finish()
    if description is Description.NOTHING and hides_its_archives(project):
        project.description = Description.FOLDERS
    return project


def hides_its_archives(project: Project) -> bool:
    """Whether bare compile commands would pass for one binary's, though some units are linked only on demand."""
    kinds = [target.kind for target in project.configured_targets]
    flags = {unit.flags for target in project.configured_targets for unit in target.units}
    return Kind.STATIC in kinds and kinds.count(Kind.EXECUTABLE) == 1 and len(flags) == 1
