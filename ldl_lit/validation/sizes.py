"""Refuse at once a size that a method could only run out of memory or time on."""

from typing import NamedTuple


class Limit(NamedTuple):
    """What is counted, how much of it there is, the most that works, and what to do instead."""

    counted: str
    size: int
    most: int
    advice: str

    def check(self, owner: str) -> None:
        """Raise if the size is over the limit."""
        if self.size > self.most:
            raise ValueError(
                f"{owner} has a limit of {self.most:,} {self.counted}, and this fit needs "
                f"{self.size:,}. {self.advice}"
            )


def paired_labels_limit(c: int, most: int) -> Limit:
    """For a method that does something for each pair of labels."""
    return Limit("labels", c, most, "It treats every pair of labels. Use BFGSLLD.")
