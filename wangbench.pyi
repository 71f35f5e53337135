from collections.abc import Hashable, Iterable, Iterator, Mapping
from decimal import Decimal
from os import PathLike
from typing import (
    Any,
    ClassVar,
    Literal,
    NotRequired,
    Self,
    SupportsFloat,
    SupportsIndex,
    TypeAlias,
    TypedDict,
    Unpack,
    final,
    overload,
)

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["Picture", "Problem", "Result", "TileSet", "Tilings", "__version__", "generate"]
__version__: str

_Path: TypeAlias = str | PathLike[str]
_Color: TypeAlias = Hashable
_Tiles: TypeAlias = TileSet | _Path | Iterable[Iterable[_Color]]
_Tile: TypeAlias = tuple[Any, Any, Any, Any]
_Tiling: TypeAlias = NDArray[np.int16]
_Border: TypeAlias = _Color | Iterable[_Color | None]
_Records: TypeAlias = Iterable[Mapping[str, object]]
_Window: TypeAlias = tuple[SupportsIndex, SupportsIndex, SupportsIndex, SupportsIndex]

_Class = TypedDict(
    "_Class",
    {
        "class": Literal["periodic", "finite", "unknown"],
        "width": NotRequired[int],
        "height": NotRequired[int],
        "largest_square": NotRequired[int],
        "square_found": NotRequired[int],
        "tiling": NotRequired[_Tiling | None],
        "proof": NotRequired[bytes],
    },
)

class _Style(TypedDict, total=False):
    title: bool
    rulers: bool
    legend: bool
    labels: bool
    tile_numbers: bool
    tile_size: SupportsIndex | None
    show: Literal["tiles", "pieces"] | None
    inks: Mapping[Any, str]

class _Piece(TypedDict):
    shape: str
    turns: NotRequired[bool]
    flips: NotRequired[bool]

def generate(
    family: str,
    size: SupportsIndex | tuple[SupportsIndex, SupportsIndex] | str | None = None,
    *,
    variables: SupportsIndex | None = None,
    seed: SupportsIndex = 0,
) -> Problem: ...

@final
class TileSet:
    def __new__(
        cls, tiles: _Tiles, order: str | None = None, weights: Iterable[SupportsFloat] | None = None
    ) -> Self: ...
    @property
    def weights(self) -> list[float] | None: ...
    def patterns(
        self,
        width: SupportsIndex,
        height: SupportsIndex,
        radius: SupportsIndex,
        *,
        timeout: SupportsFloat | None = None,
    ) -> list[_Tiling]: ...
    def classify(self, timeout: SupportsFloat | None = 10, *, evidence: bool = False) -> _Class: ...
    def save(self, path: _Path) -> None: ...
    def picture(self, **style: Unpack[_Style]) -> Picture: ...
    def _repr_svg_(self) -> str: ...
    def __hash__(self) -> int: ...
    def __len__(self) -> int: ...
    def __getitem__(self, index: SupportsIndex, /) -> _Tile: ...
    def __iter__(self) -> Iterator[_Tile]: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class Problem:
    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(
        cls,
        tiles: _Tiles | None = None,
        width: SupportsIndex | None = None,
        height: SupportsIndex | None = None,
        *,
        order: str | None = None,
        weights: Iterable[SupportsFloat] | None = None,
        pieces: Iterable[str | _Piece] | None = None,
        symbols: Iterable[str] | None = None,
        forbidden: Iterable[str] | None = None,
        given: Iterable[str] | None = None,
        board: Iterable[str] | None = None,
        wrap: Literal["x", "y", "xy"] | None = None,
        border: _Color | None = None,
        north: _Border | None = None,
        east: _Border | None = None,
        south: _Border | None = None,
        west: _Border | None = None,
        holes: Iterable[Iterable[SupportsIndex]] | None = None,
        edges: Mapping[tuple[int, int, str], _Color] | _Records | None = None,
        pins: Mapping[tuple[int, int], Iterable[SupportsIndex]] | _Records | None = None,
        comment: str | None = None,
    ) -> Self: ...
    @staticmethod
    def load(path: _Path) -> Problem: ...
    @staticmethod
    def parse(text: str) -> Problem: ...
    def save(self, path: _Path) -> None: ...
    @property
    def tiles(self) -> TileSet: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def wrap(self) -> Literal["x", "y", "xy"] | None: ...
    @property
    def holes(self) -> list[tuple[int, int]]: ...
    @property
    def pins(self) -> dict[tuple[int, int], list[int]]: ...
    @property
    def edges(self) -> dict[tuple[int, int, str], Any]: ...
    def reduce(self) -> Problem: ...
    def pieces_of(self, tiling: ArrayLike) -> NDArray[np.int32]: ...
    def symbols_of(self, tiling: ArrayLike) -> NDArray[np.str_]: ...
    def text_of(self, tiling: ArrayLike) -> str: ...
    def solve(
        self,
        timeout: SupportsFloat | None = None,
        *,
        seed: SupportsIndex | None = None,
        threads: SupportsIndex = 1,
        proof: bool = False,
        only: str | Iterable[str] | None = None,
        without: str | Iterable[str] | None = None,
        options: Mapping[str, float] | None = None,
    ) -> Result: ...
    @overload
    def count(
        self,
        *,
        limit: SupportsIndex | None = None,
        each_height: Literal[False] = False,
        by: None = None,
        weighted: Literal[False] = False,
        shard: None = None,
        merge: Iterable[bytes | _Path] | None = None,
        timeout: SupportsFloat | None = None,
        threads: SupportsIndex = 1,
        memory_limit_mib: SupportsIndex | None = None,
    ) -> int: ...
    @overload
    def count(
        self,
        *,
        each_height: Literal[True],
        timeout: SupportsFloat | None = None,
        threads: SupportsIndex = 1,
        memory_limit_mib: SupportsIndex | None = None,
    ) -> dict[int, int]: ...
    @overload
    def count(
        self,
        *,
        by: Iterable[SupportsIndex],
        timeout: SupportsFloat | None = None,
        threads: SupportsIndex = 1,
        memory_limit_mib: SupportsIndex | None = None,
    ) -> dict[int, int]: ...
    @overload
    def count(
        self,
        *,
        weighted: Literal[True],
        timeout: SupportsFloat | None = None,
        threads: SupportsIndex = 1,
        memory_limit_mib: SupportsIndex | None = None,
    ) -> int | Decimal: ...
    @overload
    def count(
        self,
        *,
        shard: tuple[SupportsIndex, SupportsIndex],
        timeout: SupportsFloat | None = None,
        threads: SupportsIndex = 1,
        memory_limit_mib: SupportsIndex | None = None,
    ) -> bytes: ...
    def sample(
        self,
        *,
        seed: SupportsIndex = 0,
        number: SupportsIndex = 1,
        sweeps: SupportsIndex | None = None,
        timeout: SupportsFloat | None = None,
        threads: SupportsIndex = 1,
        memory_limit_mib: SupportsIndex | None = None,
    ) -> list[_Tiling]: ...
    def export(self, *, exact: bool = False) -> str: ...
    def tilings(self, *, timeout: SupportsFloat | None = None) -> Tilings: ...
    def verify(self, tiling: ArrayLike) -> None: ...
    def check_proof(self, proof: bytes | _Path) -> None: ...
    def core(self, proof: bytes | _Path, *, shrink_seconds: SupportsFloat = 20) -> Problem: ...
    @property
    def minimality(self) -> Literal["minimal", "pins", "unknown"] | None: ...
    def picture(
        self, tiling: ArrayLike | None = None, *, window: _Window | None = None, **style: Unpack[_Style]
    ) -> Picture: ...
    def _repr_svg_(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class Result:
    @property
    def problem(self) -> Problem: ...
    @property
    def satisfiable(self) -> bool | None: ...
    @property
    def reason(self) -> str | None: ...
    @property
    def tiling(self) -> _Tiling | None: ...
    @property
    def pieces(self) -> NDArray[np.int32] | None: ...
    @property
    def symbols(self) -> NDArray[np.str_] | None: ...
    @property
    def text(self) -> str | None: ...
    @property
    def assignment(self) -> list[bool] | None: ...
    @property
    def proof(self) -> bytes | None: ...
    @property
    def contradiction(self) -> str | None: ...
    @property
    def statistics(self) -> str: ...
    def picture(self, *, window: _Window | None = None, **style: Unpack[_Style]) -> Picture: ...
    def _repr_svg_(self) -> str | None: ...
    def __bool__(self) -> bool: ...

@final
class Tilings:
    def __iter__(self) -> Self: ...
    def __next__(self) -> _Tiling: ...

@final
class Picture:
    def svg(self) -> str: ...
    def png(self) -> bytes: ...
    def save(self, path: _Path) -> None: ...
    def _repr_svg_(self) -> str: ...
