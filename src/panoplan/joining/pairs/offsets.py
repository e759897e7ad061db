"""Where one photo stands as seen from another."""

from dataclasses import dataclass

import numpy as np

from panoplan.geometry.frame import Array


@dataclass(frozen=True, eq=False)
class Offsets:
    """Any number of poses, as arrays of one shape.

    A plan point p of the posed photo lies at `shift + scale × exp(i turn) × p`.
    """

    turn: Array
    shift: Array
    rise: Array
    """Of the camera."""
    scale: Array
    """The posed camera's height above its floor."""

    @classmethod
    def level(cls, turn: Array, shift: Array) -> "Offsets":
        """On the same floor and the same tripod."""
        return cls(turn, shift, np.zeros(np.shape(turn)), np.ones(np.shape(turn)))

    @classmethod
    def unmoved(cls) -> "Offsets":
        return cls.level(np.array(0.0), np.array(0j))

    @classmethod
    def from_rows(cls, rows: Array) -> "Offsets":
        turn, x, y, rise, scale = np.moveaxis(rows, -1, 0)
        return cls(turn, y + 1j * x, rise, scale)

    @classmethod
    def joined(cls, parts: "list[Offsets]") -> "Offsets":
        return cls.from_rows(np.vstack([np.empty((0, 5)), *(part.rows for part in parts)]))

    @property
    def rows(self) -> Array:
        """(..., 5): turn, x, y, rise and scale."""
        return np.stack([self.turn, self.shift.imag, self.shift.real, self.rise, self.scale], -1)

    @property
    def travel(self) -> Array:
        """(..., 3) to the posed camera."""
        return self.rows[..., 1:4]

    @property
    def step(self) -> Array:
        """How far the posed photo's floor lies above the outer photo's."""
        return self.rise - self.scale + 1

    def __len__(self) -> int:
        return len(self.turn)

    def __getitem__(self, index: object) -> "Offsets":
        return Offsets(*(part[index] for part in vars(self).values()))

    def carry(self, points: Array) -> Array:
        """The posed photo's plan points in the outer frame. They broadcast against the poses."""
        return self.shift + self.scale * np.exp(1j * self.turn) * points

    def then(self, inner: "Offsets") -> "Offsets":
        """Poses given in the posed photo's frame, in the outer one."""
        rise = self.rise + self.scale * inner.rise
        return Offsets(
            self.turn + inner.turn, self.carry(inner.shift), rise, self.scale * inner.scale
        )

    def inverse(self) -> "Offsets":
        shift = -self.shift * np.exp(-1j * self.turn) / self.scale
        return Offsets(-self.turn, shift, -self.rise / self.scale, 1 / self.scale)
