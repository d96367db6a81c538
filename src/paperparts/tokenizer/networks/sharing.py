"""Share a picture's codes among its cells. Most of a figure is blank, and its small words need all they can get."""

import torch
from torch import Tensor
from torch.nn import functional

# Weights beside that of corners, which letters have and rules lack.
_EDGES, _COLOURED_EDGES, _NEIGHBOURS = 0.05, 1.0, 0.01
_INK, _INK_BETWEEN = 0.3, 0.003  # a plain tint needs one code for every two by two cells
_FLAT = (0.003, 0.012)  # the corners and the variance that every cell is taken to have
_FALL, _LEAST_FALL = 0.6, 0.3  # of the logarithm of a cell's claim, with each code that it has
_FINER = 0.25  # how much less it falls, by the logarithm of fineness


def needs_of(pixels: Tensor, factor: int) -> Tensor:
    """The detail, its fineness and the ink of each cell: (batch, 3, rows, columns)."""
    padded = functional.pad(pixels.contiguous(), (1, 0, 1, 0), "replicate")
    grey = padded.mean(1, keepdim=True)

    def power(values: Tensor) -> Tensor:
        return functional.avg_pool2d(values.square().mean(1, keepdim=True), factor)

    def corners_and_edges(planes: Tensor) -> tuple[Tensor, Tensor]:
        across = planes.diff(dim=3)
        return power(across.diff(dim=2)), power(across[:, :, 1:]) + power(planes[..., 1:].diff(dim=2))

    (corners, edges), (grey_corners, grey_edges) = corners_and_edges(padded), corners_and_edges(grey)
    detail = corners + _EDGES * edges + _COLOURED_EDGES * (edges - grey_edges).clamp(min=0)
    # Small letters are faint, but need more codes than large ones do.
    variance = power(grey[..., 1:, 1:]) - functional.avg_pool2d(grey[..., 1:, 1:], factor).square()
    fineness = (grey_corners + _FLAT[0]) / (variance + _FLAT[1])
    return torch.cat([detail, fineness, power(1 - padded[..., 1:, 1:])], dim=1)


def shared_out(needs: Tensor, totals: Tensor, most: int) -> Tensor:
    """Whether each cell holds a first, a second... code: (batch, most, rows, columns). `totals` has one per picture."""
    detail, fineness, ink = needs.chunk(3, dim=1)
    weights = torch.full_like(ink, _INK_BETWEEN)
    weights[..., ::2, ::2] = _INK
    detail = detail + _NEIGHBOURS * functional.avg_pool2d(detail, 3, stride=1, padding=1) + 1e-9
    fall = (_FALL - _FINER * fineness.log()).clamp(min=_LEAST_FALL)
    claims = detail.log() - fall * torch.arange(most, device=needs.device)[:, None, None]
    claims[:, :1] = (detail + weights * ink).log()
    order = claims.flatten(1).argsort(dim=1, descending=True, stable=True)
    granted = torch.arange(order.shape[1], device=needs.device) < totals[:, None]
    return torch.empty_like(granted).scatter_(1, order, granted).view_as(claims)
