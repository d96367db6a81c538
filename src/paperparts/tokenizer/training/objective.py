"""The losses of a tokenizer and of its discriminator."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from paperparts.tokenizer.architecture import Small
from paperparts.tokenizer.losses.craft import craft
from paperparts.tokenizer.losses.distance import FeatureDistance
from paperparts.tokenizer.losses.lpips import lpips
from paperparts.tokenizer.losses.ppocr import ppocr
from paperparts.tokenizer.networks.autoencoder import Autoencoder, Reconstruction
from paperparts.tokenizer.networks.quantisers import NO_CODE
from paperparts.tokenizer.networks.sharing import needs_of, shared_out
from paperparts.tokenizer.networks.vqgan import Discriminator
from paperparts.tokenizer.training.crops import CropBatch
from paperparts.tokenizer.training.settings import TokenizerSettings
from paperparts.training.log import Log

_MAX_ADAPTIVE_WEIGHT = 1e4
_STRIP, _CROPS_PER_WORD = (48, 96), 4  # pixels high and wide
_PICTURE_EVERY, _PICTURE_CROPS = 500, 8


class Objective:
    """Not a module, so that nothing can put the loss networks into training mode or into a checkpoint."""

    def __init__(self, network: Autoencoder, settings: TokenizerSettings, device: torch.device) -> None:
        self._network, self._settings = network, settings
        self.discriminator = Discriminator() if settings.w_gan else None
        self.lpips = lpips(settings.vgg).to(device) if settings.w_vgg else None
        self.ocr = _ocr_distance(settings).to(device) if settings.w_ocr else None
        self._counts = torch.zeros(network.vocabulary, device=device)  # of each token since the last log
        self._latest = torch.empty(0), torch.empty(0)

    def of_tokenizer(self, network: nn.Module, batch: CropBatch, step: int) -> dict[str, Tensor]:
        made: Reconstruction = network(batch.pixels, *self._held(batch))
        self._counts += made.tokens[made.tokens != NO_CODE].bincount(minlength=len(self._counts))
        self._latest = batch.pixels, made.pixels.detach()
        losses = {"pixels": self._pixel_loss(batch, made.pixels)}
        if self.lpips:
            losses["lpips"] = self._settings.w_vgg * self.lpips(batch.pixels, made.pixels).mean()
        if self.ocr:
            seen = (
                _word_strips(each, batch.words) if self._settings.ocr == "ppocr-words" else each
                for each in (batch.pixels, made.pixels)
            )
            losses["ocr"] = self._settings.w_ocr * self.ocr(*seen).mean()
        if self.discriminator and step >= self._settings.gan_start:
            self.discriminator.requires_grad_(False)
            fooled = -self.discriminator(made.pixels)[0].mean()
            self.discriminator.requires_grad_(True)
            reconstruction = torch.stack(list(losses.values())).sum()
            losses["gan"] = self._settings.w_gan * self._adaptive_weight(reconstruction, fooled) * fooled
        return losses | {"quantiser": made.quantiser_loss}

    def of_discriminator(self, discriminator: nn.Module, batch: CropBatch, step: int) -> dict[str, Tensor]:
        with torch.no_grad():
            made = self._network(batch.pixels, *self._held(batch)).pixels
        real, fake = discriminator(batch.pixels, made)
        return {"discriminator": (functional.relu(1 - real).mean() + functional.relu(1 + fake).mean()) / 2}

    def observe(self, log: Log, step: int) -> dict[str, float]:
        real, made = self._latest[0], self._latest[1].clamp(-1, 1)
        if step % _PICTURE_EVERY == 0 or step == self._settings.steps:
            rows = [torch.cat(pixels[:_PICTURE_CROPS].unbind(), dim=2) for pixels in (real, made)]
            log.picture(step, "originals above reconstructions", (torch.cat(rows, dim=1) + 1) / 2)
        shares = self._counts / self._counts.sum()
        self._counts.zero_()
        return {
            "psnr": float(10 * torch.log10(4 / functional.mse_loss(made, real).clamp(min=1e-10))),
            "codes used": float(shares.count_nonzero()),
            "perplexity": float(torch.special.entr(shares).sum().exp()),
        }

    def _held(self, batch: CropBatch) -> list[Tensor]:
        if not isinstance(shape := self._network.shape, Small):
            return []
        needs = needs_of(batch.pixels, shape.factor)
        return [shared_out(needs, batch.richness * shape.rate * needs[0, 0].numel(), self._network.codes)]

    def _pixel_loss(self, batch: CropBatch, made: Tensor) -> Tensor:
        settings, error = self._settings, made - batch.pixels
        if settings.sampling == "words":
            error = error * ~((batch.pixels == 1) & (error > 0))  # whiter than white is white once it is saved
        penalty = settings.w_l1 * error.abs() + settings.w_l2 * error.square()
        colour = (error - error.mean(dim=1, keepdim=True)).square()
        return (penalty * (1 + settings.w_text * batch.text) + settings.w_colour * colour).mean()

    def _adaptive_weight(self, reconstruction: Tensor, adversarial: Tensor) -> Tensor:
        """What makes both losses pull equally hard on the decoder's last layer."""
        last = self._network.decoder.conv_out.weight
        with torch.autocast(last.device.type, enabled=False):
            pulls = [
                torch.autograd.grad(loss, last, retain_graph=True)[0].norm() for loss in (reconstruction, adversarial)
            ]
        weight: Tensor = (pulls[0] / (pulls[1] + 1e-4)).clamp(max=_MAX_ADAPTIVE_WEIGHT)
        return weight


def _ocr_distance(settings: TokenizerSettings) -> FeatureDistance:
    if settings.ocr.startswith("craft"):
        return craft(settings.craft, as_in_the_paper=settings.ocr == "craft-paper")
    return ppocr("rec" if settings.ocr == "ppocr-words" else "det")


def _word_strips(pixels: Tensor, words: Tensor) -> Tensor:
    """The smallest words of the batch, enlarged as a recogniser sees them. Those are the ones that get lost."""
    from torchvision.ops import roi_align

    chosen = (words[:, 3] - words[:, 1]).argsort(stable=True)[: max(len(words) // _CROPS_PER_WORD, 1)]
    strips: Tensor = roi_align(pixels, torch.cat([chosen[:, None], words[chosen]], dim=1), _STRIP, aligned=True)
    return strips
