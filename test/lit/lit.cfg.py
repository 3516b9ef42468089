# flake8: noqa: F821
import os

import lit.formats

build, llvm = os.environ["VTIDY_BUILD"], os.environ["VTIDY_LLVM_BIN"]
config.name = "vtidy"
config.test_format = lit.formats.ShTest()
config.suffixes = [".test"]
config.test_exec_root = os.path.join(build, "test", "lit")
config.environment["PATH"] = os.pathsep.join([os.path.join(build, "bin"), llvm, os.environ["PATH"]])
config.substitutions += [
    ("%tidy", f"clang-tidy --load={build}/lib/vtidy.so --config-file=%t/config --header-filter=.*"),
    ("%module", f"{build}/lib/vtidy.so"),
    # A project of its own, though it lies in this one's build folder.
    ("%project", "rm -rf %t && split-file %s %t && cd %t && git init -q"),
]
others = [f"/usr/bin/clang-tidy-{n}" for n in (22, 19, 14) if f"llvm-{n}" not in llvm]
for other in filter(os.path.exists, others):
    config.available_features.add("other-llvm")
    config.substitutions.append(("%other_tidy", other))
