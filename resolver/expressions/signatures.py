"""What a function of the rule language takes and returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from resolver.expressions.types import NUMBER, Type, common_unit, fits
from resolver.values import Value


@dataclass(frozen=True)
class Signature:
    """One way to call a function. `call` takes the context, and then the arguments.

    `result` is a type, or a function of the arguments' types. Without one, the result is a number
    in the arguments' unit. If `repeats` is set, the last parameter may be given many times.
    """

    parameters: tuple[Type, ...]
    call: Callable[..., Value]
    result: Type | Callable[[Sequence[Type]], Type] | None = None
    repeats: bool = False

    def accepts(self, arguments: Sequence[Type]) -> bool:
        parameters = list(self.parameters)
        while self.repeats and len(parameters) < len(arguments):
            parameters.append(parameters[-1])
        if len(arguments) != len(parameters):
            return False
        return all(map(fits, arguments, parameters))

    def result_type(self, arguments: Sequence[Type]) -> Type:
        if callable(self.result):
            return self.result(arguments)
        if self.result:
            return self.result
        # A list of numbers has the unit of its items.
        numbers = [argument.item or argument for argument in arguments]
        return replace(NUMBER, unit=common_unit(numbers))
