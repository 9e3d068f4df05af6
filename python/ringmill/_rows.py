"""Arrays whose rows take a list of primes in turn, as in a residue number system (RNS)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ringmill._call import Call, Items, residues, whole_numbers
from ringmill._libraries import Array, DType, Shape
from ringmill.fields import Extension, Field, FieldLike, prime_field

Fields = FieldLike | Sequence[Field | str | int]


class Primes(NamedTuple):
    """The primes along an array's second-last axis, or if it is no list, one prime for all."""

    fields: tuple[Field, ...]
    is_list: bool

    @staticmethod
    def of(given: Fields) -> "Primes":
        if isinstance(given, Field | Extension | str | int) or np.ndim(np.array(given, dtype=object)) == 0:
            return Primes((prime_field(given),), False)  # type: ignore[arg-type]
        if len(given) == 0:
            raise ValueError("the list of primes is empty")
        if any(isinstance(each, Extension) for each in given):
            raise TypeError("a list of primes has no extension fields")
        return Primes(tuple(map(prime_field, given)), True)

    @property
    def dtype(self) -> DType:
        return np.result_type(*(field.dtype for field in self.fields))

    def shape_for(self, *shapes: Shape) -> Shape:
        """What these broadcast to, with a row for each prime."""
        shape = broadcast_shape(*shapes)
        if not shape or (self.is_list and shape[-2:-1] != (len(self.fields),)):
            rows = f"{len(self.fields)}, n" if self.is_list else "n"
            raise ValueError(f"the shape must end in ({rows}), but is {shape}")
        return shape

    def words(self, call: Call, x: Array, shape: Shape) -> Array:
        """An array of words of that shape. A number that is no word has its own residue in each row."""
        if not call.on_gpu(x):
            x = whole_numbers(x)
            if self.is_list and (x.dtype.kind != "u" or x.dtype.itemsize > self.dtype.itemsize):
                x = np.broadcast_to(x, shape)
                rows = [residues(x[..., i, :], field.modulus, self.dtype) for i, field in enumerate(self.fields)]
                return np.stack(rows, axis=-2)
        return call.broadcast(call.words(x, max(field.modulus for field in self.fields), self.dtype), shape)

    def map(self, call: Call, run: Callable[..., None], words: Sequence[Array], shape: Shape, out: Array) -> Array:
        """The rows of that shape that `run` makes of the same rows of the inputs. No part cuts a list."""
        count = len(self.fields)
        inputs = [(x, Items(count * x.shape[-1])) for x in words]
        return call.map(run, inputs, shape, self.dtype, Items(count * shape[-1]), out)


def broadcast_shape(*shapes: Shape) -> Shape:
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise ValueError(f"the shapes {' and '.join(map(str, shapes))} differ, and do not broadcast") from None


def shape_of(call: Call, x: Array) -> Shape:
    return tuple((x if call.on_gpu(x) else whole_numbers(x)).shape)
