"""The words inside each box, as a frozen language model encodes them."""

from collections import OrderedDict
from itertools import compress, islice

import torch
from torch import Tensor

from paperparts.core.errors import SetupError
from paperparts.parsing.layout.mdt.pages import PageInput

_CACHED_TEXTS = 200_000  # 600 MB with SciBERT
_BATCH = 64


class BoxTexts:
    """Not a module, so that it stays frozen, in eval mode and out of checkpoints."""

    def __init__(self, name: str, max_tokens: int) -> None:
        from transformers import AutoModel, AutoTokenizer, logging

        logging.disable_progress_bar()
        try:
            self._tokenizer, self._encoder = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
        except (OSError, ValueError) as error:
            cause = str(error).splitlines()[0]
            raise SetupError(f"cannot load the text encoder {name}; give its name or its folder: {cause}") from error
        self._encoder.eval().requires_grad_(False)
        self._max_tokens, self.width = max_tokens, int(self._encoder.config.hidden_size)
        self._cache: OrderedDict[str, Tensor] = OrderedDict()

    def __call__(self, boxes: Tensor, page: PageInput) -> Tensor:
        """(boxes, width); zeros for a box without words."""
        texts = texts_in(boxes, page, self._max_tokens)
        new = sorted({text for text in texts if text and text not in self._cache}, key=lambda text: (len(text), text))
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            self._cache.update(zip(batch, self._encoded(batch, boxes.device), strict=True))
        features = torch.zeros(len(texts), self.width)
        for row, text in enumerate(texts):
            if text:
                features[row] = self._cache[text]
                self._cache.move_to_end(text)
        while len(self._cache) > _CACHED_TEXTS:
            self._cache.popitem(last=False)
        return features.to(boxes.device)

    @torch.no_grad()
    def _encoded(self, texts: list[str], device: torch.device) -> list[Tensor]:
        """The state of [CLS]. With one length for all, it does not depend on the batch, or so on what is cached."""
        tokens = self._tokenizer(
            texts, padding="max_length", truncation=True, max_length=self._max_tokens, return_tensors="pt"
        )
        states = self._encoder.to(device)(**tokens.to(device)).last_hidden_state
        return [state.clone() for state in states[:, 0].float().cpu()]


def texts_in(boxes: Tensor, page: PageInput, max_words: int) -> list[str]:
    """A word is in the box that holds its middle."""
    middles = (page.word_boxes[:, :2] + page.word_boxes[:, 2:]) / 2
    inside = ((boxes[:, None, :2] <= middles) & (middles <= boxes[:, None, 2:])).all(dim=2)
    return [" ".join(islice(compress(page.words, row), max_words)) for row in inside.tolist()]
