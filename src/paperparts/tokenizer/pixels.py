"""Between pictures and the tensors that the networks take."""

import numpy as np
import torch
from PIL import Image
from torch import Tensor


def to_tensor(pixels: np.ndarray | Image.Image) -> Tensor:
    """(..., height, width, 3) of bytes to (..., 3, height, width) from -1 to 1."""
    return torch.from_numpy(np.array(pixels)).movedim(-1, -3) / 127.5 - 1


def to_picture(pixels: Tensor) -> Image.Image:
    return Image.fromarray(((pixels + 1) * 127.5).round().clamp(0, 255).byte().movedim(0, -1).cpu().numpy())
