"""How good or bad something is. Each severity has a sign too, so status never rests on colour."""

from enum import Enum


class Severity(Enum):
    GOOD = "good"
    WATCH = "watch"
    BAD = "bad"
    NEUTRAL = "neutral"

    @property
    def colour(self) -> str:
        return {"good": "#2e9e5b", "watch": "#d98a00", "bad": "#d63b3b", "neutral": "#7d8792"}[
            self.value
        ]

    @property
    def sign(self) -> str:
        return {"good": "●", "watch": "▲", "bad": "■", "neutral": "○"}[self.value]
