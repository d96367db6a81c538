"""A BEiT's tensors are stored under the names of its published checkpoints, since transformers' own change."""

import re
from typing import Any

from torch import Tensor

# Version 1 stored the names of transformers 5.27.
_FROM_VERSION_1 = (
    (r"^beit\.shared_position_bias", "beit.encoder.relative_position_bias"),
    (r"^beit\.layers\.", "encoder.layer."),
    (r"^beit\.(embeddings|layernorm)", r"\1"),
    (r"(\d)\.relative_position_bias\.", r"\1.attention.attention.relative_position_bias."),
    (r"attention\.q_proj", "attention.attention.query"),
    (r"attention\.k_proj", "attention.attention.key"),
    (r"attention\.v_proj", "attention.attention.value"),
    (r"attention\.o_proj", "attention.output.dense"),
    (r"mlp\.fc1", "intermediate.dense"),
    (r"mlp\.fc2", "output.dense"),
    (r"^fpn\.fpn1\.conv_transpose1", "fpn1.0"),
    (r"^fpn\.fpn1\.normalization", "fpn1.1"),
    (r"^fpn\.fpn1\.conv_transpose2", "fpn1.3"),
    (r"^fpn\.fpn2", "fpn2.0"),
)


def keep_published_names(network: Any) -> None:
    """Make a BeitBackbone give and take those names, in weight files and in checkpoints alike."""
    from transformers.core_model_loading import revert_weight_conversion

    own = dict(network.state_dict())
    names_by_tensor = {id(tensor): name for name, tensor in own.items()}
    published = {
        names_by_tensor[id(tensor)]: name.removeprefix("beit.")
        for name, tensor in revert_weight_conversion(network, dict(own)).items()
    }
    internal = {name: own_name for own_name, name in published.items()}

    def on_saving(module: Any, tensors: dict[str, Tensor], prefix: str, *_: Any) -> None:
        tensors |= {prefix + name: tensors.pop(prefix + own_name) for own_name, name in published.items()}

    def on_loading(module: Any, tensors: dict[str, Tensor], prefix: str, *_: Any) -> None:
        stored = {key.removeprefix(prefix): tensors.pop(key) for key in list(tensors) if key.startswith(prefix)}
        tensors |= {prefix + internal.get(_published(name), name): tensor for name, tensor in stored.items()}

    network.register_state_dict_post_hook(on_saving)
    network.register_load_state_dict_pre_hook(on_loading)


def _published(name: str) -> str:
    for pattern, replacement in _FROM_VERSION_1:
        name = re.sub(pattern, replacement, name)
    return name.removeprefix("beit.")
