"""Tiny tokenizers, pictures with known words, and files laid out as the published weights are."""

import sys
import types

import torch
from PIL import Image, ImageDraw, ImageFont
from torch import nn

from paperparts.tokenizer.architecture import Small, Vqgan

TINY_VQGAN = Vqgan(widths=(32, 32, 64), blocks=1, attention_levels=(2,), latent_width=16, code_width=8, vocabulary=64)
TINY_SMALL = Small(width=32, hidden_width=32, encoder_blocks=1, decoder_blocks=2)
WORDS = ["Encoder", "266", "attention", "0.486", "Softmax", "1024"]


def diagram(size=(401, 259), text_size=18):
    picture = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(picture)
    for place, word in enumerate(WORDS):
        x, y = 20 + 190 * (place % 2), 20 + 70 * (place // 2)
        draw.rectangle((x, y, x + 150, y + 44), ("#ffe0b0", "#d0e0ff")[place % 2], "black")
        draw.text((x + 14, y + 10), word, "black", ImageFont.load_default(text_size))
    for place, colour in enumerate(("#d62728", "#2ca02c", "#1f77b4", "#ff7f0e")):
        draw.line((23 + 90 * place, 235, 63 + 90 * place, 235), colour, 2)
    return picture


def foreign_class(monkeypatch, name, base=object):
    """A class that can be pickled as another package's, until `monkeypatch` is undone."""
    module, _, own_name = name.rpartition(".")
    for depth in range(1, module.count(".") + 2):
        if (package := ".".join(module.split(".")[:depth])) not in sys.modules:
            monkeypatch.setitem(sys.modules, package, types.ModuleType(package))
    setattr(sys.modules[module], own_name, type(own_name, (base,), {"__module__": module}))
    return getattr(sys.modules[module], own_name)


def taming_shapes():
    """The name and shape of each tensor of the f16 model, written out from its published description."""
    shapes = {"quantize.embedding.weight": (16384, 256)}

    def layer(name, *weight):
        shapes.update({f"{name}.weight": weight, f"{name}.bias": weight[:1]})

    def block(name, inputs, width):
        layer(f"{name}.norm1", inputs), layer(f"{name}.conv1", width, inputs, 3, 3)
        layer(f"{name}.norm2", width), layer(f"{name}.conv2", width, width, 3, 3)
        if inputs != width:
            layer(f"{name}.nin_shortcut", width, inputs, 1, 1)

    def attention(name):
        layer(f"{name}.norm", 512)
        for part in ("q", "k", "v", "proj_out"):
            layer(f"{name}.{part}", 512, 512, 1, 1)

    halves = (("encoder", "down", range(5), 2, 3, 128, 256), ("decoder", "up", range(4, -1, -1), 3, 256, 512, 3))
    for half, way, levels, blocks, inputs, width, outputs in halves:
        layer(f"{half}.conv_in", width, inputs, 3, 3)
        block(f"{half}.mid.block_1", 512, 512), attention(f"{half}.mid.attn_1"), block(f"{half}.mid.block_2", 512, 512)
        for level in levels:
            for index in range(blocks):
                block(f"{half}.{way}.{level}.block.{index}", width, width := (128, 128, 256, 256, 512)[level])
                if level == 4:
                    attention(f"{half}.{way}.4.attn.{index}")
            if level != levels[-1]:
                layer(f"{half}.{way}.{level}.{way}sample.conv", width, width, 3, 3)
        layer(f"{half}.norm_out", width), layer(f"{half}.conv_out", outputs, width, 3, 3)
    layer("quant_conv", 256, 256, 1, 1), layer("post_quant_conv", 256, 256, 1, 1)
    return shapes


def save_dalle(folder, monkeypatch, width=8, latent=4, vocabulary=32):
    """Whole pickled modules of the package dall_e, as OpenAI published them."""
    conv_class = foreign_class(monkeypatch, "dall_e.utils.Conv2d", nn.Module)

    def holding(kind, **children):
        module = kind()
        for name, child in children.items():
            module.add_module(name, child)
        return module

    def conv(inputs, outputs, kernel):
        module = conv_class()
        module.w = nn.Parameter(torch.randn(outputs, inputs, kernel, kernel) / (inputs * kernel**2) ** 0.5)
        module.b, module.device = nn.Parameter(torch.zeros(outputs)), torch.device("cpu")
        return module

    halves = {
        "encoder": (conv(3, width, 7), (1, 2, 4, 8), (3, 3, 3, 1), {"pool": nn.MaxPool2d(2)}, vocabulary),
        "decoder": (
            conv(vocabulary, latent, 1),
            (8, 4, 2, 1),
            (1, 3, 3, 3),
            {"upsample": nn.Upsample(scale_factor=2)},
            6,
        ),
    }
    for half, (first, factors, kernels, resize, outputs) in halves.items():
        block_class = foreign_class(monkeypatch, f"dall_e.{half}.{half.title()}Block", nn.Module)
        layers, inputs = {"input": first}, len(first.w)
        for group, wide in enumerate((factor * width for factor in factors), 1):
            blocks = {}
            for name in ("block_1", "block_2"):
                sizes = (inputs, wide // 4, wide // 4, wide // 4, wide)
                path = {f"conv_{n + 1}": conv(sizes[n], sizes[n + 1], kernels[n]) for n in range(4)}
                shortcut = nn.Identity() if inputs == wide else conv(inputs, wide, 1)
                blocks[name], inputs = (
                    holding(block_class, id_path=shortcut, res_path=holding(nn.Sequential, **path)),
                    wide,
                )
            layers[f"group_{group}"] = holding(nn.Sequential, **blocks, **(resize if group < 4 else {}))
        layers["output"] = holding(nn.Sequential, relu=nn.ReLU(), conv=conv(inputs, outputs, 1))
        whole = holding(
            foreign_class(monkeypatch, f"dall_e.{half}.{half.title()}", nn.Module),
            blocks=holding(nn.Sequential, **layers),
        )
        torch.save(whole, folder / f"{half}.pkl")
