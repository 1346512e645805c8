"""Compiling the steps of kernels only as far as their callers need.

Numba would optimise each step and make machine code of it, and then do both again in every step
that it is inlined in. Only the kernel's own code ever runs. The two methods that are replaced here
are private to Numba: if they are renamed, compiling takes longer again.
"""

from typing import Any

from numba.core import codegen, compiler


class _StepLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        """Numba needs the module's variables in memory, but none of its code."""
        whole: Any = self._final_module  # type: ignore[has-type]
        self._final_module = whole.clone()
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"
        super()._finalize_final_module()
        self._final_module = whole


class StepCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        super().__init__(typing, target, _StepLibrary(target.codegen(), "step"), *others)
