"""VQGAN's encoder, decoder and discriminator. Parameters have taming's names, so that its checkpoints load."""

from torch import Tensor, nn
from torch.nn import functional

from paperparts.tokenizer.architecture import Vqgan


def _norm(width: int) -> nn.GroupNorm:
    return nn.GroupNorm(32, width, eps=1e-6)


def _conv(inputs: int, outputs: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 3, padding=1)


class _Residual(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.norm1, self.conv1 = _norm(inputs), _conv(inputs, width)
        self.norm2, self.conv2 = _norm(width), _conv(width, width)
        self.nin_shortcut = nn.Identity() if inputs == width else nn.Conv2d(inputs, width, 1)

    def forward(self, maps: Tensor) -> Tensor:
        inner = self.conv1(functional.silu(self.norm1(maps)))
        summed: Tensor = self.nin_shortcut(maps) + self.conv2(functional.silu(self.norm2(inner)))
        return summed


class _Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = _norm(width)
        self.q, self.k, self.v, self.proj_out = (nn.Conv2d(width, width, 1) for _ in range(4))

    def forward(self, maps: Tensor) -> Tensor:
        normed = self.norm(maps)
        query, key, value = (conv(normed).flatten(2).mT[:, None] for conv in (self.q, self.k, self.v))
        heard = functional.scaled_dot_product_attention(query, key, value)[:, 0].mT.reshape(maps.shape)
        summed: Tensor = maps + self.proj_out(heard)
        return summed


class _Downsample(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(width, width, 3, stride=2)

    def forward(self, maps: Tensor) -> Tensor:
        halved: Tensor = self.conv(functional.pad(maps, (0, 1, 0, 1)))
        return halved


class _Upsample(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.conv = _conv(width, width)

    def forward(self, maps: Tensor) -> Tensor:
        doubled: Tensor = self.conv(functional.interpolate(maps, scale_factor=2))
        return doubled


class _Level(nn.Module):
    def __init__(self, shape: Vqgan, level: int, decodes: bool) -> None:
        super().__init__()
        widths, blocks = shape.widths, shape.blocks + decodes
        inputs, width = widths[min(level + 1, len(widths) - 1) if decodes else max(level - 1, 0)], widths[level]
        self.block = nn.ModuleList(_Residual(width if index else inputs, width) for index in range(blocks))
        attention = _Attention if level in shape.attention_levels else nn.Identity
        self.attn = nn.ModuleList(attention(width) for _ in range(blocks))
        self.downsample = _Downsample(width) if not decodes and level < len(widths) - 1 else nn.Identity()
        self.upsample = _Upsample(width) if decodes and level else nn.Identity()

    def forward(self, maps: Tensor) -> Tensor:
        for block, attention in zip(self.block, self.attn, strict=True):
            maps = attention(block(maps))
        resized: Tensor = self.upsample(self.downsample(maps))
        return resized


def _middle(width: int) -> nn.Sequential:
    middle = nn.Sequential()
    middle.block_1, middle.attn_1, middle.block_2 = _Residual(width, width), _Attention(width), _Residual(width, width)
    return middle


class Encoder(nn.Module):
    def __init__(self, shape: Vqgan) -> None:
        super().__init__()
        self.conv_in = _conv(3, shape.widths[0])
        self.down = nn.Sequential(*(_Level(shape, level, decodes=False) for level in range(len(shape.widths))))
        self.mid = _middle(shape.widths[-1])
        self.norm_out, self.conv_out = _norm(shape.widths[-1]), _conv(shape.widths[-1], shape.latent_width)

    def forward(self, pixels: Tensor) -> Tensor:
        latent: Tensor = self.conv_out(functional.silu(self.norm_out(self.mid(self.down(self.conv_in(pixels))))))
        return latent


class Decoder(nn.Module):
    def __init__(self, shape: Vqgan) -> None:
        super().__init__()
        self.conv_in = _conv(shape.latent_width, shape.widths[-1])
        self.mid = _middle(shape.widths[-1])
        self.up = nn.ModuleList(_Level(shape, level, decodes=True) for level in range(len(shape.widths)))
        self.norm_out, self.conv_out = _norm(shape.widths[0]), _conv(shape.widths[0], 3)

    def forward(self, latent: Tensor) -> Tensor:
        maps = self.mid(self.conv_in(latent))
        for level in self.up[::-1]:
            maps = level(maps)
        pixels: Tensor = self.conv_out(functional.silu(self.norm_out(maps)))
        return pixels


class Discriminator(nn.Module):
    """PatchGAN with two layers: a logit for each patch, above 0 if it looks real."""

    def __init__(self, width: int = 64) -> None:
        super().__init__()
        self.main = nn.Sequential(nn.Conv2d(3, width, 4, stride=2, padding=1), nn.LeakyReLU(0.2))
        for inputs, stride in ((width, 2), (2 * width, 1)):
            conv = nn.Conv2d(inputs, 2 * inputs, 4, stride, padding=1, bias=False)
            self.main.extend([conv, nn.BatchNorm2d(2 * inputs), nn.LeakyReLU(0.2)])
        self.main.append(nn.Conv2d(4 * width, 1, 4, padding=1))
        for layer in self.main:
            if isinstance(layer, nn.Conv2d | nn.BatchNorm2d):
                nn.init.normal_(layer.weight, float(isinstance(layer, nn.BatchNorm2d)), 0.02)

    def forward(self, *batches: Tensor) -> list[Tensor]:
        """Real and made pictures come as two batches, so that each has its own statistics."""
        return [self.main(pixels).float() for pixels in batches]
