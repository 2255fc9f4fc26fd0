"""${name} and ${env:NAME} in a jobs file. In SQL, a value is only a literal or a quoted name."""

import os
import re
import uuid
from collections.abc import Mapping
from typing import Any

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from sqlmine.engine.parsing import tokens_of
from sqlmine.errors import InputError, did_you_mean

_REFERENCE = re.compile(r"\$\$\{|\$\{([^}]*)(\}?)")  # $${ stands for ${ itself.


class Variables:
    def __init__(self, defaults: object, given: Mapping[str, object]) -> None:
        if not isinstance(defaults, dict):
            raise InputError('`vars` must be a table: [vars], then lines such as store = "Hill".')
        values = defaults | dict(given)
        for key, value in values.items():
            if value is None or isinstance(value, list | tuple | dict):
                raise InputError(f'The variable "{key}" must be one text, number or date.')
        self._values = {key: str(value) for key, value in values.items()}
        self._given, self._known = set(given), set(defaults)

    def check_used(self) -> None:
        """A misspelt name would otherwise leave the default in force."""
        if unused := sorted(self._given - self._known):
            hint = did_you_mean(unused[0], self._known) or " Leave it out."
            raise InputError(f'No job uses the variable "{unused[0]}".{hint}')

    def fill(self, value: Any) -> Any:
        """The value with its variables written out as they are."""
        if isinstance(value, list):
            return [self.fill(each) for each in value]
        if isinstance(value, dict):
            return {key: self.fill(each) for key, each in value.items()}
        return _REFERENCE.sub(self._value, value) if isinstance(value, str) else value

    def fill_sql(self, sql: str, what: str, dialect: str) -> str:
        # Each variable stands as a plain word while the tokens are found, so that no value has a
        # say in where a token ends.
        stem, values = f"var{uuid.uuid4().hex}", []

        def stand_in(found: re.Match[str]) -> str:
            values.append(self._value(found))
            return f"{stem}_{len(values) - 1}_"

        marked, marker = _REFERENCE.sub(stand_in, sql), re.compile(rf"{stem}_(\d+)_")
        for token in reversed(tokens_of(marked, what, dialect) if values else []):
            if stem not in token.text:
                continue
            text = marker.sub(lambda found: values[int(found[1])], token.text)
            is_word = token.token_type == TokenType.VAR
            if token.token_type == TokenType.STRING or (is_word and marker.fullmatch(token.text)):
                quoted = exp.Literal.string(text).sql(dialect)
            elif is_word or token.token_type == TokenType.IDENTIFIER:
                quoted = exp.to_identifier(text, quoted=True).sql(dialect)
            else:
                raise InputError(f"{what} has a variable in a special string. Use plain quotes.")
            marked = f"{marked[: token.start]}{quoted}{marked[token.end + 1 :]}"
        return marker.sub("", marked)  # Those left are in comments.

    def _value(self, found: re.Match[str]) -> str:
        key = found[1]
        if key is None:
            return "${"
        if not found[2]:
            raise InputError(
                f'"${{{key:.40}" never closes. Write ${{name}}, or $${{ for a plain ${{.'
            )
        if (variable := key.removeprefix("env:")) != key:
            if variable not in os.environ:
                raise InputError(f"The environment has no variable {variable}. Set it.")
            return os.environ[variable]
        if key not in self._values:
            raise InputError(
                f'The variable "{key}" has no value.{did_you_mean(key, self._values)} '
                f"Give --var {key}=VALUE, or a default under [vars]."
            )
        self._known.add(key)
        return self._values[key]
